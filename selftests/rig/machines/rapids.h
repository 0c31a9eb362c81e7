/* SPDX-License-Identifier: GPL-2.0 */
/* What Sapphire and Granite Rapids share: all but their memory controllers. */
#ifndef RIG_RAPIDS_H
#define RIG_RAPIDS_H

#include "xeon.h"

#define UBOX		PCI_AT(0, 0)
#define DISCOVERY	PCI_AT(0, 1)
#define MMIO_BASE	0xd0000000
#define MMIO_PER_NODE	BIT(23)
#define TABLE		MMIO_BASE
#define CHANNEL(n)	(MMIO_BASE + 0x22800 + 0x8000 * (n))

/* The types of the discovery table */
enum { TYPE_CHA = 0, TYPE_IIO = 1, TYPE_PCU = 4, TYPE_IMC = 6, TYPE_UPI = 8,
	TYPE_CXLCM = 12, TYPE_CXLDP = 13, TYPE_HBM = 14 };

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(5, 8, 4),
	{}
};

/* DRAM's energy has the common unit again, and the cores are not metered. */
#define RAPIDS_REGISTERS(mhz)			\
	INTEL_REGISTERS(mhz, 14),		\
	INTEL_POWER_REGISTERS,			\
	TICKS(CORE, 0x660, CORE_C1),		\
	ENERGY(DIE, 0x619, DRAM_JOULES, 14),	\
	CONSTANT(0x639, 0)

/* A scan looks at a device's other functions only if it has function 0. */
#define LINK_FUNCTIONS(device)		\
	{ PCI_AT(device, 0), 0x3240 },	\
	{ PCI_AT(device, 1), 0x3241, .express = true }

/* Sapphire Rapids' ids. Of these, the later driver knows only the table's. */
static const struct pci_function pci[] = {
	{ UBOX, 0x3250 },
	{ DISCOVERY, 0x09a7, .express = true },
	LINK_FUNCTIONS(1),
	LINK_FUNCTIONS(2),
	LINK_FUNCTIONS(3),
	{}
};

static const struct range mmio[] = {
	{ MMIO_BASE, CHANNEL(MAX_BOXES) - 1 },
	{}
};

static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	INTEL_LOAD_EVENTS,
	INTEL_SLOT_EVENTS(6),
	INTEL_WALK_EVENTS(0x12, 0x13, 0x11, 0xf),
	INTEL_AVX512_FLOP_EVENTS,
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 8,
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS, { RIG_SLOTS, 6 } },
};

/* A select has no enable bit: it counts unless its low half is 0. */
#define DISCOVERED_BOX(mask)	DISCOVERED_BOX_OF(4, mask)
#define DISCOVERED_BOX_OF(count, mask)	\
	.counters = (count),		\
	.width = 48,			\
	.select_mask = (mask),		\
	.enable_bit = 0xffffffff,	\
	.has_box_control = true,	\
	.freeze_bits = BIT(0),		\
	.reset_controls = BIT(8),	\
	.reset_counters = BIT(9)

/* All of a channel's box_spec but its events. */
#define RAPIDS_CHANNEL_BOX						\
	DISCOVERED_BOX(0xff84ffff),					\
	.scope = RIG_CHANNEL,						\
	.space = SPACE_MMIO,						\
	.stride = CHANNEL(1) - CHANNEL(0),				\
	.box_control = CHANNEL(0),					\
	.control = CHANNEL(0) + 0x40,					\
	.control_stride = 4,						\
	.counter = CHANNEL(0) + 0x8,					\
	.counter_stride = 8,						\
	.clock_control = CHANNEL(0) + 0x54,				\
	.clock_counter = CHANNEL(0) + 0x38,				\
	.clock = RIG_CHANNEL_CLOCKS

/* The CAS commands of a channel, or of a sub-channel with that share of them */
#define RAPIDS_CAS_EVENTS(event, share)					\
	{ 0xcf00 | (event), { { RIG_READ_BYTES, (share) / 64 } } },	\
	{ 0xf000 | (event), { { RIG_WRITE_BYTES, (share) / 64 } } },	\
	{ 0xff00 | (event), { { RIG_READ_BYTES, (share) / 64 },		\
			      { RIG_WRITE_BYTES, (share) / 64 } } }

static const struct event upi_events[] = {
	UPI_EVENTS,
	{}
};

static const struct box_spec upi = {
	DISCOVERED_BOX(0xffffffff84ffff),
	.scope = RIG_LINK,
	.space = SPACE_PCI,
	.bases = { PCI_AT(1, 1), PCI_AT(2, 1), PCI_AT(3, 1) },
	.box_control = 0x318,
	.control = 0x350,
	.control_stride = 8,
	.control_size = 8,
	.counter = 0x320,
	.counter_stride = 8,
	.clock = RIG_LINK_CLOCKS,
	.events = upi_events,
};

/* Only counter 0 counts occupancy. */
#define TOR_EVENTS(queue, mask)						\
	{ (mask) | 0x36, { { RIG_##queue##_OCCUPANCY, 1 } }, 0x1 },	\
	{ (mask) | 0x35, { { RIG_##queue##_INSERTS, 1 } } }

static const struct event cha_events[] = {
	{ 0x0001, { { RIG_SLICE_CLOCKS, 1 } } },
	{ 0x1fc10000ff34, { { RIG_SLICE_HITS, 1 }, { RIG_SLICE_MISSES, 1 } } },
	{ 0x1fc100000134, { { RIG_SLICE_MISSES, 1 } } },
	{ 0x0137, { { RIG_SLICE_WRITEBACKS, 1 } } },
	TOR_EVENTS(READ, 0xc817ff00000100),
	TOR_EVENTS(MISS, 0xc817fe00000100),
	TOR_EVENTS(REQUEST, 0xc001ff0000ff00),
	HOME_EVENTS(0x50),
	ICX_DDIO_EVENTS,
	{}
};

static const struct box_spec cha = {
	DISCOVERED_BOX(0xffffffffff85ffff),
	.scope = RIG_SLICE,
	.stride = 0x10,
	.box_control = 0x2000,
	.control = 0x2002,
	.counter = 0x2008,
	.filters = { 0x200e },
	.clock = RIG_SLICE_CLOCKS,
	.events = cha_events,
};

static const struct event iio_events[] = { EIGHT_PORT_EVENTS, {} };

static const struct box_spec iio = {
	DISCOVERED_BOX(0x7ffffff84ffff),
	.scope = RIG_STACK,
	.stride = 0x10,
	.box_control = 0x3000,
	.control = 0x3002,
	.counter = 0x3008,
	.clock = RIG_PCU_CLOCKS,
	.events = iio_events,
};

static const struct event pcu_events[] = { LIMIT_EVENTS(0x01), {} };

static const struct box_spec pcu = {
	DISCOVERED_BOX(0xff84ffff),
	.scope = RIG_DIE,
	.box_control = 0x2fc0,
	.control = 0x2fc2,
	.counter = 0x2fc8,
	.clock = RIG_PCU_CLOCKS,
	.events = pcu_events,
};

static bool has_more_memory(const struct unit *die)
{
	return option("more_memory", 0);
}

/* Boxes of HBM and CXL, in the places of the last channels: "-o more_memory=1" */
#define MORE_MEMORY_BOX(nth, count, step, list)				\
	DISCOVERED_BOX_OF(count, 0xff84ffff),				\
	.scope = RIG_DIE,						\
	.space = SPACE_MMIO,						\
	.present = has_more_memory,					\
	.bases = { CHANNEL(MAX_BOXES - 1 - (nth)) },			\
	.control = 0x50,						\
	.control_stride = (step),					\
	.counter = 0x8,							\
	.counter_stride = 8,						\
	.clock = RIG_PCU_CLOCKS,					\
	.events = (list)

/* The machine's own */
static const struct box_spec imc, cxlcm, cxldp_or_hbm;

static const struct box_spec *const boxes[] = {
	&core, &imc, &upi, &cha, &iio, &pcu, &cxlcm, &cxldp_or_hbm, NULL
};

/* The slices' clock is the uncore's. */
static double rate_factor(const struct unit *unit, enum rig_quantity id)
{
	return id != RIG_UNCORE_CLOCKS;
}

static void add_discovery_table(unsigned int last_type)
{
	const struct discovered list[] = {
		{ &cha, TYPE_CHA }, { &imc, TYPE_IMC }, { &upi, TYPE_UPI },
		{ &iio, TYPE_IIO }, { &pcu, TYPE_PCU }, { &cxlcm, TYPE_CXLCM },
		{ &cxldp_or_hbm, last_type }, {}
	};

	discovery_add(list, DISCOVERY, TABLE);
}

#define RAPIDS_MACHINE			\
	.cmdline = "pci=lastbus=255",	\
	.links = 3,			\
	.stacks = 3,			\
	.cpuid = cpuid,			\
	.pci = pci,			\
	.mmio = mmio,			\
	.mmio_stride = MMIO_PER_NODE,	\
	.rate_factor = rate_factor

#endif
