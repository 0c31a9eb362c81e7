// SPDX-License-Identifier: GPL-2.0
/* What follows when a snapshot has taken long: a second try, or a doubt. */
#include "engine/capture.h"
#include "engine/split.h"

#define FULL_COST_LIFE_NS	(100 * NSEC_PER_MSEC)

u64 pcm_ns_per_clock __read_mostly;

void pcm_capture_init(void)
{
	pcm_ns_per_clock = ((u64)NSEC_PER_MSEC << PCM_CLOCK_SHIFT) /
			   (pcm_clock_khz() ?: 1000000);
}

/* Starts the stopwatch afresh, and reads every register, whether it can have changed or not. */
void pcm_capture_in_full(struct pcm_stopwatch *watch, struct pcm_subscription *sub,
			 struct pcm_snapshot *snapshot)
{
	unsigned int i;

	for (i = 0; i < sub->nr_counters; i++)
		sub->counters[i]->reuse.until_ns = 0;
	pcm_stopwatch_start(watch);
	pcm_capture_once(watch, sub, snapshot);
}

static void mark_estimated(const struct pcm_subscription *sub,
			   struct pcm_snapshot *snapshot)
{
	unsigned int i;

	for (i = 0; i < sub->nr_counters; i++)
		if (snapshot->readings[i].status == PCM_STATUS_OK)
			snapshot->readings[i].status = PCM_STATUS_ESTIMATED;
}

/*
 * Takes a new snapshot again if it was held up, and marks what is doubtful.
 * Returns false if reading it took too long for the window that it ends.
 */
bool pcm_capture_review(struct pcm_stopwatch *watch, struct pcm_subscription *sub,
			struct pcm_snapshot *snapshot)
{
	struct pcm_counter_set *set = sub->set;
	u64 first_ns = pcm_stopwatch_ns(watch);
	u64 limit_ns = 2 * pcm_usual_cost_ns(set, watch->now) + PCM_HELD_UP_NS;
	bool too_short;

	if (first_ns > limit_ns) {
		pcm_capture_in_full(watch, sub, snapshot);
		/* A single hold-up was not our work, but slow registers are. */
		watch->discarded_ns = pcm_stopwatch_ns(watch) > limit_ns ?
				      first_ns : set->cost_ns;
		/* Only what both tries took is believed. A box has no value to reuse. */
		set->full_cost_ns = set->uncore ? 0 : min(first_ns, pcm_stopwatch_ns(watch));
		set->full_cost_until_ns = watch->now + FULL_COST_LIFE_NS;
		/* Further subscriptions must not take this read for a hold-up. */
		set->cost_ns += pcm_stopwatch_ns(watch);
	}
	pcm_vitals_check(sub, snapshot);

	too_short = pcm_window_is_too_short(sub, snapshot->ns,
					    pcm_stopwatch_ns(watch));
	if (too_short || snapshot->ns < sub->exact_after_ns)
		mark_estimated(sub, snapshot);
	return !too_short;
}

/* Publishes the snapshot that has just been taken and reviewed. */
void pcm_capture_publish_slow(const struct pcm_stopwatch *watch,
			      struct pcm_subscription *sub)
{
	sub->exact_after_ns = watch->now +
		pcm_shortest_window_ns(sub->set, pcm_stopwatch_ns(watch));
	if (sub->splitter)
		pcm_splitter_cut(sub->splitter, pcm_ring_next(&sub->ring));
	pcm_ring_publish(&sub->ring);
}

void pcm_capture_tick_slow(struct pcm_stopwatch *watch,
			   struct pcm_subscription *sub)
{
	if (pcm_capture_review(watch, sub, pcm_ring_next(&sub->ring)))
		pcm_capture_publish_slow(watch, sub);
	else
		WRITE_ONCE(sub->skipped, sub->skipped + 1);
}
