// SPDX-License-Identifier: GPL-2.0
/* The life of a subscription, and its pauses, during which no CPU can read it. */
#include <linux/ktime.h>
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "engine/split.h"

/* The mark and the spare snapshot follow the ring's own slots. */
#define EXTRA_SLOTS	2

/* It takes over the caller's references to @set and to the counters. */
void pcm_subscription_init(struct pcm_subscription *sub,
			   struct pcm_counter_set *set,
			   struct pcm_counter **counters,
			   unsigned int nr_counters, u64 interval_ns)
{
	INIT_LIST_HEAD(&sub->on_set);
	sub->wake_ns = U64_MAX;
	sub->interval_ns = interval_ns;
	sub->counters = counters;
	sub->set = set;
	sub->nr_counters = nr_counters;
	sub->ring.slot_size = struct_size(sub->mark, readings, nr_counters);
}

/* Rounded up as kmalloc() or a huge vmalloc() will, so that a quota is true */
size_t pcm_allocated_bytes(size_t bytes)
{
	return bytes > KMALLOC_MAX_SIZE ? ALIGN(bytes, PMD_SIZE) :
					  roundup_pow_of_two(bytes);
}

size_t pcm_subscription_ring_bytes(const struct pcm_subscription *sub,
				   unsigned int nr_slots)
{
	size_t bytes = ((size_t)nr_slots + EXTRA_SLOTS) * sub->ring.slot_size;

	return sub->nr_counters ? pcm_allocated_bytes(bytes) : 0;
}

/* @nr_slots is a power of two. */
int pcm_subscription_alloc_ring(struct pcm_subscription *sub,
				unsigned int nr_slots, bool overwrites)
{
	struct pcm_ring *ring = &sub->ring;
	void *extra;

	if (!sub->nr_counters)
		return 0;
	ring->slots = kvzalloc_node(pcm_subscription_ring_bytes(sub, nr_slots),
				    GFP_KERNEL_ACCOUNT, cpu_to_node(sub->set->cpu));
	if (!ring->slots)
		return -ENOMEM;
	ring->mask = nr_slots - 1;
	ring->overwrites = overwrites;

	extra = ring->slots + (size_t)nr_slots * ring->slot_size;
	sub->mark = extra;
	sub->spare = extra + ring->slot_size;
	return 0;
}

/* Gives the counters up, once it has left the timer. Its snapshots stay. */
void pcm_subscription_release(struct pcm_subscription *sub)
{
	unsigned int i;

	if (!sub->set)
		return;
	for (i = 0; i < sub->nr_counters; i++)
		pcm_counter_put(sub->counters[i]);
	pcm_counter_set_put(sub->set);
	sub->set = NULL;
}

void pcm_subscription_destroy(struct pcm_subscription *sub)
{
	pcm_subscription_release(sub);
	pcm_splitter_free(sub->splitter);
	kvfree(sub->ring.slots);
}

/* Makes it wait for @tick, or for a poll if that comes first. */
void pcm_subscription_schedule(struct pcm_subscription *sub, s64 tick, u64 now)
{
	u64 due_ns = tick * sub->interval_ns;

	sub->wake_ns = due_ns;
	sub->fast_until_ns = due_ns + sub->interval_ns;
	if (due_ns > now + PCM_POLL_NS)
		sub->wake_ns = rounddown(now, PCM_POLL_NS) + PCM_POLL_NS;
	if (sub->wake_ns != due_ns || sub->interval_ns > PCM_POLL_NS || sub->splitter)
		sub->fast_until_ns = 0;
	pcm_subscription_set_next_tick(sub, tick);
}

/*
 * Takes a snapshot from the counters' last totals, without the hardware. Its
 * count of breaks matches no later one, so a window that starts here is a gap.
 */
static void snapshot_offline(const struct pcm_subscription *sub,
			     struct pcm_snapshot *snapshot)
{
	unsigned int i;

	snapshot->ns = ktime_get_ns();
	snapshot->tick = snapshot->ns / sub->interval_ns;
	for (i = 0; i < sub->nr_counters; i++) {
		const struct pcm_reading *from = &sub->counters[i]->reading;

		snapshot->readings[i] = (struct pcm_reading){
			.total = READ_ONCE(from->total),
			.breaks = READ_ONCE(from->breaks) - 1,
			.status = PCM_STATUS_OFFLINE,
		};
	}
}

/* Stands in for PCM_COMMAND_MARK. */
void pcm_subscription_mark_offline(struct pcm_subscription *sub)
{
	snapshot_offline(sub, sub->mark);
	if (sub->splitter)
		pcm_splitter_settle(sub->splitter, sub->mark);
}

void pcm_subscription_pause(struct pcm_subscription *sub)
{
	/* Consumers count on a first snapshot, from which their deltas start. */
	if (!sub->ring.head) {
		snapshot_offline(sub, pcm_ring_next(&sub->ring));
		if (sub->splitter)
			pcm_splitter_cut(sub->splitter, pcm_ring_next(&sub->ring));
		pcm_ring_publish(&sub->ring);
	}
	sub->wake_ns = U64_MAX;
	pcm_subscription_set_next_tick(sub, PCM_PAUSED);
}

void pcm_subscription_resume(struct pcm_subscription *sub)
{
	u64 now = ktime_get_ns();

	if (sub->closed)
		return;
	WRITE_ONCE(sub->resumed_at, sub->ring.head);
	pcm_subscription_schedule(sub, now / sub->interval_ns + 1, now);
}
