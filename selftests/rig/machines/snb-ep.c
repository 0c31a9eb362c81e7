// SPDX-License-Identifier: GPL-2.0
/* Sandy Bridge-EP: a Xeon E5-2600 with 4 memory channels and 2 QPI links. */
#include "model/model.h"
#include "xeon.h"

#define NAME		"Intel(R) Xeon(R) CPU E5-2670 0 @ 2.60GHz"
#define MHZ		2600
#define ENERGY_SHIFT	16
#define UBOX		PCI_AT(11, 0)

/* It records nothing, but perf sets it up on every CPU. */
static bool has_debug_store(const struct unit *cpu)
{
	return option("debug_store", 0);
}

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(3, 4, 3),
	{ 1, ECX, .set = BIT(2), .present = has_debug_store },
	{ 1, EDX, .set = BIT(21), .present = has_debug_store },
	{}
};

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, ENERGY_SHIFT),
	INTEL_C3_C7_REGISTERS,
	ENERGY(DIE, 0x619, DRAM_JOULES, ENERGY_SHIFT),
	ENERGY(DIE, 0x639, CORE_JOULES, ENERGY_SHIFT),

	CONSTANT(0xe2, 0x8007),			/* no package C-state limit */
	CONSTANT(0x614, 130ULL * 8),		/* TDP, in 1/8 W */
	CONSTANT(0x613, 0),			/* time throttled */
	CONSTANT(0x61b, 0),
	CONSTANT(0x61c, 35ULL * 8),
	STORAGE(CPU, 0x600),			/* the debug store */
	STORAGE(DIE, 0x60a),			/* C-state response limits */
	STORAGE(DIE, 0x60b),
	STORAGE(DIE, 0x60c),
	STORAGE(DIE, 0x610),			/* power limits and policy */
	STORAGE(DIE, 0x618),
	STORAGE(DIE, 0x638),
	STORAGE(DIE, 0x63a),

	NODE_REGISTERS(UBOX + 0x40, UBOX + 0x54),
	/* The links run at 8 GT/s. */
	PCI_CONSTANT(PCI_AT(8, 0) + 0xd4, 5),
	PCI_CONSTANT(PCI_AT(9, 0) + 0xd4, 5),
	{}
};

static const struct pci_function pci[] = {
	{ PCI_AT(8, 0), 0x3c80 },	/* QPI link 0 */
	{ PCI_AT(8, 2), 0x3c41 },
	{ PCI_AT(8, 6), 0x3c86 },
	{ PCI_AT(9, 0), 0x3c90 },	/* QPI link 1 */
	{ PCI_AT(9, 2), 0x3c42 },
	{ PCI_AT(9, 6), 0x3c96 },
	{ UBOX, 0x3ce0 },
	{ PCI_AT(14, 0), 0x3ca0 },	/* home agent */
	{ PCI_AT(14, 1), 0x3c46 },
	{ PCI_AT(16, 0), 0x3cb0 },	/* memory channels */
	{ PCI_AT(16, 1), 0x3cb1 },
	{ PCI_AT(16, 4), 0x3cb4 },
	{ PCI_AT(16, 5), 0x3cb5 },
	{}
};

static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	{ 0x013c, { { RIG_REF_CYCLES, 100.0 / MHZ } } },
	{ 0x02d1, { { RIG_L2_HITS, 1 } } },
	INTEL_UOP_EVENTS(0x0100030d),
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 4,
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS },
};

/* A box freezes only while that is also enabled. */
#define FREEZE (BIT(8) | BIT(16))

static const struct event imc_events[] = {
	CAS_EVENTS(0x0304, 0x0c04),
	{}
};

static const struct box_spec imc = {
	PCI_CHANNEL_BOX(FREEZE),
	.bases = { PCI_AT(16, 0), PCI_AT(16, 1), PCI_AT(16, 4), PCI_AT(16, 5) },
	.events = imc_events,
};

/* Incoming data is of two classes, DRS and NCB. */
static const struct event qpi_events[] = {
	{ 0x000014, { { RIG_LINK_CLOCKS, 1 } } },
	{ 0x000201, { { RIG_LINK_IN_BYTES, 1.0 / 8 } } },
	{ 0x200802, { { RIG_LINK_IN_BYTES, 0.875 / 8 } } },
	{ 0x200403, { { RIG_LINK_IN_BYTES, 0.125 / 8 } } },
	QPI_OUT_EVENTS,
	{}
};

static const struct box_spec qpi = {
	PCI_BOX(FREEZE),
	.scope = RIG_LINK,
	.bases = { PCI_AT(8, 2), PCI_AT(9, 2) },
	.clock = RIG_LINK_CLOCKS,
	.events = qpi_events,
};

static const struct box_spec home_agent = {
	PCI_BOX(FREEZE),
	.scope = RIG_DIE,
	.bases = { PCI_AT(14, 1) },
	.clock = RIG_UNCORE_CLOCKS,
};

#define DATA_READS	.filter_mask = 0xff800000, .filter = 0x182ULL << 23

static const struct event cbo_events[] = {
	{ 0x0000, { { RIG_SLICE_CLOCKS, 1 } } },
	LOOKUP_EVENTS(0x3, 0x7c0000, 0x780000, 0x040000),
	{ 0x0137, { { RIG_SLICE_WRITEBACKS, 1 } }, 0x3 },
	{ 0x0e05, { { RIG_SLICE_BOUNCES, 1 } }, 0x3 },
	RING_EVENTS(0xc),
	QUEUE_EVENTS(INGRESS, 0x0111, 0x0113, 0x3),
	QUEUE_EVENTS(READ, 0x0136, 0x0135, 0x3, DATA_READS),
	QUEUE_EVENTS(MISS, 0x0336, 0x0335, 0x3, DATA_READS),
	QUEUE_EVENTS(REQUEST, 0x0836, 0x0835, 0x3),
	{}
};

/* However many cores the runner asks for, the part has 8 CBos at most. */
static bool has_cbo(const struct unit *slice)
{
	return slice->nth < 8;
}

static const struct box_spec cbo = {
	UNCORE_BOX(FREEZE),
	.scope = RIG_SLICE,
	.present = has_cbo,
	.stride = 0x20,
	.width = 44,
	.box_control = 0xd04,
	.control = 0xd10,
	.filters = { 0xd14 },
	.counter = 0xd16,
	.clock = RIG_SLICE_CLOCKS,
	.events = cbo_events,
};

static const struct box_spec pcu = {
	UNCORE_BOX(FREEZE),
	.scope = RIG_DIE,
	.width = 48,
	.box_control = 0xc24,
	.control = 0xc30,
	.filters = { 0xc34 },
	.counter = 0xc36,
	.clock = RIG_UNCORE_CLOCKS,
};

static const struct box_spec ubox = {
	.scope = RIG_DIE,
	.counters = 2,
	.width = 48,
	.select_mask = 0x1f84ffff,
	.control = 0xc10,
	.counter = 0xc16,
	.clock_control = 0xc08,
	.clock_counter = 0xc09,
	.clock = RIG_UNCORE_CLOCKS,
};

static const struct box_spec *const boxes[] = {
	&core, &imc, &qpi, &home_agent, &cbo, &pcu, &ubox, NULL
};

const struct machine machine = {
	.cpu = "SandyBridge,model=45,stepping=7,-hypervisor,model-id=" NAME,
	.smp = "8,sockets=2,cores=2,threads=2",
	.cmdline = "pci=lastbus=255",
	.mhz = MHZ,
	.channels = 4,
	.links = 2,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
};
