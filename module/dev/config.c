// SPDX-License-Identifier: GPL-2.0
/* Starts a device sampler from a &struct pcm_config that user space gave. */
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "dev/config.h"
#include "base/lock.h"
#include "sysfs/sysfs.h"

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

	/* On x86 an array of bytes is a bitmap. */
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
	if (config->flags ||
	    memchr_inv(config->reserved, 0, sizeof(config->reserved)))
		return pcm_refuse(error, -EINVAL,
				  "unknown flags or reserved fields are set; the module may be older than this program");
	if (config->nr_events > PCM_MAX_EVENTS)
		return pcm_refuse(error, -EINVAL, "more than %d events",
				  PCM_MAX_EVENTS);

	settings->interval_ns = config->interval_ns;
	settings->groups = config->groups;
	settings->nr_events = config->nr_events;
	if (copy_from_user(settings->events, u64_to_user_ptr(config->events),
			   config->nr_events * sizeof(*settings->events)))
		return pcm_refuse(error, -EFAULT, "bad address of the events");
	return copy_cpus(&settings->cpus, config, error);
}

static void take_defaults(struct pcm_settings *settings,
			  const struct pcm_config *config,
			  const struct pcm_settings *sysfs)
{
	if (!config->interval_ns)
		settings->interval_ns = sysfs->interval_ns;
	if (!config->cpus_size)
		cpumask_copy(&settings->cpus, &sysfs->cpus);
	if (!config->groups && !config->nr_events) {
		settings->groups = sysfs->groups;
		settings->nr_events = sysfs->nr_events;
		memcpy(settings->events, sysfs->events, sizeof(sysfs->events));
	}
}

int pcm_start_configured(struct pcm_sampler *sampler,
			 const struct pcm_config *config,
			 struct pcm_error *error)
{
	struct pcm_settings *settings = &sampler->settings;
	int err;

	err = copy_settings(settings, config, error);
	if (err)
		return err;
	sampler->ring_ticks = config->ring_ticks;

	pcm_lock();
	take_defaults(settings, config, pcm_monitor_settings());
	err = pcm_settings_check(settings, error);
	if (!err && sampler->role == PCM_ROLE_RESTRICTED)
		err = pcm_settings_cover(pcm_monitor_settings(), settings, error);
	if (!err)
		err = pcm_sampler_start(sampler, error);
	pcm_unlock();
	return err;
}
