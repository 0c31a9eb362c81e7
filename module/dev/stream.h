/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_STREAM_H
#define PCM_STREAM_H

#include <linux/sizes.h>

#include "sampler/tree.h"

/* With the other fields, a stream is one allocation of 64 KiB. */
#define PCM_STREAM_BUFFER	(SZ_64K - SZ_1K)

enum pcm_phase {
	PCM_PHASE_HEADER,
	PCM_PHASE_INSTANCES,
	PCM_PHASE_MISSING,
	PCM_PHASE_BETWEEN_TICKS,
	PCM_PHASE_SAMPLES,
	PCM_PHASE_CLOSING,
	PCM_PHASE_ENDED,
};

/**
 * struct pcm_cursor - how far a stream has come with one target
 * @node: in the stream's list
 * @target: it has been introduced
 * @ring: the target's
 * @seen: the snapshot at which its next sample starts
 * @gauges: the numbers of the columns that are given as readings, not deltas
 * @windows_begun: of the target's splitter, those that usages have been given from
 * @windows_due: those that its samples have covered
 * @announced: the target's incomplete mask as the stream last gave it
 * @nr_values: in each of its samples; 0 if it has none
 * @nr_gauges: entries in @gauges
 */
struct pcm_cursor {
	struct list_head node;
	struct pcm_target *target;
	struct pcm_ring *ring;
	struct pcm_snapshot *seen;
	u8 *gauges;
	u64 windows_begun;
	u64 windows_due;
	u32 announced;
	u8 nr_values;
	u8 nr_gauges;
};

/**
 * struct pcm_stream - turns a sampler's snapshots into records, tick by tick
 * @sampler: outlives the stream
 * @tree: tells what is missing; NULL once the header is out
 * @cursors: one for each target that has been introduced, in their order
 * @next: the cursor that the phase takes next; NULL after the last
 * @splitting: the cursor whose usages come before that, if any
 * @slots: if the sampler splits, the id of the cgroup that was last named in each
 * @nr_evictions: from @slots
 * @phase: &enum pcm_phase
 * @error: why the last pcm_stream_fill() could not go on, or 0
 * @metric: the metric that PCM_PHASE_MISSING takes next
 * @generation: the sampler's when its instances were last given
 * @tick_bytes: the records of a tick that all cursors have sampled
 * @batch: ticks are given in whole batches of this many
 * @tick: the one being given, or the last
 * @limit: every snapshot up to this tick has been taken
 * @cost_ns: summed over the targets of @tick so far
 * @start: of the records in @buffer that have not been read
 * @end: of those records
 * @buffer: whole records
 */
struct pcm_stream {
	struct pcm_sampler *sampler;
	struct pcm_tree *tree;
	struct list_head cursors;
	struct pcm_cursor *next;
	struct pcm_cursor *splitting;
	u64 *slots;
	unsigned int nr_evictions;
	enum pcm_phase phase;
	int error;
	unsigned int metric;
	unsigned int generation;
	unsigned int tick_bytes;
	unsigned int batch;
	s64 tick;
	s64 limit;
	u64 cost_ns;
	size_t start;
	size_t end;
	u8 buffer[PCM_STREAM_BUFFER] __aligned(8);
};

/* Appends room that the caller fills in, to the last byte. */
static inline void *pcm_stream_reserve(struct pcm_stream *stream, size_t size)
{
	void *room = stream->buffer + stream->end;

	stream->end += size;
	return room;
}

/* The same for one record, whose head is set. */
static inline void *pcm_stream_add(struct pcm_stream *stream, u16 type,
				   size_t size, u32 instance)
{
	struct pcm_record *record = pcm_stream_reserve(stream, size);

	*record = (struct pcm_record){ type, size, instance };
	return record;
}

/* stream.c; the caller keeps others away from the stream */
struct pcm_stream *pcm_stream_create(struct pcm_sampler *sampler, u32 batch_us);
void pcm_stream_free(struct pcm_stream *stream);
bool pcm_stream_fill(struct pcm_stream *stream);
u64 pcm_stream_wake_ns(const struct pcm_stream *stream);

/* samples.c */
struct pcm_cursor *pcm_cursor_create(struct pcm_target *target);
void pcm_samples_put(struct pcm_stream *stream, struct pcm_cursor *cursor);
void pcm_samples_put_closing(struct pcm_stream *stream,
			     struct pcm_cursor *cursor);
void pcm_samples_put_usage(struct pcm_stream *stream);
unsigned int pcm_samples_run_length(const struct pcm_stream *stream,
				    const struct pcm_cursor *cursor,
				    unsigned int most);
void pcm_samples_put_run(struct pcm_cursor *cursor, unsigned int length,
			 void *at, size_t stride);

/* usage.c */
bool pcm_usage_put_next(struct pcm_stream *stream, struct pcm_cursor *cursor);

/* describe.c */
void pcm_describe_machine(struct pcm_stream *stream);
void pcm_describe_instance(struct pcm_stream *stream, struct pcm_cursor *cursor);
void pcm_describe_counters(struct pcm_stream *stream,
			   const struct pcm_target *target);
void pcm_describe_missing(struct pcm_stream *stream,
			  const struct pcm_metric *metric);

#endif /* PCM_STREAM_H */
