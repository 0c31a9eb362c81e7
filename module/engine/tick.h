/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ENGINE_TICK_H
#define PCM_ENGINE_TICK_H

#include <linux/hrtimer.h>

#include "engine/stall.h"

/* What the CPU is left between two interrupts, unless an interval is too short for it */
#define PCM_PAUSE_NS	(20 * NSEC_PER_USEC)

/**
 * struct pcm_timer - one CPU's timer; only that CPU touches it, interrupts off
 * @hrtimer: runs while @sets has work
 * @sets: &struct pcm_counter_set; those of the uncore come last
 * @due_ns: sets are served for what was due by this time; indexed by
 *	&pcm_counter_set.uncore. It is the start of the interrupt, or of an
 *	earlier one whose work was left unfinished.
 * @pause_ns: the least time from the end of its work to the next interrupt
 * @entry_ns: the least by which its recent interrupts came late, on a CPU with other work
 * @throttle: this CPU's debts
 * @watch: times the reads
 * @stall: ends the effects of slow reads that have passed
 * @unfinished: the work that the last interrupt left for the next
 */
struct pcm_timer {
	struct hrtimer hrtimer;
	struct list_head sets;
	u64 due_ns[2];
	u64 pause_ns;
	u64 entry_ns;
	struct pcm_throttle throttle;
	struct pcm_stopwatch watch;
	struct pcm_stall stall;
	enum {
		PCM_UNFINISHED_NONE,
		PCM_UNFINISHED_UNCORE,
		PCM_UNFINISHED_ALL,
	} unfinished;
};

/* When the timer is next needed; U64_MAX if it is not */
static inline u64 pcm_timer_wake_ns(const struct pcm_timer *timer)
{
	const struct pcm_counter_set *set;
	u64 wake = U64_MAX;

	list_for_each_entry(set, &timer->sets, on_cpu)
		wake = min(wake, set->wake_ns);
	return wake == U64_MAX ? wake : min(wake, timer->stall.probe_ns);
}

enum hrtimer_restart pcm_tick(struct hrtimer *hrtimer);

#endif /* PCM_ENGINE_TICK_H */
