// SPDX-License-Identifier: GPL-2.0
/* Says which PCI devices are behind the stacks that are shown. */
#include <errno.h>

#include "stacks.h"

/* @devices may be NULL. */
const char *stack_devices(const struct pcm_devices_record *devices)
{
	if (!devices)
		return "devices unknown";
	return *devices->devices ? devices->devices : "no devices";
}

static bool is_shown_stack(const struct pcm_rows *rows, const struct pcm_instance *instance)
{
	return instance->node.kind == PCM_KIND_STACK && pcm_rows_select(rows, instance);
}

/* A line for each; on standard error, for the formats that have no place for it */
void stacks_print(FILE *file, const struct pcm_rows *rows)
{
	const struct pcm_stream *stream = rows->stream;

	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *stack = stream->instances[i];
		const struct pcm_devices_record *devices = pcm_stream_devices(stream, stack);

		if (!is_shown_stack(rows, stack))
			continue;
		if (file == stderr)
			fprintf(file, "%s: ", program_invocation_short_name);
		if (!stream->nr_devices) {
			fputs("devices unknown: " DEVICES_UNKNOWN "\n", file);
			return;
		}
		fprintf(file, "%s%s%s: %s\n", stack->about.name, devices ? ", bus " : "",
			devices ? devices->bus : "", stack_devices(devices));
	}
}
