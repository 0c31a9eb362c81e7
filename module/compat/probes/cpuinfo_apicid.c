// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel.h>
#include <asm/processor.h>

static inline int probe(unsigned int cpu)
{
	return cpu_data(cpu).apicid;
}
