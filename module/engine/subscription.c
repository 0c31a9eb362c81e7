// SPDX-License-Identifier: GPL-2.0
/* The life of a tap, and what is done to it while no timer serves it. */
#include <linux/ktime.h>
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "engine/subscription.h"
#include "engine/set.h"

/* After the ring: mark, spare and seen */
#define EXTRA_SLOTS	3

static int node_of(const struct pcm_unit *unit)
{
	return unit ? cpu_to_node(unit->cpu) : NUMA_NO_NODE;
}

/* On success the tap takes over the caller's reference to @unit. */
struct pcm_tap *pcm_tap_alloc(struct pcm_instance *instance,
			      struct pcm_unit *unit, unsigned int nr_columns)
{
	struct pcm_tap *tap;
	size_t size = struct_size(tap, columns, nr_columns);

	tap = kzalloc_node(L1_CACHE_ALIGN(size + nr_columns * sizeof(void *)),
			   GFP_KERNEL_ACCOUNT, node_of(unit));
	if (!tap)
		return NULL;
	INIT_LIST_HEAD(&tap->on_unit);
	tap->counters = (void *)tap + size;
	tap->wake_ns = U64_MAX;
	tap->nr_columns = nr_columns;
	tap->slot_size = struct_size(tap->mark, readings, nr_columns);
	tap->instance = instance;
	tap->unit = unit;
	return tap;
}

/* Rounded up as kmalloc() or a huge vmalloc() will, so that the limit is true */
size_t pcm_tap_ring_bytes(const struct pcm_tap *tap, unsigned int nr_slots)
{
	size_t bytes = ((size_t)nr_slots + EXTRA_SLOTS) * tap->slot_size;

	if (!tap->nr_columns)
		return 0;
	return bytes > KMALLOC_MAX_SIZE ? ALIGN(bytes, PMD_SIZE) :
					  roundup_pow_of_two(bytes);
}

/* @nr_slots is a power of two. */
int pcm_tap_alloc_ring(struct pcm_tap *tap, unsigned int nr_slots)
{
	void *extra;

	if (!tap->nr_columns)
		return 0;
	tap->ring = kvzalloc_node(pcm_tap_ring_bytes(tap, nr_slots),
				  GFP_KERNEL_ACCOUNT, node_of(tap->unit));
	if (!tap->ring)
		return -ENOMEM;
	tap->ring_mask = nr_slots - 1;

	extra = tap->ring + (size_t)nr_slots * tap->slot_size;
	tap->mark = extra;
	tap->spare = extra + tap->slot_size;
	tap->seen = extra + 2 * tap->slot_size;
	return 0;
}

/* Gives the counters up, once no timer serves the tap. Its ring stays. */
void pcm_tap_release(struct pcm_tap *tap)
{
	unsigned int i;

	if (!tap->unit)
		return;
	for (i = 0; i < tap->nr_columns; i++)
		pcm_counter_put(tap->counters[i]);
	pcm_unit_put(tap->unit);
	tap->unit = NULL;
}

void pcm_tap_free(struct pcm_tap *tap)
{
	pcm_tap_release(tap);
	kvfree(tap->ring);
	kfree(tap);
}

/* Takes a snapshot without the hardware. A window that starts here is a gap. */
static void snapshot_idle(struct pcm_tap *tap, struct pcm_snapshot *snapshot)
{
	unsigned int i;

	snapshot->ns = ktime_get_ns();
	snapshot->tick = snapshot->ns / tap->interval_ns;
	for (i = 0; i < tap->nr_columns; i++) {
		const struct pcm_reading *from = &tap->counters[i]->reading;

		snapshot->readings[i] = (struct pcm_reading){
			.total = READ_ONCE(from->total),
			.breaks = READ_ONCE(from->breaks) - 1,
			.status = PCM_STATUS_OFFLINE,
		};
	}
}

/* Stands in for a request to the timer, while the tap is paused. */
void pcm_tap_mark_idle(struct pcm_tap *tap)
{
	snapshot_idle(tap, tap->mark);
}

/* Gives a tap that no timer serves its first snapshot, if it has none. */
void pcm_tap_open_idle(struct pcm_tap *tap)
{
	if (tap->head)
		return;
	snapshot_idle(tap, pcm_tap_slot(tap, 0));
	pcm_tap_publish(tap);
}

void pcm_tap_pause(struct pcm_tap *tap)
{
	pcm_tap_open_idle(tap);
	tap->wake_ns = U64_MAX;
	/* As in pcm_tap_aim() */
	smp_store_release(&tap->next_tick, PCM_TAP_PAUSED);
}

void pcm_tap_resume(struct pcm_tap *tap)
{
	u64 now = ktime_get_ns();

	WRITE_ONCE(tap->resumed_at, tap->head);
	pcm_tap_aim(tap, now / tap->interval_ns + 1, now);
}
