/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SETTINGS_H
#define PCM_SETTINGS_H

#include <linux/cpumask.h>

#include "base/error.h"

enum pcm_split { PCM_SPLIT_NONE, PCM_SPLIT_CGROUPS, PCM_SPLIT_PROCESSES };

/**
 * struct pcm_settings - what a sampler collects; too large for the stack
 * @interval_ns: of its grid
 * @groups: a mask of &enum pcm_group
 * @enable: of the default settings, whether a sampler runs with them
 * @rotate: events that do not fit take turns, instead of being refused
 * @trim: but a box does without those of groups
 * @split: &enum pcm_split
 * @budget: as in &pcm_config.budget_percent
 * @nr_events: entries in @events
 * @events: raw events, in the form that pcm_settings_check() leaves
 * @cpus: the only CPUs that get a timer, an IPI or a counter
 */
struct pcm_settings {
	u64 interval_ns;
	u64 groups;
	bool enable;
	bool rotate;
	bool trim;
	u8 split;
	u8 budget;
	unsigned int nr_events;
	struct pcm_event events[PCM_MAX_EVENTS];
	struct cpumask cpus;
};

int pcm_settings_check(struct pcm_settings *settings, u64 min_interval_ns,
		       struct pcm_error *error);
unsigned int pcm_event_quantity(const struct pcm_settings *settings,
				unsigned int index);

#endif /* PCM_SETTINGS_H */
