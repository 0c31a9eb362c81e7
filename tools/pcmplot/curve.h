/* SPDX-License-Identifier: GPL-2.0 */
/* A series in a bounded number of bins, which double their width as it grows. */
#ifndef PCMPLOT_CURVE_H
#define PCMPLOT_CURVE_H

#include "metrics.h"

/* About as many as the picture has pixels */
#define MAX_BINS	800

/* With no @ticks, it is a hole. */
struct bin {
	double weighted;
	u64 ticks;
	double min;
	double max;
};

/**
 * struct curve - starts as zeros
 * @shift: a bin is so many doublings of a tick wide
 * @end: the tick after the last that has a value
 * @bins: from tick 0
 */
struct curve {
	unsigned int shift;
	u64 end;
	struct bin bins[MAX_BINS];
};

void curve_reach(struct curve *curve, u64 end);
void curve_add(struct curve *curve, u64 first, u64 end, double value);

static inline unsigned int curve_nr_bins(const struct curve *curve)
{
	return curve->end ? ((curve->end - 1) >> curve->shift) + 1 : 0;
}

#endif /* PCMPLOT_CURVE_H */
