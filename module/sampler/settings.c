// SPDX-License-Identifier: GPL-2.0
/* What settings are valid, whether they come as text or through the ioctl. */
#include <linux/string.h>
#include <linux/time64.h>

#include "hw/pmu.h"
#include "metrics/metrics.h"
#include "sampler/settings.h"

#define NAME_LETTERS	"abcdefghijklmnopqrstuvwxyz0123456789_"
#define MODES		(PCM_EVENT_EXCLUDE_USER | PCM_EVENT_EXCLUDE_KERNEL)
#define KNOWN_FLAGS	(MODES | PCM_EVENT_EXCLUDE_GUEST | PCM_EVENT_HW_CACHE)

/* Whether @field holds a name of at most @max letters. Zeroes the rest. */
static bool clean_name(char *field, size_t size, size_t max)
{
	size_t length = strnlen(field, size);

	if (!length || length > max || strspn(field, NAME_LETTERS) != length)
		return false;
	memset(field + length, 0, size - length);
	return true;
}

static int check_core_event(struct pcm_event *event, struct pcm_error *error)
{
	/* Three bytes name a cache event, and perf takes the upper half for a PMU. */
	if (!(event->flags & PCM_EVENT_HW_CACHE))
		event->config[0] = pcm_core_config_normalize(event->config[0]);
	else if (event->config[0] >> 24 || event->config[1] || event->config[2])
		return pcm_refuse(error, -EINVAL,
				  "event '%s' is not a generic cache event",
				  event->name);
	return 0;
}

static int check_event(struct pcm_event *event, unsigned int number,
		       struct pcm_error *error)
{
	const char *name = event->name;

	if (!clean_name(event->name, sizeof(event->name), PCM_MAX_EVENT_NAME))
		return pcm_refuse(error, -EINVAL,
				  "event %u needs a name of 1 to %d of a-z, 0-9 and _",
				  number, PCM_MAX_EVENT_NAME);
	if (!clean_name(event->pmu, sizeof(event->pmu), sizeof(event->pmu) - 1))
		return pcm_refuse(error, -EINVAL,
				  "event '%s' has no valid PMU name", name);
	if (event->flags & ~KNOWN_FLAGS ||
	    memchr_inv(event->reserved, 0, sizeof(event->reserved)))
		return pcm_refuse(error, -EINVAL,
				  "event '%s' has unknown flags or reserved fields set",
				  name);
	if ((event->flags & MODES) == MODES)
		return pcm_refuse(error, -EINVAL,
				  "event '%s' excludes both user and kernel", name);

	if (pcm_pmu_is_core(event->pmu))
		return check_core_event(event, error);
	if (!pcm_pmu_is_uncore(event->pmu))
		return pcm_refuse(error, -ENODEV,
				  "event '%s': %s is not a core or uncore PMU",
				  name, event->pmu);
	if (event->flags & PCM_EVENT_HW_CACHE)
		return pcm_refuse(error, -EINVAL,
				  "event '%s': %s has no generic cache events",
				  name, event->pmu);
	if (event->flags)
		return pcm_refuse(error, -EINVAL,
				  "event '%s': %s cannot tell user from kernel",
				  name, event->pmu);
	return 0;
}

/* The running total of event "x" is a file named event_x_total. */
static bool is_total_of(const char *name, const char *other)
{
	return strstarts(name, other) && !strcmp(name + strlen(other), "_total");
}

static bool names_clash(const struct pcm_event *a, const struct pcm_event *b)
{
	if (strcmp(a->name, b->name))
		return is_total_of(a->name, b->name) ||
		       is_total_of(b->name, a->name);
	return pcm_pmu_matches(a->pmu, b->pmu) ||
	       pcm_pmu_matches(b->pmu, a->pmu) ||
	       pcm_pmu_is_core(a->pmu) != pcm_pmu_is_core(b->pmu);
}

/* Checks @settings, and puts its events into one form so that they compare. */
int pcm_settings_check(struct pcm_settings *settings, u64 min_interval_ns,
		       struct pcm_error *error)
{
	unsigned int i, j;
	int err;

	if (settings->interval_ns < min_interval_ns ||
	    settings->interval_ns > PCM_MAX_INTERVAL_NS)
		return pcm_refuse(error, -EINVAL,
				  "the interval must be from %llu us to 1 h",
				  min_interval_ns / NSEC_PER_USEC);
	if (settings->groups & ~PCM_GROUPS_ALL)
		return pcm_refuse(error, -EINVAL, "unknown groups %#llx",
				  settings->groups & ~PCM_GROUPS_ALL);
	if (cpumask_empty(&settings->cpus) ||
	    !cpumask_subset(&settings->cpus, cpu_possible_mask))
		return pcm_refuse(error, -EINVAL,
				  "the CPUs must be some of %*pbl",
				  cpumask_pr_args(cpu_possible_mask));

	for (i = 0; i < settings->nr_events; i++) {
		struct pcm_event *event = &settings->events[i];

		err = check_event(event, i + 1, error);
		if (err)
			return err;
		for (j = 0; j < i; j++)
			if (names_clash(event, &settings->events[j]))
				return pcm_refuse(error, -EINVAL,
						  "the name of event '%s' clashes with an earlier one",
						  event->name);
	}
	return 0;
}

/* Events of one name are one quantity. */
unsigned int pcm_event_quantity(const struct pcm_settings *settings,
				unsigned int index)
{
	unsigned int first = 0;

	while (strcmp(settings->events[first].name,
		      settings->events[index].name))
		first++;
	return PCM_Q_EVENT + first;
}
