/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_COUNTER_H
#define PCM_COUNTER_H

#include <linux/cache.h>
#include <linux/list.h>

#include "base/worker.h"
#include "engine/ring.h"
#include "engine/set.h"
#include "hw/readback.h"

/* How a counter is read */
enum pcm_method {
	PCM_READ_CLOCK,
	PCM_READ_REGISTER,
	PCM_READ_BUSY_CLOCK,
	PCM_READ_RESIDENCY,
	PCM_READ_STEPPED,
	PCM_READ_BROADCAST,
	PCM_READ_SENSOR,
	PCM_READ_CORE,
	PCM_READ_UNCORE,
	PCM_READ_UNPROVEN,	/* a core event that must move before it is believed */
	PCM_READ_ROTATED,
	PCM_READ_LEVEL,
	PCM_READ_FLAGS,
};

/* What the timer has noticed about a counter, for the worker to log */
enum pcm_complaint {
	PCM_COMPLAINT_NONE,
	PCM_COMPLAINT_TAKEN,
	PCM_COMPLAINT_JUMPED,
	PCM_COMPLAINT_FROZEN,
	PCM_COMPLAINT_FILTERED,
	PCM_NR_COMPLAINTS
};

/**
 * struct pcm_rotation - estimates an event that runs only part of the time
 * @count: the event's count at the end of the last turns that were measured
 * @running_ns: the time for which it had run by then
 * @switched_at: the time for which it had run when it was last switched out
 * @rate: counts per nanosecond in fixed point, as last measured
 * @remainder: the fraction of a count that the total is owed
 * @armed_ns: when the event was created
 * @measured_ns: when @rate was measured; 0 if it has not been
 * @live: the event has run without a pause since &pcm_counter.raw was read
 */
struct pcm_rotation {
	u64 count;
	u64 running_ns;
	u64 switched_at;
	u64 rate;
	u64 remainder;
	u64 armed_ns;
	u64 measured_ns;
	bool live;
};

/**
 * struct pcm_reuse - when a register need not be read; see reuse.h
 * @until_ns: from then on it must be
 * @idle_clocks: of a residency, the CPU's idle time at the last read
 * @unchanged_ns: of a stepped register, the last read that found it as it was
 * @stepped_ns: and the last that did not
 * @broadcast: what the other CPUs have seen of a broadcast count
 * @changes: &pcm_broadcast.changes before the last read
 */
struct pcm_reuse {
	u64 until_ns;
	union {
		u64 idle_clocks;
		struct {
			u64 unchanged_ns;
			u64 stepped_ns;
		};
		struct {
			struct pcm_broadcast *broadcast;
			int changes;
		};
	};
};

/**
 * struct pcm_counter - one hardware quantity of one instance, shared by samplers
 * @reading: the latest
 * @raw: the register or the event's count at @read_ns
 * @hardware: for an uncore event, its hardware counter at @read_ns
 * @read_ns: when it was last read
 * @moved_ns: when it was last seen to count, or was armed; uncore and unproven only
 * @mask: the bits of @raw that count
 * @safe_delta: a smaller delta needs no closer look; 0 until there is a baseline
 * @audit_ns: when its control register, or a sensor's offset, is next read
 * @event: NULL for a register, or while it is not armed
 * @max_per_us: a faster change is a misreading
 * @method: &enum pcm_method
 * @complaint: &enum pcm_complaint; the worker clears it
 * @lost: @event no longer counts for us, and waits to be replaced
 * @saturates: its hardware counter does not wrap
 * @filling_up: that is half full, and @event waits to be replaced
 * @standing: it has stood still for long, and @event waits to be claimed afresh
 * @afresh: that has been done, and it has not been read since
 * @sensor_offset: from pcm_sensor_offset()
 * @reuse: for registers
 * @readback: for the checks of its control register
 * @spec: what it counts
 * @rotation: for PCM_READ_ROTATED
 * @node: in its set's list
 * @set: where it is
 * @epoch: when it was created
 * @users: the columns that refer to it
 * @nr_slots: as in &struct pcm_term
 * @altered: the driver counts something else than @spec says
 * @misplaced: the driver has put it beyond @nr_slots, and so does not know of them
 * @lent: disarmed to make room for a sampler that is taking over
 *
 * The fields up to @rotation belong to the timer of the set's CPU.
 */
struct pcm_counter {
	struct pcm_reading reading;
	u64 raw;
	u64 hardware;
	u64 read_ns;
	u64 moved_ns;
	u64 mask;
	u64 safe_delta;
	u64 audit_ns;
	struct perf_event *event;
	u32 max_per_us;
	u8 method;
	u8 complaint;
	bool lost;
	bool saturates;
	bool filling_up;
	bool standing;
	bool afresh;
	u8 sensor_offset;
	struct pcm_reuse reuse;
	struct pcm_readback readback;
	struct pcm_spec spec;
	struct pcm_rotation rotation;

	struct list_head node;
	struct pcm_counter_set *set;
	u64 epoch;
	unsigned int users;
	u8 nr_slots;
	bool altered;
	bool misplaced;
	bool lent;
} ____cacheline_aligned;

static inline bool pcm_counter_is_event(const struct pcm_counter *counter)
{
	return counter->spec.source == PCM_SOURCE_EVENT;
}

#define pcm_for_each_counter(counter, set) \
	list_for_each_entry(counter, &(set)->counters, node)

/* Interrupts the count: the next good read will only take a baseline. */
static inline void pcm_counter_break(struct pcm_counter *counter,
				     enum pcm_status status)
{
	counter->reading.status = status;
	counter->safe_delta = 0;
	counter->reuse.until_ns = 0;
}

static inline void pcm_counter_complain(struct pcm_counter *counter,
					enum pcm_complaint complaint)
{
	WRITE_ONCE(counter->complaint, complaint);
	pcm_worker_wake_soon();
}

/* counter.c, under pcm_mutex */
bool pcm_spec_equal(const struct pcm_spec *a, const struct pcm_spec *b);
struct pcm_counter *pcm_counter_find(struct pcm_counter_set *set,
				     const struct pcm_spec *spec);
struct pcm_counter *pcm_counter_get(struct pcm_counter_set *set,
				    const struct pcm_spec *spec);
void pcm_counter_put(struct pcm_counter *counter);
void pcm_counter_demand_proof(struct pcm_counter *counter);
int pcm_counter_arm(struct pcm_counter *counter);
int pcm_counter_try_pinned(struct pcm_counter *counter);
void pcm_counter_halt(struct pcm_counter *counter, enum pcm_status status);

/* read.c, on the set's CPU with interrupts off */
void pcm_counters_read(struct pcm_counter *const *counters, unsigned int count,
		       u64 now, struct pcm_reading *readings);

#endif /* PCM_COUNTER_H */
