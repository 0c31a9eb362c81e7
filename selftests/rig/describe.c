// SPDX-License-Identifier: GPL-2.0
/* Linked with a machine: prints, a line each, what the runner needs of it. */
#include <stdio.h>
#include "machine.h"

int main(void)
{
	printf("%s\n%s\n%u\n%s\n%s\n", machine.cpu, machine.smp, machine.mhz,
	       machine.cmdline ?: "", machine.nodes ?: "");
	return 0;
}
