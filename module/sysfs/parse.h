/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SYSFS_PARSE_H
#define PCM_SYSFS_PARSE_H

#include "sampler/settings.h"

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
extern const struct pcm_setting pcm_setting_rotate;

int pcm_setting_parse(const struct pcm_setting *setting,
		      struct pcm_settings *settings, const char *text,
		      struct pcm_error *error);

#endif /* PCM_SYSFS_PARSE_H */
