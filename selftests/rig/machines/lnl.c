// SPDX-License-Identifier: GPL-2.0
/*
 * Lunar Lake: both kinds of core are eight wide, and each lists its counters
 * in leaf 0x23. The E-cores have no L3, and fixed counters for top-down.
 */
#include "hybrid.h"

#define NAME		"Intel(R) Core(TM) Ultra 7 258V"
#define MHZ		3300
#define ENERGY_SHIFT	14
#define WIDTH		8
/* The driver knows no id of this part, and takes whatever is at 0.0. */
#define HOST_BRIDGE	PCI_AT(0, 0)

#define COUNTERS(general, fixed, kind)					\
	{ 0x23, EAX, .set = BIT(general) - 1, .subleaf = 2, .present = (kind) },\
	{ 0x23, EBX, .set = (fixed), .subleaf = 2, .present = (kind) }

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(6, 8, 3),
	HYBRID_CPUID(3, 3),
	{ 7, EAX, .set = 1, .subleaf = 1 },
	{ 7, EAX, .set = BIT(8), .subleaf = 2 },	/* has leaf 0x23 */
	{ 0x23, EAX, .set = BIT(0) | BIT(1), .subleaf = 1 },
	COUNTERS(10, 0x0f, is_p_core),
	COUNTERS(8, 0x77, is_e_core),
	{}
};

/* Package C3 is turbostat's; the kernel's PMU does not give it this part. */
static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, ENERGY_SHIFT),
	CLIENT_POWER_REGISTERS(ENERGY_SHIFT),
	TICKS(CORE, 0x660, CORE_C1),
	TICKS(CORE, 0x3fe, CORE_C7),
	TICKS(DIE, 0x3f8, PKG_C3),
	TICKS(DIE, 0x632, PKG_C10),
	ENERGY(DIE, 0x619, DRAM_JOULES, ENERGY_SHIFT),
	ENERGY(DIE, 0x639, CORE_JOULES, ENERGY_SHIFT),
	STORAGE(DIE, 0x240e),		/* the uncore's global control */
	MEMORY_REGISTERS(HOST_BRIDGE),
	{}
};

/* Linux 6.12 lists no load events for this part. These are Meteor Lake's. */
static const struct event p_core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	INTEL_LOAD_EVENTS,
	INTEL_WALK_EVENTS(0x12, 0x13, 0x11, 0),
	INTEL_AVX2_FLOP_EVENTS,
	{ 0x01a4, { { RIG_SLOTS, WIDTH } } },
	{ 0x02c2, { { RIG_RETIRING, WIDTH } } },
	{ 0x019c, { { RIG_FRONTEND_BOUND, WIDTH } } },
	{ 0x02a4, { INTEL_BACKEND_BOUND(WIDTH) } },
	{}
};

static const struct box_spec p_core = {
	INTEL_CORE_PMU,
	.present = is_p_core,
	.version6 = true,
	.counters = 10,
	.events = p_core_events,
	.fixed = { INTEL_FIXED_COUNTERS, { RIG_SLOTS, WIDTH } },
};

static const struct event e_core_events[] = {
	/* The last level is L2. The first row with a code is the one that counts. */
	{ 0x4f2e, { { RIG_L2_HITS, 1 }, { RIG_L2_MISSES, 1 } } },
	INTEL_ARCHITECTURAL_EVENTS,
	{ 0x02d1, { { RIG_L2_HITS, 1 } } },
	INTEL_WALK_EVENTS(0x08, 0x49, 0x85, 0),
	{ 0x03c8, { { RIG_FLOPS, 1 } } },
	{ 0x80d1, { { RIG_L2_MISSES, 1 } } },
	{ 0x0073, { { RIG_BAD_SPECULATION, WIDTH } } },
	{ 0x019c, { { RIG_FRONTEND_BOUND, WIDTH } } },
	{ 0x02c2, { { RIG_RETIRING, WIDTH } } },
	{ 0x02a4, { INTEL_BACKEND_BOUND(WIDTH) } },
	{}
};

static const struct box_spec e_core = {
	INTEL_CORE_PMU,
	.present = is_e_core,
	.version6 = true,
	.counters = 8,
	.events = e_core_events,
	.fixed = {
		INTEL_FIXED_COUNTERS,
		[4] = { RIG_BAD_SPECULATION, WIDTH },
		[5] = { RIG_FRONTEND_BOUND, WIDTH },
		[6] = { RIG_RETIRING, WIDTH },
	},
};

static const struct box_spec *const boxes[] = { &p_core, &e_core, &imc, NULL };

const struct machine machine = {
	.cpu = "SandyBridge,model=189,stepping=1,level=35,-hypervisor,model-id="
	       NAME,
	.smp = "4,cores=4,threads=1",
	.mhz = MHZ,
	.tcc_offset_bits = 6,
	.channels = 2,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.mmio = mmio,
};
