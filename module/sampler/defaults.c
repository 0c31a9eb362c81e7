// SPDX-License-Identifier: GPL-2.0
/* Keeps the default settings, and holds samplers to them where it must. */
#include <linux/string.h>

#include "base/lock.h"
#include "sampler/defaults.h"
#include "sampler/sampler.h"

static const struct pcm_settings *defaults;

bool pcm_defaults_exist(void)
{
	return READ_ONCE(defaults);
}

const struct pcm_settings *pcm_defaults(void)
{
	lockdep_assert_held(&pcm_mutex);
	return defaults;
}

/* Whether two events count the same thing, whatever their names */
static bool same_event(const struct pcm_event *a, const struct pcm_event *b)
{
	return !strcmp(a->pmu, b->pmu) && a->flags == b->flags &&
	       !memcmp(a->config, b->config, sizeof(a->config));
}

static bool has_event(const struct pcm_settings *settings,
		      const struct pcm_event *event)
{
	unsigned int i;

	for (i = 0; i < settings->nr_events; i++)
		if (same_event(&settings->events[i], event))
			return true;
	return false;
}

/* Returns 0 if @wanted asks for nothing that the defaults do not collect. */
int pcm_defaults_cover(const struct pcm_settings *wanted,
		       struct pcm_error *error)
{
	const struct pcm_settings *granted = pcm_defaults();
	unsigned int i;

	if (!granted->enable)
		return pcm_refuse(error, -EPERM,
				  "without CAP_PERFMON, the sysfs sampler must be enabled");
	if (wanted->interval_ns % granted->interval_ns)
		return pcm_refuse(error, -EPERM,
				  "without CAP_PERFMON, the interval must be a multiple of %llu us",
				  granted->interval_ns / NSEC_PER_USEC);
	if (wanted->groups & ~granted->groups)
		return pcm_refuse(error, -EPERM,
				  "without CAP_PERFMON, group %s must be in the sysfs settings",
				  pcm_group_names[__ffs64(wanted->groups &
							  ~granted->groups)]);
	if (!cpumask_subset(&wanted->cpus, &granted->cpus))
		return pcm_refuse(error, -EPERM,
				  "without CAP_PERFMON, the CPUs must be some of %*pbl",
				  cpumask_pr_args(&granted->cpus));
	for (i = 0; i < wanted->nr_events; i++)
		if (!has_event(granted, &wanted->events[i]))
			return pcm_refuse(error, -EPERM,
					  "without CAP_PERFMON, event '%s' must be in the sysfs settings",
					  wanted->events[i].name);
	return 0;
}

/*
 * The caller keeps @settings, changes them only under pcm_mutex, and then calls
 * this again. NULL withdraws them, once no sampler depends on them.
 */
void pcm_defaults_publish(const struct pcm_settings *settings)
{
	struct pcm_sampler *sampler;
	struct pcm_error unused;

	lockdep_assert_held(&pcm_mutex);

	WRITE_ONCE(defaults, settings);
	pcm_for_each_sampler(sampler)
		if (sampler->policy->within_defaults &&
		    pcm_defaults_cover(&sampler->settings, &unused))
			pcm_sampler_halt(sampler);
}
