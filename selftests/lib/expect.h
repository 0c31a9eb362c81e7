/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which metrics each instance should have, and whether what pcm shows of them
 * is true. The instances come from the model and the metrics from a list of
 * the tests' own, so that whatever goes missing in pcm fails.
 *
 * Patterns are as in the shell, comma-separated, and match INSTANCE/METRIC, or
 * METRIC alone if they have no slash.
 */
#ifndef LIB_EXPECT_H
#define LIB_EXPECT_H

#include <stdio.h>
#include "rig.h"

enum cell_flag {
	CELL_EXPECTED	= 1 << 0,
	CELL_COUNT	= 1 << 1,	/* has a running total */
	CELL_COARSE	= 1 << 2,	/* true only over a second */
	CELL_ESTIMATED	= 1 << 3,	/* must have that status word */
	CELL_PARTIAL	= 1 << 4,	/* likewise */
	CELL_UNJUDGED	= 1 << 5,	/* must be there, with any value */
};

/* One metric of one instance */
struct cell {
	const char *instance;
	const char *metric;
	unsigned int flags;
	double percent;			/* the tolerance */
	unsigned int windows;		/* seen since the last verdict */
	double sum, true_sum;		/* of a coarse one, over @summed_ns */
	int64_t summed_ns;
};

struct expectation {
	struct cell *cells;		/* those of an instance are together */
	unsigned int nr_cells;
	unsigned int faults, values;	/* since the last verdict */
	double worst;			/* error, in percent; likewise */
};

#define for_each_cell(each, all)					\
	for (struct cell *(each) = (all)->cells;			\
	     (each) < (all)->cells + (all)->nr_cells; (each)++)		\
		if ((each)->flags & CELL_EXPECTED)

/*
 * Every metric of those groups ("core,l3:hits") on each instance of its kind,
 * CPUs that are offline excepted. Also makes SMIs so frequent that a
 * millisecond has hundreds.
 */
struct expectation *expect_groups(const char *groups);
/* These end the program if a pattern matches nothing. */
void expect_flag(struct expectation *all, const char *patterns,
		 enum cell_flag flag, bool on);
void expect_within(struct expectation *all, const char *patterns,
		   double percent);

/* The same from a command line. Returns false for any other option. */
#define EXPECT_OPTIONS "x:a:e:E:p:s:u:t:"
#define EXPECT_USAGE \
	"  -x PATTERNS     but not these\n" \
	"  -a PATTERNS     and these too, on another kind of instance\n" \
	"  -e PATTERNS     these say that they are estimated; -E: do not\n" \
	"  -p PATTERNS     these say that they are partial\n" \
	"  -s PATTERNS     these are true only in sum over a second\n" \
	"  -u PATTERNS     these have no truth to be compared with\n" \
	"  -t N:PATTERNS   these are true within N %, not 1 %\n"
bool expect_option(struct expectation *all, int option, const char *argument);

/*
 * Each prints the faults and returns their number. Every value is compared in
 * that many windows, and the coarse ones over a second. The sysfs sampler must
 * have run a whole window at that interval. The CSV is what pcmdump prints for
 * a second or more with "--format csv --per all --timestamps".
 */
unsigned int sysfs_untrue(struct expectation *all, int64_t interval,
			  unsigned int windows);
unsigned int csv_untrue(struct expectation *all, const char *path,
			int64_t interval, unsigned int windows);
/* The same for files that are missing from sysfs, or should not be there. */
unsigned int sysfs_misfiled(struct expectation *all);

/* For those three. A window may truly lie up to @early or @late from here. */
struct span {
	int64_t start, end;
	int64_t early, late;
};

struct cell *expect_find(struct expectation *all, const char *instance,
			 const char *metric);
/* Allows for the interrupts in which perf gives events their turns. */
void expect_turns(void);
int64_t expect_skew(void);
void expect_fault(struct expectation *all, const char *format, ...)
	__attribute__((__format__(printf, 2, 3)));
void judge_span(struct expectation *all, const struct cell *cell, double value,
		const struct span *span);
void judge_window(struct expectation *all, struct cell *cell, double value,
		  const struct span *span, int64_t interval);
void judge_status(struct expectation *all, const char *instance,
		  const char *status, int64_t window);
unsigned int judge_verdict(struct expectation *all, const char *what,
			   int64_t interval, unsigned int windows);

#endif
