// SPDX-License-Identifier: GPL-2.0
/* A Skylake client: 32-bit memory counters in MMIO, and two-counter CBos. */
#include "intel.h"

#define NAME		"Intel(R) Core(TM) i3-6100T CPU @ 3.20GHz"
#define MHZ		3200
#define ENERGY_SHIFT	14
#define MCHBAR		0xfed10000
/* The firmware needs QEMU's own bridge at 0.0. The driver goes by the id. */
#define HOST_BRIDGE	PCI_AT(4, 0)

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(4, 4, 3),
	{}
};

#define LINES(offset, quantity)						\
	{ REG_COUNTER, RIG_CHANNEL, MCHBAR + (offset),			\
	  { { RIG_##quantity, 1.0 / 64 } }, 32, .space = SPACE_MMIO }

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, ENERGY_SHIFT),
	INTEL_C3_C7_REGISTERS,
	CLIENT_POWER_REGISTERS(ENERGY_SHIFT),
	TICKS(DIE, 0x630, PKG_C8),
	TICKS(DIE, 0x631, PKG_C9),
	TICKS(DIE, 0x632, PKG_C10),
	ENERGY(DIE, 0x619, DRAM_JOULES, ENERGY_SHIFT),
	ENERGY(DIE, 0x639, CORE_JOULES, ENERGY_SHIFT),
	STORAGE(DIE, 0xe01),		/* the uncore's global control */

	{ REG_CONSTANT, RIG_DIE, HOST_BRIDGE + 0x48, .space = SPACE_PCI_ROOT,
	  .value = MCHBAR | 1 },
	LINES(0x5050, READ_BYTES),
	LINES(0x5054, WRITE_BYTES),
	{}
};

static const struct pci_function pci[] = {
	{ HOST_BRIDGE, 0x190f, .space = SPACE_PCI_ROOT },
	{}
};

static const struct range mmio[] = {
	{ MCHBAR, MCHBAR + 0x7fff },
	{}
};

static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	INTEL_LOAD_EVENTS,
	INTEL_UOP_EVENTS(0x010d),
	INTEL_WALK_EVENTS(0x08, 0x49, 0x85, 0xf),
	INTEL_AVX2_FLOP_EVENTS,
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 4,
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS },
};

static const struct event cbo_events[] = {
	{ 0x8f34, { { RIG_SLICE_HITS, 1 }, { RIG_SLICE_MISSES, 1 } } },
	{ 0x8834, { { RIG_SLICE_MISSES, 1 } } },
	{}
};

/* The kernel believes in four counters. The other two fault. */
static const struct box_spec cbo = {
	.scope = RIG_SLICE,
	.stride = 0x10,
	.counters = 2,
	.width = 44,
	.select_mask = 0x1f84ffff,
	.control = 0x700,
	.counter = 0x706,
	.clock = RIG_SLICE_CLOCKS,
	.events = cbo_events,
};

static const struct box_spec uncore_clock = {
	.scope = RIG_DIE,
	.width = 48,
	.clock_control = 0x394,
	.clock_counter = 0x395,
	.clock = RIG_UNCORE_CLOCKS,
};

static const struct box_spec *const boxes[] = {
	&core, &cbo, &uncore_clock, NULL
};

const struct machine machine = {
	.cpu = "SandyBridge,model=94,stepping=3,-hypervisor,model-id=" NAME,
	.smp = "2,cores=2,threads=1",
	.mhz = MHZ,
	.tcc_offset_bits = 6,
	.channels = 1,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
	.mmio = mmio,
};
