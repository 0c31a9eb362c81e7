// SPDX-License-Identifier: GPL-2.0
/*
 * They are added up window by window, and not taken from the module's totals. Some are
 * differences of counters, whose skew could make them fall, and that reads as a restart.
 */
#include "seconds.h"

#define OF_CPUS		"c[0-9]_percent"
#define OF_PACKAGES	"@(pkg_c+([0-9])|?(dram_)throttled|limit_*)_percent"
#define UNCORE_CLOCK	"uncore_freq_mhz"

enum behind { BEHIND_NOTHING, BEHIND_CPU_SHARE, BEHIND_SHARE, BEHIND_CLOCK };

/**
 * struct seconds - all of them
 * @busy: the column of c0_percent, or nr_metrics
 * @totals: for each instance, one for each column and divisor
 * @behind: &enum behind for each column
 */
struct seconds {
	unsigned int busy;
	double *totals[PCM_MAX_INSTANCES];
	u8 behind[];
};

static struct seconds *new_seconds(const struct pcm_rows *rows)
{
	struct seconds *seconds = must(calloc(1, sizeof(*seconds) + rows->nr_metrics));

	seconds->busy = rows->nr_metrics;
	for (unsigned int i = 0; i < rows->nr_metrics - rows->nr_formulas; i++) {
		const char *name = rows->metrics[i]->name;

		if (matches(OF_CPUS, name))
			seconds->behind[i] = BEHIND_CPU_SHARE;
		else if (matches(OF_PACKAGES, name))
			seconds->behind[i] = BEHIND_SHARE;
		else if (!strcmp(name, UNCORE_CLOCK))
			seconds->behind[i] = BEHIND_CLOCK;
		if (!strcmp(name, "c0_percent"))
			seconds->busy = i;
	}
	return seconds;
}

/* The time of the CPUs at or below @node that have a value for @metric */
static double cpu_seconds(const struct pcm_node *node, const struct pcm_metric *metric)
{
	struct pcm_result result;
	double sum = 0;

	if (node->kind == PCM_KIND_CPU)
		return pcm_metric_eval(metric, node, &result) && result.known ?
		       (double)node->window_ns / 1e9 : 0;
	for (node = node->child; node; node = node->sibling)
		sum += cpu_seconds(node, metric);
	return sum;
}

static void add_row(struct seconds *seconds, const struct pcm_rows *rows,
		    const struct pcm_row *row)
{
	double **totals = &seconds->totals[row->instance->about.head.instance];

	*totals = *totals ?: must(calloc(rows->nr_metrics + NR_DIVISORS, sizeof(**totals)));
	(*totals)[rows->nr_metrics + SECONDS_OF_WINDOWS] += (double)row->window_ns / 1e9;
	for (unsigned int i = 0; i < rows->nr_metrics; i++) {
		double time = (double)row->window_ns / 1e9;

		if (!seconds->behind[i] || !row->values[i].known)
			continue;
		if (seconds->behind[i] == BEHIND_CPU_SHARE)
			time = cpu_seconds(&row->instance->node, rows->metrics[i]);
		(*totals)[i] += time * pcm_value_of(rows, row, i) *
				(seconds->behind[i] == BEHIND_CLOCK ? 1e6 : 0.01);
		if (i == seconds->busy)
			(*totals)[rows->nr_metrics + SECONDS_OF_CPUS] += time;
	}
}

/* Whenever rows have been taken */
void seconds_add(struct printer *printer)
{
	const struct pcm_row *row;

	printer->state = printer->state ?: new_seconds(&printer->rows);
	pcm_for_each_row(row, &printer->rows)
		if (row->taken)
			add_row(printer->state, &printer->rows, row);
}

/* Returns the help text; or NULL if no counter is behind that column. */
const char *seconds_name(const struct printer *printer, unsigned int column,
			 char name[COUNTER_NAME_MAX])
{
	const struct seconds *seconds = printer->state;

	if (column == printer->rows.nr_metrics + SECONDS_OF_WINDOWS) {
		stpcpy(name, "window_seconds_total");
		return "Time that the counters cover";
	}
	if (column == printer->rows.nr_metrics + SECONDS_OF_CPUS) {
		stpcpy(name, "sampled_seconds_total");
		return seconds->busy < column ? "Time of the CPUs, busy or not" : NULL;
	}
	if (seconds->behind[column] == BEHIND_CLOCK) {
		stpcpy(name, "uncore_cycles_total");
		return "Cycles of the uncore's clock";
	}
	put_renamed(name, printer->metrics[column]->name, "_percent", "_seconds_total");
	return seconds->behind[column] ? printer->metrics[column]->help : NULL;
}

/* Returns false if it is not counting. */
bool seconds_total(const struct printer *printer, const struct pcm_row *row, unsigned int column,
		   double *total)
{
	const struct seconds *seconds = printer->state;
	const double *totals = seconds->totals[row->instance->about.head.instance];

	*total = totals ? totals[column] : 0;
	if (column == printer->rows.nr_metrics + SECONDS_OF_WINDOWS)
		return totals;
	return row->values[column < printer->rows.nr_metrics ? column : seconds->busy].known;
}

void seconds_free(struct printer *printer)
{
	struct seconds *seconds = printer->state;

	for (unsigned int i = 0; seconds && i < printer->rows.stream->nr_instances; i++)
		free(seconds->totals[i]);
}
