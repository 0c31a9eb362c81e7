// SPDX-License-Identifier: GPL-2.0
/* Compares what was read, by whichever path, with what was expected. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "expect.h"
#include "module.h"
#include "truth.h"

#define FAULTS_SHOWN	12
#define ROUNDING	0.0005		/* of three decimals */
#define SHIFTS		8
#define STEADY_ENERGY	(45 * MSEC)	/* shorter windows are estimates */
#define TEMPERATURE_AGE	(10 * MSEC)

/* Perf switches all PMUs in one interrupt, which a tick may have to wait for. */
#define TURN_NS		(100 * USEC)

static int64_t turn_ns;

void expect_turns(void)
{
	turn_ns = TURN_NS;
}

/* The CPUs take turns on one clock, so the last one's tick is this late. */
int64_t expect_skew(void)
{
	return sysconf(_SC_NPROCESSORS_ONLN) * (20 * USEC + turn_ns) * kernel_slowness();
}

void expect_fault(struct expectation *all, const char *format, ...)
{
	va_list args;

	if (all->faults++ >= FAULTS_SHOWN)
		return;
	va_start(args, format);
	fputs("# ", stdout);
	vprintf(format, args);
	putchar('\n');
	va_end(args);
}

/* In percent; NAN if either is unknown. */
static double error_of(double value, double expected)
{
	double excess = fabs(value - expected) - ROUNDING;

	return excess <= 0 ? 0 : 100 * excess / fabs(expected);
}

/*
 * An instance with several members gives the mean length of their windows, so
 * those that a count comes from may be this much longer or shorter.
 */
static int64_t stretch_of(const struct cell *cell, const struct span *span)
{
	int scope = rig_unit(cell->instance).scope;

	if (!(cell->flags & CELL_COUNT) || scope == RIG_CPU ||
	    scope == RIG_CHANNEL || scope == RIG_LINK || scope == RIG_STACK)
		return 0;
	return (span->early + span->late) / 4;
}

/* The nearest to the value that the truth comes, wherever the window lies. */
static double nearest_truth(const struct cell *cell, double value,
			    const struct span *span)
{
	int64_t stretch = stretch_of(cell, span);
	double low = NAN, high = NAN;

	for (int i = 0; i <= SHIFTS; i++) {
		int64_t shift = (span->early + span->late) * i / SHIFTS -
				span->early;
		double each = truth(cell->instance, cell->metric,
				    span->start + shift, span->end + shift +
				    (i % 3 - 1) * stretch);

		low = fmin(low, each);
		high = fmax(high, each);
	}
	return value < high ? fmax(value, low) : high;
}

/* After a short window a temperature may be old, but must have been true at some moment. */
static double recent_truth(const struct cell *cell, double value, const struct span *span)
{
	int64_t oldest = span->end - span->early - TEMPERATURE_AGE;
	double each = NAN;

	for (int64_t time = oldest; time < span->end && each != value; time += 100 * USEC)
		each = truth(cell->instance, cell->metric, time - MSEC, time);
	return each;
}

static void judge(struct expectation *all, const struct cell *cell,
		  double value, double expected, int64_t length)
{
	double error = error_of(value, expected);

	all->values++;
	all->worst = fmax(all->worst, error);
	if (!(error <= cell->percent))
		expect_fault(all, "%s/%s is %.6g over %.3f ms, but the truth is %.6g",
			     cell->instance, cell->metric, value,
			     (double)length / MSEC, expected);
}

void judge_span(struct expectation *all, const struct cell *cell, double value,
		const struct span *span)
{
	double expected;

	if (cell->flags & CELL_UNJUDGED && !isnan(value))
		return;
	expected = truth(cell->instance, cell->metric, span->start, span->end);
	if (error_of(value, expected) > cell->percent / 2)
		expected = nearest_truth(cell, value, span);
	if (error_of(value, expected) > cell->percent && strstr(cell->metric, "_celsius") &&
	    span->end - span->start < TEMPERATURE_AGE - MSEC / 2)
		expected = recent_truth(cell, value, span);
	judge(all, cell, value, expected, span->end - span->start);
}

void judge_window(struct expectation *all, struct cell *cell, double value,
		  const struct span *span, int64_t interval)
{
	int64_t length = span->end - span->start;
	double weight = cell->flags & CELL_COUNT ? 1 : (double)length / SEC;

	cell->windows++;
	if (!(cell->flags & CELL_COARSE) || cell->flags & CELL_UNJUDGED ||
	    interval >= SEC) {
		judge_span(all, cell, value, span);
		return;
	}
	cell->sum += weight * value;
	cell->true_sum += weight * truth(cell->instance, cell->metric,
					 span->start, span->end);
	cell->summed_ns += length;
}

/* Near the limit it depends on the members, whose mean @window is. */
static bool steps_make_estimate(const char *metric, const char *status,
				int64_t window)
{
	char word[64];

	if (strstr(metric, "power_limit") ||
	    !(strstr(metric, "_watts") || strstr(metric, "_joules") || strstr(metric, "throttled")))
		return false;
	if (llabs(window - STEADY_ENERGY) > expect_skew())
		return window < STEADY_ENERGY;
	snprintf(word, sizeof(word), "%s:estimated", metric);
	return strstr(status, word);
}

void judge_status(struct expectation *all, const char *instance,
		  const char *status, int64_t window)
{
	const struct cell *first = expect_find(all, instance, NULL);
	char expected[4096] = "", *end = expected;
	size_t length;

	for_each_cell(cell, all) {
		const char *word = end;

		if (cell->instance != first->instance)
			continue;
		if (cell->flags & CELL_ESTIMATED ||
		    steps_make_estimate(cell->metric, status, window))
			end += sprintf(end, " %s:estimated", cell->metric);
		if (*word && !strstr(status, word + 1))
			expect_fault(all, "%s does not say%s", instance, word);
		word = end;
		if (cell->flags & CELL_PARTIAL)
			end += sprintf(end, " %s:partial", cell->metric);
		if (*word && !strstr(status, word + 1))
			expect_fault(all, "%s does not say%s", instance, word);
	}
	length = end - expected;
	if (length ? strlen(status) != length - 1 : strcmp(status, "ok") != 0)
		expect_fault(all, "%s says '%s', not '%s'", instance, status,
			     length ? expected + 1 : "ok");
}

unsigned int judge_verdict(struct expectation *all, const char *what,
			   int64_t interval, unsigned int windows)
{
	unsigned int faults;

	for_each_cell(cell, all) {
		if (cell->windows < windows ||
		    (cell->summed_ns && cell->summed_ns < SEC * 9 / 10))
			expect_fault(all, "%s/%s had only %u windows",
				     cell->instance, cell->metric,
				     cell->windows);
		else if (cell->summed_ns)
			judge(all, cell, cell->sum, cell->true_sum,
			      cell->summed_ns);
		*cell = (struct cell){ cell->instance, cell->metric,
				       cell->flags, cell->percent };
	}
	if (!all->values)
		expect_fault(all, "nothing was compared");
	printf("# %s at %g ms: %u values, %u faults, off by %.2f %% at worst\n",
	       what, (double)interval / MSEC, all->values, all->faults,
	       all->worst);
	faults = all->faults;
	all->faults = 0;
	all->values = 0;
	all->worst = 0;
	return faults;
}
