/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes a snapshot whose readings belong to its timestamp. If firmware or a
 * hypervisor held the CPU in between, the snapshot is taken again.
 */
#ifndef PCM_ENGINE_CAPTURE_H
#define PCM_ENGINE_CAPTURE_H

#include <linux/ktime.h>

#include "engine/vitals.h"
#include "hw/arch.h"

/* A read was held up if it took twice its usual time and this much more. */
#define PCM_HELD_UP_NS		(5 * NSEC_PER_USEC)

#define PCM_CLOCK_SHIFT		20
extern u64 pcm_ns_per_clock;	/* shifted left by that */

/**
 * struct pcm_stopwatch - keeps time within an interrupt, by the cheap clock
 * @now: CLOCK_MONOTONIC for the counter set that is being read
 * @start: the cheap clock at @now
 * @stop: the cheap clock after the latest read
 * @discarded_ns: work on this set that was done before @now was taken afresh
 */
struct pcm_stopwatch {
	u64 now;
	u64 start;
	u64 stop;
	u64 discarded_ns;
};

void pcm_capture_init(void);
void pcm_capture_in_full(struct pcm_stopwatch *watch, struct pcm_subscription *sub,
			 struct pcm_snapshot *snapshot);
bool pcm_capture_review(struct pcm_stopwatch *watch, struct pcm_subscription *sub,
			struct pcm_snapshot *snapshot);
void pcm_capture_publish_slow(const struct pcm_stopwatch *watch,
			      struct pcm_subscription *sub);
void pcm_capture_tick_slow(struct pcm_stopwatch *watch,
			   struct pcm_subscription *sub);

static __always_inline void pcm_stopwatch_start(struct pcm_stopwatch *watch)
{
	watch->start = pcm_clock_read();
	watch->stop = watch->start;
	watch->now = ktime_get_ns();
}

static __always_inline u64 pcm_stopwatch_ns(const struct pcm_stopwatch *watch)
{
	return (watch->stop - watch->start) * pcm_ns_per_clock >> PCM_CLOCK_SHIFT;
}

/* Moves on to the next counter set, and returns what this one has cost. */
static __always_inline u64 pcm_stopwatch_lap(struct pcm_stopwatch *watch)
{
	u64 ns = pcm_stopwatch_ns(watch);

	watch->now += ns;
	watch->start = watch->stop;
	ns += watch->discarded_ns;
	watch->discarded_ns = 0;
	return ns;
}

static __always_inline void pcm_capture_once(struct pcm_stopwatch *watch,
					     struct pcm_subscription *sub,
					     struct pcm_snapshot *snapshot)
{
	snapshot->ns = watch->now;
	pcm_counters_read(sub->counters, sub->nr_counters, watch->now,
			  snapshot->readings);
	watch->stop = pcm_clock_read();
}

/* Takes a snapshot that cannot wait. If it is timed too roughly, it says so. */
static inline void pcm_capture(struct pcm_stopwatch *watch,
			       struct pcm_subscription *sub,
			       struct pcm_snapshot *snapshot, s64 tick)
{
	snapshot->tick = tick;
	pcm_capture_once(watch, sub, snapshot);
	pcm_capture_review(watch, sub, snapshot);
}

/*
 * Puts a tick's snapshot in the ring, or skips the tick if it is timed too roughly.
 * @plain says that the subscription has no splitter.
 */
static __always_inline void pcm_capture_tick(struct pcm_stopwatch *watch,
					     struct pcm_subscription *sub, s64 tick,
					     bool plain)
{
	struct pcm_snapshot *snapshot = pcm_ring_next(&sub->ring);

	snapshot->tick = tick;
	pcm_capture_once(watch, sub, snapshot);
	if (unlikely(!plain || pcm_stopwatch_ns(watch) > PCM_HELD_UP_NS ||
		     watch->now < sub->exact_after_ns)) {
		pcm_capture_tick_slow(watch, sub);
		return;
	}
	pcm_vitals_check(sub, snapshot);
	pcm_ring_publish(&sub->ring);
}

#endif /* PCM_ENGINE_CAPTURE_H */
