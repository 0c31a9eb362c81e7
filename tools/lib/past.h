/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The recent past of a stream, in memory. What falls out of it is folded into a
 * header and opening totals, so that the rest is always an ordinary recording.
 */
#ifndef PCM_PAST_H
#define PCM_PAST_H

#include <stdatomic.h>

#include "stream.h"

/**
 * struct pcm_piece - some whole records
 * @next: the one after it
 * @users: the past itself, and a clip that has yet to be written
 * @end_ns: if it ends a tick, the time that the stream has then reached; else 0
 * @size: of @bytes
 * @bytes: the records
 */
struct pcm_piece {
	struct pcm_piece *next;
	atomic_uint users;
	u64 end_ns;
	size_t size;
	char bytes[] __attribute__((__aligned__(8)));
};

/**
 * struct pcm_past - starts as zeros, but for @stream
 * @stream: which has checked the records
 * @oldest: of the pieces
 * @newest: likewise
 * @size: that they take
 * @start_ns: the time at which they begin; 0 while nothing has been dropped
 * @tick: the last that was dropped
 * @header: the records before HEADER_END, and later instances that were dropped
 * @header_size: of those
 * @in_body: HEADER_END has come
 * @totals: for each instance, as they are at @start_ns
 * @cgroups: for each slot, likewise
 */
struct pcm_past {
	const struct pcm_stream *stream;
	struct pcm_piece *oldest;
	struct pcm_piece *newest;
	size_t size;
	u64 start_ns;
	struct pcm_tick_record tick;
	char *header;
	size_t header_size;
	bool in_body;
	struct pcm_sample_record *totals[PCM_MAX_INSTANCES];
	struct pcm_record *cgroups[PCM_CGROUP_SLOTS];
};

/**
 * struct pcm_clip - a recording, which another thread can write while the past moves on
 * @first: of its pieces; the writer gives each up with pcm_clip_advance()
 * @nr_pieces: that are left
 */
struct pcm_clip {
	struct pcm_piece *first;
	size_t nr_pieces;
};

/* These return -1 if out of memory. */
int pcm_past_add(struct pcm_past *past, const void *records, size_t size);
int pcm_past_drop(struct pcm_past *past, u64 until_ns, size_t down_to);
int pcm_past_clip(struct pcm_past *past, const struct pcm_mark_record *mark,
		  struct pcm_clip *clip);

void pcm_past_end_tick(struct pcm_past *past, u64 end_ns);
void pcm_clip_advance(struct pcm_clip *clip);

#endif /* PCM_PAST_H */
