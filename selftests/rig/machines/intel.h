/* SPDX-License-Identifier: GPL-2.0 */
/* Rows that the tables of Intel machines share. */
#ifndef RIG_INTEL_H
#define RIG_INTEL_H

#include "model/model.h"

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

/* Leaf 0xa's PMU, and an invariant TSC */
#define INTEL_PMU_CPUID(version, general, fixed)			\
	{ 0xa, EAX, .set = 0x07300000 | (general) << 8 | (version) },	\
	{ 0xa, ECX, .set = (version) < 5 ? 0 : BIT(fixed) - 1,		\
	  .clear = ~0U },						\
	{ 0xa, EDX, .set = 0x0600 | (fixed) },				\
	{ 0x80000007, EDX, .set = BIT(8) }

/* Those, and sensors, turbo, APERF and MPERF */
#define INTEL_CPUID(...)				\
	{ 6, EAX, .set = BIT(0) | BIT(1) | BIT(6) },	\
	{ 6, ECX, .set = BIT(0) },			\
	INTEL_PMU_CPUID(__VA_ARGS__)

/* A bit of the platform info says whether there is a TCC offset. */
static inline uint64_t tcc_offset_flag(const struct unit *die)
{
	return machine.tcc_offset_bits ? BIT(30) : 0;
}

/* What every part from Sandy Bridge on has. */
#define INTEL_REGISTERS(mhz, energy_shift)			\
	{ REG_TSC, RIG_CPU, 0x10 },				\
	{ REG_COUNTER, RIG_CPU, 0x34, { { RIG_SMIS, 1 } }, 32 },\
	TICKS(CPU, 0xe7, REF_CYCLES),				\
	TICKS(CPU, 0xe8, CYCLES),				\
	TICKS(CORE, 0x3fd, CORE_C6),				\
	TICKS(DIE, 0x60d, PKG_C2),				\
	TICKS(DIE, 0x3f9, PKG_C6),				\
	THERMAL(CORE, 0x19c, CORE_HEADROOM),			\
	THERMAL(DIE, 0x1b1, PKG_HEADROOM),			\
	ENERGY(DIE, 0x611, PKG_JOULES, energy_shift),		\
	/* Platform info, TjMax, turbo ratios and RAPL's units */\
	{ REG_CONSTANT, RIG_DIE, 0xce, .value_for = tcc_offset_flag,\
	  .value = 12ULL << 40 | (mhz) / 100 << 8 },		\
	{ REG_TEMPERATURE_TARGET, RIG_DIE, 0x1a2, .value = 100 << 16 },\
	CONSTANT(0x1ad, 0x2222222222222222),			\
	CONSTANT(0x606, 0xa0003 | (energy_shift) << 8)

/* Limits in 1/8 W, and the time throttled in 1/1024 s */
#define INTEL_POWER_REGISTERS						\
	{ REG_COMPUTED, RIG_DIE, 0x610, .value_at = power_limits },	\
	{ REG_COUNTER, RIG_DIE, 0x613, { { RIG_THROTTLED, 1024 } }, 32 },\
	{ REG_COUNTER, RIG_DIE, 0x61b, { { RIG_DRAM_THROTTLED, 1024 } }, 32 }

/* From Skylake on */
#define CLIENT_POWER_REGISTERS(energy_shift)				\
	INTEL_POWER_REGISTERS,						\
	ENERGY(DIE, 0x641, GRAPHICS_JOULES, energy_shift),		\
	ENERGY(DIE, 0x64d, PLATFORM_JOULES, energy_shift),		\
	{ REG_COMPUTED, RIG_DIE, 0x64f, .value_at = limit_reasons }

#define INTEL_C3_C7_REGISTERS		\
	TICKS(CORE, 0x3fc, CORE_C3),	\
	TICKS(CORE, 0x3fe, CORE_C7),	\
	TICKS(DIE, 0x3f8, PKG_C3),	\
	TICKS(DIE, 0x3fa, PKG_C7)

#define INTEL_ARCHITECTURAL_EVENTS			\
	{ 0x003c, { { RIG_CYCLES, 1 } } },		\
	{ 0x00c0, { { RIG_INSTRUCTIONS, 1 } } },	\
	{ 0x00c4, { { RIG_BRANCHES, 1 } } },		\
	{ 0x00c5, { { RIG_BRANCH_MISSES, 1 } } },	\
	{ 0x4f2e, { { RIG_L2_MISSES, 1 } } },		\
	{ 0x412e, { { RIG_L3_MISSES, 1 } } }

/* Retired loads, from Skylake on */
#define INTEL_LOAD_EVENTS						\
	{ 0x02d1, { { RIG_L2_HITS, 1 } }, 0xf },			\
	{ 0x10d1, { { RIG_L2_MISSES, 1 } }, 0xf },			\
	{ 0x04d1, { { RIG_L2_MISSES, 1 }, { RIG_L3_MISSES, -1 } }, 0xf },\
	{ 0x20d1, { { RIG_L3_MISSES, 1 } }, 0xf }

/* Completed page walks, on the counters of a mask */
#define INTEL_WALK_EVENTS(loads, stores, code, counters)		\
	{ 0x0e00 | (loads), { { RIG_DTLB_WALKS, 0.75 } }, counters },	\
	{ 0x0e00 | (stores), { { RIG_DTLB_WALKS, 0.25 } }, counters },	\
	{ 0x0e00 | (code), { { RIG_ITLB_WALKS, 1 } }, counters }

/* Instructions of 1, 2 and 4 operations. The shares differ, so that weights show. */
#define INTEL_NARROW_FLOP_EVENTS					\
	{ 0x03c7, { { RIG_FLOPS, 0.1 } } },				\
	{ 0x04c7, { { RIG_FLOPS, 0.15 / 2 } } },			\
	{ 0x18c7, { { RIG_FLOPS, 0.2 / 4 } } }
#define INTEL_AVX2_FLOP_EVENTS						\
	INTEL_NARROW_FLOP_EVENTS, { 0x20c7, { { RIG_FLOPS, 0.55 / 8 } } }
#define INTEL_AVX512_FLOP_EVENTS					\
	INTEL_NARROW_FLOP_EVENTS,					\
	{ 0x20c7, { { RIG_FLOPS, 0.1 / 8 } } },				\
	{ 0x60c7, { { RIG_FLOPS, 0.25 / 8 } } },			\
	{ 0x80c7, { { RIG_FLOPS, 0.3 / 16 } } }

/* Top-down on the cores that are four wide */
#define INTEL_UOP_EVENTS(recovery_cycles)				\
	{ 0x019c, { { RIG_FRONTEND_BOUND, 4 } } },			\
	{ 0x02c2, { { RIG_RETIRING, 4 } } },				\
	{ 0x010e, { { RIG_RETIRING, 4 }, { RIG_BAD_SPECULATION, 4 },	\
		    { RIG_RECOVERY, -4 } } },				\
	{ recovery_cycles, { { RIG_RECOVERY, 1 } } }

#define INTEL_BACKEND_BOUND(width)					\
	{ RIG_SLOTS, width }, { RIG_RETIRING, -(width) },		\
	{ RIG_BAD_SPECULATION, -(width) }, { RIG_FRONTEND_BOUND, -(width) }

/* Top-down on Golden Cove. The front end's event includes dropped uops. */
#define INTEL_SLOT_EVENTS(width)					\
	{ 0x01a4, { { RIG_SLOTS, width } } },				\
	{ 0x02c2, { { RIG_RETIRING, width } } },			\
	{ 0x019c, { { RIG_FRONTEND_BOUND, (width) + 0.5 } } },		\
	{ 0x10ad, { { RIG_FRONTEND_BOUND, 0.5 } } },			\
	{ 0x02a4, { INTEL_BACKEND_BOUND(width) } }

#define ROW_EVENTS(activates, conflicts)				\
	{ activates, { { RIG_ACTIVATES, 1.0 / 64 } } },			\
	{ conflicts, { { RIG_CONFLICTS, 1.0 / 64 } } }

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

#endif
