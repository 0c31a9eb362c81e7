// SPDX-License-Identifier: GPL-2.0
/* Starts a device sampler from a &struct pcm_config that user space gave. */
#include <linux/bitmap.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "base/lock.h"
#include "dev/config.h"
#include "sampler/defaults.h"
#include "sampler/quota.h"
#include "sampler/splitting.h"

#define SPLIT_FLAGS	(PCM_CONFIG_CGROUPS | PCM_CONFIG_PROCESSES)
#define KNOWN_FLAGS	(PCM_CONFIG_ROTATE | PCM_CONFIG_TRIM | SPLIT_FLAGS)

static const struct pcm_quota all_readers = {
	.qualifier = "",
	.max_ring_bytes = PCM_MAX_RING_BYTES,
	.max_samplers = PCM_MAX_SAMPLERS,
};

/* Readers without CAP_PERFMON cannot shut out those with it. */
static const struct pcm_quota restricted_readers = {
	.parent = &all_readers,
	.qualifier = " without CAP_PERFMON",
	.max_ring_bytes = PCM_MAX_RING_BYTES / 2,
	.max_samplers = PCM_MAX_SAMPLERS / 2,
};

/* Each of these adds to every task switch. */
static const struct pcm_quota splitting_readers = {
	.parent = &all_readers,
	.qualifier = " for cgroups or processes",
	.max_ring_bytes = PCM_MAX_RING_BYTES,
	.max_samplers = PCM_MAX_SPLITTING,
};

static const struct pcm_policy full_policy = {
	.quota = &all_readers,
	.weight = 1,
	.may_claim = true,
};

static const struct pcm_policy splitting_policy = {
	.quota = &splitting_readers,
	.weight = 1,
	.may_claim = true,
};

/* It learns nothing that sysfs does not show, not even by when it starts. */
static const struct pcm_policy restricted_policy = {
	.quota = &restricted_readers,
	.weight = 1,
	.within_defaults = true,
	.on_grid_only = true,
};

static int copy_cpus(struct cpumask *cpus, const struct pcm_config *config,
		     struct pcm_error *error)
{
	unsigned int cpu, nr_bits = config->cpus_size * BITS_PER_BYTE;
	unsigned long *bits;
	int err = 0;

	if (config->cpus_size > PCM_MAX_CPUS / BITS_PER_BYTE)
		return pcm_refuse(error, -EINVAL,
				  "the CPU bitmap has more than %d bits",
				  PCM_MAX_CPUS);
	bits = bitmap_zalloc(PCM_MAX_CPUS, GFP_KERNEL);
	if (!bits)
		return -ENOMEM;

	/* On a little-endian machine, an array of bytes is a bitmap. */
	if (copy_from_user(bits, u64_to_user_ptr(config->cpus),
			   config->cpus_size))
		err = pcm_refuse(error, -EFAULT, "bad address of the CPU bitmap");
	for_each_set_bit(cpu, bits, nr_bits) {
		if (cpu < nr_cpu_ids)
			cpumask_set_cpu(cpu, cpus);
		else if (!err)
			err = pcm_refuse(error, -EINVAL,
					 "there is no CPU %u; the CPUs must be some of %*pbl",
					 cpu, cpumask_pr_args(cpu_possible_mask));
	}
	bitmap_free(bits);
	return err;
}

static int copy_settings(struct pcm_settings *settings,
			 const struct pcm_config *config,
			 struct pcm_error *error)
{
	if (config->flags & ~KNOWN_FLAGS ||
	    memchr_inv(config->reserved, 0, sizeof(config->reserved)))
		return pcm_refuse(error, -EINVAL,
				  "unknown flags or reserved fields are set; the module may be older than this program");
	if (config->nr_events > PCM_MAX_EVENTS)
		return pcm_refuse(error, -EINVAL, "more than %d events",
				  PCM_MAX_EVENTS);
	if (config->budget_percent > PCM_MAX_BUDGET ||
	    (config->budget_percent && config->budget_percent < PCM_DEFAULT_BUDGET))
		return pcm_refuse(error, -EINVAL, "the budget must be from %d to %d %%",
				  PCM_DEFAULT_BUDGET, PCM_MAX_BUDGET);

	settings->interval_ns = config->interval_ns;
	settings->budget = config->budget_percent;
	settings->groups = config->groups;
	settings->rotate = config->flags & PCM_CONFIG_ROTATE;
	settings->trim = config->flags & PCM_CONFIG_TRIM;
	if (config->flags & SPLIT_FLAGS)
		settings->split = config->flags & PCM_CONFIG_PROCESSES ? PCM_SPLIT_PROCESSES :
									 PCM_SPLIT_CGROUPS;
	settings->nr_events = config->nr_events;
	if (copy_from_user(settings->events, u64_to_user_ptr(config->events),
			   config->nr_events * sizeof(*settings->events)))
		return pcm_refuse(error, -EFAULT, "bad address of the events");
	return copy_cpus(&settings->cpus, config, error);
}

static void take_defaults(struct pcm_settings *settings,
			  const struct pcm_config *config,
			  const struct pcm_settings *defaults)
{
	if (!config->interval_ns)
		settings->interval_ns = defaults->interval_ns;
	if (!config->cpus_size)
		cpumask_copy(&settings->cpus, &defaults->cpus);
	if (!config->groups && !config->nr_events) {
		settings->groups = defaults->groups;
		settings->nr_events = defaults->nr_events;
		memcpy(settings->events, defaults->events, sizeof(defaults->events));
	}
}

static int start(struct pcm_sampler *sampler, const struct pcm_config *config,
		 struct pcm_error *error)
{
	struct pcm_settings *settings = &sampler->settings;
	int err;

	if (config->flags & SPLIT_FLAGS && sampler->policy != &splitting_policy)
		return pcm_refuse(error, -EPERM,
				  "cgroups and processes show other users' work, so they need CAP_PERFMON; run as root");
	if (config->budget_percent > PCM_DEFAULT_BUDGET && sampler->policy == &restricted_policy)
		return pcm_refuse(error, -EPERM,
				  "a budget of over %d %% needs CAP_PERFMON; run as root",
				  PCM_DEFAULT_BUDGET);
	err = copy_settings(settings, config, error) ?: pcm_sampler_hold_probes(sampler, error);
	if (err)
		return err;
	sampler->ring_ticks = config->ring_ticks;

	pcm_lock();
	take_defaults(settings, config, pcm_defaults());
	err = pcm_settings_check(settings, PCM_MIN_FULL_INTERVAL_NS, error);
	if (!err && sampler->policy->within_defaults)
		err = pcm_defaults_cover(settings, error);
	if (!err)
		err = pcm_sampler_start(sampler, error);
	pcm_unlock();
	return err;
}

/**
 * pcm_start_configured() - start a sampler for the current process
 * @config: as user space gave it
 * @capable: the process may have all that it asks for
 * @wait: is woken when the sampler stops
 * @error: why it was refused
 *
 * Return: the sampler, or an error.
 */
struct pcm_sampler *pcm_start_configured(const struct pcm_config *config,
					 bool capable, wait_queue_head_t *wait,
					 struct pcm_error *error)
{
	const struct pcm_policy *policy = capable ? &full_policy : &restricted_policy;
	struct pcm_sampler *sampler;
	int err;

	if (capable && config->flags & SPLIT_FLAGS)
		policy = &splitting_policy;
	sampler = pcm_sampler_alloc(policy);
	if (!sampler)
		return ERR_PTR(-ENOMEM);
	sampler->wait = wait;
	scnprintf(sampler->owner, sizeof(sampler->owner), "pid %d",
		  task_tgid_nr(current));

	err = start(sampler, config, error);
	if (err) {
		pcm_sampler_free(sampler);
		return ERR_PTR(err);
	}
	pcm_sampler_await_snapshots(sampler);
	return sampler;
}
