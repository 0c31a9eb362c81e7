/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_QUOTA_H
#define PCM_SAMPLER_QUOTA_H

#include "sampler/sampler.h"

/**
 * struct pcm_quota - limits on a group of samplers
 * @parent: a wider group that they count against too; may be NULL
 * @qualifier: follows "samplers are open" in a refusal
 * @max_ring_bytes: of all their rings together
 * @max_samplers: started and not yet freed
 */
struct pcm_quota {
	const struct pcm_quota *parent;
	const char *qualifier;
	size_t max_ring_bytes;
	unsigned int max_samplers;
};

/* These need pcm_mutex. */
int pcm_quota_admit(const struct pcm_quota *innermost, struct pcm_error *error);
int pcm_quota_size_rings(struct pcm_sampler *sampler,
			 const struct list_head *targets,
			 struct pcm_error *error);

#endif /* PCM_SAMPLER_QUOTA_H */
