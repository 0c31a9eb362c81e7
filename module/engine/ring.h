/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring of snapshots, which the timer writes and one consumer reads. Snapshots
 * hold totals, and consumers subtract them. One that is skipped or dropped
 * therefore loses no count.
 */
#ifndef PCM_ENGINE_RING_H
#define PCM_ENGINE_RING_H

#include <linux/cache.h>
#include <linux/types.h>
#include <asm/barrier.h>

#include "metrics/metrics.h"

/**
 * struct pcm_reading - a counter at one moment
 * @total: all that it has counted; for a gauge, its value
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

/**
 * struct pcm_snapshot - some counters of one instance at one tick
 * @tick: the grid point that it stands for
 * @ns: when it was taken
 * @readings: one for each counter
 */
struct pcm_snapshot {
	s64 tick;
	u64 ns;
	struct pcm_reading readings[];
};

/**
 * struct pcm_ring - the ring
 * @head: snapshots written so far
 * @slots: the memory
 * @mask: the number of slots, less one
 * @slot_size: of a snapshot
 * @overwrites: it keeps the latest snapshots, and @tail is not used
 * @tail: snapshots consumed so far; the only field that the consumer writes
 */
struct pcm_ring {
	u64 head;
	void *slots;
	u32 mask;
	u32 slot_size;
	bool overwrites;

	u64 tail ____cacheline_aligned;
};

/* The &enum pcm_status of the delta between two readings */
static inline u8 pcm_window_status(const struct pcm_reading *before,
				   const struct pcm_reading *after)
{
	if (!pcm_status_has_value(after->status) ||
	    before->breaks == after->breaks)
		return after->status;
	return PCM_STATUS_GAP;
}

static inline struct pcm_snapshot *pcm_ring_slot(const struct pcm_ring *ring,
						 u64 position)
{
	return ring->slots + (position & ring->mask) * ring->slot_size;
}

/* For the writer */

static __always_inline bool pcm_ring_has_room(const struct pcm_ring *ring)
{
	if (ring->overwrites)
		return true;
	/* Pairs with pcm_ring_consume(). */
	return ring->head - smp_load_acquire(&ring->tail) <= ring->mask;
}

/* The slot that pcm_ring_publish() will hand over */
static inline struct pcm_snapshot *pcm_ring_next(const struct pcm_ring *ring)
{
	return pcm_ring_slot(ring, ring->head);
}

/* The snapshot that was written last, if any */
static inline const struct pcm_snapshot *pcm_ring_last(const struct pcm_ring *ring)
{
	return ring->head ? pcm_ring_slot(ring, ring->head - 1) : NULL;
}

static inline void pcm_ring_publish(struct pcm_ring *ring)
{
	/* The snapshot is complete before pcm_ring_head() includes it. */
	smp_store_release(&ring->head, ring->head + 1);
	/* The head moves before a slot is reused; see pcm_ring_still_holds(). */
	smp_wmb();
}

/* For the consumer */

static inline u64 pcm_ring_head(const struct pcm_ring *ring)
{
	/* Pairs with pcm_ring_publish(). */
	return smp_load_acquire(&ring->head);
}

/* The oldest snapshot that has not been consumed, if any */
static inline const struct pcm_snapshot *pcm_ring_peek(const struct pcm_ring *ring)
{
	return ring->tail == pcm_ring_head(ring) ? NULL :
	       pcm_ring_slot(ring, ring->tail);
}

static inline void pcm_ring_consume(struct pcm_ring *ring, unsigned int count)
{
	/* The slots are read before pcm_ring_has_room() offers them again. */
	smp_store_release(&ring->tail, ring->tail + count);
}

/* After reading from a ring that overwrites: whether @position was intact */
static inline bool pcm_ring_still_holds(const struct pcm_ring *ring, u64 position)
{
	/* The slot is read before the head; pairs with pcm_ring_publish(). */
	smp_rmb();
	return pcm_ring_head(ring) - position <= ring->mask;
}

#endif /* PCM_ENGINE_RING_H */
