// SPDX-License-Identifier: GPL-2.0
/*
 * Ice Lake-SP: four memory controllers in MMIO, and CHAs whose filters are in
 * their control registers. The kernel offers three channels of each controller,
 * of which the third does not exist and reads zero.
 */
#include "stacks.h"
#include "xeon.h"

#define NAME		"Intel(R) Xeon(R) Gold 6330 CPU @ 2.00GHz"
#define MHZ		2000
#define CHAS		2
#define UBOX		PCI_AT(0, 0)
#define MEMORY_BARS	PCI_AT(0, 1)
#define CAPABILITIES	PCI_AT(30, 3)

#define MMIO_BASE	0xd0000000
#define MMIO_PER_NODE	BIT(23)
#define CONTROLLER(n)	(0x80000 * (n))

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(5, 8, 4),
	{}
};

static uint64_t mmio_base(const struct unit *die)
{
	return MMIO_BASE / MMIO_PER_NODE + die->node;
}

#define CONTROLLER_BAR(n) \
	PCI_CONSTANT(MEMORY_BARS + 0xd8 + 4 * (n), CONTROLLER(n) >> 12)

/* A device on each root bus has the stack's id, which is not the number of its box. */
#define STACK_ID(n)		PCI_CONSTANT(ROOT_BUS(n) + 0x3f4, ((n) + 1) % STACKS << 4)
#define STACK_FUNCTION(n)	{ ROOT_BUS(n), 0x09a2, .express = true }
#define EACH_STACK(what)	what(0), what(1), what(2), what(3), what(4), what(5)

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, 14),
	INTEL_POWER_REGISTERS,
	EACH_STACK(STACK_ID),
	TICKS(CORE, 0x660, CORE_C1),
	ENERGY(DIE, 0x619, DRAM_JOULES, 16),
	CONSTANT(0x639, 0),		/* the cores are not metered */
	NODE_REGISTERS(UBOX + 0xc0, UBOX + 0xd4),
	PCI_CONSTANT(CAPABILITIES + 0x9c, BIT(CHAS) - 1),
	{ REG_CONSTANT, RIG_DIE, MEMORY_BARS + 0xd0, .space = SPACE_PCI,
	  .value_for = mmio_base },
	CONTROLLER_BAR(0),
	CONTROLLER_BAR(1),
	CONTROLLER_BAR(2),
	CONTROLLER_BAR(3),
	{}
};

static const struct pci_function pci[] = {
	{ UBOX, 0x3450 },
	{ MEMORY_BARS, 0x3451 },
	{ PCI_AT(2, 0), 0x3440 },	/* links */
	{ PCI_AT(2, 1), 0x3441 },
	{ PCI_AT(3, 0), 0x3440 },
	{ PCI_AT(3, 1), 0x3441 },
	{ PCI_AT(4, 0), 0x3440 },
	{ PCI_AT(4, 1), 0x3441 },
	{ PCI_AT(30, 0), 0x3458 },
	{ CAPABILITIES, 0x345b },
	EACH_STACK(STACK_FUNCTION),
	STACK_DEVICES(0x347a),
	{}
};

static const struct range mmio[] = {
	{ MMIO_BASE, MMIO_BASE + CONTROLLER(4) - 1 },
	{}
};

/*
 * The front end's event includes dropped uops, and the back end's leaves out
 * the five slots that each clear costs. Both are shares of the front end's
 * and the retiring slots here, so that a formula without them is wrong.
 */
static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	INTEL_LOAD_EVENTS,
	INTEL_WALK_EVENTS(0x08, 0x49, 0x85, 0xf),
	INTEL_AVX512_FLOP_EVENTS,
	{ 0x01a4, { { RIG_SLOTS, 5 } } },
	{ 0x02c2, { { RIG_RETIRING, 5 } } },
	{ 0x019c, { { RIG_FRONTEND_BOUND, 5.5 } } },
	{ 0x100d, { { RIG_FRONTEND_BOUND, 0.5 } } },
	{ 0x02a4, { { RIG_SLOTS, 5 }, { RIG_RETIRING, -5.5 },
		    { RIG_BAD_SPECULATION, -5 }, { RIG_FRONTEND_BOUND, -5 } } },
	{ 0x0104010d, { { RIG_RETIRING, 0.1 } } },
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 8,
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS, { RIG_SLOTS, 5 } },
};

static const struct event imc_events[] = {
	CAS_EVENTS(0x0f04, 0x3004),
	ROW_EVENTS(0x0b01, 0x0c02),
	READ_QUEUE_EVENTS(0x0080, 0x0110, 0.625),
	READ_QUEUE_EVENTS(0x0081, 0x0210, 0.375),
	{}
};

static bool has_channel(const struct unit *channel)
{
	return channel->nth % 3 < 2;
}

#define CHANNEL(n, i)	(MMIO_BASE + CONTROLLER(n) + 0x22800 + 0x4000 * (i))
#define CHANNELS(n)	CHANNEL(n, 0), CHANNEL(n, 1), CHANNEL(n, 2)

static const struct box_spec imc = {
	UNCORE_BOX(BIT(8)),
	.scope = RIG_CHANNEL,
	.space = SPACE_MMIO,
	.present = has_channel,
	.bases = { CHANNELS(0), CHANNELS(1), CHANNELS(2), CHANNELS(3) },
	.width = 48,
	.control = 0x40,
	.control_stride = 4,
	.counter = 0x8,
	.counter_stride = 8,
	.clock_control = 0x54,
	.clock_counter = 0x38,
	.half_clock = true,
	.clock = RIG_CHANNEL_CLOCKS,
	.events = imc_events,
};

static const struct event upi_events[] = {
	UPI_EVENTS,
	{}
};

static const struct box_spec upi = {
	UPI_BOX,
	.bases = { PCI_AT(2, 1), PCI_AT(3, 1), PCI_AT(4, 1) },
	.box_control = 0x318,
	.counter = 0x320,
	.events = upi_events,
};

static const struct event cha_events[] = {
	{ 0x0000, { { RIG_SLICE_CLOCKS, 1 } } },
	{ 0x1bc10000ff34, { { RIG_SLICE_HITS, 1 }, { RIG_SLICE_MISSES, 1 } } },
	{ 0x1bc100000134, { { RIG_SLICE_MISSES, 1 } } },
	{ 0x0137, { { RIG_SLICE_WRITEBACKS, 1 } } },
	MESH_BOUNCE_EVENTS(0xaa, 0xac),
	QUEUE_EVENTS(INGRESS, 0x0111, 0x0113, 0xf),
	QUEUE_EVENTS(READ, 0xc817ff00000136, 0xc817ff00000135, 0xf),
	QUEUE_EVENTS(MISS, 0xc817fe00000136, 0xc817fe00000135, 0xf),
	QUEUE_EVENTS(REQUEST, 0xc001ff00000136, 0xc001ff00000135, 0xf),
	HOME_EVENTS(0x50),
	ICX_DDIO_EVENTS,
	{}
};

static const struct box_spec cha = {
	SLICE_BOX(0x3ffffffffa4ffff),
	.stride = 0xe,
	.events = cha_events,
};

static const struct event iio_events[] = { EIGHT_PORT_EVENTS, {} };

static const struct box_spec iio = {
	STACK_BOX(0x7ffffffa4ffff),
	.bases = { 0xa50, 0xa70, 0xa90, 0xae0, 0xb00, 0xb20 },
	.counter = 1,
	.control = 8,
	.events = iio_events,
};

static const struct event pcu_events[] = { LIMIT_EVENTS(0x00), {} };
static const struct box_spec pcu = { POWER_BOX, .events = pcu_events };
static const struct box_spec ubox = { UBOX_COUNTERS };

static const struct box_spec *const boxes[] = {
	&core, &imc, &upi, &cha, &iio, &pcu, &ubox, NULL
};

static double rate_factor(const struct unit *unit, enum rig_quantity id)
{
	return unit->scope != RIG_CHANNEL || has_channel(unit);
}

const struct machine machine = {
	.cpu = "SandyBridge,model=106,stepping=6,-hypervisor,model-id=" NAME,
	.smp = "2,sockets=2,cores=1,threads=1",
	.cmdline = "pci=lastbus=255",
	.mhz = MHZ,
	.tcc_offset_bits = 6,
	.channels = 12,
	.links = 3,
	.slices = CHAS,
	.stacks = STACKS,
	.link_bytes_per_clock = UPI_BYTES_PER_CLOCK,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
	.mmio = mmio,
	.mmio_stride = MMIO_PER_NODE,
	.rate_factor = rate_factor,
};
