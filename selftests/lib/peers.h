/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs the tools that pcm is compared with, and gives what they print under
 * pcm's names and in its units. Counts become rates (instructions_per_sec,
 * package_watts) over the tool's own window, whose ends are known only roughly:
 * compare under rig_steady(). The runner needs -w perf, turbostat or pcm.
 */
#ifndef LIB_PEERS_H
#define LIB_PEERS_H

#include <stdbool.h>
#include <stdint.h>

#define PEER_MAX_VALUES 4096

struct peer_value {
	char instance[32];
	char metric[40];
	double value;
};

struct peer_report {
	int64_t start, end;	/* of the tool's run, in CLOCK_MONOTONIC */
	unsigned int count;
	struct peer_value values[PEER_MAX_VALUES];
};

/* How perf's count of an event becomes a metric. */
struct peer_event {
	const char *event;	/* "instructions", "uncore_imc_0/event=4/" */
	const char *instance;	/* "cpu": each CPU; else follows "socketN" */
	const char *metric;
	double scale;
};

#define PEER_CHANNEL(n)						\
	{ "uncore_imc_" #n "/cas_count_read/", "_channel" #n,		\
	  "mem_read_bytes_per_sec", 1 << 20 },				\
	{ "uncore_imc_" #n "/cas_count_write/", "_channel" #n,		\
	  "mem_write_bytes_per_sec", 1 << 20 }

#define PEER_LINK(n)							\
	{ "uncore_qpi_" #n "/config=0x201/", "_link" #n,		\
	  "link_in_bytes_per_sec", 8 },					\
	{ "uncore_qpi_" #n "/config=0x200/", "_link" #n,		\
	  "link_out_bytes_per_sec", 8 }

#define PEER_SNB_EP_BOXES						\
	PEER_CHANNEL(0), PEER_CHANNEL(1), PEER_CHANNEL(2),		\
	PEER_CHANNEL(3), PEER_LINK(0), PEER_LINK(1)

/*
 * Each measures the whole machine, and ends the program if the tool fails.
 * Free the result. The list of events ends with an entry of zeroes. Intel's
 * pcm turns the NMI watchdog off while it runs and programs the uncore itself,
 * so nothing else can count at the same time.
 */
struct peer_report *peer_perf_stat(const struct peer_event *events,
				   unsigned int seconds);
struct peer_report *peer_turbostat(unsigned int seconds);
struct peer_report *peer_intel_pcm(unsigned int seconds);

/* NAN if the tool did not print it. */
double peer_value(const struct peer_report *report, const char *instance,
		  const char *metric);

/* Prints the values that are not within 1 % of the truth; returns how many. */
unsigned int peer_untrue(const struct peer_report *report);

#endif
