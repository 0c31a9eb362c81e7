// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "source.h"

/* Every major version starts with these fields. */
#define SIGNATURE_BYTES	offsetof(struct pcm_header_record, flags)

static int check_signature(struct pcm_source *source, struct pcm_error *error)
{
	const struct pcm_header_record *header = (void *)source->buffer;

	if (!source->filled)
		return pcm_fail(error, "empty, so not a pcm recording");
	if (source->filled < sizeof(header->head.type) ||
	    header->head.type != PCM_RECORD_HEADER)
		return pcm_fail(error, "not a pcm recording");
	if (source->filled < SIGNATURE_BYTES)
		return pcm_fail(error, "cut short in its header");
	if (memcmp(header->magic, PCM_MAGIC, sizeof(header->magic)) != 0)
		return pcm_fail(error, "not a pcm recording");
	if (header->major > PCM_FORMAT_MAJOR)
		return pcm_fail(error,
				"recorded in format %u.%u; this program reads up to %u.x, so use a newer one",
				header->major, header->minor, PCM_FORMAT_MAJOR);
	if (!header->major)
		return pcm_fail(error, "corrupt: there is no format 0");
	return 0;
}

/* Appends to the buffer. Returns how many bytes, or -1. */
static ssize_t read_more(struct pcm_source *source, struct pcm_error *error)
{
	size_t room = PCM_SOURCE_BYTES - source->filled;
	char *end = source->buffer + source->filled;
	ssize_t got;

	if (source->unpacker) {
		got = pcm_unpack(source->unpacker, end, room, error);
	} else {
		got = TEMP_FAILURE_RETRY(read(source->fd, end, room));
		if (got < 0)
			pcm_set_error(error, "%s", strerror(errno));
	}
	source->filled += got > 0 ? got : 0;
	return got;
}

static ssize_t read_signature(struct pcm_source *source, struct pcm_error *error)
{
	ssize_t got;

	do {
		got = read_more(source, error);
		if (!source->unpacker && pcm_is_packed(source->buffer, source->filled)) {
			source->unpacker = pcm_unpacker_new(source->fd, source->buffer,
							    source->filled);
			source->filled = 0;
			if (!source->unpacker)
				return pcm_fail(error, "out of memory");
		}
	} while (got > 0 && source->filled < SIGNATURE_BYTES);
	return got < 0 || check_signature(source, error) ? -1 : got;
}

/* Return: 1 if there are more bytes, 0 at a clean end, or -1. */
int pcm_source_fill(struct pcm_source *source, struct pcm_error *error)
{
	const struct pcm_record *next = pcm_source_at(source, 0);
	bool first = !source->used && !source->filled && !source->offset;
	ssize_t got;

	source->offset += source->used;
	source->filled -= source->used;
	memmove(source->buffer, source->buffer + source->used, source->filled);
	source->used = 0;
	if (source->filled >= sizeof(*next) && !pcm_record_size_valid(next))
		return pcm_fail(error,
				"corrupt at byte %llu: a record of %u bytes",
				source->offset, next->size);

	got = first ? read_signature(source, error) : read_more(source, error);
	if (got < 0)
		return -1;
	if (!got && source->filled)
		return pcm_fail(error,
				"cut short inside the record at byte %llu",
				source->offset);
	return got > 0;
}
