/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SETTINGS_H
#define PCM_SETTINGS_H

#include <linux/cpumask.h>

#include "base/error.h"

/**
 * struct pcm_settings - what a sampler collects; too large for the stack
 * @interval_ns: of its grid
 * @groups: a mask of &enum pcm_group
 * @enable: for the sysfs sampler, whether it runs
 * @nr_events: entries in @events
 * @events: raw events, in the form that pcm_settings_check() leaves
 * @cpus: the only CPUs that get a timer, an IPI or a counter
 */
struct pcm_settings {
	u64 interval_ns;
	u64 groups;
	bool enable;
	unsigned int nr_events;
	struct pcm_event events[PCM_MAX_EVENTS];
	struct cpumask cpus;
};

/**
 * struct pcm_setting - one of the settings, as text
 * @name: of its parameter and its file
 * @parse: takes lower-case text without surrounding space, and may change it
 * @show: prints one line into a page
 */
struct pcm_setting {
	const char *name;
	int (*parse)(struct pcm_settings *settings, char *text,
		     struct pcm_error *error);
	int (*show)(const struct pcm_settings *settings, char *page);
};

extern const struct pcm_setting pcm_setting_interval_us;
extern const struct pcm_setting pcm_setting_groups;
extern const struct pcm_setting pcm_setting_cpus;
extern const struct pcm_setting pcm_setting_events;
extern const struct pcm_setting pcm_setting_enable;

int pcm_setting_parse(const struct pcm_setting *setting,
		      struct pcm_settings *settings, const char *text,
		      struct pcm_error *error);

int pcm_settings_check(struct pcm_settings *settings, struct pcm_error *error);
int pcm_settings_cover(const struct pcm_settings *granted,
		       const struct pcm_settings *wanted,
		       struct pcm_error *error);
unsigned int pcm_event_quantity(const struct pcm_settings *settings,
				unsigned int index);

#endif /* PCM_SETTINGS_H */
