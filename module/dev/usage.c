// SPDX-License-Identifier: GPL-2.0
/* Turns the usages behind a CPU's sample into records, and names their cgroups. */
#include <linux/hash.h>
#include <linux/string.h>

#include "dev/stream.h"
#include "engine/split.h"

#define SLOT_TRIES	4
#define MAX_PATH	(PCM_MAX_RECORD - sizeof(struct pcm_cgroup_record))

static void put_cgroup(struct pcm_stream *stream, struct cgroup *cgroup, u32 slot)
{
	struct pcm_cgroup_record *record = (void *)stream->buffer + stream->end;
	size_t length;

	/* Kernels differ in what they return for a long path, but all cut it. */
	memset(record, 0, PCM_MAX_RECORD);
	cgroup_path(cgroup, record->path, MAX_PATH);
	length = strlen(record->path) + 1;

	pcm_stream_add(stream, PCM_RECORD_CGROUP, sizeof(*record) + ALIGN(length, 8), 0);
	record->slot = slot;
	record->flags = length == MAX_PATH ? PCM_CGROUP_CUT : 0;
	record->id = cgroup_id(cgroup);
	stream->slots[slot] = record->id;
}

/* Names the cgroup first, unless the reader has its name in a slot already. */
static u32 slot_of(struct pcm_stream *stream, struct cgroup *cgroup)
{
	u64 id = cgroup_id(cgroup);
	u32 hash = hash_64(id, 32), slot, i;

	for (i = 0; i < SLOT_TRIES; i++) {
		slot = (hash + i) % PCM_CGROUP_SLOTS;
		if (stream->slots[slot] == id)
			return slot;
		if (!stream->slots[slot])
			break;
	}
	if (i == SLOT_TRIES)
		slot = (hash + stream->nr_evictions++ % SLOT_TRIES) % PCM_CGROUP_SLOTS;
	put_cgroup(stream, cgroup, slot);
	return slot;
}

static bool is_empty(const struct pcm_usage_record *record)
{
	return !record->run_ns && !record->switches &&
	       !memchr_inv(record->values, 0, record->nr_values * sizeof(u64));
}

static void put_usage(struct pcm_stream *stream, const struct pcm_usage *usage, u32 instance)
{
	size_t size = struct_size(&usage->record, values, usage->record.nr_values);
	u32 slot = usage->cgroup ? slot_of(stream, usage->cgroup) : 0;
	struct pcm_usage_record *record = pcm_stream_reserve(stream, size);
	unsigned int i;

	*record = usage->record;
	record->head = (struct pcm_record){ PCM_RECORD_USAGE, size, instance };
	record->cgroup = slot;
	strscpy_pad(record->name, usage->record.name, sizeof(record->name));
	for (i = 0; i < record->nr_values; i++)
		record->values[i] = usage->record.values[i];
}

/* Gives one usage of the cursor's latest sample. Returns false if none is left. */
bool pcm_usage_put_next(struct pcm_stream *stream, struct pcm_cursor *cursor)
{
	struct pcm_splitter *splitter = cursor->target->sub.splitter;
	const struct pcm_usage *usage = pcm_usage_peek(splitter);

	if (!usage)
		return false;
	if (usage->record.owner == PCM_OWNER_IDLE) {
		if (cursor->windows_begun == cursor->windows_due)
			return false;
		cursor->windows_begun++;
	}
	if (!is_empty(&usage->record))
		put_usage(stream, usage, cursor->target->id);
	pcm_usage_consume(splitter);
	return true;
}
