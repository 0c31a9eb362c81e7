/* SPDX-License-Identifier: GPL-2.0 */
/* Raw events, as perf spells them. */
#ifndef PCMDUMP_EVENT_H
#define PCMDUMP_EVENT_H

#include <stdio.h>

#include "pmu.h"

#define EVENT_TEXT_MAX	512

struct event_list {
	unsigned int count;
	struct pcm_event events[PCM_MAX_EVENTS];
};

int parse_events(const char *text, const struct pmus *pmus,
		 struct event_list *list, struct pcm_error *error);
void print_events(const struct event_list *list, FILE *file);

/* vendor.c: the vendors' names for events, from libpfm4 */
struct vendor_event {
	u64 config[2];
	u32 pmu_type;		/* as in struct pmu */
	u32 flags;		/* PCM_EVENT_* */
	bool architectural;	/* the same on every type of core */
};

int vendor_encode(const char *name, struct vendor_event *event,
		  struct pcm_error *error);
void vendor_list_names(void (*call)(const char *name, void *data),
		       void *data);

#endif /* PCMDUMP_EVENT_H */
