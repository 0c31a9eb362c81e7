/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this folder share while they take one event apart. */
#ifndef PCM_EVENTS_PARSER_H
#define PCM_EVENTS_PARSER_H

#include "events/event.h"
#include "words.h"

/**
 * struct parser - one event as typed, on its way to one or more PMUs
 * @pmus: those of the machine
 * @error: why it is refused
 * @flags: PCM_EVENT_*, from its modifiers
 * @label: its name and all else that people see of it
 * @for_sampling: the vendor meant it only for that
 * @count: entries in @events
 * @events: one for each PMU; they have no name yet
 */
struct parser {
	const struct pmus *pmus;
	struct pcm_error *error;
	u32 flags;
	struct pcm_label_record label;
	bool for_sampling;
	unsigned int count;
	struct pcm_event events[PCM_MAX_EVENTS];
};

/* terms.c */
bool is_raw_config(const char *term);
char *next_term(char **terms);
bool pmu_defines(const struct pmus *pmus, const struct pmu *pmu, const char *name);
int add_on_pmu(struct parser *parser, const struct pmu *pmu, bool one_box,
	       const char *terms);

/* resolve.c */
bool is_perf_name(const struct pmus *pmus, const char *name);
int add_by_pmu(struct parser *parser, const char *name, const char *terms);
int add_by_name(struct parser *parser, const char *name, const char *terms);

/* generic.c */
const char *generic_alias(const char *name);
bool generic_cache_config(const char *name, u64 *config);
void generic_list_caches(const struct pmu *pmu, event_visitor *visit, void *data);
int refuse_foreign_event(const char *pmu, const char *name, struct pcm_error *error);

/* libpfm.c */
struct libpfm_event {
	u64 config[2];
	u32 pmu_type;		/* as in struct pmu */
	u32 flags;		/* PCM_EVENT_* */
	bool architectural;	/* the same on every type of core */
};

int libpfm_encode(const char *name, struct libpfm_event *event,
		  struct pcm_error *error);
void libpfm_list_names(event_visitor *visit, void *data);

#endif /* PCM_EVENTS_PARSER_H */
