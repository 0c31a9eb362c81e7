/* SPDX-License-Identifier: GPL-2.0 */
/* What every way of reading a perf event from the timer must check first. */
#ifndef PCM_ENGINE_EVENT_H
#define PCM_ENGINE_EVENT_H

#include "engine/counter.h"

/* Just under a second, so that at the default interval every tick checks */
#define PCM_AUDIT_PERIOD_NS	(900 * NSEC_PER_MSEC)

/* rotation.c */
void pcm_rotated_read(struct pcm_counter *counter, u64 now);

static __always_inline struct perf_event *
pcm_counter_event(const struct pcm_counter *counter)
{
	/* Pairs with pcm_counter_arm(). */
	return smp_load_acquire(&counter->event);
}

/*
 * pmu->read() checks nothing. An event that is not running here keeps its old
 * slot, so reading it would add someone else's counts; a revoked one has no PMU.
 */
static __always_inline bool pcm_event_runs_here(const struct perf_event *event)
{
	return likely(READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE) &&
	       likely(READ_ONCE(event->oncpu) == smp_processor_id());
}

static __always_inline u64 pcm_event_read(struct perf_event *event)
{
	event->pmu->read(event);
	return local64_read(&event->count);
}

/* Whether perf has put the event on a hardware counter that can count it */
static inline bool pcm_event_slot_fits(const struct pcm_counter *counter,
				       const struct perf_event *event)
{
	unsigned int nr_slots = READ_ONCE(counter->nr_slots);

	return !nr_slots || READ_ONCE(event->hw.idx) < (int)nr_slots;
}

/* Now and then, checks that the hardware is still programmed for the event. */
static __always_inline bool pcm_event_passes_audit(struct pcm_counter *counter,
						   u64 now)
{
	if (likely(now < counter->audit_ns))
		return true;
	counter->audit_ns = now + PCM_AUDIT_PERIOD_NS;
	return !counter->lost && pcm_event_slot_fits(counter, counter->event) &&
	       pcm_readback_is_intact(&counter->readback, counter->event);
}

/* The event no longer counts for us. The worker will replace it. */
static inline void pcm_event_lose(struct pcm_counter *counter)
{
	pcm_counter_break(counter, PCM_STATUS_TAKEN);
	counter->audit_ns = 0;
	if (!counter->lost) {
		WRITE_ONCE(counter->lost, true);
		pcm_counter_complain(counter, PCM_COMPLAINT_TAKEN);
	}
}

#endif /* PCM_ENGINE_EVENT_H */
