/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When reads suddenly get slow, the throttle puts the next ones off by up to a
 * hundred times as long. That is right if they stay slow, but after a passing
 * stall it would leave seconds without a window. So one counter set is tried
 * early, and if that is fast again, every set on the CPU resumes.
 */
#ifndef PCM_ENGINE_STALL_H
#define PCM_ENGINE_STALL_H

#include "engine/capture.h"
#include "engine/throttle.h"

/**
 * struct pcm_stall - the latest stall of one CPU
 * @probe_ns: when to try next; U64_MAX if there is nothing to try
 * @delay_ns: from one try to the next
 * @began_ns: when a set last became slow
 * @forgiven_until_ns: when the debts that were last forgiven would have been paid;
 *	0 once they count again
 * @strict_until_ns: nothing is forgiven before this
 * @tries: so far
 */
struct pcm_stall {
	u64 probe_ns;
	u64 delay_ns;
	u64 began_ns;
	u64 forgiven_until_ns;
	u64 strict_until_ns;
	unsigned int tries;
};

void pcm_stall_begin(struct pcm_stall *stall, const struct pcm_counter_set *set,
		     u64 now);
void pcm_stall_probe(struct pcm_stall *stall, struct list_head *sets,
		     struct pcm_throttle *throttle, struct pcm_stopwatch *watch);

#endif /* PCM_ENGINE_STALL_H */
