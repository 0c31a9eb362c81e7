/* SPDX-License-Identifier: GPL-2.0 */
/* What Intel's hybrids share. Cores 0 and 1 are P-cores, the rest E-cores. */
#ifndef RIG_HYBRID_H
#define RIG_HYBRID_H

#include "intel.h"

#define MCHBAR		0xfedc0000
#define CONTROLLER(n)	(MCHBAR + 0x10000 * (n))

static bool is_p_core(const struct unit *cpu)
{
	return cpu->parent->index < 2;
}

static bool is_e_core(const struct unit *cpu)
{
	return !is_p_core(cpu);
}

/* The arguments are each kind's generation. */
#define HYBRID_CPUID(p_core, e_core)					\
	{ 7, EDX, .set = BIT(15), .subleaf = 1 },			\
	{ 0x1a, EAX, .set = 0x40000000 | (p_core), .present = is_p_core },\
	{ 0x1a, EAX, .set = 0x20000000 | (e_core), .present = is_e_core }

#define LINES(controller, offset, quantity)				\
	{ REG_COUNTER, RIG_DIE, CONTROLLER(controller) + (offset),	\
	  { { RIG_##quantity, 1.0 / 64, (controller) + 1 } }, 64,	\
	  .space = SPACE_MMIO, .size = 8 }

/* Where the two memory controllers are, and their free-running counters */
#define MEMORY_REGISTERS(bridge)					\
	{ REG_CONSTANT, RIG_DIE, (bridge) + 0x48, .space = SPACE_PCI_ROOT,\
	  .value = MCHBAR | 1 },					\
	LINES(0, 0xd858, READ_BYTES),					\
	LINES(0, 0xd8a0, WRITE_BYTES),					\
	LINES(1, 0xd858, READ_BYTES),					\
	LINES(1, 0xd8a0, WRITE_BYTES)

static const struct range mmio[] = {
	{ MCHBAR, CONTROLLER(2) - 1 },
	{}
};

/* Commands, and from Meteor Lake on, transfers of 32 bytes */
static const struct event imc_events[] = {
	{ 0x22, { { RIG_READ_BYTES, 1.0 / 64 } } },
	{ 0x23, { { RIG_WRITE_BYTES, 1.0 / 64 } } },
	ROW_EVENTS(0x26, 0x27),
	{ 0x3a, { { RIG_READ_BYTES, 1.0 / 32 } } },
	{ 0x3b, { { RIG_WRITE_BYTES, 1.0 / 32 } } },
	{}
};

static const struct box_spec imc = {
	.scope = RIG_CHANNEL,
	.space = SPACE_MMIO,
	.bases = { CONTROLLER(0) + 0xd900, CONTROLLER(1) + 0xd900 },
	.counters = 5,
	.width = 64,
	.select_mask = 0x40fff,
	.enable_bit = 0xffffffff,	/* a select of 0 stops its counter */
	.has_box_control = true,
	.box_control = 0xc4,
	.freeze_bits = BIT(0),
	.reset_controls = BIT(1),
	.reset_counters = BIT(2),
	.control = 0xd0,
	.control_stride = 4,
	.counter = 0xe8,
	.counter_stride = 8,
	.clock = RIG_CHANNEL_CLOCKS,
	.events = imc_events,
};

#endif
