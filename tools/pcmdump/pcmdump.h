/* SPDX-License-Identifier: GPL-2.0 */
/* The options, and the commands that act on them. */
#ifndef PCMDUMP_H
#define PCMDUMP_H

#include <err.h>
#include <stdlib.h>

#include "event.h"
#include "parse.h"

#define EXIT_USAGE	2

/* Whatever was not given is 0 or NULL. */
struct options {
	u64 interval_ns;
	u64 duration_ns;
	u64 count;
	u64 groups;
	u32 kinds;
	u32 batch_us;
	bool timestamps;
	struct cpu_list cpus;
	struct event_list events;
	struct metric_names shown;
	const struct format *format;
	const char *output;
	char *operand;
	char **command;
};

/* Each returns the exit status, or exits with a message. */
int cmd_check(struct options *options);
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
