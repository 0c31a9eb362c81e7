/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_COUNTER_H
#define PCM_COUNTER_H

#include <linux/cache.h>
#include <linux/list.h>

#include "hw/model.h"
#include "hw/pmu.h"

struct pcm_unit;

/**
 * struct pcm_reading - a counter at one moment
 * @total: all that it has counted; for a sensor, its value
 * @status: &enum pcm_status
 * @breaks: how often counting has been interrupted
 * @state: those two, to compare at once
 */
struct pcm_reading {
	u64 total;
	union {
		struct {
			u32 status;
			u32 breaks;
		};
		u64 state;
	};
};

/* How a counter is read */
enum pcm_method {
	PCM_READ_TSC,
	PCM_READ_MSR,
	PCM_READ_SENSOR,
	PCM_READ_CORE,
	PCM_READ_UNCORE,
	PCM_READ_ROTATED,
};

/**
 * struct pcm_rotation - estimates an event that runs only part of the time
 * @count: the event's count when it was last switched out
 * @running_ns: the time for which it had run by then
 * @rate: counts per nanosecond in fixed point, as last measured
 * @remainder: the fraction of a count that the total is owed
 * @armed_ns: when the event was created
 * @measured_ns: when @rate was measured; 0 if it has not been
 * @live: the event has run without a pause since &pcm_counter.raw was read
 */
struct pcm_rotation {
	u64 count;
	u64 running_ns;
	u64 rate;
	u64 remainder;
	u64 armed_ns;
	u64 measured_ns;
	bool live;
};

/**
 * struct pcm_counter - one hardware quantity on one unit, shared by samplers
 * @reading: the latest
 * @raw: the register or the event's count at @read_ns
 * @read_ns: when it was last read
 * @mask: the bits of @raw that count
 * @safe_delta: any smaller delta is plausible; 0 until there is a baseline
 * @audit_ns: when its control register is next read back
 * @event: NULL for an MSR, or while it is not armed
 * @max_per_us: a faster change is a misreading
 * @method: &enum pcm_method
 * @lost: @event no longer counts for us, and waits to be replaced
 * @seen_enabled: its control register has shown the enable bit
 * @spec: what it counts
 * @rotation: for PCM_READ_ROTATED
 * @node: in its unit's list
 * @unit: where it is
 * @epoch: when it was created
 * @users: the columns that refer to it
 * @nr_slots: as in &struct pcm_term
 * @lent: disarmed to make room for new sysfs settings
 *
 * The fields up to @rotation belong to the timer of the unit's CPU.
 */
struct pcm_counter {
	struct pcm_reading reading;
	u64 raw;
	u64 read_ns;
	u64 mask;
	u64 safe_delta;
	u64 audit_ns;
	struct perf_event *event;
	u32 max_per_us;
	u8 method;
	bool lost;
	bool seen_enabled;
	struct pcm_spec spec;
	struct pcm_rotation rotation;

	struct list_head node;
	struct pcm_unit *unit;
	u64 epoch;
	unsigned int users;
	u8 nr_slots;
	bool lent;
} ____cacheline_aligned;

static inline bool pcm_counter_is_event(const struct pcm_counter *counter)
{
	return counter->spec.source == PCM_SOURCE_EVENT;
}

/* The next good read will only take a baseline. */
static inline void pcm_counter_break(struct pcm_counter *counter,
				     enum pcm_status status)
{
	counter->reading.status = status;
	counter->safe_delta = 0;
}

/* The &enum pcm_status of the delta between two readings */
static inline u8 pcm_window_status(const struct pcm_reading *before,
				   const struct pcm_reading *after)
{
	if (after->status > PCM_STATUS_ESTIMATED ||
	    before->breaks == after->breaks)
		return after->status;
	return PCM_STATUS_GAP;
}

/* counter.c, under pcm_mutex */
bool pcm_spec_equal(const struct pcm_spec *a, const struct pcm_spec *b);
struct pcm_counter *pcm_counter_find(struct pcm_unit *unit,
				     const struct pcm_spec *spec);
struct pcm_counter *pcm_counter_get(struct pcm_unit *unit,
				    const struct pcm_spec *spec);
void pcm_counter_put(struct pcm_counter *counter);
int pcm_counter_arm(struct pcm_counter *counter);
void pcm_counter_halt(struct pcm_counter *counter, enum pcm_status status);

/* read.c, on the unit's CPU with interrupts off */
void pcm_counters_read(struct pcm_counter *const *counters, unsigned int count,
		       u64 now, struct pcm_reading *readings);

#endif /* PCM_COUNTER_H */
