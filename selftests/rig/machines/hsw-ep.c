// SPDX-License-Identifier: GPL-2.0
/*
 * Haswell-EP: DRAM energy has a unit of its own, and each of the two memory
 * controllers has only the first two of its four channels.
 */
#include "xeon.h"

#define NAME		"Intel(R) Xeon(R) CPU E5-2680 v3 @ 2.50GHz"
#define MHZ		2500
#define UBOX		PCI_AT(16, 5)
#define HOME_AGENT	PCI_AT(18, 1)

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(3, 4, 3),
	{}
};

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, 14),
	INTEL_C3_C7_REGISTERS,
	INTEL_POWER_REGISTERS,
	ENERGY(DIE, 0x619, DRAM_JOULES, 16),
	CONSTANT(0x639, 0),		/* the cores are not metered */
	STORAGE(DIE, 0x720),		/* box controls of the ring's bridges */
	STORAGE(DIE, 0x72a),
	STORAGE(DIE, 0x734),
	STORAGE(DIE, 0x73e),
	NODE_REGISTERS(UBOX + 0x40, UBOX + 0x54),
	{}
};

static const struct pci_function pci[] = {
	{ PCI_AT(8, 0), 0x2f80 },	/* QPI link 0 */
	{ PCI_AT(8, 2), 0x2f32 },
	{ PCI_AT(9, 0), 0x2f90 },	/* QPI link 1 */
	{ PCI_AT(9, 2), 0x2f33 },
	{ PCI_AT(16, 0), 0x2f1d },
	{ UBOX, 0x2f1e },
	{ PCI_AT(18, 0), 0x2fa0 },
	{ HOME_AGENT, 0x2f30 },
	{ PCI_AT(20, 0), 0x2fb0 },	/* memory channels 0 and 1 */
	{ PCI_AT(20, 1), 0x2fb1 },
	{ PCI_AT(23, 0), 0x2fd0 },	/* 4 and 5 */
	{ PCI_AT(23, 1), 0x2fd1 },
	{}
};

static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	{ 0xff24, { { RIG_L2_HITS, 1 }, { RIG_L2_MISSES, 1 } } },
	{ 0x3f24, { { RIG_L2_MISSES, 1 } } },
	INTEL_UOP_EVENTS(0x0100030d),
	INTEL_WALK_EVENTS(0x08, 0x49, 0x85, 0xf),
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 4,
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS },
};

static const struct event imc_events[] = {
	CAS_EVENTS(0x0304, 0x0c04),
	ROW_EVENTS(0x0b01, 0x0102),
	{}
};

static bool has_channel(const struct unit *channel)
{
	return channel->nth % 4 < 2;
}

static const struct box_spec imc = {
	PCI_CHANNEL_BOX(BIT(8)),
	.present = has_channel,
	.bases = { PCI_AT(20, 0), PCI_AT(20, 1),
		   [4] = PCI_AT(23, 0), PCI_AT(23, 1) },
	.events = imc_events,
};

/* No event is known to count incoming data. */
static const struct event qpi_events[] = {
	{ 0x0014, { { RIG_LINK_CLOCKS, 1 } } },
	QPI_OUT_EVENTS,
	LINK_STATE_EVENTS(0x0d, 0x12),
	{}
};

static const struct box_spec qpi = {
	PCI_BOX(BIT(8)),
	.scope = RIG_LINK,
	.bases = { PCI_AT(8, 2), PCI_AT(9, 2) },
	.clock = RIG_LINK_CLOCKS,
	.events = qpi_events,
};

#define DATA_READS	.filter_mask = 0xfffULL << 52, .filter = 0x182ULL << 52

/* All of devices' requests with an opcode, and those that miss; writes need their thread. */
#define DEVICE_EVENTS(what, control, mask, bits)			\
	{ (control) | 0x0135, { SPREAD(IO_##what##_BYTES, 1) }, 0, mask, bits },\
	{ (control) | 0x0335, { SPREAD(IO_##what##_MISSED_BYTES, 1) }, 0, mask, bits }

static const struct event cbo_events[] = {
	{ 0x0000, { { RIG_SLICE_CLOCKS, 1 } } },
	LOOKUP_EVENTS(0xf, 0xfe0000, 0xfc0000, 0x020000),
	{ 0x0137, { { RIG_SLICE_WRITEBACKS, 1 } } },
	{ 0x1605, { { RIG_SLICE_BOUNCES, 1 } } },
	RING_EVENTS(0xf),
	QUEUE_EVENTS(INGRESS, 0x0111, 0x0113, 0xf),
	QUEUE_EVENTS(READ, 0x0136, 0x0135, 0xf, DATA_READS),
	QUEUE_EVENTS(MISS, 0x0336, 0x0335, 0xf, DATA_READS),
	QUEUE_EVENTS(REQUEST, 0x0836, 0x0835, 0xf),
	DEVICE_EVENTS(READ, 0, 0xfffULL << 52, 0x19eULL << 52),
	DEVICE_EVENTS(WRITE, BIT(19), 0xfffULL << 52 | 0x3f, 0x1c8ULL << 52 | 0x3e),
	{}
};

static const struct box_spec cbo = {
	SLICE_BOX(0xffacffff),
	.stride = 0x10,
	.events = cbo_events,
};

static const struct event ha_events[] = { HOME_EVENTS(0x01), {} };

/* The second is only on larger dies. */
static const struct box_spec ha = {
	PCI_BOX(BIT(8)),
	.scope = RIG_DIE,
	.bases = { HOME_AGENT },
	.clock = RIG_UNCORE_CLOCKS,
	.events = ha_events,
};

static const struct event pcu_events[] = { LIMIT_EVENTS(0x00), {} };
static const struct box_spec pcu = { POWER_BOX, .events = pcu_events };
static const struct box_spec ubox = { UBOX_COUNTERS };

static const struct box_spec *const boxes[] = {
	&core, &imc, &qpi, &cbo, &ha, &pcu, &ubox, NULL
};

static double rate_factor(const struct unit *unit, enum rig_quantity id)
{
	return unit->scope != RIG_CHANNEL || has_channel(unit);
}

const struct machine machine = {
	.cpu = "SandyBridge,model=63,stepping=2,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=2,threads=1",
	.cmdline = "pci=lastbus=255",
	.mhz = MHZ,
	.tcc_offset_bits = 4,
	.channels = 6,
	.links = 2,
	.stacks = 1,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
	.rate_factor = rate_factor,
};
