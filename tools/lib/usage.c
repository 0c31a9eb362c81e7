// SPDX-License-Identifier: GPL-2.0
/* Checks the records that split a CPU's sample, and keeps the names of cgroups. */
#include <stdlib.h>
#include <string.h>

#include "stream.h"

static const char *take_cgroup(struct pcm_stream *stream, const struct pcm_cgroup_record *record)
{
	size_t size = record->head.size;
	struct pcm_cgroup_record *copy;

	if (size <= sizeof(*record) || record->slot >= PCM_CGROUP_SLOTS ||
	    record->path[0] != '/' || !memchr(record->path, '\0', size - sizeof(*record)))
		return "a cgroup with an invalid slot or path";
	copy = realloc(stream->cgroups[record->slot], size);
	if (!copy)
		return "a cgroup for which there is no memory";
	stream->cgroups[record->slot] = memcpy(copy, record, size);
	return NULL;
}

static const char *take_usage(struct pcm_stream *stream, const struct pcm_usage_record *usage)
{
	const struct pcm_instance *cpu = stream->instance;

	if (!stream->in_body || usage->head.instance != cpu->about.head.instance ||
	    cpu->serial != stream->serial)
		return "a usage that does not follow its CPU's sample";
	if (usage->head.size < sizeof(*usage) || !usage->nr_values ||
	    usage->nr_values != cpu->nr_split ||
	    usage->head.size < sizeof(*usage) + usage->nr_values * sizeof(*usage->values))
		return "a usage that does not match its CPU";
	if ((usage->owner == PCM_OWNER_CGROUP || usage->owner == PCM_OWNER_PROCESS) &&
	    (usage->cgroup >= PCM_CGROUP_SLOTS || !stream->cgroups[usage->cgroup]))
		return "a usage of an unknown cgroup";
	stream->usage = usage;
	return NULL;
}

/* Takes a CGROUP or USAGE record. */
enum pcm_step pcm_stream_split(struct pcm_stream *stream, const struct pcm_record *record)
{
	bool is_usage = record->type == PCM_RECORD_USAGE;
	const char *wrong = is_usage ? take_usage(stream, (const void *)record) :
				       take_cgroup(stream, (const void *)record);

	if (wrong)
		return pcm_stream_corrupt(stream, record, wrong);
	return is_usage ? PCM_STEP_USAGE : PCM_STEP_NONE;
}
