// SPDX-License-Identifier: GPL-2.0
/*
 * Skylake-SP: 6 memory channels, 3 UPI links, and CHAs on a mesh. With dies=2
 * in its topology it is a Cascade Lake-AP, which has the same model number.
 */
#include "stacks.h"
#include "xeon.h"

#define NAME		"Intel(R) Xeon(R) Gold 6130 CPU @ 2.10GHz"
#define MHZ		2100
#define CHAS		3
#define UBOX		PCI_AT(8, 0)
#define CAPABILITIES	PCI_AT(30, 3)

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(4, 4, 3),
	{}
};

/* A byte for each stack, and a valid bit */
static uint64_t root_buses(const struct unit *die)
{
	uint64_t buses = BIT(63);

	for (int n = 0; n < STACKS; n++)
		buses |= bus_locate(die, SPACE_PCI, ROOT_BUS(n)) >> 20 << 8 * n;
	return buses;
}

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, 14),
	INTEL_POWER_REGISTERS,
	{ REG_CONSTANT, RIG_DIE, 0x300, .value_for = root_buses },
	ENERGY(DIE, 0x619, DRAM_JOULES, 16),
	/* For turbostat: ranges of power, DRAM's limit, idle latencies and TDP levels. */
	CONSTANT(0x614, 150ULL * 8),
	CONSTANT(0x61c, 35ULL * 8),
	CONSTANT(0x618, 0),
	CONSTANT(0x60a, 0),
	CONSTANT(0x60b, 0),
	CONSTANT(0x60c, 0),
	CONSTANT(0x648, 0), CONSTANT(0x649, 0), CONSTANT(0x64a, 0),
	CONSTANT(0x64b, 0), CONSTANT(0x64c, 0),
	/* A client's idle states and its cores' energy read zero. */
	CONSTANT(0x3fc, 0),
	CONSTANT(0x3fe, 0),
	CONSTANT(0x3f8, 0),
	CONSTANT(0x3fa, 0),
	CONSTANT(0x639, 0),
	NODE_REGISTERS(UBOX + 0xc0, UBOX + 0xd4),
	PCI_CONSTANT(CAPABILITIES + 0x9c, BIT(CHAS) - 1),
	{}
};

/* A function is found only if its device has a function 0. */
static const struct pci_function pci[] = {
	{ UBOX, 0x2014 },
	{ PCI_AT(10, 0), 0x2040 },	/* memory controller 0 */
	{ PCI_AT(10, 2), 0x2042 },
	{ PCI_AT(10, 6), 0x2046 },
	{ PCI_AT(11, 0), 0x2048 },
	{ PCI_AT(11, 2), 0x204a },
	{ PCI_AT(12, 0), 0x2040 },	/* memory controller 1 */
	{ PCI_AT(12, 2), 0x2042 },
	{ PCI_AT(12, 6), 0x2046 },
	{ PCI_AT(13, 0), 0x2048 },
	{ PCI_AT(13, 2), 0x204a },
	{ PCI_AT(14, 0), 0x2058 },	/* links */
	{ PCI_AT(15, 0), 0x2058 },
	{ PCI_AT(16, 0), 0x2058 },
	{ PCI_AT(30, 0), 0x2080 },
	{ CAPABILITIES, 0x2083 },
	STACK_DEVICES(0x2032),
	{}
};

static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	INTEL_LOAD_EVENTS,
	INTEL_UOP_EVENTS(0x010d),
	INTEL_WALK_EVENTS(0x08, 0x49, 0x85, 0xf),
	INTEL_AVX512_FLOP_EVENTS,
	/* Reads from local and from remote memory, with what pcm-numa has in the two filters */
	{ 0x01b7, { SPREAD(READ_BYTES, 1), SPREAD(REMOTE_READ_BYTES, -1) },
	  .filter_mask = 0xffffffff, .filter = 0xc4008fff },
	{ 0x01bb, { { RIG_REMOTE_READ_BYTES, 1.0 / 64, ELSEWHERE } },
	  .filter_mask = 0xffffff00ULL << 32, .filter = 0xf8008f00ULL << 32 },
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 4,
	.filters = { 0x1a6, 0x1a7 },
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS },
};

static const struct event imc_events[] = {
	CAS_EVENTS(0x0304, 0x0c04),
	ROW_EVENTS(0x0b01, 0x0102),
	READ_QUEUE_EVENTS(0x0080, 0x0010, 1.0),
	{}
};

static const struct box_spec imc = {
	PCI_CHANNEL_BOX(BIT(8)),
	.bases = { PCI_AT(10, 2), PCI_AT(10, 6), PCI_AT(11, 2),
		   PCI_AT(12, 2), PCI_AT(12, 6), PCI_AT(13, 2) },
	.events = imc_events,
};

static const struct event upi_events[] = {
	UPI_EVENTS,
	{}
};

static const struct box_spec upi = {
	UPI_BOX,
	.bases = { PCI_AT(14, 0), PCI_AT(15, 0), PCI_AT(16, 0) },
	.box_control = 0x378,
	.counter = 0x318,
	.events = upi_events,
};

/* Local and remote, near memory and not, and then an opcode or all of them */
#define REQUESTS(bits)	.filter_mask = ~0ULL << 32, .filter = (bits) << 32
#define DATA_READS	REQUESTS(0x33ULL | 0x202 << 9)
#define ANY_OPCODE	REQUESTS(0x33ULL | BIT(3))

static const struct event cha_events[] = {
	{ 0x0000, { { RIG_SLICE_CLOCKS, 1 } } },
	LOOKUP_EVENTS(0xf, 0x7fe0000, 0x1e00000, 0x020000),
	{ 0x0137, { { RIG_SLICE_WRITEBACKS, 1 } } },
	MESH_BOUNCE_EVENTS(0xa0, 0xa1),
	QUEUE_EVENTS(INGRESS, 0x0111, 0x0113, 0xf),
	QUEUE_EVENTS(READ, 0x3136, 0x3135, 0xf, DATA_READS),
	QUEUE_EVENTS(MISS, 0x2136, 0x2135, 0xf, DATA_READS),
	QUEUE_EVENTS(REQUEST, 0x3136, 0x3135, 0xf, ANY_OPCODE),
	HOME_EVENTS(0x50),
	DDIO_EVENTS(READ, 0x1435, 0x2435, REQUESTS(0x33ULL | 0x21e << 9)),
	DDIO_EVENTS(WRITE, 0x1435, 0x2435, REQUESTS(0x33ULL | 0x248 << 9)),
	{}
};

static const struct box_spec cha = {
	SLICE_BOX(0xffa4ffff),
	.stride = 0x10,
	.events = cha_events,
};

static const struct event iio_events[] = { STACK_EVENTS(0x70f000000000, 1.0), {} };

static const struct box_spec iio = {
	STACK_BOX(0x7fffffa4ffff),
	.stride = 0x20,
	.box_control = 0xa40,
	.counter = 0xa41,
	.control = 0xa48,
	.events = iio_events,
};

static const struct event pcu_events[] = { LIMIT_EVENTS(0x00), {} };
static const struct box_spec pcu = { POWER_BOX, .events = pcu_events };
static const struct box_spec ubox = { UBOX_COUNTERS };

static const struct box_spec *const boxes[] = {
	&core, &imc, &upi, &cha, &iio, &pcu, &ubox, NULL
};

const struct machine machine = {
	.cpu = "SandyBridge,model=85,stepping=4,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=1,threads=2",
	.cmdline = "pci=lastbus=255",
	.mhz = MHZ,
	.tcc_offset_bits = 4,
	.channels = 6,
	.links = 3,
	.slices = CHAS,
	.stacks = STACKS,
	.link_bytes_per_clock = UPI_BYTES_PER_CLOCK,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
};
