/* SPDX-License-Identifier: GPL-2.0 */
/* Cuts the bytes of the device, a file or a pipe into records. */
#ifndef PCM_SOURCE_H
#define PCM_SOURCE_H

#include "error.h"
#include "unpack.h"

#define PCM_SOURCE_BYTES	(256 << 10)

/**
 * struct pcm_source - a window on the stream
 * @fd: where the bytes come from
 * @unpacker: if they are compressed
 * @offset: the position of @buffer in the stream
 * @used: bytes at @buffer that were handed out as records
 * @filled: bytes at @buffer
 * @buffer: starts with a record
 */
struct pcm_source {
	int fd;
	struct pcm_unpacker *unpacker;
	u64 offset;
	size_t used;
	size_t filled;
	char buffer[PCM_SOURCE_BYTES] __attribute__((__aligned__(8)));
};

int pcm_source_fill(struct pcm_source *source, struct pcm_error *error);

static inline const struct pcm_record *pcm_source_at(struct pcm_source *source,
						     size_t position)
{
	return (const struct pcm_record *)&source->buffer[position];
}

static inline bool pcm_record_size_valid(const struct pcm_record *record)
{
	return record->size && record->size <= PCM_MAX_RECORD &&
	       record->size % 8 == 0;
}

/* The next record, valid until pcm_source_fill(); or NULL to call that. */
static inline const struct pcm_record *pcm_source_next(struct pcm_source *source)
{
	const struct pcm_record *record = pcm_source_at(source, source->used);
	size_t left = source->filled - source->used;

	if (left < sizeof(*record) || left < record->size ||
	    !pcm_record_size_valid(record))
		return NULL;
	source->used += record->size;
	return record;
}

#endif /* PCM_SOURCE_H */
