/* SPDX-License-Identifier: GPL-2.0 */
/* Between watch.c, which reads the interfaces, and watch-cells.c. */
#ifndef LIB_WATCH_CELLS_H
#define LIB_WATCH_CELLS_H

#include "watch.h"

enum interface { SYSFS, STREAM, INTERFACES };

struct watched_metric {
	const char *name;
	const char *members;	/* for a sum: the instances that total adds up */
	bool has_total;
};

/* One metric of one instance over one window */
struct sight {
	enum interface interface;
	const char *instance;
	const struct watched_metric *metric;
	int64_t start, end;
	bool on_time;		/* or else only the window's length is known */
	double value, total;	/* NAN if there is none */
	char words[64];		/* " gap offline", or "" */
};

extern const struct watched_metric watched_metrics[];
extern int64_t watch_interval, watch_loaded, watch_looked;

/* Members must be judged before the total. */
void watch_judge(const struct sight *sight);
unsigned int watch_wrong_numbers(void);

#endif
