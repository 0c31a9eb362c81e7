// SPDX-License-Identifier: GPL-2.0
/* Steps through a stream, and checks its samples and ticks. */
#include <stdlib.h>
#include <string.h>

#include "stream.h"

/* The caller keeps @fd. The big arrays cost nothing until they are touched. */
struct pcm_stream *pcm_stream_new(int fd)
{
	struct pcm_stream *stream = calloc(1, sizeof(*stream));

	if (stream) {
		stream->source.fd = fd;
		stream->serial = 1;
	}
	return stream;
}

void pcm_stream_free(struct pcm_stream *stream)
{
	while (stream->nr_instances)
		free(stream->instances[--stream->nr_instances]);
	for (unsigned int i = 0; i < PCM_CGROUP_SLOTS; i++)
		free(stream->cgroups[i]);
	pcm_unpacker_free(stream->source.unpacker);
	free(stream);
}

enum pcm_step pcm_stream_corrupt(struct pcm_stream *stream,
				 const struct pcm_record *record,
				 const char *what)
{
	pcm_set_error(&stream->error, "corrupt at byte %llu: %s",
		      stream->source.offset + stream->source.used - record->size,
		      what);
	return PCM_STEP_ERROR;
}

static const char *check_sample(const struct pcm_stream *stream,
				const struct pcm_sample_record *sample)
{
	const struct pcm_instance *instance;

	if (!stream->in_body || sample->head.instance >= stream->nr_instances)
		return "a sample of an unknown instance";
	instance = stream->instances[sample->head.instance];
	if (sample->head.size < sizeof(*sample) || !sample->nr_values ||
	    sample->nr_values != instance->node.nr_columns ||
	    sample->head.size < PCM_SAMPLE_SIZE((size_t)sample->nr_values))
		return "a sample that does not match its instance";
	if (sample->tick < stream->tick)
		return "a tick out of order";
	if (sample->head.type == PCM_RECORD_TOTALS || stream->skimmed)
		return NULL;
	if (sample->start_ns != instance->end_ns ||
	    sample->end_ns < sample->start_ns)
		return "a window that does not follow the last";
	if (instance->serial == stream->serial)
		return "two samples of an instance in one tick";
	return NULL;
}

static enum pcm_step take_sample(struct pcm_stream *stream,
				 const struct pcm_record *record)
{
	const struct pcm_sample_record *sample = (const void *)record;
	const char *wrong = check_sample(stream, sample);
	struct pcm_instance *instance;

	if (wrong)
		return pcm_stream_corrupt(stream, record, wrong);
	instance = stream->instances[record->instance];
	instance->end_ns = sample->end_ns;
	stream->instance = instance;
	stream->sample = sample;
	stream->tick = sample->tick;
	if (record->type == PCM_RECORD_TOTALS)
		return PCM_STEP_TOTALS;

	instance->serial = stream->serial;
	instance->skipped += sample->skipped;
	if (sample->end_ns > stream->end_ns)
		stream->end_ns = sample->end_ns;
	if (stream->sampled_serial != stream->serial) {
		stream->sampled_serial = stream->serial;
		stream->closing = sample->flags & PCM_SAMPLE_LAST;
		/* Counting back over skipped ticks keeps durations true. */
		if (!stream->nr_ticks++)
			stream->first_tick = sample->tick - sample->skipped;
	}
	return PCM_STEP_SAMPLE;
}

static enum pcm_step take_tick(struct pcm_stream *stream,
			       const struct pcm_record *record)
{
	const struct pcm_tick_record *tick = (const void *)record;

	if (!stream->in_body || record->size < sizeof(*tick) ||
	    tick->tick < stream->tick)
		return pcm_stream_corrupt(stream, record, "a tick out of order");
	stream->tick = tick->tick;
	stream->cost_ns = tick->cost_ns;
	stream->serial++;
	return PCM_STEP_TICK;
}

_Static_assert(sizeof(struct pcm_mark_record) == 128, "recordings hold it");

void pcm_stream_add_mark(struct pcm_stream *stream, const void *record)
{
	struct pcm_mark_record mark;

	memcpy(&mark, record, sizeof(mark));
	mark.name[PCM_MAX_MARK_NAME] = '\0';
	if (stream->on_mark && mark.kind <= PCM_MARK_TRIGGER)
		stream->on_mark(&mark, stream->mark_data);
}

static enum pcm_step take_record(struct pcm_stream *stream,
				 const struct pcm_record *record)
{
	if (record->type > PCM_RECORD_MARK)
		return PCM_STEP_NONE;
	if (stream->counters_due && record->type != PCM_RECORD_COUNTER)
		return pcm_stream_corrupt(stream, record,
					  "an instance lacks its counters");

	switch (record->type) {
	case PCM_RECORD_SAMPLE:
	case PCM_RECORD_TOTALS:
		return take_sample(stream, record);
	case PCM_RECORD_TICK:
		return take_tick(stream, record);
	case PCM_RECORD_CGROUP:
	case PCM_RECORD_USAGE:
		return pcm_stream_split(stream, record);
	case PCM_RECORD_MARK:
		if (!stream->in_body || record->size < sizeof(struct pcm_mark_record))
			break;
		pcm_stream_add_mark(stream, record);
		return PCM_STEP_NONE;
	case PCM_RECORD_HEADER_END:
		if (stream->in_body || !stream->nr_instances)
			break;
		stream->in_body = true;
		if (stream->after_header)
			stream->after_header(stream);
		return PCM_STEP_HEADER;
	case PCM_RECORD_HEADER ... PCM_RECORD_MISSING:
	case PCM_RECORD_LABEL:
	case PCM_RECORD_DEVICES:
		return pcm_stream_describe(stream, record);
	}
	return pcm_stream_corrupt(stream, record, "a record out of place");
}

static enum pcm_step refill(struct pcm_stream *stream)
{
	int ret;

	stream->drained = !stream->drained;
	if (stream->drained)
		return PCM_STEP_DRAINED;

	ret = pcm_source_fill(&stream->source, &stream->error);
	if (!ret && !stream->in_body)
		ret = pcm_fail(&stream->error, "cut short in its header");
	if (ret < 0)
		return PCM_STEP_ERROR;
	if (stream->after_read)
		stream->after_read(stream);
	return ret ? PCM_STEP_NONE : PCM_STEP_END;
}

/* Never returns PCM_STEP_NONE. */
enum pcm_step pcm_stream_next(struct pcm_stream *stream)
{
	const struct pcm_record *record;
	enum pcm_step step;

	do {
		record = pcm_source_next(&stream->source);
		step = record ? take_record(stream, record) : refill(stream);
	} while (step == PCM_STEP_NONE);
	return step;
}

/*
 * For a copier of the device's stream, after PCM_STEP_TICK: passes over up to
 * @most ticks unchecked, as long as they hold only samples that skipped none.
 */
void pcm_stream_skim(struct pcm_stream *stream, u64 most)
{
	struct pcm_source *source = &stream->source;
	const struct pcm_sample_record *sample;
	size_t at = source->used, passed = at;
	u64 count = 0, end_ns = 0;

	while (count < most && stream->nr_ticks &&
	       at + sizeof(*sample) <= source->filled) {
		sample = (const void *)pcm_source_at(source, at);
		if (!sample->head.size || at + sample->head.size > source->filled)
			break;
		if (sample->head.type == PCM_RECORD_TICK && at > passed) {
			passed = at + sample->head.size;
			stream->end_ns = end_ns;
			count++;
		} else if (sample->head.type == PCM_RECORD_SAMPLE &&
			   !sample->skipped) {
			end_ns = sample->end_ns;
		} else {
			break;
		}
		at += sample->head.size;
	}
	source->used = passed;
	stream->nr_ticks += count;
	stream->serial += count;
	stream->skimmed |= count > 0;
}

int pcm_stream_read_header(struct pcm_stream *stream)
{
	enum pcm_step step;

	do {
		step = pcm_stream_next(stream);
	} while (step == PCM_STEP_DRAINED);
	return step == PCM_STEP_HEADER ? 0 : -1;
}

/* Whether the next window ends by that time, give or take the timers' lateness */
static bool is_before(const struct pcm_stream *stream, u64 elapsed_ns)
{
	u64 interval_ns = stream->header.interval_ns;

	return pcm_stream_elapsed_ns(stream) + interval_ns <= elapsed_ns + interval_ns / 8;
}

/**
 * pcm_stream_pass() - go on to the window that holds a time
 * @stream: just past its header
 * @elapsed_ns: from its start
 *
 * The running totals keep up, and the stream's ticks are then counted afresh.
 *
 * Return: PCM_STEP_TICK, or how the stream has ended.
 */
enum pcm_step pcm_stream_pass(struct pcm_stream *stream, u64 elapsed_ns)
{
	enum pcm_step step = PCM_STEP_TICK;

	if (!elapsed_ns)
		return step;
	while (step != PCM_STEP_TICK || is_before(stream, elapsed_ns)) {
		step = pcm_stream_next(stream);
		if (step == PCM_STEP_END || step == PCM_STEP_ERROR)
			return step;
		if (step != PCM_STEP_SAMPLE && step != PCM_STEP_TOTALS)
			continue;
		for (unsigned int i = 0; i < stream->sample->nr_values; i++) {
			u64 *total = &stream->instance->columns[i].total;

			*total = stream->sample->values[i] + (step == PCM_STEP_SAMPLE ? *total : 0);
		}
	}
	stream->nr_ticks = 0;
	return step;
}

unsigned int pcm_stream_count(const struct pcm_stream *stream, unsigned int kind)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < stream->nr_instances; i++)
		count += stream->instances[i]->node.kind == kind;
	return count;
}

/* The ticks skipped by the instance that skipped most */
u64 pcm_stream_skipped(const struct pcm_stream *stream)
{
	unsigned int i;
	u64 most = 0;

	for (i = 0; i < stream->nr_instances; i++)
		if (stream->instances[i]->skipped > most)
			most = stream->instances[i]->skipped;
	return most;
}

/* From the start to the latest sample */
u64 pcm_stream_elapsed_ns(const struct pcm_stream *stream)
{
	u64 start_ns = stream->header.monotonic_ns;

	return stream->end_ns > start_ns ? stream->end_ns - start_ns : 0;
}
