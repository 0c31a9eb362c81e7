/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_METER_H
#define BENCH_METER_H

#include <stdbool.h>
#include <stdint.h>

enum figure {
	SECONDS,
	SAMPLES,	/* of one CPU each */
	INSTRUCTIONS,	/* on all CPUs, but for the busy loops */
	TIMER_IRQS,
	IPIS,
	READS,		/* of MSRs, RDPMC and PCI registers */
	WRITES,
	PRICE,		/* of those accesses, in cycles */
	TICK_READS,	/* of the counter of instructions, which only a sampler reads */
	SLEEPS,		/* of the monitor's process */
	FIGURES
};

struct cost {
	double of[FIGURES];
	int64_t interval_ns;
	long peak_kib;
};

/**
 * struct monitor - something to measure
 * @name: in the results
 * @setup: a shell command that runs before, or NULL
 * @command: one that runs until SIGINT and writes to OUTPUT, or NULL
 * @cleanup: one that runs afterwards, or NULL
 * @count: the samples that the run took
 * @prompt: it writes all within 50 ms, so the noise of starting and stopping can be left out
 *
 * The commands have the interval in $NS, $US, $MS and $S.
 */
struct monitor {
	const char *name;
	const char *setup;
	const char *command;
	const char *cleanup;
	double (*count)(const struct cost *cost);
	bool prompt;
};

#define OUTPUT	"/tmp/output"

extern int nr_cpus;

void shell(const char *command);
/* What the next measurements are to be */
struct setting {
	int64_t interval_ns;
	int nr_busy;
	int64_t run_ns;
};

struct cost measure(const struct monitor *monitor, const struct setting *setting);

#endif
