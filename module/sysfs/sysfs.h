/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_MONITOR_H
#define PCM_MONITOR_H

#include "sampler/settings.h"

struct attribute_group;
struct kobject;

/* monitor.c */
int pcm_monitor_init(struct kobject *parent);
void pcm_monitor_exit(void);
bool pcm_monitor_is_up(void);
int pcm_monitor_refresh(void);

int pcm_monitor_preset(const struct pcm_setting *setting, const char *text);
int pcm_monitor_set(const struct pcm_setting *setting, const char *text);
int pcm_monitor_show(const struct pcm_setting *setting, char *page);
const struct pcm_settings *pcm_monitor_settings(void);

/* params.c */
extern const struct attribute_group *pcm_setting_files[];

#endif /* PCM_MONITOR_H */
