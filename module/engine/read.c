// SPDX-License-Identifier: GPL-2.0
/*
 * Reads counters into 64-bit totals, on their own CPU with interrupts off.
 * Whatever breaks the run of a counter is counted in its breaks, and the next
 * good read only takes a new baseline.
 */
#include <linux/bitfield.h>
#include <linux/math64.h>
#include <linux/smp.h>

#include "compat/compat.h"
#include "hw/readback.h"
#include "engine/counter.h"
#include "metrics/fixed.h"
#include "sampler/recovery.h"

#define NO_ANSWER		U64_MAX
#define SENSOR_VALID		BIT(31)
#define SENSOR_HEADROOM		GENMASK(22, 16)

/* Just under a second, so that at the default interval every tick checks */
#define AUDIT_PERIOD_NS		(900 * NSEC_PER_MSEC)

/* An SMI or a hypervisor may come between the timestamp and the read. */
#define READ_DELAY_NS		(100 * NSEC_PER_MSEC)

/* A register that is read in halves can tear when the low one is this high. */
#define NEAR_CARRY		(U32_MAX - BIT(20))

/* A narrower counter only takes the slow way more often. */
#define CORE_COUNTER_MASK	GENMASK_ULL(47, 0)

#define ROTATION_STALE_NS	NSEC_PER_SEC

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

static noinline void account_with_care(struct pcm_counter *counter, u64 raw,
				       u64 now)
{
	struct pcm_reading *reading = &counter->reading;

	if (counter->method == PCM_READ_MSR && raw == NO_ANSWER) {
		pcm_counter_break(counter, PCM_STATUS_FAULTY);
		return;
	}
	if (reading->status == PCM_STATUS_OK && is_plausible(counter, raw, now))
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

	/* A wrap is among the deltas that are not safe. */
	if (likely(delta < counter->safe_delta))
		counter->reading.total += delta;
	else
		account_with_care(counter, raw, now);
	counter->raw = raw;
}

static noinline void lose_event(struct pcm_counter *counter)
{
	pcm_counter_break(counter, PCM_STATUS_TAKEN);
	counter->audit_ns = 0;
	if (!counter->lost) {
		WRITE_ONCE(counter->lost, true);
		pcm_repair_counters();
	}
}

/*
 * pmu->read() checks nothing. An event that is not running here keeps its old
 * slot, so reading it would add someone else's counts; a revoked one has no PMU.
 */
static __always_inline bool runs_here(const struct perf_event *event)
{
	return likely(READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE) &&
	       likely(READ_ONCE(event->oncpu) == smp_processor_id());
}

static __always_inline bool passes_audit(struct pcm_counter *counter, u64 now)
{
	if (likely(now < counter->audit_ns))
		return true;
	counter->audit_ns = now + AUDIT_PERIOD_NS;
	return !counter->lost && pcm_control_is_intact(counter);
}

static __always_inline struct perf_event *
running_event(struct pcm_counter *counter, u64 now)
{
	/* Pairs with pcm_counter_arm(). */
	struct perf_event *event = smp_load_acquire(&counter->event);

	if (unlikely(!event))
		return NULL;
	if (likely(runs_here(event) && passes_audit(counter, now)))
		return event;
	lose_event(counter);
	return NULL;
}

static __always_inline u64 read_event(struct perf_event *event)
{
	event->pmu->read(event);
	return local64_read(&event->count);
}

/*
 * What pmu->read() would make the count of a core event, without its three
 * calls; perf lets user space read events the same way. If an NMI came between,
 * or the driver has not looked for long, let it do the sum after all.
 */
static __always_inline u64 peek_core_event(struct perf_event *event)
{
	u64 count = local64_read(&event->count);
	u64 since = -local64_read(&event->hw.prev_count);

	since += native_read_pmc(event->hw.event_base_rdpmc);
	since &= CORE_COUNTER_MASK;
	if (unlikely(since > U32_MAX || count != local64_read(&event->count)))
		return read_event(event);
	return count + since;
}

static noinline void read_uncore(struct pcm_counter *counter, u64 now)
{
	struct perf_event *event = running_event(counter, now);
	u64 count, hardware;

	if (!event)
		return;
	count = read_event(event);
	hardware = local64_read(&event->hw.prev_count);

	/* A later read undoes a torn one. */
	if ((u32)hardware >= NEAR_CARRY ||
	    (counter->reading.status == PCM_STATUS_OK &&
	     !is_plausible(counter, count, now))) {
		u64 first = hardware;

		count = read_event(event);
		hardware = local64_read(&event->hw.prev_count);

		/* A device that does not answer reads as all ones. */
		if (first == hardware && (u32)hardware == U32_MAX &&
		    !(hardware & (hardware + 1))) {
			pcm_counter_break(counter, PCM_STATUS_FAULTY);
			return;
		}
		/* The carry fell in one of the two, so it has passed now. */
		if (hardware - first > S32_MAX)
			count = read_event(event);
	}
	account(counter, count, now);
}

static void measure_rate(struct pcm_rotation *rotation, u64 counts, u64 ns,
			 u64 now)
{
	rotation->rate = pcm_divide((pcm_u128)counts << PCM_FRACTION_BITS,
				    ns ?: 1);
	rotation->measured_ns = now;
}

/*
 * Perf brings an event's count and running time up to date together when it
 * switches the event out, so they give its rate over the turns since the last
 * tick. Within one long turn the event is read like any other.
 */
static bool update_rate(struct pcm_counter *counter, struct perf_event *event,
			u64 now)
{
	struct pcm_rotation *rotation = &counter->rotation;
	u64 count, running_ns = event->total_time_running;
	bool active = runs_here(event);

	if (active ? !passes_audit(counter, now) :
	    READ_ONCE(event->state) != PERF_EVENT_STATE_INACTIVE)
		return false;

	if (running_ns != rotation->running_ns) {
		count = local64_read(&event->count);
		measure_rate(rotation, count - rotation->count,
			     running_ns - rotation->running_ns, now);
		rotation->count = count;
		rotation->running_ns = running_ns;
		rotation->live = false;
	} else if (active) {
		count = read_event(event);
		if (rotation->live)
			measure_rate(rotation, count - counter->raw,
				     now - counter->read_ns, now);
		counter->raw = count;
		rotation->live = true;
	}
	return true;
}

static noinline void read_rotated(struct pcm_counter *counter, u64 now)
{
	/* Pairs with pcm_counter_arm(). */
	struct perf_event *event = smp_load_acquire(&counter->event);
	struct pcm_rotation *rotation = &counter->rotation;
	struct pcm_reading *reading = &counter->reading;
	pcm_u128 estimate;

	if (!event)
		return;
	if (counter->lost || !update_rate(counter, event, now)) {
		lose_event(counter);
		return;
	}

	if (!rotation->live && now > ROTATION_STALE_NS +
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

static __always_inline void read_sensor(struct pcm_counter *counter)
{
	struct pcm_reading *reading = &counter->reading;
	u64 value;

	if (pcm_read_msr_inline(counter->spec.config[0], &value) ||
	    value == NO_ANSWER ||
	    (counter->spec.source == PCM_SOURCE_CORE_SENSOR &&
	     !(value & SENSOR_VALID))) {
		reading->status = PCM_STATUS_FAULTY;
		return;
	}
	reading->total = FIELD_GET(SENSOR_HEADROOM, value);
	reading->status = PCM_STATUS_OK;
}

static __always_inline void read_counter(struct pcm_counter *counter, u64 now)
{
	struct perf_event *event;
	u64 raw;

	if (counter->method == PCM_READ_MSR) {
		if (unlikely(pcm_read_msr_inline(counter->spec.config[0], &raw)))
			pcm_counter_break(counter, PCM_STATUS_FAULTY);
		else
			account(counter, raw, now);
	} else if (counter->method == PCM_READ_CORE) {
		event = running_event(counter, now);
		if (likely(event))
			account(counter, peek_core_event(event), now);
	} else if (counter->method == PCM_READ_TSC) {
		account(counter, rdtsc(), now);
	} else if (counter->method == PCM_READ_SENSOR) {
		read_sensor(counter);
	} else if (counter->method == PCM_READ_UNCORE) {
		read_uncore(counter, now);
	} else {
		read_rotated(counter, now);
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
