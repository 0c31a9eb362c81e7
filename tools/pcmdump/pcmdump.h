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
#include "trigger.h"

#define EXIT_USAGE	2
#define MAX_WORDS	256	/* after a command's name */

/* Whatever was not given is 0 or NULL. */
struct options {
	u64 interval_ns;
	u64 duration_ns;
	u64 from_ns;
	u64 to_ns;
	u64 count;
	u64 nr_runs;
	u64 groups;
	u32 kinds;
	enum pcm_grouping by;
	struct pcm_selection selection;
	const char *sort;
	u64 top;
	u32 batch_us;
	unsigned int budget;
	bool timestamps;
	bool exact;
	bool phases;
	bool stats;
	bool quiet;			/* about what is missing */
	struct cpu_list cpus;
	struct event_list events;
	unsigned int nr_asked_events;	/* the rest are only formulas' operands */
	struct metric_names shown;
	struct formula *formulas[MAX_FORMULAS];
	unsigned int nr_formulas;
	struct metric_names operands_of_formulas;
	u64 keep_ns;
	u64 keep_size;
	u64 after_ns;
	bool has_after;
	u64 holdoff_ns;
	bool has_holdoff;
	u64 max_files;
	struct pcm_trigger *triggers;
	unsigned int nr_triggers;
	const struct format *format;
	const struct format *sheet_format;	/* as given, where @format only collects */
	const char *output;
	char *words[MAX_WORDS];
	unsigned int nr_words;
	char **command;
};

/* options.c; @letter stands for an option, as in the tables of the programs. */
int parse_option(int letter, char *text, struct options *options, struct pcm_error *error);
void check_range(const struct options *options);

/* Each returns the exit status, or exits with a message. */
int cmd_check(struct options *options);
int cmd_diff(struct options *options);
int cmd_explain(struct options *options);
int cmd_info(struct options *options);
int cmd_list(struct options *options);
int cmd_live(struct options *options);
int cmd_mark(struct options *options);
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
