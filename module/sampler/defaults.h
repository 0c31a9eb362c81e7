/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The administrator's settings. A sampler may leave some of its own to these,
 * and one whose policy is within_defaults may ask for no more than these.
 */
#ifndef PCM_SAMPLER_DEFAULTS_H
#define PCM_SAMPLER_DEFAULTS_H

#include "sampler/settings.h"

/* Whether there are any: not while the module is loading or unloading */
bool pcm_defaults_exist(void);

/* These need pcm_lock(). */
const struct pcm_settings *pcm_defaults(void);
void pcm_defaults_publish(const struct pcm_settings *settings);
int pcm_defaults_cover(const struct pcm_settings *wanted,
		       struct pcm_error *error);

#endif /* PCM_SAMPLER_DEFAULTS_H */
