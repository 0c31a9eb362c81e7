/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_DEV_CONFIG_H
#define PCM_DEV_CONFIG_H

#include "sampler/sampler.h"

struct pcm_sampler *pcm_start_configured(const struct pcm_config *config,
					 bool capable, wait_queue_head_t *wait,
					 struct pcm_error *error);

#endif /* PCM_DEV_CONFIG_H */
