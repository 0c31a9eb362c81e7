// SPDX-License-Identifier: GPL-2.0
/* For scripts: makes an MSR fault, or with no arguments mends everything. */
#include <err.h>
#include <stdlib.h>
#include "fault.h"

int main(int argc, char **argv)
{
	if (argc == 1)
		fault_clear();
	else if (argc == 3)
		fault_msr(argv[1], RIG_FAULT_ABSENT, strtoul(argv[2], NULL, 0), 0);
	else
		errx(2, "usage: break-msr [INSTANCE ADDRESS]");
	return 0;
}
