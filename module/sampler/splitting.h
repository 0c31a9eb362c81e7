/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_SPLITTING_H
#define PCM_SAMPLER_SPLITTING_H

#include "sampler/sampler.h"

int pcm_target_add_splitter(struct pcm_target *target);

/* For the consumer, without pcm_lock() */
int pcm_sampler_hold_probes(struct pcm_sampler *sampler, struct pcm_error *error);
void pcm_sampler_drop_probes(struct pcm_sampler *sampler);

#endif /* PCM_SAMPLER_SPLITTING_H */
