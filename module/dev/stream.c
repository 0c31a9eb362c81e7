// SPDX-License-Identifier: GPL-2.0
/*
 * Merges the rings of a sampler's taps into one stream, in order of ticks. Each
 * tap says which tick it will sample next, so all before the least are complete.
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

static void fill_tick(struct pcm_tick_record *record, s64 tick, u64 cost_ns)
{
	*record = (struct pcm_tick_record){
		{ PCM_RECORD_TICK, sizeof(*record) }, tick, cost_ns
	};
}

static void step_samples(struct pcm_stream *stream)
{
	bool closing = stream->phase == PCM_PHASE_CLOSING;
	struct pcm_tap *tap;

	while ((tap = take_tap(stream))) {
		if (!has_samples(stream, tap))
			continue;
		stream->cost_ns += READ_ONCE(tap->cost_ns);
		if (closing)
			pcm_samples_put_closing(stream, tap);
		else
			pcm_samples_put(stream, tap);
		if (!has_room(stream))
			return;
	}
	fill_tick(pcm_stream_reserve(stream, sizeof(struct pcm_tick_record)),
		  stream->tick, stream->cost_ns);
	stream->phase = closing ? PCM_PHASE_ENDED : PCM_PHASE_BETWEEN_TICKS;
}

/*
 * Usually every tap has sampled every tick. Each record's place is then known,
 * and a run of ticks can be made one ring after another, at half the cost.
 */
static bool step_run(struct pcm_stream *stream, s64 limit)
{
	size_t stride = stream->tick_bytes;
	unsigned int length;
	struct pcm_tap *tap;
	u64 cost_ns = 0;
	void *at;

	if (stream->tick < stream->sampler->first_tick)
		return false;
	length = clamp_t(s64, limit - stream->tick, 0,
			 (PCM_STREAM_BUFFER - stream->end) / stride);
	pcm_for_each_tap(tap, stream->sampler) {
		if (has_samples(stream, tap))
			length = pcm_samples_run_length(stream, tap, length);
		if (!length)
			return false;
	}

	at = pcm_stream_reserve(stream, length * stride);
	pcm_for_each_tap(tap, stream->sampler) {
		if (!has_samples(stream, tap))
			continue;
		cost_ns += READ_ONCE(tap->cost_ns);
		pcm_samples_put_run(tap, length, at, stride);
		at += PCM_SAMPLE_SIZE(tap->nr_columns);
	}
	for (; length--; at += stride)
		fill_tick(at, ++stream->tick, cost_ns);
	return true;
}

static void step_instances(struct pcm_stream *stream)
{
	struct pcm_tap *tap = take_tap(stream);

	if (!tap) {
		stream->phase = stream->view ? PCM_PHASE_MISSING :
					       PCM_PHASE_BETWEEN_TICKS;
	} else if (tap->id == stream->nr_instances) {
		stream->nr_instances++;
		if (tap->nr_columns)
			stream->tick_bytes += PCM_SAMPLE_SIZE(tap->nr_columns);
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
		snapshot = has_samples(stream, tap) ? pcm_tap_peek(tap) : NULL;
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

/* From which tick on the sampler's changes hold; NO_TICK if there are none */
static s64 news_tick(const struct pcm_stream *stream, unsigned int generation)
{
	const struct pcm_tap *tap;

	if (likely(generation == stream->generation))
		return NO_TICK;
	pcm_for_each_tap(tap, stream->sampler)
		if (tap->id == stream->nr_instances)
			return tap->joined_tick;
	return 0;
}

/* Returns false if the next tick is not complete yet. */
static bool step_between_ticks(struct pcm_stream *stream)
{
	bool stopped = pcm_sampler_stopped(stream->sampler);
	unsigned int generation = pcm_sampler_generation(stream->sampler);
	s64 news = news_tick(stream, generation);
	s64 tick = earliest_tick(stream);

	/* The limit is found first, so that no earlier tick can still come. */
	if (tick > stream->limit && !stopped) {
		stream->limit = find_limit(stream);
		tick = earliest_tick(stream);
	}
	if (news != NO_TICK && tick >= news) {
		stream->generation = generation;
		rewind(stream, PCM_PHASE_INSTANCES);
		return true;
	}
	if (tick > stream->limit && !stopped)
		return false;
	if (step_run(stream, stopped ? news - 1 : min(news - 1, stream->limit)))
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

struct pcm_stream *pcm_stream_create(struct pcm_sampler *sampler, u32 batch_us)
{
	u64 batch_ns = (u64)(batch_us ?: BATCH_US) * NSEC_PER_USEC;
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
	stream->tick_bytes = sizeof(struct pcm_tick_record);
	stream->batch = clamp_t(u64, batch_ns / sampler->settings.interval_ns,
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
