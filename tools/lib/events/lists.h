/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's event lists, in the file that tools/event-lists makes of them. */
#ifndef PCM_EVENTS_LISTS_H
#define PCM_EVENTS_LISTS_H

#include "metrics.h"

/* As perf has it: "GenuineIntel-6-55-4" */
#define CPU_ID_MAX	48

/**
 * struct event_lists - the events of one CPU model
 * @installed: there is a file, though it may lack this model
 * @first: the first of its lines, which are sorted; NULL if there is none
 * @end: after the last of them
 */
struct event_lists {
	bool installed;
	const char *first;
	const char *end;
};

/**
 * struct listed_event - one line
 * @name: in lower case
 * @pmu: a PMU or a family; "cpu" stands for any type of core
 * @terms: for the PMU's format files
 * @scale: what a count is worth, or ""
 * @unit: of that, or ""
 * @use: "sampling" if the vendor meant it only for that, or ""
 * @description: one line
 * @text: holds them all
 */
struct listed_event {
	const char *name;
	const char *pmu;
	const char *terms;
	const char *scale;
	const char *unit;
	const char *use;
	const char *description;
	char text[1024];
};

void local_cpu_id(char id[CPU_ID_MAX]);
void lists_open(struct event_lists *lists, const char *path, const char *cpu_id);
const char *lists_seek(const struct event_lists *lists, const char *name);
bool lists_next(const struct event_lists *lists, const char **line,
		struct listed_event *event);

#define for_each_listed(event, line, lists, wanted)			\
	for ((line) = lists_seek(lists, wanted);			\
	     lists_next(lists, &(line), event) && !strcmp((event)->name, wanted);)

#endif /* PCM_EVENTS_LISTS_H */
