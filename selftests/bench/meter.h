/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_METER_H
#define BENCH_METER_H

#include <stdint.h>

enum figure {
	SECONDS,
	SAMPLES,	/* of one CPU each */
	INSTRUCTIONS,	/* on all CPUs, but for the busy loops */
	TIMER_IRQS,
	IPIS,
	READS,		/* of MSRs, RDPMC and PCI registers */
	WRITES,
	SMI_READS,	/* a register of each CPU */
	C6_READS,	/* one of each core */
	SENSOR_READS,	/* one of each package */
	SLEEPS,		/* of the monitor's process */
	FIGURES
};

struct cost {
	double of[FIGURES];
	long peak_kib;
};

/**
 * struct monitor - something to measure
 * @name: in the results
 * @setup: a shell command that runs before, or NULL
 * @command: one that runs until SIGINT and writes to OUTPUT, or NULL
 * @cleanup: one that runs afterwards, or NULL
 * @count: the samples that the run took
 * @interval_ns: that it was asked for
 */
struct monitor {
	const char *name;
	const char *setup;
	const char *command;
	const char *cleanup;
	double (*count)(const struct cost *cost);
	int64_t interval_ns;
};

#define OUTPUT	"/tmp/output"

extern int nr_cpus;

void shell(const char *command);
struct cost measure(const struct monitor *monitor, int nr_busy, int64_t ns);

#endif
