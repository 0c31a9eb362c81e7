// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "past.h"

#define for_each_record(record, start, length)						\
	for ((record) = (void *)(start); (char *)(record) < (char *)(start) + (length);	\
	     (record) = (void *)(record) + (record)->size)

static struct pcm_piece *new_piece(const void *records, size_t size)
{
	struct pcm_piece *piece = malloc(sizeof(*piece) + size);

	if (!piece)
		return NULL;
	*piece = (struct pcm_piece){ .users = 1, .size = size };
	memcpy(piece->bytes, records, size);
	return piece;
}

static void put_piece(struct pcm_piece *piece)
{
	if (!--piece->users)
		free(piece);
}

/* An instance that is repeated replaces its first record. */
static int add_to_header(struct pcm_past *past, const struct pcm_record *new)
{
	struct pcm_record *old;
	char *grown;

	if (past->in_body && new->type == PCM_RECORD_INSTANCE) {
		for_each_record(old, past->header, past->header_size) {
			if (memcmp(old, new, sizeof(*new)) != 0)
				continue;
			memcpy(old, new, new->size);
			return 0;
		}
	}
	grown = realloc(past->header, past->header_size + new->size);
	if (!grown)
		return -1;
	memcpy(grown + past->header_size, new, new->size);
	past->header = grown;
	past->header_size += new->size;
	return 0;
}

/* Replaces @kept, which may be NULL. Returns NULL if out of memory. */
static void *keep_copy(void *kept, const struct pcm_record *record)
{
	kept = realloc(kept, record->size);
	return kept ? memcpy(kept, record, record->size) : NULL;
}

static void add_sample(struct pcm_sample_record *totals, const struct pcm_sample_record *sample,
		       const bool *gauge)
{
	for (size_t i = 0, count = sample->nr_values; i < count; i++)
		totals->values[i] = sample->values[i] + (gauge[i] ? 0 : totals->values[i]);
	totals->end_ns = sample->end_ns;
}

static int fold(struct pcm_past *past, const struct pcm_record *record)
{
	u32 id = record->instance, slot;

	switch (record->type) {
	case PCM_RECORD_SAMPLE:
		if (past->totals[id])
			add_sample(past->totals[id], (const void *)record,
				   past->stream->instances[id]->gauge);
		return 0;
	case PCM_RECORD_TOTALS:
		past->totals[id] = keep_copy(past->totals[id], record);
		return past->totals[id] ? 0 : -1;
	case PCM_RECORD_TICK:
		past->tick = *(const struct pcm_tick_record *)record;
		return 0;
	case PCM_RECORD_CGROUP:
		slot = ((const struct pcm_cgroup_record *)record)->slot;
		past->cgroups[slot] = keep_copy(past->cgroups[slot], record);
		return past->cgroups[slot] ? 0 : -1;
	case PCM_RECORD_INSTANCE:
	case PCM_RECORD_COUNTER:
		return add_to_header(past, record);
	default:
		return 0;
	}
}

/* @records are whole ones, and follow the last. */
int pcm_past_add(struct pcm_past *past, const void *records, size_t size)
{
	struct pcm_piece *piece;

	while (size && !past->in_body) {
		const struct pcm_record *record = records;

		past->in_body = record->type == PCM_RECORD_HEADER_END;
		if (!past->in_body && add_to_header(past, record))
			return -1;
		records += record->size;
		size -= record->size;
	}
	if (!size)
		return 0;
	piece = new_piece(records, size);
	if (!piece)
		return -1;
	*(past->oldest ? &past->newest->next : &past->oldest) = piece;
	past->newest = piece;
	past->size += sizeof(*piece) + size;
	return 0;
}

/* The records so far end with a TICK. */
void pcm_past_end_tick(struct pcm_past *past, u64 end_ns)
{
	if (past->oldest)
		past->newest->end_ns = end_ns;
}

/* The first piece that ends a tick, if another follows that does too */
static struct pcm_piece *first_droppable(const struct pcm_past *past)
{
	struct pcm_piece *first = NULL;

	for (struct pcm_piece *piece = past->oldest; piece; piece = piece->next) {
		if (piece->end_ns && first)
			return first;
		if (piece->end_ns)
			first = piece;
	}
	return NULL;
}

/* Drops the oldest ticks, while they end by @until_ns and it is larger than @down_to. */
int pcm_past_drop(struct pcm_past *past, u64 until_ns, size_t down_to)
{
	const struct pcm_record *record;
	struct pcm_piece *last, *piece;

	while (past->size > down_to && (last = first_droppable(past)) && last->end_ns <= until_ns) {
		struct pcm_piece *rest = last->next;

		past->start_ns = last->end_ns;
		while ((piece = past->oldest) != rest) {
			for_each_record(record, piece->bytes, piece->size)
				if (fold(past, record))
					return -1;
			past->oldest = piece->next;
			past->size -= sizeof(*piece) + piece->size;
			put_piece(piece);
		}
	}
	return 0;
}

static void write_totals(FILE *file, const struct pcm_past *past)
{
	for (unsigned int i = 0; i < past->stream->nr_instances; i++) {
		struct pcm_sample_record *totals = past->totals[i];

		if (!totals)
			continue;
		totals->tick = past->tick.tick;
		totals->start_ns = totals->end_ns;
		fwrite(totals, totals->head.size, 1, file);
	}
	fwrite(&past->tick, sizeof(past->tick), 1, file);
}

/* All that must come before the pieces. The recording's time starts with them. */
static struct pcm_piece *make_opening(const struct pcm_past *past,
				      const struct pcm_mark_record *mark)
{
	static const struct pcm_record end = { PCM_RECORD_HEADER_END, sizeof(end) };
	struct pcm_header_record *header = (void *)past->header;
	struct pcm_piece *piece;
	char *bytes;
	size_t size;
	FILE *file = open_memstream(&bytes, &size);

	if (!file)
		return NULL;
	if (past->start_ns) {
		header->realtime_ns += past->start_ns - header->monotonic_ns;
		header->monotonic_ns = past->start_ns;
	}
	fwrite(past->header, past->header_size, 1, file);
	fwrite(&end, sizeof(end), 1, file);
	fwrite(mark, sizeof(*mark), 1, file);
	if (past->start_ns)
		write_totals(file, past);
	for (unsigned int i = 0; i < PCM_CGROUP_SLOTS; i++)
		if (past->cgroups[i])
			fwrite(past->cgroups[i], past->cgroups[i]->size, 1, file);
	piece = fclose(file) ? NULL : new_piece(bytes, size);
	free(bytes);
	return piece;
}

/* Of all whole ticks that @past has, with @mark in it */
int pcm_past_clip(struct pcm_past *past, const struct pcm_mark_record *mark,
		  struct pcm_clip *clip)
{
	struct pcm_piece *piece;
	size_t count = 1;

	*clip = (struct pcm_clip){ make_opening(past, mark), 1 };
	if (!clip->first)
		return -1;
	clip->first->next = past->oldest;
	for (piece = past->oldest; piece; piece = piece->next) {
		count++;
		if (piece->end_ns)
			clip->nr_pieces = count;
	}
	count = 1;
	for (piece = past->oldest; piece && count < clip->nr_pieces; piece = piece->next, count++)
		piece->users++;
	return 0;
}

/* The last piece's link may be changing, so it is not read. */
void pcm_clip_advance(struct pcm_clip *clip)
{
	struct pcm_piece *piece = clip->first;

	clip->first = --clip->nr_pieces ? piece->next : NULL;
	put_piece(piece);
}
