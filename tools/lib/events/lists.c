// SPDX-License-Identifier: GPL-2.0
/*
 * Looks events up in the data file, whose format event-lists/convert.py gives.
 * It is mapped and bisected, so a look-up touches a dozen of its pages.
 */
#include <cpuid.h>
#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"
#include "events/lists.h"

#define FIRST_LINE	"pcm event lists 1\n"

/* Not from /proc/cpuinfo: reading that interrupts every CPU on older kernels. */
void local_cpu_id(char id[CPU_ID_MAX])
{
	unsigned int vendor[3], signature, unused[3], family, model;

	__cpuid(0, signature, vendor[0], vendor[2], vendor[1]);
	__cpuid(1, signature, unused[0], unused[1], unused[2]);
	family = signature >> 8 & 0xf;
	model = signature >> 4 & 0xf;
	if (family == 0xf)
		family += signature >> 20 & 0xff;
	if (family >= 6)
		model |= signature >> 12 & 0xf0;
	snprintf(id, CPU_ID_MAX, "%.12s-%u-%X-%X", (char *)vendor, family, model,
		 signature & 0xf);
}

/* Copies as much of the line as fits, and steps past it. */
static bool take_line(const char **line, const char *end, char *text, size_t size)
{
	const char *newline = *line < end ? memchr(*line, '\n', end - *line) : NULL;

	if (!newline)
		return false;
	*(char *)mempcpy(text, *line, MIN((size_t)(newline - *line), size - 1)) = '\0';
	*line = newline + 1;
	return true;
}

static bool is_for_cpu(const char *pattern, const char *cpu_id)
{
	regex_t regex;
	bool found;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB))
		return false;
	found = !regexec(&regex, cpu_id, 0, NULL, 0);
	regfree(&regex);
	return found;
}

static void find_model(struct event_lists *lists, const char *file, size_t size,
		       const char *cpu_id)
{
	const char *line = file + strlen(FIRST_LINE);
	char text[256], *rest;
	size_t start, end;

	while (take_line(&line, file + size, text, sizeof(text)) && *text) {
		start = strtoul(text, &rest, 10);
		end = strtoul(rest, &rest, 10);
		if (start < end && end <= size && is_for_cpu(rest + !!*rest, cpu_id)) {
			lists->first = file + start;
			lists->end = file + end;
			return;
		}
	}
}

/* The file stays mapped. Without one, no name is found. */
void lists_open(struct event_lists *lists, const char *path, const char *cpu_id)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	const char *file = MAP_FAILED;
	struct stat status;

	*lists = (struct event_lists){};
	if (fd < 0)
		return;
	if (!fstat(fd, &status) && (size_t)status.st_size > strlen(FIRST_LINE))
		file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	lists->installed = file != MAP_FAILED &&
			   !strncmp(file, FIRST_LINE, strlen(FIRST_LINE));
	if (lists->installed)
		find_model(lists, file, status.st_size, cpu_id);
}

/* Steps through the events from @line on. Returns false after the last. */
bool lists_next(const struct event_lists *lists, const char **line,
		struct listed_event *event)
{
	const char **fields[] = {
		&event->name, &event->pmu, &event->terms, &event->scale,
		&event->unit, &event->use, &event->description,
	};
	char *rest = event->text, *field;

	if (!take_line(line, lists->end, event->text, sizeof(event->text)))
		return false;
	for (size_t i = 0; i < sizeof(fields) / sizeof(void *); i++) {
		field = strsep(&rest, "\t");
		if (field)
			pcm_make_printable(field);
		*fields[i] = field ?: "";
	}
	return true;
}

/* The first line whose name does not sort before @name */
const char *lists_seek(const struct event_lists *lists, const char *name)
{
	const char *low = lists->first, *high = lists->end, *line, *next;
	struct listed_event event;

	while (low < high) {
		line = memrchr(low, '\n', (high - low) / 2);
		line = line ? line + 1 : low;
		next = line;
		if (lists_next(lists, &next, &event) && strcmp(event.name, name) < 0)
			low = next;
		else
			high = line;
	}
	return low;
}
