// SPDX-License-Identifier: GPL-2.0
/* What follows when a snapshot has taken long: a second try, or a warning. */
#include "engine/capture.h"
#include "engine/throttle.h"

u64 pcm_ns_per_clock __read_mostly;

void pcm_capture_init(void)
{
	pcm_ns_per_clock = ((u64)NSEC_PER_MSEC << PCM_CLOCK_SHIFT) /
			   (pcm_clock_khz() ?: 1000000);
}

static void mark_estimated(const struct pcm_subscription *sub,
			   struct pcm_snapshot *snapshot)
{
	unsigned int i;

	for (i = 0; i < sub->nr_counters; i++)
		if (snapshot->readings[i].status == PCM_STATUS_OK)
			snapshot->readings[i].status = PCM_STATUS_ESTIMATED;
}

void pcm_capture_was_slow(struct pcm_stopwatch *watch,
			  struct pcm_subscription *sub,
			  struct pcm_snapshot *snapshot)
{
	struct pcm_counter_set *set = sub->set;

	if (pcm_stopwatch_ns(watch) > 2 * set->cost_ns + PCM_HELD_UP_NS) {
		/* The hold-up was not our work: charge only the usual cost. */
		watch->discarded_ns = set->cost_ns;
		pcm_stopwatch_start(watch);
		pcm_capture_once(watch, sub, snapshot);
		/* Further subscriptions must not take this read for a hold-up. */
		set->cost_ns += pcm_stopwatch_ns(watch);
	}
	/*
	 * The timer waits for a long enough window where it can. It cannot for a
	 * command, or for a box that has only just become slow.
	 */
	if (pcm_window_is_too_short(sub, snapshot->ns))
		mark_estimated(sub, snapshot);
}
