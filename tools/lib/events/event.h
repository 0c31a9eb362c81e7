/* SPDX-License-Identifier: GPL-2.0 */
/* Raw events, as perf spells them. */
#ifndef PCM_EVENTS_EVENT_H
#define PCM_EVENTS_EVENT_H

#include <stdio.h>

#include "events/pmu.h"

#define EVENT_TEXT_MAX	sizeof(((struct pcm_label_record *)0)->label)
#define EVENT_LIST_MAX	(PCM_MAX_EVENTS * EVENT_TEXT_MAX)

/**
 * struct event_list - events for the module
 * @count: entries in the arrays
 * @events: on a hybrid, what was typed once is here for each type of core
 * @labels: for each, how people know it
 * @for_sampling: for each, whether the vendor meant it only for that
 */
struct event_list {
	unsigned int count;
	struct pcm_event events[PCM_MAX_EVENTS];
	struct pcm_label_record labels[PCM_MAX_EVENTS];
	bool for_sampling[PCM_MAX_EVENTS];
};

/* grammar.c */
int parse_events(const char *text, const struct pmus *pmus,
		 struct event_list *list, struct pcm_error *error);
int parse_one_event(const char *text, const struct pmus *pmus,
		    struct event_list *list, struct pcm_error *error);
void print_events(const struct event_list *list, FILE *file);
void make_event_name(const char *text, char name[PCM_MAX_EVENT_NAME + 1]);

/* catalog.c */
typedef void event_visitor(const char *name, const char *description, void *data);
void visit_event_names(const struct pmus *pmus, event_visitor *visit, void *data);

#endif /* PCM_EVENTS_EVENT_H */
