/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SYSFS_SAMPLER_H
#define PCM_SYSFS_SAMPLER_H

#include "sysfs/parse.h"

int pcm_sysfs_preset(const struct pcm_setting *setting, const char *text);
int pcm_sysfs_set(const struct pcm_setting *setting, const char *text);
int pcm_sysfs_get(const struct pcm_setting *setting, char *page);

#endif /* PCM_SYSFS_SAMPLER_H */
