/* SPDX-License-Identifier: GPL-2.0 */
/* Each metric of each row over several runs, or over the parts of a recording. */
#ifndef PCMDUMP_RESULTS_H
#define PCMDUMP_RESULTS_H

#include "print.h"
#include "statistics.h"

#define MAX_RUNS	100000
#define MAX_RESULTS	65536
#define FACT_MAX	256

/* The names are printable. */
struct result {
	char *instance;
	char *metric;
	struct pcm_moments moments;
	u32 status;
};

/* What two measurements must have in common to be comparable */
enum { FACT_CPU, FACT_CPUS, FACT_KERNEL, FACT_SCOPE, NR_FACTS };
extern const char *const fact_names[NR_FACTS];

/**
 * struct results - starts as zeros
 * @list: in the order in which they came
 * @count: entries in @list
 * @tree: the same, for tsearch()
 * @nr_runs: 0 for a recording
 * @facts: about the machine; printable
 */
struct results {
	struct result *list[MAX_RESULTS];
	unsigned int count;
	void *tree;
	u64 nr_runs;
	char facts[NR_FACTS][FACT_MAX];
};

/* These exit if they fail. */
struct result *results_find(const struct results *results, const char *instance,
			    const char *metric);
struct result *results_get(struct results *results, const char *instance, const char *metric);
void results_note_machine(struct results *results, const struct pcm_stream *stream);
void results_print(const struct results *results, FILE *file, const struct options *options);
void results_read(struct results *results, int fd, const char *name);

#endif /* PCMDUMP_RESULTS_H */
