// SPDX-License-Identifier: GPL-2.0
/*
 * Reads counters into 64-bit totals, on their own CPU with interrupts off.
 * When a counter fails or jumps, its number of breaks goes up and the next good
 * read only takes a new baseline, so no total ever includes a bad value.
 */
#include "engine/event.h"
#include "engine/reuse.h"
#include "hw/arch.h"
#include "hw/machine.h"

/* Firmware or a hypervisor may hold the CPU between the timestamp and the read. */
#define READ_DELAY_NS		(100 * NSEC_PER_MSEC)

/* A register that is read in halves can tear when the low one is this high. */
#define NEAR_CARRY		(U32_MAX - BIT(20))

/* A box whose controls cannot be read back is claimed afresh after this long. */
#define STANDSTILL_NS		(10 * NSEC_PER_SEC)

static u64 plausible_delta(const struct pcm_counter *counter, u64 ns)
{
	u64 about_us = (ns + READ_DELAY_NS) >> 10;

	return about_us * counter->max_per_us;
}

static bool is_plausible(const struct pcm_counter *counter, u64 raw, u64 now)
{
	return pcm_wrapped_delta(counter->raw, raw, counter->mask) <=
	       plausible_delta(counter, now - counter->read_ns);
}

/* The value that is being read does not follow from the last. */
static void note_jump(struct pcm_counter *counter)
{
	pcm_counter_break(counter, PCM_STATUS_GAP);
	pcm_counter_complain(counter, PCM_COMPLAINT_JUMPED);
}

static noinline void account_with_care(struct pcm_counter *counter, u64 raw,
				       u64 now)
{
	struct pcm_reading *reading = &counter->reading;

	if (raw == PCM_NO_ANSWER && !pcm_counter_is_event(counter)) {
		pcm_counter_break(counter, PCM_STATUS_FAULTY);
		return;
	}
	if (reading->status == PCM_STATUS_OK && !is_plausible(counter, raw, now))
		note_jump(counter);
	if (reading->status == PCM_STATUS_OK)
		reading->total += pcm_wrapped_delta(counter->raw, raw,
						    counter->mask);
	else
		reading->breaks++;
	reading->status = PCM_STATUS_OK;
	counter->safe_delta = plausible_delta(counter, 0);
}

static __always_inline void account(struct pcm_counter *counter, u64 raw,
				    u64 now)
{
	u64 delta = raw - counter->raw;

	/* After a wrap this delta is huge, so wraps are left to the careful way. */
	if (likely(delta < counter->safe_delta))
		counter->reading.total += delta;
	else
		account_with_care(counter, raw, now);
	counter->raw = raw;
}

static __always_inline struct perf_event *
running_event(struct pcm_counter *counter, u64 now)
{
	struct perf_event *event = pcm_counter_event(counter);

	if (unlikely(!event))
		return NULL;
	if (likely(pcm_event_runs_here(event) && pcm_event_passes_audit(counter, now)))
		return event;
	pcm_event_lose(counter);
	return NULL;
}

static noinline u64 read_core_by_driver(struct pcm_counter *counter,
					struct perf_event *event)
{
	if (pcm_core_event_was_rewritten(event))
		note_jump(counter);
	return pcm_event_read(event);
}

static __always_inline void read_core(struct pcm_counter *counter, u64 now)
{
	struct perf_event *event = running_event(counter, now);
	u64 count;

	if (unlikely(!event))
		return;
	if (!pcm_core_event_peek(event, &count))
		count = read_core_by_driver(counter, event);
	account(counter, count, now);
}

/* A hypervisor may accept an event and then not count it, which looks like 0. */
static void read_unproven(struct pcm_counter *counter, u64 now)
{
	struct pcm_reading *reading = &counter->reading;
	bool had_baseline;

	/* That status comes only from here, and the count has had no break. */
	if (reading->status == PCM_STATUS_FAULTY)
		reading->status = PCM_STATUS_OK;
	had_baseline = reading->status == PCM_STATUS_OK;
	read_core(counter, now);
	if (reading->total) {
		counter->method = PCM_READ_CORE;
		return;
	}
	if (!had_baseline || reading->status != PCM_STATUS_OK)
		return;
	reading->status = PCM_STATUS_FAULTY;
	if (counter->moved_ns < now - PCM_AUDIT_PERIOD_NS) {
		counter->moved_ns = U64_MAX;
		pcm_counter_complain(counter, PCM_COMPLAINT_FILTERED);
	}
}

/*
 * A box that stands still is idle, or another tool has cleared its controls. If
 * it moves as soon as it has been claimed afresh, it was the latter.
 */
static void watch_for_standstill(struct pcm_counter *counter, bool moved, u64 now)
{
	if (moved && counter->afresh) {
		pcm_counter_break(counter, PCM_STATUS_GAP);
		pcm_counter_complain(counter, PCM_COMPLAINT_TAKEN);
	}
	counter->afresh = false;

	if (moved) {
		counter->moved_ns = now;
	} else if (counter->audit_ns == U64_MAX &&
		   counter->moved_ns + STANDSTILL_NS <= now) {
		counter->moved_ns = now;
		WRITE_ONCE(counter->standing, true);
		pcm_worker_wake();
	}
}

/*
 * A hardware counter that has fallen has wrapped, or was rewritten. The driver
 * assumes a wrap, at a width that only it knows, so its whole step tells which.
 */
static bool fell_without_wrapping(const struct pcm_counter *counter, u64 count,
				  u64 hardware, u64 now)
{
	return counter->reading.status == PCM_STATUS_OK &&
	       hardware < counter->hardware &&
	       count - counter->raw > plausible_delta(counter, now - counter->read_ns);
}

static noinline void read_uncore(struct pcm_counter *counter, u64 now)
{
	struct perf_event *event = running_event(counter, now);
	u64 count, hardware;
	bool fell;

	if (!event)
		return;
	count = pcm_event_read(event);
	hardware = local64_read(&event->hw.prev_count);
	fell = fell_without_wrapping(counter, count, hardware, now);

	/* If the read may have torn, read again: that corrects the driver's count. */
	if ((u32)hardware >= NEAR_CARRY ||
	    (counter->reading.status == PCM_STATUS_OK &&
	     !is_plausible(counter, count, now))) {
		u64 first = hardware;

		count = pcm_event_read(event);
		hardware = local64_read(&event->hw.prev_count);

		/* A device that does not answer reads as all ones. */
		if (first == hardware && (u32)hardware == U32_MAX &&
		    !(hardware & (hardware + 1))) {
			pcm_counter_break(counter, PCM_STATUS_FAULTY);
			return;
		}
		/* One of the two reads tore. The carry is over, so a third is good. */
		if (hardware - first > S32_MAX)
			count = pcm_event_read(event);
		hardware = local64_read(&event->hw.prev_count);
	}
	if (fell && hardware < counter->hardware)
		note_jump(counter);
	counter->hardware = hardware;
	watch_for_standstill(counter, count != counter->raw, now);
	account(counter, count, now);

	if (counter->saturates && hardware >= PCM_HALF_FULL && !counter->filling_up) {
		WRITE_ONCE(counter->filling_up, true);
		pcm_worker_wake();
	}
}

static __always_inline void read_sensor(struct pcm_counter *counter, u64 now)
{
	struct pcm_reading *reading = &counter->reading;
	u64 degrees;

	if (unlikely(now >= counter->audit_ns)) {
		counter->audit_ns = now + PCM_AUDIT_PERIOD_NS;
		counter->sensor_offset = pcm_sensor_offset();
	}
	if (!pcm_sensor_read(counter->spec.config[0], counter->spec.source,
			     &degrees)) {
		pcm_counter_break(counter, PCM_STATUS_FAULTY);
		return;
	}
	reading->total = degrees - min_t(u64, degrees, counter->sensor_offset);
	reading->status = PCM_STATUS_OK;
}

/* The flags are taken to have been as they are now ever since the last read. */
static void read_flags(struct pcm_counter *counter, u64 now)
{
	struct pcm_reading *reading = &counter->reading;
	u64 value, clock = pcm_clock_read();

	if (pcm_register_read(counter->spec.config[0], &value) || value == PCM_NO_ANSWER) {
		pcm_counter_break(counter, PCM_STATUS_FAULTY);
		return;
	}
	if (reading->status != PCM_STATUS_ESTIMATED || !is_plausible(counter, clock, now))
		reading->breaks++;
	else if (value & counter->spec.config[1])
		reading->total += clock - counter->raw;
	reading->status = PCM_STATUS_ESTIMATED;
	counter->raw = clock;
}

static __always_inline void read_register(struct pcm_counter *counter, u64 now)
{
	u64 raw;

	if (unlikely(pcm_register_read(counter->spec.config[0], &raw)))
		pcm_counter_break(counter, PCM_STATUS_FAULTY);
	else
		account(counter, raw, now);
}

/* Returns false only if the count is known to be as it was. */
static bool read_for_change(struct pcm_counter *counter, u64 now)
{
	struct pcm_reading before = counter->reading;

	read_register(counter, now);
	return counter->reading.total != before.total || counter->reading.state != before.state ||
	       before.status != PCM_STATUS_OK;
}

static void read_level(struct pcm_counter *counter, u64 now)
{
	struct pcm_reading *reading = &counter->reading;

	if (!pcm_reuse_level(counter, now) || reading->status == PCM_STATUS_FAULTY ||
	    counter->spec.source == PCM_SOURCE_POLLED_TEMPERATURE)
		reading->status = pcm_level_read(&counter->spec, now, &reading->total);
}

static noinline void read_rare_counter(struct pcm_counter *counter, u64 now)
{
	switch (counter->method) {
	case PCM_READ_STEPPED:
		if (now >= counter->reuse.until_ns || counter->reading.status != PCM_STATUS_OK)
			pcm_note_step(counter, read_for_change(counter, now), now);
		break;
	case PCM_READ_BROADCAST:
		pcm_note_broadcast(counter, read_for_change(counter, now), now);
		break;
	case PCM_READ_UNPROVEN:
		read_unproven(counter, now);
		break;
	case PCM_READ_ROTATED:
		pcm_rotated_read(counter, now);
		break;
	case PCM_READ_LEVEL:
		read_level(counter, now);
		break;
	default:
		read_flags(counter, now);
	}
}

static __always_inline void read_counter(struct pcm_counter *counter, u64 now)
{
	u8 method = counter->method;

	if (method == PCM_READ_CORE) {
		read_core(counter, now);
	} else if (method == PCM_READ_RESIDENCY) {
		if (!pcm_reuse_residency(counter, now))
			read_register(counter, now);
	} else if (method == PCM_READ_CLOCK) {
		account(counter, pcm_clock_read(), now);
	} else if (method == PCM_READ_REGISTER) {
		read_register(counter, now);
	} else if (method == PCM_READ_BUSY_CLOCK) {
		read_register(counter, now);
		pcm_note_busy_clock(counter, now);
	} else if (method == PCM_READ_SENSOR) {
		if (!pcm_reuse_level(counter, now))
			read_sensor(counter, now);
	} else if (method == PCM_READ_UNCORE) {
		read_uncore(counter, now);
	} else {
		/* A reuse holds for this subscription's tick, and maybe not for the next one's. */
		if (method == PCM_READ_BROADCAST && pcm_reuse_broadcast(counter, now))
			return;
		read_rare_counter(counter, now);
	}
	counter->read_ns = now;
}

/* @count is not 0. A counter that was already read at @now is not read again. */
void pcm_counters_read(struct pcm_counter *const *counters, unsigned int count,
		       u64 now, struct pcm_reading *readings)
{
	lockdep_assert_irqs_disabled();

	do {
		struct pcm_counter *counter = *counters++;

		if (likely(counter->read_ns != now))
			read_counter(counter, now);
		*readings++ = counter->reading;
	} while (--count);
}
