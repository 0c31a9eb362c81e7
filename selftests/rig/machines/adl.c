// SPDX-License-Identifier: GPL-2.0
/*
 * Alder Lake: cores 0 and 1 are P-cores and the rest E-cores, each kind with
 * its own counters, top-down events and width.
 */
#include "hybrid.h"

#define NAME		"12th Gen Intel(R) Core(TM) i7-12700"
#define MHZ		2100
#define ENERGY_SHIFT	14
/* The firmware needs QEMU's own bridge at 0.0. The driver goes by the id. */
#define HOST_BRIDGE	PCI_AT(4, 0)

/* Slots are in units of an E-core's width, and a P-core has more of them. */
#define WIDTH		5
#define P_CORE_WIDTH	6.0

static double rate_factor(const struct unit *unit, enum rig_quantity id)
{
	return id == RIG_SLOTS && is_p_core(unit) ? P_CORE_WIDTH / WIDTH : 1;
}

/* Leaf 0xa has the counters that both kinds have. */
static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(5, 6, 3),
	HYBRID_CPUID(1, 1),
	{}
};

/* Two selects and two counters that a driver can program, and that never count */
#define IDLE_BOX(base)							\
	STORAGE(DIE, base), STORAGE(DIE, (base) + 1),			\
	STORAGE(DIE, (base) + 2), STORAGE(DIE, (base) + 3)

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, ENERGY_SHIFT),
	CLIENT_POWER_REGISTERS(ENERGY_SHIFT),
	TICKS(CORE, 0x660, CORE_C1),
	TICKS(CORE, 0x3fe, CORE_C7),
	TICKS(DIE, 0x3f8, PKG_C3),
	TICKS(DIE, 0x630, PKG_C8),
	TICKS(DIE, 0x632, PKG_C10),
	ENERGY(DIE, 0x639, CORE_JOULES, ENERGY_SHIFT),
	CONSTANT(0x619, 0),		/* this board does not meter DRAM */
	CONSTANT(0x396, 2),		/* CBos */
	STORAGE(DIE, 0x2ff0),		/* the uncore's global control */
	IDLE_BOX(0x2000), IDLE_BOX(0x2008),	/* CBos */
	IDLE_BOX(0x2fd0), IDLE_BOX(0x2fd8),	/* arbiters */
	MEMORY_REGISTERS(HOST_BRIDGE),
	{}
};

static const struct pci_function pci[] = {
	{ HOST_BRIDGE, 0x4668, .space = SPACE_PCI_ROOT },
	{}
};

static const struct event p_core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	INTEL_LOAD_EVENTS,
	INTEL_WALK_EVENTS(0x12, 0x13, 0x11, 0xf),
	INTEL_AVX2_FLOP_EVENTS,
	INTEL_SLOT_EVENTS(WIDTH),
	{}
};

static const struct box_spec p_core = {
	INTEL_CORE_PMU,
	.present = is_p_core,
	.counters = 8,
	.events = p_core_events,
	.fixed = { INTEL_FIXED_COUNTERS, { RIG_SLOTS, WIDTH } },
};

static const struct event e_core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	{ 0x02d1, { { RIG_L2_HITS, 1 } } },
	{ 0x10d1, { { RIG_L2_MISSES, 1 } } },
	INTEL_WALK_EVENTS(0x08, 0x49, 0x85, 0),
	{ 0x00c2, { { RIG_RETIRING, WIDTH } } },
	{ 0x0071, { { RIG_FRONTEND_BOUND, WIDTH } } },
	{ 0x0073, { { RIG_BAD_SPECULATION, WIDTH } } },
	{ 0x0074, { INTEL_BACKEND_BOUND(WIDTH) } },
	{}
};

static const struct box_spec e_core = {
	INTEL_CORE_PMU,
	.present = is_e_core,
	.counters = 6,
	.events = e_core_events,
	.fixed = { INTEL_FIXED_COUNTERS },
};

static const struct box_spec uncore_clock = {
	.scope = RIG_DIE,
	.width = 48,
	.clock_control = 0x2fde,
	.clock_counter = 0x2fdf,
	.clock = RIG_UNCORE_CLOCKS,
};

static const struct box_spec *const boxes[] = {
	&p_core, &e_core, &imc, &uncore_clock, NULL
};

const struct machine machine = {
	.cpu = "SandyBridge,model=151,stepping=2,level=32,-hypervisor,model-id="
	       NAME,
	.smp = "4,cores=4,threads=1",
	.mhz = MHZ,
	.tcc_offset_bits = 6,
	.channels = 2,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
	.mmio = mmio,
	.rate_factor = rate_factor,
};
