// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include "parts.h"

static void close_sample(struct parts *parts)
{
	static const __u64 nothing[LEDGER_COUNTERS];

	if (!parts->instance)
		return;
	parts->samples++;
	parts->faults += memcmp(parts->left, nothing, sizeof(nothing)) != 0;
	parts->mistimed += parts->timed && parts->left_ns;
	memset(parts->left, 0, sizeof(parts->left));
	parts->instance = 0;
}

static void open_sample(struct parts *parts, const struct pcm_sample_record *sample)
{
	unsigned int count = 0;

	parts->timed = true;
	for (unsigned int i = 0; i < sample->nr_values && i < LEDGER_COUNTERS; i++) {
		if (!parts->split[sample->head.instance][i])
			continue;
		parts->left[count++] = sample->values[i];
		parts->timed &= pcm_sample_status(sample)[i] == PCM_STATUS_OK;
	}
	parts->instance = count ? sample->head.instance : 0;
	parts->left_ns = sample->end_ns - sample->start_ns;
	parts->skipped += count ? sample->skipped : 0;
}

static void add_usage(struct parts *parts, const struct pcm_usage_record *usage)
{
	bool named = usage->owner >= PCM_OWNER_CGROUP;

	if (usage->head.instance != parts->instance || usage->nr_values > LEDGER_COUNTERS ||
	    usage->owner > PCM_OWNER_PROCESS || (named && !parts->paths[usage->cgroup])) {
		parts->faults++;
		return;
	}
	/* A count that had run backwards would still add up. */
	for (unsigned int i = 0; i < usage->nr_values; i++) {
		parts->faults += usage->values[i] > parts->left[i];
		parts->left[i] -= usage->values[i];
	}
	parts->left_ns -= usage->run_ns;
	parts->run_ns[usage->owner] += usage->run_ns;
	parts->flags |= usage->flags;
	if (named && parts->see)
		parts->see(parts, usage, parts->paths[usage->cgroup]);
}

void parts_add(struct parts *parts, const void *data, long size)
{
	const struct pcm_record *record;

	for (; size > 0; data += record->size, size -= record->size) {
		const struct pcm_counter_record *counter = data;
		const struct pcm_cgroup_record *cgroup = data;

		record = data;
		if (record->type == PCM_RECORD_USAGE) {
			add_usage(parts, data);
		} else if (record->type == PCM_RECORD_CGROUP) {
			free(parts->paths[cgroup->slot]);
			parts->paths[cgroup->slot] = strdup(cgroup->path);
		} else {
			close_sample(parts);
		}
		if (record->type == PCM_RECORD_COUNTER && counter->index < LEDGER_COUNTERS)
			parts->split[record->instance][counter->index] =
				counter->flags & PCM_COUNTER_SPLIT;
		if (record->type == PCM_RECORD_SAMPLE)
			open_sample(parts, data);
	}
}

void parts_free(struct parts *parts)
{
	for (unsigned int i = 0; i < PCM_CGROUP_SLOTS; i++)
		free(parts->paths[i]);
	memset(parts, 0, sizeof(*parts));
}
