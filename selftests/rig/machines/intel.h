/* SPDX-License-Identifier: GPL-2.0 */
/* Rows that the tables of Intel machines share. */
#ifndef RIG_INTEL_H
#define RIG_INTEL_H

#include "machine.h"

#define CONSTANT(address, bits) \
	{ REG_CONSTANT, RIG_DIE, address, .value = (bits) }
#define STORAGE(scope, address) { REG_STORAGE, RIG_##scope, address }
#define TICKS(scope, address, quantity) \
	{ REG_COUNTER, RIG_##scope, address, { { RIG_##quantity, 1 } }, 64 }
#define THERMAL(scope, address, quantity) \
	{ REG_THERMAL, RIG_##scope, address, { { RIG_##quantity, 1 } } }

/* RAPL counts in units of 2^-shift J, and moves 1,024 times a second. */
#define ENERGY(scope, address, quantity, shift)			\
	{ REG_COUNTER, RIG_##scope, address,			\
	  { { RIG_##quantity, 1 << (shift) } }, 32, 976562 }

#define INTEL_ARCHITECTURAL_EVENTS			\
	{ 0x003c, { { RIG_CYCLES, 1 } } },		\
	{ 0x00c0, { { RIG_INSTRUCTIONS, 1 } } },	\
	{ 0x00c4, { { RIG_BRANCHES, 1 } } },		\
	{ 0x00c5, { { RIG_BRANCH_MISSES, 1 } } },	\
	{ 0x4f2e, { { RIG_L2_MISSES, 1 } } },		\
	{ 0x412e, { { RIG_L3_MISSES, 1 } } }

/* All of a core's box_spec but .counters, .events and .fixed. */
#define INTEL_CORE_PMU			\
	.scope = RIG_CPU,		\
	.core = true,			\
	.intel = true,			\
	.width = 48,			\
	.control = 0x186,		\
	.counter = 0xc1,		\
	.select_mask = 0xff84ffff,	\
	.clock = RIG_CYCLES,		\
	.global_status = 0x38e,		\
	.global_control = 0x38f,	\
	.global_clear = 0x390

#define INTEL_FIXED_COUNTERS \
	{ RIG_INSTRUCTIONS, 1 }, { RIG_CYCLES, 1 }, { RIG_REF_CYCLES, 1 }

/* The UBox tells which node a bus is on; the map's entry N holds N. */
#define INTEL_NODE_MAP 0xfac688

static inline uint64_t intel_node_id(const struct unit *die)
{
	return die->node;
}

#endif
