// SPDX-License-Identifier: GPL-2.0
/*
 * Estimates the totals of events that perf lets take turns on the counters:
 * each is taken to go on, between its turns, at the rate that it had in them.
 */
#include "engine/event.h"
#include "hw/arch.h"

/* An event that has had no turn for this long is starved by pinned ones. */
#define STALE_NS	NSEC_PER_SEC

/*
 * Each time that perf switches an event, some microseconds of its running time
 * go uncounted. Turns are added up until they are long enough to hide that.
 */
#define MIN_TURNS_NS	(2 * NSEC_PER_MSEC)
/* Within a turn, two reads that are closer than this have too few counts. */
#define MIN_SPAN_NS	(50 * NSEC_PER_USEC)

static void measure_rate(struct pcm_rotation *rotation, u64 counts, u64 ns,
			 u64 now)
{
	rotation->rate = pcm_divide((pcm_u128)counts << PCM_FRACTION_BITS,
				    ns ?: 1);
	rotation->measured_ns = now;
}

/*
 * Perf brings an event's count and running time up to date together when it
 * switches the event out, so they give its rate over its latest turns.
 * Within one long turn the event is read like any other. Returns false if
 * the event is lost.
 */
static bool update_rate(struct pcm_counter *counter, struct perf_event *event,
			u64 now)
{
	struct pcm_rotation *rotation = &counter->rotation;
	u64 count, running_ns = event->total_time_running;
	bool active = pcm_event_runs_here(event);

	if (active ? !pcm_event_passes_audit(counter, now) :
	    READ_ONCE(event->state) != PERF_EVENT_STATE_INACTIVE)
		return false;

	if (running_ns != rotation->switched_at) {
		rotation->switched_at = running_ns;
		rotation->live = false;
		if (running_ns - rotation->running_ns < MIN_TURNS_NS)
			return true;
		count = local64_read(&event->count);
		measure_rate(rotation, count - rotation->count,
			     running_ns - rotation->running_ns, now);
		rotation->count = count;
		rotation->running_ns = running_ns;
	} else if (active) {
		count = pcm_event_read(event);
		if (rotation->live && now - counter->read_ns >= MIN_SPAN_NS)
			measure_rate(rotation, count - counter->raw,
				     now - counter->read_ns, now);
		counter->raw = count;
		rotation->live = true;
	}
	return true;
}

void pcm_rotated_read(struct pcm_counter *counter, u64 now)
{
	struct perf_event *event = pcm_counter_event(counter);
	struct pcm_rotation *rotation = &counter->rotation;
	struct pcm_reading *reading = &counter->reading;
	pcm_u128 estimate;

	if (!event)
		return;
	/* Lest its counter stick, the worker replaces it as it does a lost one. */
	if (counter->saturates && local64_read(&event->hw.prev_count) >= PCM_HALF_FULL) {
		WRITE_ONCE(counter->lost, true);
		pcm_worker_wake();
	}
	if (counter->lost || !update_rate(counter, event, now)) {
		pcm_event_lose(counter);
		return;
	}

	if (!rotation->live && now > STALE_NS +
	    (rotation->measured_ns ?: rotation->armed_ns)) {
		reading->status = PCM_STATUS_TAKEN;
	} else if (reading->status != PCM_STATUS_ESTIMATED ||
		   !rotation->measured_ns ||
		   rotation->rate >> (PCM_FRACTION_BITS - 10) >
		   counter->max_per_us) {
		reading->status = PCM_STATUS_ESTIMATED;
		reading->breaks++;
	} else {
		estimate = (pcm_u128)rotation->rate * (now - counter->read_ns) +
			   rotation->remainder;
		reading->total += (u64)(estimate >> PCM_FRACTION_BITS);
		rotation->remainder = (u32)estimate;
	}
}
