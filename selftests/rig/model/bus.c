// SPDX-License-Identifier: GPL-2.0
/* Finds the register that an access means, and says what absent ones do. */
#include "model.h"

#define PCI_BUS(node)		((0x3fULL + 0x20ULL * (node)) << 20)
#define PCI_FUNCTION_MASK	(~0xfffULL)
#define PCI_VENDOR_INTEL	0x8086
#define PCI_CLASS_PERIPHERAL	0x088000
#define PCI_CLASS_BRIDGE	0x060400
#define PCI_HEADER_OF_BRIDGE	0x00010000
#define PCI_MULTIFUNCTION	0x00800000
#define PCI_HAS_CAPABILITIES	0x00100000
#define PCI_EXPRESS_OFFSET	0x40
#define PCI_EXPRESS_ENDPOINT	0x00920010	/* in the root complex */

/*
 * The MSRs of monitoring hardware, which fault unless the machine has them.
 * QEMU, which keeps the others, reads any that it does not know as zero.
 */
static const struct range monitoring_msrs[] = {
	{ 0x34, 0x34 },			/* SMI count */
	{ 0xc1, 0xca },			/* core counters */
	{ 0xe7, 0xe8 },			/* MPERF, APERF */
	{ 0x186, 0x18f },		/* event selects */
	{ 0x19c, 0x19c },		/* core temperature */
	{ 0x1b1, 0x1b1 },		/* package temperature */
	{ 0x309, 0x30f },		/* fixed counters */
	{ 0x38d, 0x396 },		/* global controls */
	{ 0x3f8, 0x3ff },		/* residencies */
	{ 0x4c1, 0x4ca },		/* full-width counters */
	{ 0x606, 0x66f },		/* RAPL, more residencies */
	{ 0x700, 0x7ff },		/* uncore */
	{ 0xc00, 0xc7f },
	{ 0xd00, 0xd8f },
	{ 0xdb0, 0xfff },
	{ 0x1900, 0x19ff },		/* core counters, from version 6 */
	{ 0x2000, 0x3fff },		/* uncore, from Sapphire Rapids */
	{ 0xc00000e9, 0xc00000e9 },	/* AMD: IRPERF */
	{ 0xc0000300, 0xc0000303 },	/* global controls */
	{ 0xc0010000, 0xc0010007 },	/* legacy counters */
	{ 0xc0010200, 0xc001029b },	/* core, L3, fabric, RAPL */
	{ 0xc0010800, 0xc001087f },	/* UMC */
	{}
};

static GHashTable *regs;

/* MSRs and RDPMC are per CPU; the other buses are the same for all. */
static void *key(enum rig_bus bus, unsigned int cpu, uint64_t address)
{
	uint64_t viewer = bus <= RIG_BUS_RDPMC ? cpu : 0;

	return GSIZE_TO_POINTER((uint64_t)bus << 60 | viewer << 48 | address);
}

static unsigned int hash(const void *key)
{
	uint64_t bits = GPOINTER_TO_SIZE(key);

	return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ULL >> 32;
}

static void map_for_cpus(enum rig_bus bus, struct reg *reg,
			 const struct unit *unit, uint64_t address)
{
	bool seen = false;

	for (; !seen; unit = unit->parent) {
		for (struct unit **cpu = units[RIG_CPU]; *cpu; cpu++) {
			if (!unit_holds(unit, *cpu))
				continue;
			g_hash_table_insert(regs,
					    key(bus, (*cpu)->cpu, address),
					    reg);
			seen = true;
		}
	}
}

uint64_t bus_locate(const struct unit *unit, enum space space, uint64_t address)
{
	if (space == SPACE_PCI)
		return address + PCI_BUS(unit->node);
	if (space == SPACE_MMIO)
		return address + unit->node * machine.mmio_stride;
	return address;
}

void bus_map(struct reg reg, const struct unit *unit, enum space space,
	     uint64_t address)
{
	enum rig_bus bus = space == SPACE_MMIO ? RIG_BUS_MMIO : RIG_BUS_PCI;
	struct reg *copy = g_memdup2(&reg, sizeof(reg));

	copy->address = bus_locate(unit, space, address);
	copy->size = space == SPACE_MSR ? 8 : reg.size ?: 4;
	copy->beyond_core = unit->scope != RIG_CPU && unit->scope != RIG_CORE;
	if (space == SPACE_MSR) {
		map_for_cpus(RIG_BUS_MSR, copy, unit, address);
		return;
	}
	for (unsigned int i = 0; i < copy->size; i += 4)
		g_hash_table_insert(regs, key(bus, 0, copy->address + i), copy);
}

void bus_map_rdpmc(struct reg reg, const struct unit *unit, uint32_t index)
{
	reg.address = index;
	reg.size = 8;
	map_for_cpus(RIG_BUS_RDPMC, g_memdup2(&reg, sizeof(reg)), unit, index);
}

static uint64_t read_index(struct reg *reg)
{
	return reg->index;
}

/* The owner marks a function's first register as such. */
static void add_function(const struct pci_function *function,
			 const struct unit *die)
{
	enum space space = function->space ?: SPACE_PCI;
	unsigned int bus = bus_locate(die, space, function->address) >> 20;
	struct reg reg = { .read = read_index, .owner = &regs };
	bool bridge = function->class == PCI_CLASS_BRIDGE;

	reg.index = (unsigned int)function->device_id << 16 |
		    (function->vendor_id ?: PCI_VENDOR_INTEL);
	bus_map(reg, die, space, function->address);
	reg.index = (function->class ?: PCI_CLASS_PERIPHERAL) << 8;
	bus_map(reg, die, space, function->address + 0x8);
	reg.index = PCI_MULTIFUNCTION | (bridge ? PCI_HEADER_OF_BRIDGE : 0);
	bus_map(reg, die, space, function->address + 0xc);
	reg.index = bus | (bus + 1) << 8 | (bus + 1) << 16;
	if (bridge)
		bus_map(reg, die, space, function->address + 0x18);
	if (!function->express)
		return;
	reg.index = PCI_HAS_CAPABILITIES;
	bus_map(reg, die, space, function->address + 0x4);
	reg.index = PCI_EXPRESS_OFFSET;
	bus_map(reg, die, space, function->address + 0x34);
	reg.index = PCI_EXPRESS_ENDPOINT;
	bus_map(reg, die, space, function->address + PCI_EXPRESS_OFFSET);
}

void bus_build(void)
{
	const struct pci_function *function;
	const struct range *range;

	regs = g_hash_table_new(hash, NULL);
	for (struct unit **die = units[RIG_DIE]; *die; die++) {
		for (function = machine.pci; function && function->device_id;
		     function++)
			if (!function->present || function->present(*die))
				add_function(function, *die);
		for (range = machine.mmio; range && range->last; range++)
			host->map_mmio(bus_locate(*die, SPACE_MMIO, range->first),
				       range->last - range->first + 1);
	}
}

static enum rig_result unmapped(struct rig_access *access)
{
	uint64_t address = access->address;
	const struct reg *id;

	switch (access->bus) {
	case RIG_BUS_MSR:
		for (const struct range *r = monitoring_msrs; r->last; r++)
			if (address >= r->first && address <= r->last)
				return RIG_FAULT;
		return RIG_PASS;
	case RIG_BUS_RDPMC:
		return RIG_FAULT;
	case RIG_BUS_PCI:
		id = g_hash_table_lookup(regs, key(RIG_BUS_PCI, 0, address &
						   PCI_FUNCTION_MASK));
		if (!id || id->owner != &regs)
			return RIG_PASS;
		break;
	case RIG_BUS_MMIO:
		break;
	}
	if (!access->write)
		access->value = 0;
	return RIG_DONE;
}

/* For an MSR: whether it belongs to a package or a box */
bool bus_is_beyond_core(const struct rig_access *access)
{
	struct reg *reg = g_hash_table_lookup(regs, key(access->bus, access->cpu, access->address));

	return reg && reg->beyond_core;
}

enum rig_result bus_access(struct rig_access *access)
{
	bool bytes = access->bus > RIG_BUS_RDPMC;
	uint64_t address = access->address & (bytes ? ~3ULL : ~0ULL);
	uint64_t mask = width_mask(access->size * 8), value;
	unsigned int shift;
	struct reg *reg;

	reg = g_hash_table_lookup(regs, key(access->bus, access->cpu, address));
	if (!reg)
		return unmapped(access);
	shift = (access->address - reg->address) * 8;
	if (!access->write) {
		access->value = reg->read(reg) >> shift & mask;
		return RIG_DONE;
	}
	value = (access->value & mask) << shift;
	if (access->size < reg->size)
		value |= reg->read(reg) & ~(mask << shift);
	if (reg->write && reg->write(reg, value))
		return RIG_DONE;
	return bytes ? RIG_DONE : RIG_FAULT;
}
