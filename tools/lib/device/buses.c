// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the root bus of each stack of this machine. The uncore driver gives it in
 * a file for each die, up to Ice Lake. For later parts, and for AMD's, no source
 * gives the mapping that the kernel's boxes follow.
 */
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/buses.h"
#include "device/pci.h"

#define PMUS		"/sys/bus/event_source/devices"
#define TOPOLOGY	"/sys/devices/system/cpu/cpu%d/topology/%s"

#define WORD_SIZE	sizeof(((struct pcm_devices_record *)0)->bus)
#define MAX_DIES	64

/* Each is its socket's id, shifted left by 16, plus its own. */
struct dies {
	unsigned long ids[MAX_DIES];
	unsigned int count;
};

static pcm_printf(2, 3) bool read_word(char word[WORD_SIZE], const char *format, ...)
{
	char path[PATH_MAX];
	va_list args;
	bool found;
	FILE *file;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	file = fopen(path, "re");
	if (!file)
		return false;
	found = fscanf(file, "%15s", word) == 1;
	fclose(file);
	return found;
}

/*
 * Some kernels number the dies in the order of their first CPUs, and others in
 * that of their ids. Returns false unless the two agree.
 */
static bool list_dies(struct dies *dies)
{
	char socket[WORD_SIZE], die[WORD_SIZE];

	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		unsigned long id;
		unsigned int i = 0;

		if (!read_word(socket, TOPOLOGY, cpu, "physical_package_id") ||
		    !read_word(die, TOPOLOGY, cpu, "die_id"))
			continue;
		id = strtoul(socket, NULL, 10) << 16 | strtoul(die, NULL, 10);
		while (i < dies->count && dies->ids[i] != id)
			i++;
		if (i < dies->count)
			continue;
		if (i == MAX_DIES || (i && id < dies->ids[i - 1]))
			return false;
		dies->ids[dies->count++] = id;
	}
	return true;
}

static bool find_root_bus(const struct dies *dies, const struct pcm_instance_record *stack,
			  char bus[WORD_SIZE])
{
	unsigned int first = 0;

	/* A die whose CPUs are all offline keeps its number, and shifts the others'. */
	if (read_word(bus, PMUS "/%s/die%u", stack->pmu, dies->count))
		return false;
	while (first < dies->count && dies->ids[first] >> 16 != stack->socket)
		first++;
	return read_word(bus, PMUS "/%s/die%u", stack->pmu, first + stack->die);
}

void buses_name_devices(struct pcm_stream *stream)
{
	struct dies dies = {};

	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance_record *stack = &stream->instances[i]->about;
		struct pcm_devices_record record;

		if (stack->kind != PCM_KIND_STACK)
			continue;
		if (!dies.count && !list_dies(&dies))
			return;
		record = (struct pcm_devices_record){};
		memcpy(record.stack, stack->name, sizeof(record.stack));
		if (find_root_bus(&dies, stack, record.bus))
			pcm_stream_add_devices(stream, &record);
	}
	if (stream->nr_devices && !pci_describe_buses(stream->devices, stream->nr_devices))
		stream->nr_devices = 0;
}
