/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_TAP_H
#define PCM_TAP_H

#include "engine/counter.h"

/* Long windows are read in steps of this, so that no register wraps twice. */
#define PCM_POLL_NS	(5 * NSEC_PER_SEC)

#define PCM_TAP_PAUSED	S64_MAX

/**
 * struct pcm_snapshot - a tap's counters at one tick
 * @tick: the grid point that it stands for
 * @ns: when it was taken
 * @readings: one for each column
 *
 * Snapshots hold totals, and consumers subtract them. One that is skipped or
 * dropped therefore loses no count.
 */
struct pcm_snapshot {
	s64 tick;
	u64 ns;
	struct pcm_reading readings[];
};

/**
 * struct pcm_tap_column - what one of a tap's counters means
 * @epoch: the counter's
 * @config: the counter's
 * @mul: as in &struct pcm_counter_record
 * @div: likewise
 * @quantity: likewise
 */
struct pcm_tap_column {
	u64 epoch;
	u64 config;
	s32 mul;
	u32 div;
	u8 quantity;
};

/* What the timer is to do at once. Without PCM_REQUEST_AIM, the tap then stops. */
enum pcm_request {
	PCM_REQUEST_AIM		= BIT(0),	/* afterwards, wait for the next tick */
	PCM_REQUEST_SAMPLE	= BIT(1),	/* put a snapshot in the ring */
	PCM_REQUEST_MARK	= BIT(2),	/* keep one as the mark */
	PCM_REQUEST_JOIN	= BIT(3),	/* move that tick on if it is past */

	PCM_REQUEST_OPEN	= PCM_REQUEST_AIM | PCM_REQUEST_SAMPLE |
				  PCM_REQUEST_MARK | PCM_REQUEST_JOIN,
	PCM_REQUEST_CLOSE	= PCM_REQUEST_MARK,
};

/**
 * struct pcm_tap - one sampler's use of one instance
 * @on_unit: in the unit's list, while the sampler runs
 * @wake_ns: when it next needs the timer
 * @plain_ns: the time of the tick after @next_tick; 0 if a request, a poll or a
 *	slow unit calls for more than a plain tick
 * @next_tick: no later snapshot will be for an earlier tick; or PCM_TAP_PAUSED
 * @head: snapshots written so far
 * @cost_ns: time spent in reading its unit for it, up to the tick before
 * @skipped: ticks that it has not sampled
 * @request: of &enum pcm_request; the timer clears it when it is done
 * @keeps_latest: a full ring overwrites, and has no @tail
 * @nr_columns: 0 for an instance that only has others below it
 * @gauge: its sensor's column, counted from 1; 0 if it has none
 * @ring_mask: the ring's slots, less one
 * @slot_size: of a snapshot
 * @interval_ns: the sampler's
 * @ring: snapshots; the timer writes and one consumer reads
 * @mark: the last snapshot taken on request
 * @spare: takes the readings that no one will see
 * @counters: one for each column, while the sampler runs
 * @unit: NULL if it has no columns, or once the sampler has stopped
 * @tail: snapshots consumed so far
 * @seen: the last snapshot that the stream consumed; for sysfs, its totals' zero
 * @resumed_at: the @head from which the snapshots are current
 * @joined_tick: its first on the grid, if it was added while the sampler ran
 * @incomplete: as in &struct pcm_instance_record
 * @announced: @incomplete as the stream last gave it
 * @id: its place in the sampler's list
 * @node: in that list
 * @sampler: its owner
 * @parent: the tap of the instance's parent
 * @instance: what it measures
 * @columns: the meaning of each reading
 *
 * The fields up to @request belong to the timer of the unit's CPU.
 */
struct pcm_tap {
	struct list_head on_unit;
	u64 wake_ns;
	u64 plain_ns;
	s64 next_tick;
	u64 head;
	u64 cost_ns;
	u64 skipped;
	u8 request;

	bool keeps_latest;
	u8 nr_columns;
	u8 gauge;
	u32 ring_mask;
	u32 slot_size;
	u64 interval_ns;
	void *ring;
	struct pcm_snapshot *mark;
	struct pcm_snapshot *spare;
	struct pcm_counter **counters;
	struct pcm_unit *unit;

	u64 tail ____cacheline_aligned;
	struct pcm_snapshot *seen;
	u64 resumed_at;
	s64 joined_tick;
	u32 incomplete;
	u32 announced;
	unsigned int id;
	struct list_head node;
	struct pcm_sampler *sampler;
	struct pcm_tap *parent;
	struct pcm_instance *instance;
	struct pcm_tap_column columns[];
};

static inline struct pcm_snapshot *pcm_tap_slot(const struct pcm_tap *tap,
						u64 position)
{
	return tap->ring + (position & tap->ring_mask) * tap->slot_size;
}

static inline u64 pcm_tap_head(const struct pcm_tap *tap)
{
	/* Pairs with pcm_tap_publish(). */
	return smp_load_acquire(&tap->head);
}

static inline void pcm_tap_publish(struct pcm_tap *tap)
{
	/* The snapshot before the index, for pcm_tap_head() */
	smp_store_release(&tap->head, tap->head + 1);
	/* The index before the next overwrite, for is_intact() in window.c */
	smp_wmb();
}

/* The oldest snapshot that has not been consumed, if any */
static inline const struct pcm_snapshot *pcm_tap_peek(const struct pcm_tap *tap)
{
	return tap->tail == pcm_tap_head(tap) ? NULL :
						pcm_tap_slot(tap, tap->tail);
}

static inline void pcm_tap_consume(struct pcm_tap *tap, unsigned int count)
{
	/* Done with the slots; pairs with ring_has_room(). */
	smp_store_release(&tap->tail, tap->tail + count);
}

static inline bool pcm_tap_is_paused(const struct pcm_tap *tap)
{
	/* What was written before the pause, or before it ended, is seen too. */
	return smp_load_acquire(&tap->next_tick) == PCM_TAP_PAUSED;
}

/* Makes the tap wait for @tick. */
static inline void pcm_tap_aim(struct pcm_tap *tap, s64 tick, u64 now)
{
	u64 due_ns = tick * tap->interval_ns;

	tap->wake_ns = due_ns;
	tap->plain_ns = due_ns + tap->interval_ns;
	if (due_ns > now + PCM_POLL_NS)
		tap->wake_ns = rounddown(now, PCM_POLL_NS) + PCM_POLL_NS;
	if (tap->wake_ns != due_ns || tap->interval_ns > PCM_POLL_NS)
		tap->plain_ns = 0;
	/* Earlier snapshots first: a stream takes them as complete. */
	smp_store_release(&tap->next_tick, tick);
}

struct pcm_tap *pcm_tap_alloc(struct pcm_instance *instance,
			      struct pcm_unit *unit, unsigned int nr_columns);
size_t pcm_tap_ring_bytes(const struct pcm_tap *tap, unsigned int nr_slots);
int pcm_tap_alloc_ring(struct pcm_tap *tap, unsigned int nr_slots);
void pcm_tap_release(struct pcm_tap *tap);
void pcm_tap_free(struct pcm_tap *tap);

void pcm_tap_mark_idle(struct pcm_tap *tap);
void pcm_tap_open_idle(struct pcm_tap *tap);
void pcm_tap_pause(struct pcm_tap *tap);
void pcm_tap_resume(struct pcm_tap *tap);

#endif /* PCM_TAP_H */
