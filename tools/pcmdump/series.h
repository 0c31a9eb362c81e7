/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each metric of each instance as a series over time, whose values can be compared
 * with one another: counts are per second, and energy has a grain that it can fill.
 */
#ifndef PCMDUMP_SERIES_H
#define PCMDUMP_SERIES_H

#include "print.h"

/**
 * struct series - one of them
 * @instance: its name
 * @metric: its name, with "_per_sec" for a count
 * @column: of that
 * @status: all that its windows have had
 * @data: the caller's, for free(); NULL until the caller sets it
 * @weighted: private from here on: the values of a grain so far, times their windows
 * @window_ns: the sum of those windows
 * @pending_ns: time that the next value covers too
 * @has_values: it has given some
 */
struct series {
	const char *instance;
	const char *metric;
	unsigned int column;
	u32 status;
	void *data;
	double weighted;
	u64 window_ns;
	u64 pending_ns;
	bool has_values;
};

/* @value is the mean over the @window_ns that end at the stream's latest tick. */
typedef void series_add_t(struct printer *printer, struct series *series, double value,
			  u64 window_ns);

/* For a format's begin(), print() and end(); it is the format's state. */
void series_begin(struct printer *printer, series_add_t *add);
void series_take(struct printer *printer);
void series_visit(struct printer *printer, void (*visit)(struct series *series, void *data),
		  void *data);
void series_end(struct printer *printer);

#endif /* PCMDUMP_SERIES_H */
