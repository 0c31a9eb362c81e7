// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel.h>
#include <asm/msr.h>

static inline int probe(u64 *value)
{
	return rdmsrl_safe(0, value);
}
