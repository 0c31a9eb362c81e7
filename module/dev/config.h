/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_CONFIG_H
#define PCM_CONFIG_H

#include "sampler/sampler.h"

int pcm_start_configured(struct pcm_sampler *sampler,
			 const struct pcm_config *config,
			 struct pcm_error *error);

#endif /* PCM_CONFIG_H */
