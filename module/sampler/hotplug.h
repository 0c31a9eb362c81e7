/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_HOTPLUG_H
#define PCM_SAMPLER_HOTPLUG_H

int pcm_hotplug_init(void);
void pcm_hotplug_exit(void);

#endif /* PCM_SAMPLER_HOTPLUG_H */
