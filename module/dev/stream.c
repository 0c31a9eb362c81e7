// SPDX-License-Identifier: GPL-2.0
/*
 * Merges the rings of a sampler's targets into one stream, in order of ticks.
 * Each says which tick it will sample next, so every tick before the earliest
 * of those is complete.
 */
#include <linux/ktime.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "dev/stream.h"

/* Unless it asks, a reader is woken this often, however short its interval. */
#define BATCH_US	(50 * USEC_PER_MSEC)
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

#define for_each_cursor(cursor, stream) \
	list_for_each_entry(cursor, &(stream)->cursors, node)

/* Begins a phase that goes through the cursors. */
static void rewind(struct pcm_stream *stream, enum pcm_phase phase)
{
	stream->phase = phase;
	stream->cost_ns = 0;
	stream->next = list_first_entry_or_null(&stream->cursors,
						struct pcm_cursor, node);
}

static struct pcm_cursor *take_cursor(struct pcm_stream *stream)
{
	struct pcm_cursor *cursor = stream->next;

	if (cursor)
		stream->next = list_is_last(&cursor->node, &stream->cursors) ?
			       NULL : list_next_entry(cursor, node);
	return cursor;
}

/* The first target that has not been introduced yet, if any */
static struct pcm_target *new_target(const struct pcm_stream *stream)
{
	struct list_head *targets = &stream->sampler->targets, *last = targets;

	if (!list_empty(&stream->cursors))
		last = &list_last_entry(&stream->cursors, struct pcm_cursor,
					node)->target->node;
	return list_next_or_null_rcu(targets, last, struct pcm_target, node);
}

static void fill_tick(struct pcm_tick_record *record, s64 tick, u64 cost_ns)
{
	*record = (struct pcm_tick_record){
		{ PCM_RECORD_TICK, sizeof(*record) }, tick, cost_ns
	};
}

static void step_samples(struct pcm_stream *stream)
{
	bool closing = stream->phase == PCM_PHASE_CLOSING;
	struct pcm_cursor *cursor;

	while ((cursor = take_cursor(stream))) {
		if (!cursor->nr_values)
			continue;
		stream->cost_ns += READ_ONCE(cursor->target->sub.cost_ns);
		if (closing)
			pcm_samples_put_closing(stream, cursor);
		else
			pcm_samples_put(stream, cursor);
		if (!has_room(stream) || stream->splitting)
			return;
	}
	fill_tick(pcm_stream_reserve(stream, sizeof(struct pcm_tick_record)),
		  stream->tick, stream->cost_ns);
	stream->phase = closing ? PCM_PHASE_ENDED : PCM_PHASE_BETWEEN_TICKS;
}

/*
 * Usually every target has sampled every tick. Each record's place is then known,
 * and a run of ticks can be made one ring after another, at half the cost.
 */
static bool step_run(struct pcm_stream *stream, s64 limit)
{
	size_t stride = stream->tick_bytes;
	unsigned int length;
	struct pcm_cursor *cursor;
	u64 cost_ns = 0;
	void *at;

	if (stream->tick < stream->sampler->first_tick || stream->sampler->settings.split)
		return false;
	length = clamp_t(s64, limit - stream->tick, 0,
			 (PCM_STREAM_BUFFER - stream->end) / stride);
	for_each_cursor(cursor, stream) {
		if (cursor->nr_values)
			length = pcm_samples_run_length(stream, cursor, length);
		if (!length)
			return false;
	}

	at = pcm_stream_reserve(stream, length * stride);
	for_each_cursor(cursor, stream) {
		if (!cursor->nr_values)
			continue;
		cost_ns += READ_ONCE(cursor->target->sub.cost_ns);
		pcm_samples_put_run(cursor, length, at, stride);
		at += PCM_SAMPLE_SIZE(cursor->nr_values);
	}
	for (; length--; at += stride)
		fill_tick(at, ++stream->tick, cost_ns);
	return true;
}

static int introduce(struct pcm_stream *stream, struct pcm_target *target)
{
	struct pcm_cursor *cursor = pcm_cursor_create(target);

	if (!cursor)
		return -ENOMEM;
	list_add_tail(&cursor->node, &stream->cursors);
	if (cursor->nr_values)
		stream->tick_bytes += PCM_SAMPLE_SIZE(cursor->nr_values);
	pcm_describe_instance(stream, cursor);
	pcm_describe_counters(stream, target);
	return 0;
}

/* Repeats the instances that have changed, and then introduces the new ones. */
static void step_instances(struct pcm_stream *stream)
{
	struct pcm_cursor *cursor = take_cursor(stream);
	struct pcm_target *target;

	if (cursor) {
		if (cursor->announced != READ_ONCE(cursor->target->incomplete))
			pcm_describe_instance(stream, cursor);
		return;
	}
	target = new_target(stream);
	if (target)
		stream->error = introduce(stream, target);
	else
		stream->phase = stream->tree ? PCM_PHASE_MISSING :
					       PCM_PHASE_BETWEEN_TICKS;
}

/* Otherwise there is only the total, and no tick would ever come. */
static bool counts_anything(const struct pcm_stream *stream)
{
	return !list_is_singular(&stream->cursors);
}

static void step_missing(struct pcm_stream *stream)
{
	if (stream->metric < stream->tree->nr_metrics) {
		pcm_describe_missing(stream,
				     stream->tree->metrics[stream->metric++]);
		return;
	}
	pcm_stream_add(stream, PCM_RECORD_HEADER_END, sizeof(struct pcm_record),
		       0);
	pcm_tree_free(stream->tree);
	stream->tree = NULL;
	stream->phase = counts_anything(stream) ? PCM_PHASE_BETWEEN_TICKS :
						  PCM_PHASE_ENDED;
}

/* The last whole batch of which every snapshot has been taken */
static s64 find_limit(const struct pcm_stream *stream)
{
	/* No later than now: a paused target may resume, or a new one be added. */
	s64 limit = max_t(s64, ktime_get_ns() /
			  stream->sampler->settings.interval_ns,
			  stream->sampler->opening_tick);
	const struct pcm_cursor *cursor;

	for_each_cursor(cursor, stream)
		if (cursor->nr_values)
			limit = min(limit,
				    pcm_subscription_next_tick(&cursor->target->sub) - 1);
	return rounddown(limit, stream->batch);
}

static s64 earliest_tick(const struct pcm_stream *stream)
{
	const struct pcm_snapshot *snapshot;
	const struct pcm_cursor *cursor;
	s64 tick = NO_TICK;

	for_each_cursor(cursor, stream) {
		snapshot = cursor->nr_values ? pcm_ring_peek(cursor->ring) : NULL;
		if (snapshot && snapshot->tick <= stream->tick + 1)
			return stream->tick + 1;
		if (snapshot)
			tick = min(tick, snapshot->tick);
	}
	return tick;
}

static s64 closing_tick(const struct pcm_stream *stream)
{
	const struct pcm_cursor *cursor;
	s64 tick = stream->tick;

	for_each_cursor(cursor, stream)
		if (cursor->nr_values)
			tick = max(tick, cursor->target->sub.mark->tick);
	return tick + 1;
}

static bool all_paused(const struct pcm_stream *stream)
{
	const struct pcm_cursor *cursor;

	for_each_cursor(cursor, stream)
		if (cursor->nr_values &&
		    (!pcm_subscription_is_paused(&cursor->target->sub) ||
		     pcm_ring_peek(cursor->ring)))
			return false;
	return true;
}

/* The tick before which changed instances are to be given; NO_TICK if none are */
static s64 change_tick(const struct pcm_stream *stream, unsigned int generation)
{
	const struct pcm_target *target;

	if (likely(generation == stream->generation))
		return NO_TICK;
	target = new_target(stream);
	return target ? target->joined_tick : 0;
}

/* Returns false if the next tick is not complete yet. */
static bool step_between_ticks(struct pcm_stream *stream)
{
	bool stopped = pcm_sampler_stopped(stream->sampler);
	unsigned int generation = pcm_sampler_generation(stream->sampler);
	s64 change = change_tick(stream, generation);
	s64 tick = earliest_tick(stream);

	/* The limit is found first, so that no earlier tick can still come. */
	if (tick > stream->limit && !stopped) {
		stream->limit = find_limit(stream);
		tick = earliest_tick(stream);
		/* With every CPU offline no snapshot comes, but time goes on. */
		if (tick == NO_TICK && all_paused(stream))
			tick = stream->tick + 1;
	}
	if (change != NO_TICK && tick >= change) {
		stream->generation = generation;
		rewind(stream, PCM_PHASE_INSTANCES);
		return true;
	}
	if (tick > stream->limit && !stopped)
		return false;
	if (step_run(stream, stopped ? change - 1 : min(change - 1, stream->limit)))
		return true;

	stream->tick = tick == NO_TICK ? closing_tick(stream) : tick;
	rewind(stream, tick == NO_TICK ? PCM_PHASE_CLOSING : PCM_PHASE_SAMPLES);
	return true;
}

static bool step(struct pcm_stream *stream)
{
	switch (stream->phase) {
	case PCM_PHASE_SAMPLES:
	case PCM_PHASE_CLOSING:
		if (stream->splitting)
			pcm_samples_put_usage(stream);
		else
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
		return !stream->error;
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
	stream->error = 0;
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

	/* Some CPU is late with its snapshots: double the wait so far. */
	if (stream->limit < (s64)(boundary / interval))
		return now + max_t(u64, now - boundary, SETTLE_NS);
	return boundary + batch_ns + SETTLE_NS;
}

struct pcm_stream *pcm_stream_create(struct pcm_sampler *sampler, u32 batch_us)
{
	u64 batch_ns = (u64)(batch_us ?: BATCH_US) * NSEC_PER_USEC;
	struct pcm_stream *stream;

	stream = kvzalloc(sizeof(*stream), GFP_KERNEL_ACCOUNT);
	if (!stream)
		return NULL;
	INIT_LIST_HEAD(&stream->cursors);
	stream->tree = pcm_tree_create(sampler);
	if (sampler->settings.split)
		stream->slots = kvcalloc(PCM_CGROUP_SLOTS, sizeof(u64), GFP_KERNEL_ACCOUNT);
	if (!stream->tree || (sampler->settings.split && !stream->slots)) {
		pcm_stream_free(stream);
		return NULL;
	}
	stream->sampler = sampler;
	stream->tick_bytes = sizeof(struct pcm_tick_record);
	stream->batch = clamp_t(u64, batch_ns / sampler->settings.interval_ns,
				1, sampler->ring_ticks / 4);
	stream->tick = sampler->opening_tick - 1;
	stream->limit = stream->tick;
	return stream;
}

void pcm_stream_free(struct pcm_stream *stream)
{
	struct pcm_cursor *cursor, *next;

	if (!stream)
		return;
	list_for_each_entry_safe(cursor, next, &stream->cursors, node)
		kfree(cursor);
	pcm_tree_free(stream->tree);
	kvfree(stream->slots);
	kvfree(stream);
}
