/* SPDX-License-Identifier: GPL-2.0 */
/* Rows that the tables of AMD machines share. */
#ifndef RIG_AMD_H
#define RIG_AMD_H

#include "model/model.h"

/* CPUID 0x80000001 ECX */
#define TOPOEXT		BIT(22)
#define PERFCTR_CORE	BIT(23)
#define PERFCTR_NB	BIT(24)
#define PERFCTR_LLC	BIT(28)

/* CPUID 0x80000007 EDX */
#define INVARIANT_TSC	BIT(8)
#define RAPL		BIT(14)

#define ZEN_CPUID							\
	{ 6, ECX, .set = BIT(0) },	/* APERF and MPERF */		\
	{ 0x80000001, ECX,						\
	  .set = TOPOEXT | PERFCTR_CORE | PERFCTR_NB | PERFCTR_LLC },	\
	{ 0x80000007, EDX, .set = INVARIANT_TSC | RAPL }

/* Edge, invert and the counter mask choose the event too. */
#define AMD_SELECT_MASK	0xfff84ffffULL

#define AMD_REGISTERS							\
	{ REG_TSC, RIG_CPU, 0x10 },					\
	{ REG_STORAGE, RIG_CPU, 0xc0010015, .value = BIT(24) } /* HWCR */

#define AMD_APERF_MPERF							\
	{ REG_COUNTER, RIG_CPU, 0xe7, { { RIG_REF_CYCLES, 1 } }, 64 },	\
	{ REG_COUNTER, RIG_CPU, 0xe8, { { RIG_CYCLES, 1 } }, 64 }

/* Units of 2^-16 J, about a thousand times a second */
#define ZEN_ENERGY							\
	{ REG_CONSTANT, RIG_DIE, 0xc0010299, .value = 0xa1003 },	\
	{ REG_COUNTER, RIG_CORE, 0xc001029a,				\
	  { { RIG_CORE_JOULES, 1 << 16 } }, 32, 976562 },		\
	{ REG_COUNTER, RIG_DIE, 0xc001029b,				\
	  { { RIG_PKG_JOULES, 1 << 16 } }, 32, 976562 }

#define AMD_CORE_EVENTS					\
	{ 0x0076, { { RIG_CYCLES, 1 } } },		\
	{ 0x00c0, { { RIG_INSTRUCTIONS, 1 } } },	\
	{ 0x00c2, { { RIG_BRANCHES, 1 } } },		\
	{ 0x00c3, { { RIG_BRANCH_MISSES, 1 } } }

/* The kernel gives the last a pair of counters, of which the even one counts. */
#define ZEN_CAUSE_EVENTS(code_walks, flops)		\
	{ 0xf045, { { RIG_DTLB_WALKS, 1 } } },		\
	{ code_walks, { { RIG_ITLB_WALKS, 1 } } },	\
	{ flops, { { RIG_FLOPS, 1 } }, 0x15 }

/* The root complex and the fabric's functions, by which the kernel finds the SMN */
#define AMD_ROOT	PCI_AT(0, 0)
#define AMD_FUNCTION(address, id)	{ address, id, 0x1022, .class = 0x060000 }
#define ZEN_FUNCTIONS(root_id, function_3_id)		\
	AMD_FUNCTION(AMD_ROOT, root_id),		\
	AMD_FUNCTION(PCI_AT(24, 0), (function_3_id) - 3),\
	AMD_FUNCTION(PCI_AT(24, 3), function_3_id),	\
	AMD_FUNCTION(PCI_AT(24, 4), (function_3_id) + 1)

static inline void add_smn(void)
{
	smn_add(AMD_ROOT);
}

#define K10_L2_EVENTS(counters)						\
	{ 0x077d, { { RIG_L2_HITS, 1 }, { RIG_L2_MISSES, 1 } }, counters }, \
	{ 0x077e, { { RIG_L2_MISSES, 1 } }, counters }

/* @beyond is the event for fills from outside the core's complex. */
#define ZEN_CACHE_EVENTS(beyond)					\
	{ 0x0964, { { RIG_L2_MISSES, 1 } } },				\
	{ 0xf664, { { RIG_L2_HITS, 1 } } },				\
	{ 0x0243, { { RIG_L2_MISSES, 1 }, { RIG_L3_MISSES, -1 } } },	\
	{ beyond, { { RIG_L3_MISSES, 1 } } }

/* The reads and writes of a die's nth channel, in lines */
#define UNSPLIT_LINES(n)				\
	{ { RIG_READ_BYTES, 1.0 / 64, (n) + 1 },	\
	  { RIG_WRITE_BYTES, 1.0 / 64, (n) + 1 } }

/* A node has one memory controller and one L3. */
#define NORTHBRIDGE_EVENTS						\
	{ 0x000003fe0, UNSPLIT_LINES(0) },				\
	{ 0x40000f7e0, { { RIG_SLICE_HITS, 1, 1 },			\
			 { RIG_SLICE_MISSES, 1, 1 } } },		\
	{ 0x40000f7e1, { { RIG_SLICE_MISSES, 1, 1 } } }

/* Controls and counters alternate. */
#define AMD_WIDE_BANK(first, count, bits)	\
	.counters = (count),			\
	.width = (bits),			\
	.control = (first),			\
	.control_stride = 2,			\
	.counter = (first) + 1,			\
	.counter_stride = 2
#define AMD_BANK(first, count) AMD_WIDE_BANK(first, count, 48)

/* From family 15h on. The first four also answer at the old addresses. */
#define AMD_CORE_PMU			\
	AMD_BANK(0xc0010200, 6),	\
	.scope = RIG_CPU,		\
	.core = true,			\
	.control_alias = 0xc0010000,	\
	.counter_alias = 0xc0010004,	\
	.select_mask = AMD_SELECT_MASK,	\
	.clock = RIG_CYCLES

/* The upper bits choose threads and slices. */
#define ZEN_L3_PMU					\
	AMD_BANK(0xc0010230, 6),			\
	.scope = RIG_SLICE,				\
	.rdpmc = 10,					\
	.select_mask = 0xff0fdc000000ffff,		\
	.clock = RIG_SLICE_CLOCKS

/* Up to Zen 2. For 0x9a, LIKWID has the first mask and perf the second. */
#define WHOLE_L3 0xff0f000000000000	/* every thread and every slice */
#define ZEN_L3_EVENTS							\
	{ WHOLE_L3 | 0xff04,						\
	  { { RIG_SLICE_HITS, 1 }, { RIG_SLICE_MISSES, 1 } } },		\
	{ WHOLE_L3 | 0x0104, { { RIG_SLICE_MISSES, 1 } } },		\
	{ WHOLE_L3 | 0x0090, { { RIG_MISS_OCCUPANCY, 1.0 / 16 } } },	\
	{ WHOLE_L3 | 0x1f9a, { { RIG_MISS_INSERTS, 1 } } },		\
	{ WHOLE_L3 | 0x3f9a, { { RIG_MISS_INSERTS, 1 } } }

/* Up to Zen 3 */
#define ZEN_FABRIC_PMU					\
	AMD_BANK(0xc0010240, 4),			\
	.scope = RIG_DIE,				\
	.rdpmc = 6,					\
	.select_mask = 0x1800000f0000ffff,		\
	.clock = RIG_UNCORE_CLOCKS

/* CPUID 0x8000001d: how many threads share the L3. QEMU says a whole die. */
#define L3_SHARED_BY(threads)						\
	{ 0x8000001d, EAX, .set = ((threads) - 1) << 14,		\
	  .clear = 0xfff << 14, .subleaf = 3 + 1 }

#endif
