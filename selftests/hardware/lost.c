// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: lost CPU MS
 *
 * Spins on that CPU for so long. Prints the time that it lost in each millisecond,
 * in nanoseconds and in TSC ticks: the pauses between two looks at the clock.
 */
#include <stdio.h>

#include "timing.h"

/* Several times a pass of the loop, and less than any interrupt */
#define PAUSE_NS	250
#define PASSES		32

int main(int argc, char **argv)
{
	uint64_t last, end, pause, lost = 0, usual = UINT64_MAX, pauses = 0;
	double rate, ms;

	if (argc != 3)
		errx(2, "usage: lost CPU MS");
	move_to((int)strtol(argv[1], NULL, 10));
	ms = strtod(argv[2], NULL);
	rate = tsc_per_ns();
	pause = (uint64_t)(PAUSE_NS * rate);
	last = read_tsc();
	for (end = last + (uint64_t)(ms * 1e6 * rate); last < end;) {
		long left = PASSES;
		uint64_t gap;

		/* An emulator is slow to read the clock. */
		__asm__ __volatile__("1: dec %0; jnz 1b" : "+r" (left));
		gap = read_tsc() - last;
		last += gap;
		usual = MIN(usual, gap);
		lost += gap > pause ? gap : 0;
		pauses += gap > pause;
	}
	lost -= pauses * usual;
	printf("%.0f %.0f\n", (double)lost / ms / rate, (double)lost / ms);
	return 0;
}
