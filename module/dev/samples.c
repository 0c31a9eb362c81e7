// SPDX-License-Identifier: GPL-2.0
/* Turns the snapshots in a target's ring into a stream's records. */
#include <linux/slab.h>
#include <linux/string.h>

#include "dev/stream.h"

/* Free it with kfree(). */
struct pcm_cursor *pcm_cursor_create(struct pcm_target *target)
{
	size_t slot_size = target->sub.ring.slot_size;
	unsigned int i, count = target->sub.nr_counters;
	struct pcm_cursor *cursor;

	cursor = kzalloc(sizeof(*cursor) + slot_size + count, GFP_KERNEL_ACCOUNT);
	if (!cursor)
		return NULL;
	cursor->target = target;
	cursor->ring = &target->sub.ring;
	cursor->nr_values = count;
	cursor->seen = (void *)(cursor + 1);
	cursor->gauges = (u8 *)cursor->seen + slot_size;
	for (i = 0; i < count; i++)
		if (pcm_quantities[target->columns[i].quantity].gauge)
			cursor->gauges[cursor->nr_gauges++] = i;
	return cursor;
}

static __always_inline u8 *statuses(struct pcm_sample_record *record,
				    size_t count)
{
	return (u8 *)&record->values[count];
}

/* All but the values, with no flag or skipped tick. Returns the window's end. */
static __always_inline u64 fill_window(struct pcm_sample_record *record,
				       u16 type, u32 instance, size_t count,
				       s64 tick, u64 start_ns, u64 end_ns)
{
	size_t size = PCM_SAMPLE_SIZE(count);

	*(u64 *)((void *)record + size - sizeof(u64)) = 0;	/* padding */
	*record = (struct pcm_sample_record){
		.head = { type, size, instance },
		.tick = tick,
		.start_ns = start_ns,
		.end_ns = max(end_ns, start_ns),
		.nr_values = count,
	};
	return record->end_ns;
}

static __always_inline void fill_values(struct pcm_sample_record *record,
					size_t count, const u8 *gauges,
					size_t nr_gauges,
					const struct pcm_reading *before,
					const struct pcm_reading *after)
{
	u8 *status = statuses(record, count);
	ssize_t i = count - 1;

	do {
		u64 state = after[i].state;

		record->values[i] = after[i].total - before[i].total;
		status[i] = (u8)state;	/* the status is its low byte */
		if (unlikely(state != before[i].state))
			status[i] = pcm_window_status(&before[i], &after[i]);
	} while (--i >= 0);

	while (nr_gauges--) {
		i = gauges[nr_gauges];
		record->values[i] = after[i].total;
	}
}

/* Starts a record for the time from what the cursor has seen up to @end_ns. */
static struct pcm_sample_record *add_sample(struct pcm_stream *stream,
					    struct pcm_cursor *cursor, u16 type,
					    s64 tick, u64 end_ns, u16 flags)
{
	struct pcm_snapshot *seen = cursor->seen;
	struct pcm_sample_record *record;

	record = pcm_stream_reserve(stream, PCM_SAMPLE_SIZE(cursor->nr_values));
	seen->ns = fill_window(record, type, cursor->target->id,
			       cursor->nr_values, stream->tick, seen->ns, end_ns);
	record->skipped = clamp_t(s64, tick - seen->tick - 1, 0, U32_MAX);
	record->flags = flags;
	seen->tick = tick;
	return record;
}

static void put_totals(struct pcm_stream *stream, struct pcm_cursor *cursor,
		       u16 flags)
{
	const struct pcm_snapshot *seen = cursor->seen;
	struct pcm_sample_record *record;
	unsigned int i;

	record = add_sample(stream, cursor, PCM_RECORD_TOTALS, seen->tick,
			    seen->ns, flags);
	for (i = 0; i < cursor->nr_values; i++) {
		record->values[i] = seen->readings[i].total;
		statuses(record, cursor->nr_values)[i] = seen->readings[i].status;
	}
}

static void put_deltas(struct pcm_stream *stream, struct pcm_cursor *cursor,
		       const struct pcm_snapshot *snapshot, s64 tick, u16 flags)
{
	struct pcm_sample_record *record;

	if (cursor->seen->tick < stream->sampler->first_tick)
		flags |= PCM_SAMPLE_FIRST;
	record = add_sample(stream, cursor, PCM_RECORD_SAMPLE, tick, snapshot->ns,
			    flags);
	fill_values(record, cursor->nr_values, cursor->gauges, cursor->nr_gauges,
		    cursor->seen->readings, snapshot->readings);
	memcpy(cursor->seen->readings, snapshot->readings,
	       cursor->nr_values * sizeof(*snapshot->readings));
	/* Window n ends at snapshot n, and the mark comes after the last of those. */
	cursor->windows_due = cursor->ring->tail;
	if (cursor->target->sub.splitter)
		stream->splitting = cursor;
}

/* A paused target has no snapshots, but readers must not be left waiting. */
static void put_offline(struct pcm_stream *stream, struct pcm_cursor *cursor)
{
	size_t i, count = cursor->nr_values;
	struct pcm_sample_record *record;

	/*
	 * Other samplers may keep the counters running without a break. The next
	 * sample is a gap all the same, as it holds this window's counts too.
	 */
	for (i = 0; i < count; i++)
		cursor->seen->readings[i].breaks--;
	record = add_sample(stream, cursor, PCM_RECORD_SAMPLE, stream->tick,
			    stream->tick * cursor->target->sub.interval_ns, 0);
	memset(record->values, 0, count * sizeof(u64));
	memset(statuses(record, count), PCM_STATUS_OFFLINE, count);
}

/* Whether its opening totals, from its first snapshot, have been given */
static bool has_opened(const struct pcm_cursor *cursor)
{
	return cursor->ring->tail;
}

/* Gives whatever the target has for the stream's tick. */
void pcm_samples_put(struct pcm_stream *stream, struct pcm_cursor *cursor)
{
	struct pcm_ring *ring = cursor->ring;
	const struct pcm_snapshot *snapshot;

	while ((snapshot = pcm_ring_peek(ring)) &&
	       snapshot->tick <= stream->tick) {
		if (!has_opened(cursor)) {
			memcpy(cursor->seen, snapshot, ring->slot_size);
			put_totals(stream, cursor, PCM_SAMPLE_FIRST);
		} else if (snapshot->tick == stream->tick) {
			put_deltas(stream, cursor, snapshot, stream->tick, 0);
			pcm_ring_consume(ring, 1);
			return;
		}
		/* One that came too late is dropped; the next has its counts. */
		pcm_ring_consume(ring, 1);
	}
	if (pcm_subscription_is_paused(&cursor->target->sub) &&
	    !pcm_ring_peek(ring) && has_opened(cursor) &&
	    cursor->seen->tick < stream->tick)
		put_offline(stream, cursor);
}

/* Gives the window that the stop ended, if there is one, and the last totals. */
void pcm_samples_put_closing(struct pcm_stream *stream,
			     struct pcm_cursor *cursor)
{
	const struct pcm_snapshot *mark = cursor->target->sub.mark;

	if (!has_opened(cursor))
		return;
	if (!stream->sampler->policy->on_grid_only)
		put_deltas(stream, cursor, mark, mark->tick + 1, PCM_SAMPLE_LAST);
	if (!stream->splitting)
		put_totals(stream, cursor, PCM_SAMPLE_LAST);
}

/* Gives the next usage of the latest sample; or, after the last, what was to follow. */
void pcm_samples_put_usage(struct pcm_stream *stream)
{
	struct pcm_cursor *cursor = stream->splitting;

	if (pcm_usage_put_next(stream, cursor))
		return;
	stream->splitting = NULL;
	if (stream->phase == PCM_PHASE_CLOSING)
		put_totals(stream, cursor, PCM_SAMPLE_LAST);
}

/*
 * The snapshots that wait in the ring, up to @most, if they follow the stream's
 * tick with none skipped; else 0.
 */
unsigned int pcm_samples_run_length(const struct pcm_stream *stream,
				    const struct pcm_cursor *cursor,
				    unsigned int most)
{
	const struct pcm_ring *ring = cursor->ring;
	u64 tail = ring->tail;
	unsigned int length = min_t(u64, pcm_ring_head(ring) - tail, most);

	/* Ticks only rise, so if both ends are in place, all are. */
	if (!length || !has_opened(cursor) || cursor->seen->tick != stream->tick ||
	    pcm_ring_slot(ring, tail)->tick != stream->tick + 1 ||
	    pcm_ring_slot(ring, tail + length - 1)->tick != stream->tick + length)
		return 0;
	return length;
}

/* Writes the records of such a run, the first at @at and then @stride apart. */
void pcm_samples_put_run(struct pcm_cursor *cursor, unsigned int length,
			 void *at, size_t stride)
{
	const struct pcm_snapshot *before = cursor->seen, *after;
	size_t count = cursor->nr_values, nr_gauges = cursor->nr_gauges;
	struct pcm_ring *ring = cursor->ring;
	u64 position = ring->tail, end = position + length;
	u64 ns = before->ns;
	u32 id = cursor->target->id;

	for (; position < end; position++, at += stride) {
		after = pcm_ring_slot(ring, position);
		ns = fill_window(at, PCM_RECORD_SAMPLE, id, count, after->tick,
				 ns, after->ns);
		fill_values(at, count, cursor->gauges, nr_gauges,
			    before->readings, after->readings);
		before = after;
	}
	memcpy(cursor->seen, before, ring->slot_size);
	cursor->seen->ns = ns;
	pcm_ring_consume(ring, length);
}
