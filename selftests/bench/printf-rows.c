// SPDX-License-Identifier: GPL-2.0
/* Usage: printf-rows COUNT. Prints rows like the core group's with printf(). */
#include <stdio.h>
#include <stdlib.h>

#define SHARES	"%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,"

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;

	for (long i = 0; i < count; i++) {
		long n = 66000 + i % 9973;
		double x = (double)n / 2400;

		printf("%.6f,cpu%ld,%ld,ok,%ld,%ld,%.3f,%ld,%ld,%ld," SHARES "%ld\n",
		       (double)i / 40000, i % 4, n + 30000, n, n + 20000, x / 20,
		       n / 50, n / 90, i % 2, x, x * 90, x, x + 15, x / 5, x / 2,
		       x / 4, n / 1000);
	}
	return 0;
}
