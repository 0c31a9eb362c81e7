// SPDX-License-Identifier: GPL-2.0
/*
 * Merges the rings of a sampler's taps into one stream, in order of ticks. Each
 * tap says which tick it will sample next, so all before the least are complete.
 */
#include <linux/ktime.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "stream.h"

/* A reader is woken about this often, however short its interval. */
#define BATCH_NS	(50 * NSEC_PER_MSEC)
/* How long after a grid point its snapshots have usually been taken */
#define SETTLE_NS	(250 * NSEC_PER_USEC)

#define NO_TICK		S64_MAX

/* The most that one step adds: an instance with all its counters */
#define MAX_STEP	(sizeof(struct pcm_instance_record) + \
			 PCM_MAX_COUNTERS * sizeof(struct pcm_counter_record))

static bool has_room(const struct pcm_stream *stream)
{
	return stream->end + MAX_STEP <= PCM_STREAM_BUFFER;
}

static void rewind(struct pcm_stream *stream, enum pcm_phase phase)
{
	stream->phase = phase;
	stream->cost_ns = 0;
	stream->cursor = list_first_entry(&stream->sampler->taps,
					  struct pcm_tap, node);
}

static struct pcm_tap *take_tap(struct pcm_stream *stream)
{
	struct pcm_tap *tap = stream->cursor;

	if (tap)
		stream->cursor = list_next_or_null_rcu(&stream->sampler->taps,
						       &tap->node,
						       struct pcm_tap, node);
	return tap;
}

/* Taps that were added during a tick wait for their introduction. */
static bool has_samples(const struct pcm_stream *stream,
			const struct pcm_tap *tap)
{
	return tap->nr_columns && tap->id < stream->nr_instances;
}

static const struct pcm_snapshot *peek(const struct pcm_tap *tap)
{
	return tap->tail == pcm_tap_head(tap) ? NULL :
						pcm_tap_slot(tap, tap->tail);
}

static void consume(struct pcm_tap *tap)
{
	/* Done with the slot; pairs with ring_has_room(). */
	smp_store_release(&tap->tail, tap->tail + 1);
}

/* Starts a record for the time from what the tap has seen up to @end_ns. */
static __always_inline struct pcm_sample_record *
add_sample(struct pcm_stream *stream, struct pcm_tap *tap, u16 type, s64 tick,
	   u64 end_ns)
{
	size_t size = PCM_SAMPLE_SIZE(tap->nr_columns);
	struct pcm_snapshot *seen = tap->seen;
	struct pcm_sample_record *record;

	record = pcm_stream_add(stream, type, size, tap->id);
	*(u64 *)((void *)record + size - sizeof(u64)) = 0;	/* padding */
	record->tick = stream->tick;
	record->start_ns = seen->ns;
	record->end_ns = max(end_ns, seen->ns);
	record->skipped = clamp_t(s64, tick - seen->tick - 1, 0, U32_MAX);
	record->flags = 0;
	record->nr_values = tap->nr_columns;
	seen->tick = tick;
	seen->ns = record->end_ns;
	return record;
}

static u8 *statuses(struct pcm_sample_record *record)
{
	return (u8 *)&record->values[record->nr_values];
}

static void put_totals(struct pcm_stream *stream, struct pcm_tap *tap,
		       u16 flags)
{
	const struct pcm_snapshot *seen = tap->seen;
	struct pcm_sample_record *record;
	unsigned int i;

	record = add_sample(stream, tap, PCM_RECORD_TOTALS, seen->tick,
			    seen->ns);
	record->flags = flags;
	for (i = 0; i < tap->nr_columns; i++) {
		record->values[i] = seen->readings[i].total;
		statuses(record)[i] = seen->readings[i].status;
	}
}

static __always_inline void put_deltas(struct pcm_stream *stream,
				       struct pcm_tap *tap,
				       const struct pcm_snapshot *snapshot,
				       s64 tick, u16 flags)
{
	const struct pcm_sampler *sampler = stream->sampler;
	struct pcm_reading *before = tap->seen->readings;
	const struct pcm_reading *next = snapshot->readings;
	size_t i, count = tap->nr_columns;
	struct pcm_sample_record *record;
	u8 *status;

	if (unlikely(tap->seen->tick < sampler->first_tick))
		flags |= PCM_SAMPLE_FIRST;
	record = add_sample(stream, tap, PCM_RECORD_SAMPLE, tick, snapshot->ns);
	record->flags = flags;
	status = statuses(record);
	for (i = 0; i < count; i++) {
		struct pcm_reading after = *next++;

		record->values[i] = after.total - before->total;
		status[i] = pcm_window_status(before, &after);
		*before++ = after;
	}
	if (tap->gauge)
		record->values[tap->gauge - 1] =
			snapshot->readings[tap->gauge - 1].total;
}

/* No timer serves a paused tap, but readers must not wait for it. */
static void put_offline(struct pcm_stream *stream, struct pcm_tap *tap)
{
	struct pcm_sample_record *record;
	unsigned int i;

	/* Other samplers may keep the counters running; this one has a gap. */
	for (i = 0; i < tap->nr_columns; i++)
		tap->seen->readings[i].breaks--;
	record = add_sample(stream, tap, PCM_RECORD_SAMPLE, stream->tick,
			    stream->tick * tap->interval_ns);
	memset(record->values, 0, tap->nr_columns * sizeof(u64));
	memset(statuses(record), PCM_STATUS_OFFLINE, tap->nr_columns);
}

static void put_tap(struct pcm_stream *stream, struct pcm_tap *tap)
{
	const struct pcm_snapshot *snapshot;

	while ((snapshot = peek(tap)) && snapshot->tick <= stream->tick) {
		if (unlikely(!tap->tail)) {
			memcpy(tap->seen, snapshot, tap->slot_size);
			put_totals(stream, tap, PCM_SAMPLE_FIRST);
		} else if (likely(snapshot->tick == stream->tick)) {
			put_deltas(stream, tap, snapshot, stream->tick, 0);
			consume(tap);
			return;
		}
		/* One that missed its tick is covered by the next. */
		consume(tap);
	}
	if (pcm_tap_is_paused(tap) && !peek(tap) && tap->tail &&
	    tap->seen->tick < stream->tick)
		put_offline(stream, tap);
}

static void put_closing(struct pcm_stream *stream, struct pcm_tap *tap)
{
	if (!tap->tail)
		return;
	if (stream->sampler->role != PCM_ROLE_RESTRICTED)
		put_deltas(stream, tap, tap->mark, tap->mark->tick + 1,
			   PCM_SAMPLE_LAST);
	put_totals(stream, tap, PCM_SAMPLE_LAST);
}

static void put_tick(struct pcm_stream *stream)
{
	struct pcm_tick_record *record;

	record = pcm_stream_add(stream, PCM_RECORD_TICK, sizeof(*record), 0);
	record->tick = stream->tick;
	record->cost_ns = stream->cost_ns;
}

static void step_samples(struct pcm_stream *stream)
{
	bool closing = stream->phase == PCM_PHASE_CLOSING;
	struct pcm_tap *tap;

	while ((tap = take_tap(stream))) {
		if (!has_samples(stream, tap))
			continue;
		stream->cost_ns += READ_ONCE(tap->cost_ns);
		if (unlikely(closing))
			put_closing(stream, tap);
		else
			put_tap(stream, tap);
		if (!has_room(stream))
			return;
	}
	put_tick(stream);
	stream->phase = closing ? PCM_PHASE_ENDED : PCM_PHASE_BETWEEN_TICKS;
}

static void step_instances(struct pcm_stream *stream)
{
	struct pcm_tap *tap = take_tap(stream);

	if (!tap) {
		stream->phase = stream->view ? PCM_PHASE_MISSING :
					       PCM_PHASE_BETWEEN_TICKS;
	} else if (tap->id == stream->nr_instances) {
		stream->nr_instances++;
		pcm_describe_instance(stream, tap);
		pcm_describe_counters(stream, tap);
	} else if (tap->announced != READ_ONCE(tap->incomplete)) {
		pcm_describe_instance(stream, tap);
	}
}

static bool counts_anything(const struct pcm_stream *stream)
{
	return stream->nr_instances > 1;
}

static void step_missing(struct pcm_stream *stream)
{
	if (stream->metric < stream->view->nr_metrics) {
		pcm_describe_missing(stream,
				     stream->view->metrics[stream->metric++]);
		return;
	}
	pcm_stream_add(stream, PCM_RECORD_HEADER_END, sizeof(struct pcm_record),
		       0);
	pcm_view_free(stream->view);
	stream->view = NULL;
	stream->phase = counts_anything(stream) ? PCM_PHASE_BETWEEN_TICKS :
						  PCM_PHASE_ENDED;
}

/* The last whole batch of which every snapshot has been taken */
static s64 find_limit(const struct pcm_stream *stream)
{
	/* Taps that are paused or thinned promise nothing about new ones. */
	s64 limit = max_t(s64, ktime_get_ns() /
			  stream->sampler->settings.interval_ns,
			  stream->sampler->opening_tick);
	const struct pcm_tap *tap;

	pcm_for_each_tap(tap, stream->sampler)
		if (has_samples(stream, tap))
			/* Pairs with pcm_tap_aim(). */
			limit = min(limit, smp_load_acquire(&tap->next_tick) - 1);
	return rounddown(limit, stream->batch);
}

static s64 earliest_tick(const struct pcm_stream *stream)
{
	const struct pcm_snapshot *snapshot;
	const struct pcm_tap *tap;
	s64 tick = NO_TICK;

	pcm_for_each_tap(tap, stream->sampler) {
		snapshot = has_samples(stream, tap) ? peek(tap) : NULL;
		if (snapshot && snapshot->tick <= stream->tick + 1)
			return stream->tick + 1;
		if (snapshot)
			tick = min(tick, snapshot->tick);
	}
	return tick;
}

static s64 closing_tick(const struct pcm_stream *stream)
{
	const struct pcm_tap *tap;
	s64 tick = stream->tick;

	pcm_for_each_tap(tap, stream->sampler)
		if (has_samples(stream, tap))
			tick = max(tick, tap->mark->tick);
	return tick + 1;
}

/* Returns false if the next tick is not complete yet. */
static bool step_between_ticks(struct pcm_stream *stream)
{
	bool stopped = pcm_sampler_stopped(stream->sampler);
	unsigned int generation = pcm_sampler_generation(stream->sampler);
	s64 tick;

	if (unlikely(generation != stream->generation)) {
		stream->generation = generation;
		rewind(stream, PCM_PHASE_INSTANCES);
		return true;
	}

	/* The limit is found first, so that no earlier tick can still come. */
	tick = earliest_tick(stream);
	if (tick > stream->limit && !stopped) {
		stream->limit = find_limit(stream);
		tick = earliest_tick(stream);
		if (tick > stream->limit)
			return false;
	}

	stream->tick = tick == NO_TICK ? closing_tick(stream) : tick;
	rewind(stream, tick == NO_TICK ? PCM_PHASE_CLOSING : PCM_PHASE_SAMPLES);
	return true;
}

static bool step(struct pcm_stream *stream)
{
	switch (stream->phase) {
	case PCM_PHASE_SAMPLES:
	case PCM_PHASE_CLOSING:
		step_samples(stream);
		return true;
	case PCM_PHASE_BETWEEN_TICKS:
		return step_between_ticks(stream);
	case PCM_PHASE_HEADER:
		pcm_describe_machine(stream);
		stream->generation = pcm_sampler_generation(stream->sampler);
		rewind(stream, PCM_PHASE_INSTANCES);
		return true;
	case PCM_PHASE_INSTANCES:
		step_instances(stream);
		return true;
	case PCM_PHASE_MISSING:
		step_missing(stream);
		return true;
	default:
		return false;
	}
}

/* Refills the buffer if it is empty. Returns false if it stays empty. */
bool pcm_stream_fill(struct pcm_stream *stream)
{
	if (stream->start < stream->end)
		return true;
	stream->start = 0;
	stream->end = 0;
	while (has_room(stream) && step(stream))
		;
	return stream->end;
}

/* When to try again, after pcm_stream_fill() has found nothing */
u64 pcm_stream_wake_ns(const struct pcm_stream *stream)
{
	u64 interval = stream->sampler->settings.interval_ns;
	u64 batch_ns = stream->batch * interval;
	u64 now = ktime_get_ns(), boundary = rounddown(now, batch_ns);

	/* Some CPU is late: wait as long again. */
	if (stream->limit < (s64)(boundary / interval))
		return now + max_t(u64, now - boundary, SETTLE_NS);
	return boundary + batch_ns + SETTLE_NS;
}

struct pcm_stream *pcm_stream_create(struct pcm_sampler *sampler)
{
	struct pcm_stream *stream;

	stream = kvzalloc(sizeof(*stream), GFP_KERNEL_ACCOUNT);
	if (!stream)
		return NULL;
	stream->view = pcm_view_create(sampler);
	if (!stream->view) {
		kvfree(stream);
		return NULL;
	}
	stream->sampler = sampler;
	stream->batch = clamp_t(u64, BATCH_NS / sampler->settings.interval_ns,
				1, sampler->ring_ticks / 4);
	stream->tick = sampler->opening_tick - 1;
	stream->limit = stream->tick;
	return stream;
}

void pcm_stream_free(struct pcm_stream *stream)
{
	if (stream)
		pcm_view_free(stream->view);
	kvfree(stream);
}
