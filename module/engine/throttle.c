// SPDX-License-Identifier: GPL-2.0
/* Chooses the next tick for a subscription that cannot have every one. */
#include <linux/log2.h>

#include "engine/throttle.h"

/*
 * All counters of a box share one timestamp, but each may have been read at any
 * time during a slow read. Over 100 times as long, that error is under 1 %.
 */
u64 pcm_shortest_window_ns(const struct pcm_counter_set *set, u64 read_ns)
{
	return set->uncore && read_ns > PCM_SLOW_READ_NS ? 100 * read_ns : 0;
}

bool pcm_window_is_too_short(const struct pcm_subscription *sub, u64 end_ns,
			     u64 read_ns)
{
	const struct pcm_snapshot *last = pcm_ring_last(&sub->ring);

	return last && end_ns - last->ns < pcm_shortest_window_ns(sub->set, read_ns);
}

/**
 * pcm_affordable_tick() - the next tick to sample, after a late or costly one
 * @sub: is being served
 * @due_ns: the time for which it is being served
 * @paid_ns: when the debt of its set will have been paid
 * @now: the time
 *
 * Return: a multiple of a stride that is a power of two, so that sets that skip
 * different numbers of ticks still have some in common, at which they are summed.
 */
s64 pcm_affordable_tick(const struct pcm_subscription *sub, u64 due_ns,
			u64 paid_ns, u64 now)
{
	u64 least = pcm_shortest_window_ns(sub->set, sub->set->cost_ns);
	u64 interval = sub->interval_ns;
	u64 wait = paid_ns > now ? paid_ns - now : 0, stride;

	/*
	 * Count from the grid point, not from now. Otherwise a late box could
	 * always just miss the next multiple, and only ever sample the odd ones.
	 */
	if (least)
		wait = max(wait, now + least - rounddown(due_ns, interval));
	stride = roundup_pow_of_two(wait / interval + 1);
	return round_up((now + least) / interval + 1, stride);
}
