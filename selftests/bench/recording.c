// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "recording.h"
#include "uapi/pcm.h"

union record {
	struct pcm_record head;
	struct pcm_instance_record instance;
	struct pcm_sample_record sample;
	char bytes[PCM_MAX_RECORD];
};

static bool next_record(FILE *file, union record *record)
{
	size_t head = sizeof(record->head);

	return fread(record, head, 1, file) && record->head.size >= head &&
	       record->head.size <= sizeof(*record) &&
	       fread(record->bytes + head, 1, record->head.size - head, file) ==
	       record->head.size - head;
}

struct recording read_recording(const char *path)
{
	static bool is_cpu[PCM_MAX_INSTANCES];
	double first = INFINITY, last = 0, ticks = 0;
	FILE *file = fopen(path, "re");
	struct recording sum = {};
	union record record;

	if (!file)
		err(1, "%s", path);
	while (next_record(file, &record)) {
		bool *cpu = &is_cpu[record.head.instance % PCM_MAX_INSTANCES];

		if (record.head.type == PCM_RECORD_INSTANCE) {
			*cpu = record.instance.kind == PCM_KIND_CPU;
		} else if (record.head.type == PCM_RECORD_SAMPLE && *cpu &&
			   !record.sample.flags) {
			sum.samples++;
			sum.skipped += record.sample.skipped;
			first = fmin(first, (double)record.sample.end_ns);
			last = fmax(last, (double)record.sample.end_ns);
		} else if (record.head.type == PCM_RECORD_TICK && last > 0) {
			sum.mean_skew_ns += (last - first - sum.mean_skew_ns) /
					    ++ticks;
			sum.max_skew_ns = fmax(sum.max_skew_ns, last - first);
			first = INFINITY;
			last = 0;
		}
	}
	fclose(file);
	return sum;
}
