/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A CPU that is busy retires instructions: those of our own interrupt, if no
 * others. If its PMU has counted next to none, that PMU is not counting.
 */
#ifndef PCM_ENGINE_VITALS_H
#define PCM_ENGINE_VITALS_H

#include "engine/subscription.h"

/* A loop of uncached reads, the slowest real work, does ten times better. */
#define PCM_LEAST_IPC_SHIFT	14

void pcm_vitals_fail(const struct pcm_subscription *sub,
		     const struct pcm_snapshot *last, struct pcm_snapshot *snapshot);

/* Checks the window from the ring's last snapshot to a new one. */
static __always_inline void pcm_vitals_check(const struct pcm_subscription *sub,
					     struct pcm_snapshot *snapshot)
{
	size_t i = sub->instructions - 1, c = sub->cycles - 1;
	const struct pcm_snapshot *last;

	if (!sub->cycles)
		return;
	last = pcm_ring_slot(&sub->ring, sub->ring.head - 1);
	if (unlikely(snapshot->readings[i].total - last->readings[i].total <
		     (snapshot->readings[c].total - last->readings[c].total) >>
		     PCM_LEAST_IPC_SHIFT))
		pcm_vitals_fail(sub, last, snapshot);
}

#endif /* PCM_ENGINE_VITALS_H */
