// SPDX-License-Identifier: GPL-2.0
/* A cloud guest: it has a Xeon's model number, and only the TSC of one. */
#include "machine.h"

static const struct cpuid_patch cpuid[] = {
	{ 0x80000007, EDX, .set = BIT(8) },	/* invariant TSC */
	{}
};

const struct machine machine = {
	.cpu = "SandyBridge,model=45,stepping=7",
	.smp = "2,sockets=1,cores=2,threads=1",
	.mhz = 2000,
	.cpuid = cpuid,
};
