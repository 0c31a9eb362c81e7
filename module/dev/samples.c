// SPDX-License-Identifier: GPL-2.0
/* Turns the snapshots in a tap's ring into a stream's records. */
#include <linux/string.h>

#include "dev/stream.h"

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

static __always_inline void fill_deltas(struct pcm_sample_record *record,
					size_t count, size_t gauge,
					const struct pcm_reading *before,
					const struct pcm_reading *after)
{
	u8 *status = statuses(record, count);
	ssize_t i = count - 1;

	do {
		u64 state = after[i].state;

		record->values[i] = after[i].total - before[i].total;
		status[i] = (u8)state;	/* its low byte */
		if (unlikely(state != before[i].state))
			status[i] = pcm_window_status(&before[i], &after[i]);
	} while (--i >= 0);
	if (gauge)
		record->values[gauge - 1] = after[gauge - 1].total;
}

/* Starts a record for the time from what the tap has seen up to @end_ns. */
static struct pcm_sample_record *add_sample(struct pcm_stream *stream,
					    struct pcm_tap *tap, u16 type,
					    s64 tick, u64 end_ns, u16 flags)
{
	struct pcm_snapshot *seen = tap->seen;
	struct pcm_sample_record *record;

	record = pcm_stream_reserve(stream, PCM_SAMPLE_SIZE(tap->nr_columns));
	seen->ns = fill_window(record, type, tap->id, tap->nr_columns,
			       stream->tick, seen->ns, end_ns);
	record->skipped = clamp_t(s64, tick - seen->tick - 1, 0, U32_MAX);
	record->flags = flags;
	seen->tick = tick;
	return record;
}

static void put_totals(struct pcm_stream *stream, struct pcm_tap *tap,
		       u16 flags)
{
	const struct pcm_snapshot *seen = tap->seen;
	struct pcm_sample_record *record;
	unsigned int i;

	record = add_sample(stream, tap, PCM_RECORD_TOTALS, seen->tick,
			    seen->ns, flags);
	for (i = 0; i < tap->nr_columns; i++) {
		record->values[i] = seen->readings[i].total;
		statuses(record, tap->nr_columns)[i] = seen->readings[i].status;
	}
}

static void put_deltas(struct pcm_stream *stream, struct pcm_tap *tap,
		       const struct pcm_snapshot *snapshot, s64 tick, u16 flags)
{
	struct pcm_sample_record *record;

	if (tap->seen->tick < stream->sampler->first_tick)
		flags |= PCM_SAMPLE_FIRST;
	record = add_sample(stream, tap, PCM_RECORD_SAMPLE, tick, snapshot->ns,
			    flags);
	fill_deltas(record, tap->nr_columns, tap->gauge, tap->seen->readings,
		    snapshot->readings);
	memcpy(tap->seen->readings, snapshot->readings,
	       tap->nr_columns * sizeof(*snapshot->readings));
}

/* No timer serves a paused tap, but readers must not wait for it. */
static void put_offline(struct pcm_stream *stream, struct pcm_tap *tap)
{
	size_t i, count = tap->nr_columns;
	struct pcm_sample_record *record;

	/* Other samplers may keep the counters running; this one has a gap. */
	for (i = 0; i < count; i++)
		tap->seen->readings[i].breaks--;
	record = add_sample(stream, tap, PCM_RECORD_SAMPLE, stream->tick,
			    stream->tick * tap->interval_ns, 0);
	memset(record->values, 0, count * sizeof(u64));
	memset(statuses(record, count), PCM_STATUS_OFFLINE, count);
}

/* Gives whatever the tap has for the stream's tick. */
void pcm_samples_put(struct pcm_stream *stream, struct pcm_tap *tap)
{
	const struct pcm_snapshot *snapshot;

	while ((snapshot = pcm_tap_peek(tap)) &&
	       snapshot->tick <= stream->tick) {
		if (!tap->tail) {
			memcpy(tap->seen, snapshot, tap->slot_size);
			put_totals(stream, tap, PCM_SAMPLE_FIRST);
		} else if (snapshot->tick == stream->tick) {
			put_deltas(stream, tap, snapshot, stream->tick, 0);
			pcm_tap_consume(tap, 1);
			return;
		}
		/* One that missed its tick is covered by the next. */
		pcm_tap_consume(tap, 1);
	}
	if (pcm_tap_is_paused(tap) && !pcm_tap_peek(tap) && tap->tail &&
	    tap->seen->tick < stream->tick)
		put_offline(stream, tap);
}

void pcm_samples_put_closing(struct pcm_stream *stream, struct pcm_tap *tap)
{
	if (!tap->tail)
		return;
	if (stream->sampler->role != PCM_ROLE_RESTRICTED)
		put_deltas(stream, tap, tap->mark, tap->mark->tick + 1,
			   PCM_SAMPLE_LAST);
	put_totals(stream, tap, PCM_SAMPLE_LAST);
}

/*
 * The snapshots that wait in the ring, up to @most, if they follow the stream's
 * tick with none skipped; else 0.
 */
unsigned int pcm_samples_run_length(const struct pcm_stream *stream,
				    const struct pcm_tap *tap,
				    unsigned int most)
{
	u64 tail = tap->tail;
	unsigned int length = min_t(u64, pcm_tap_head(tap) - tail, most);

	/* Ticks only rise, so if both ends are in place, all are. */
	if (!length || !tail || tap->seen->tick != stream->tick ||
	    pcm_tap_slot(tap, tail)->tick != stream->tick + 1 ||
	    pcm_tap_slot(tap, tail + length - 1)->tick != stream->tick + length)
		return 0;
	return length;
}

/* Writes the records of such a run, the first at @at and then @stride apart. */
void pcm_samples_put_run(struct pcm_tap *tap, unsigned int length, void *at,
			 size_t stride)
{
	const struct pcm_snapshot *before = tap->seen, *after;
	size_t count = tap->nr_columns, gauge = tap->gauge;
	u64 position = tap->tail, end = position + length;
	u64 ns = before->ns;
	u32 id = tap->id;

	for (; position < end; position++, at += stride) {
		after = pcm_tap_slot(tap, position);
		ns = fill_window(at, PCM_RECORD_SAMPLE, id, count, after->tick,
				 ns, after->ns);
		fill_deltas(at, count, gauge, before->readings, after->readings);
		before = after;
	}
	memcpy(tap->seen, before, tap->slot_size);
	tap->seen->ns = ns;
	pcm_tap_consume(tap, length);
}
