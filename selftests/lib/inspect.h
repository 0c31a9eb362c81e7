/* SPDX-License-Identifier: GPL-2.0 */
/* Single looks at what pcm shows, and at what it does to the hardware. */
#ifndef LIB_INSPECT_H
#define LIB_INSPECT_H

#include "expect.h"
#include "module.h"
#include "truth.h"

/* Whether a value is within 1 % of another. If not, prints both. */
bool is_near(const char *what, double value, double expected);

/* Sleeps until the sysfs sampler has taken a tick; returns when it was due. */
int64_t sysfs_next_tick(void);
/* The same, up to a tick whose window is one interval, even after a change */
int64_t sysfs_whole_window(void);
/* Waits for a whole window, of long_interval_us() or more; see is_true(). */
bool sysfs_is_true(const char *instance, const char *metric);

/* A running total at a tick */
struct mark {
	const char *instance, *metric;
	int64_t time;
	double total;
};

struct mark total_mark(const char *instance, const char *metric);
/* Whether it has since grown by the truth, to within the ticks' lateness. */
bool total_kept_count(const struct mark *mark);

/* In the instance's last row; NAN if the cell is empty or not there. */
double csv_value(const char *csv, const char *instance, const char *column);
/* The window of that row, which needs --timestamps. */
struct span csv_span(const char *csv, const char *instance);

/* How many lines of a file of pcm's in debugfs match. */
unsigned int debugfs_lines(const char *file, const char *regex);

/* On snb-ep: the enabled core and uncore counters, by their registers. */
unsigned int counters_programmed(void);

/* The CPUs share one clock, which a debug kernel's ticks at 100 us would fill. */
static inline int64_t shortest_interval_ns(void)
{
	return 100 * USEC * kernel_slowness();
}

/* Long enough that a late tick moves a count by well under 1 %. */
static inline int long_interval_us(void)
{
	return 60000 * kernel_slowness();
}

#endif
