/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For Prometheus: the counters behind shares of time and frequencies. A gauge covers
 * one interval, whereas the rate of these covers all the time between two scrapes.
 */
#ifndef PCMDUMP_SECONDS_H
#define PCMDUMP_SECONDS_H

#include "print.h"

#define COUNTER_NAME_MAX	(METRIC_NAME_MAX + sizeof("_seconds_total"))

/* They are the format's state. */
void seconds_add(struct printer *printer);
void seconds_free(struct printer *printer);

/* These follow the metrics' columns. The others are divided by them. */
enum { SECONDS_OF_CPUS, SECONDS_OF_WINDOWS, NR_DIVISORS };

const char *seconds_name(const struct printer *printer, unsigned int column,
			 char name[COUNTER_NAME_MAX]);
bool seconds_total(const struct printer *printer, const struct pcm_row *row, unsigned int column,
		   double *total);

#endif /* PCMDUMP_SECONDS_H */
