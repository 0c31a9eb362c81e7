// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/param.h>

#include "curve.h"

static void add_to_bin(struct bin *bin, const struct bin *more)
{
	if (!more->ticks)
		return;
	bin->min = bin->ticks ? MIN(bin->min, more->min) : more->min;
	bin->max = bin->ticks ? MAX(bin->max, more->max) : more->max;
	bin->weighted += more->weighted;
	bin->ticks += more->ticks;
}

/* Makes its bins wide enough for the ticks before @end. */
void curve_reach(struct curve *curve, u64 end)
{
	for (; end && (end - 1) >> curve->shift >= MAX_BINS; curve->shift++) {
		for (size_t i = 0; i < MAX_BINS / 2; i++) {
			struct bin both = curve->bins[2 * i];

			add_to_bin(&both, &curve->bins[2 * i + 1]);
			curve->bins[i] = both;
		}
		memset(&curve->bins[MAX_BINS / 2], 0, sizeof(curve->bins) / 2);
	}
	curve->end = MAX(curve->end, end);
}

/* @value holds from the tick @first, and until @end. */
void curve_add(struct curve *curve, u64 first, u64 end, double value)
{
	curve_reach(curve, end);
	while (first < end) {
		u64 ticks = MIN(end - 1, first | (BIT_ULL(curve->shift) - 1)) - first + 1;

		add_to_bin(&curve->bins[first >> curve->shift],
			   &(struct bin){ value * (double)ticks, ticks, value, value });
		first += ticks;
	}
}
