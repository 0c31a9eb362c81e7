// SPDX-License-Identifier: GPL-2.0
/*
 * From Sapphire Rapids on, a table in each die's MMIO tells the driver where
 * the uncore boxes are. It is made here from the boxes' own specs.
 */
#include "model.h"

#define ENTRY_WORDS		3
#define GLOBAL_CONTROL_MSR	0x2ff0
#define PCI_BAR0		0x10

static const uint64_t access_types[] = {
	[SPACE_MSR] = 0,
	[SPACE_MMIO] = 1ULL << 62,
	[SPACE_PCI] = 2ULL << 62,
};

static const struct {
	unsigned int offset;
	uint32_t value;
} capability[] = {
	{ 0x100, 0x00010023 },	/* vendor-specific, and the last */
	{ 0x104, 0x01018086 },	/* Intel's, 16 bytes long */
	{ 0x108, 1 },		/* describes performance monitors */
	{ 0x10c, 0 },		/* in BAR 0 */
};

static uint64_t read_constant(struct reg *reg)
{
	return *(const uint64_t *)reg->owner;
}

static void map_constant(const struct unit *die, enum space space,
			 uint64_t address, uint64_t value)
{
	struct reg reg = {
		.read = read_constant,
		.owner = g_memdup2(&value, sizeof(value)),
		.size = space == SPACE_MMIO ? 8 : 4,
	};

	bus_map(reg, die, space, address);
}

static void map_entry(const struct unit *die, uint64_t table, uint64_t entry,
		      const uint64_t words[ENTRY_WORDS])
{
	for (unsigned int i = 0; i < ENTRY_WORDS; i++)
		map_constant(die, SPACE_MMIO,
			     table + 8 * (entry * ENTRY_WORDS + i), words[i]);
}

static void describe(uint64_t words[ENTRY_WORDS], const struct discovered *kind,
		     const struct unit *unit)
{
	const struct box_spec *box = kind->box;

	words[0] = box->counters | (box->control - box->box_control) << 8 |
		   box->width << 16 | (box->counter - box->box_control) << 24 |
		   access_types[box->space];
	words[1] = bus_locate(unit, box->space,
			      box_base(box, unit) + box->box_control);
	words[2] = kind->type | unit->nth << 16;
}

static void add_table(const struct unit *die, const struct discovered *kind,
		      uint64_t table)
{
	uint64_t words[ENTRY_WORDS], count = 0;

	for (; kind->box; kind++) {
		for (struct unit **unit = units[kind->box->scope]; *unit; unit++) {
			if (!unit_holds(die, *unit) ||
			    (kind->box->present && !kind->box->present(*unit)))
				continue;
			describe(words, kind, *unit);
			map_entry(die, table, ++count, words);
		}
	}
	map_entry(die, table, 0, (uint64_t[ENTRY_WORDS]) {
		ENTRY_WORDS << 8 | count << 16, GLOBAL_CONTROL_MSR
	});
}

void discovery_add(const struct discovered *list, uint64_t function,
		   uint64_t table)
{
	for (struct unit **die = units[RIG_DIE]; *die; die++) {
		for (unsigned int i = 0; i < G_N_ELEMENTS(capability); i++)
			map_constant(*die, SPACE_PCI,
				     function + capability[i].offset,
				     capability[i].value);
		/* The PCI core cannot size this BAR, and so never moves it. */
		map_constant(*die, SPACE_PCI, function + PCI_BAR0,
			     bus_locate(*die, SPACE_MMIO, table));
		add_table(*die, list, table);
	}
}
