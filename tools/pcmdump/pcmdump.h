/* SPDX-License-Identifier: GPL-2.0 */
/* The options, and the commands that act on them. */
#ifndef PCMDUMP_H
#define PCMDUMP_H

#include <err.h>
#include <stdlib.h>

#include "events/event.h"
#include "formula.h"
#include "owners.h"
#include "parse.h"

#define EXIT_USAGE	2
#define MAX_WORDS	256	/* after a command's name */

/* Whatever was not given is 0 or NULL. */
struct options {
	u64 interval_ns;
	u64 duration_ns;
	u64 count;
	u64 groups;
	u32 kinds;
	enum pcm_grouping by;
	struct pcm_selection selection;
	const char *sort;
	u64 top;
	u32 batch_us;
	bool timestamps;
	bool exact;
	struct cpu_list cpus;
	struct event_list events;
	unsigned int nr_asked_events;	/* the rest are only formulas' operands */
	struct metric_names shown;
	struct formula *formulas[MAX_FORMULAS];
	unsigned int nr_formulas;
	struct metric_names operands_of_formulas;
	const struct format *format;
	const char *output;
	char *words[MAX_WORDS];
	unsigned int nr_words;
	char **command;
};

/* Each returns the exit status, or exits with a message. */
int cmd_check(struct options *options);
int cmd_explain(struct options *options);
int cmd_list(struct options *options);
int cmd_live(struct options *options);
int cmd_record(struct options *options);
int cmd_report(struct options *options);
int cmd_run(struct options *options);
int cmd_watch(struct options *options);

/* For the result of an allocation */
static inline void *must(void *pointer)
{
	if (!pointer)
		errx(EXIT_FAILURE, "out of memory");
	return pointer;
}

#endif /* PCMDUMP_H */
