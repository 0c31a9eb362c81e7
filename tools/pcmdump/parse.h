/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What users type. Letter case and surrounding white space never matter.
 * Functions that take an error return 0, or -1 with the reason in it.
 */
#ifndef PCMDUMP_PARSE_H
#define PCMDUMP_PARSE_H

#include "formula.h"
#include "owners.h"
#include "words.h"

#define SEPARATORS	"," SPACES

#define MAX_NAMED	(PCM_MAX_METRICS + PCM_MAX_EVENTS)
#define MAX_SHOWN	(MAX_NAMED + MAX_FORMULAS)
#define METRIC_NAME_MAX	48
/* What is typed may also be a glob, or an event's spelling. */
#define SHOWN_NAME_MAX	128

struct metric_names {
	unsigned int count;
	char names[MAX_NAMED][SHOWN_NAME_MAX];
};

struct cpu_list {
	unsigned int size;	/* bytes in use; 0 if there is no list */
	u8 bits[PCM_MAX_CPUS / 8];
};

/* This rewrites @text. */
int parse_count(char *text, u64 *count, struct pcm_error *error);

/* These also add to what is there, so that an option can be repeated. */
int parse_cpus(char *text, struct cpu_list *cpus, struct pcm_error *error);
int parse_groups(char *text, u64 *groups, struct pcm_error *error);
int parse_kinds(char *text, u32 *kinds, enum pcm_grouping *by, bool *phases,
		struct pcm_error *error);
int parse_metrics(char *text, struct metric_names *metrics,
		  struct pcm_error *error);

int parse_choice(char *text, const char *what, const char *const *choices,
		 unsigned int nr_choices, struct pcm_error *error);
int add_name(struct metric_names *metrics, const char *name, struct pcm_error *error);
const struct pcm_metric *find_metric(const char *name);

#endif /* PCMDUMP_PARSE_H */
