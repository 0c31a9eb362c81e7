/* SPDX-License-Identifier: GPL-2.0 */
/* Rows that the uncores of Intel's servers share. */
#ifndef RIG_XEON_H
#define RIG_XEON_H

#include "intel.h"

#define PCI_CONSTANT(address, bits) \
	{ REG_CONSTANT, RIG_DIE, address, .space = SPACE_PCI, .value = (bits) }

static inline uint64_t node_id(const struct unit *die)
{
	return die->node;
}

/* The UBox tells which node a bus is on; the map's entry N holds N. */
#define NODE_REGISTERS(id, map)					\
	{ REG_CONSTANT, RIG_DIE, id, .space = SPACE_PCI,	\
	  .value_for = node_id },				\
	PCI_CONSTANT(map, 0xfac688)

#define UNCORE_BOX_OF(freeze, mask)		\
	.counters = 4,				\
	.select_mask = (mask),			\
	.clear_bit = BIT(17),			\
	.has_box_control = true,		\
	.freeze_bits = (freeze),		\
	.reset_controls = BIT(0),		\
	.reset_counters = BIT(1)

#define UNCORE_BOX(freeze) UNCORE_BOX_OF(freeze, 0xffa4ffff)

#define PCI_BOX(freeze)			\
	UNCORE_BOX(freeze),		\
	.space = SPACE_PCI,		\
	.width = 48,			\
	.box_control = 0xf4,		\
	.control = 0xd8,		\
	.control_stride = 4,		\
	.counter = 0xa0,		\
	.counter_stride = 8

/* Up to Skylake: all of a channel's box_spec but its bases and events. */
#define PCI_CHANNEL_BOX(freeze)		\
	PCI_BOX(freeze),		\
	.scope = RIG_CHANNEL,		\
	.clock_control = 0xf0,		\
	.clock_counter = 0xd0,		\
	.clock = RIG_CHANNEL_CLOCKS

/* From Haswell on: all of a slice's box_spec but its stride and events. */
#define SLICE_BOX(mask)			\
	UNCORE_BOX_OF(BIT(8), mask),	\
	.scope = RIG_SLICE,		\
	.width = 48,			\
	.box_control = 0xe00,		\
	.control = 0xe01,		\
	.filters = { 0xe05, 0xe06 },	\
	.counter = 0xe08,		\
	.clock = RIG_SLICE_CLOCKS

/* From Haswell on. The kernel resets it when it loads its driver. */
#define POWER_BOX			\
	UNCORE_BOX(BIT(8)),		\
	.scope = RIG_DIE,		\
	.width = 48,			\
	.box_control = 0x710,		\
	.control = 0x711,		\
	.filters = { 0x715 },		\
	.counter = 0x717,		\
	.clock = RIG_UNCORE_CLOCKS

/* Its own clock runs at 1 GHz. */
#define LIMIT_EVENTS(clocks)						\
	{ clocks, { { RIG_PCU_CLOCKS, 1 } } },				\
	{ 0x04, { { RIG_LIMIT_THERMAL, 1e9 } } },			\
	{ 0x05, { { RIG_LIMIT_POWER, 1e9 } } },				\
	{ 0x0a, { { RIG_LIMIT_PROCHOT, 1e9 } } }

/* From Haswell to Ice Lake */
#define UBOX_COUNTERS			\
	.scope = RIG_DIE,		\
	.counters = 2,			\
	.width = 48,			\
	.select_mask = 0x1f84ffff,	\
	.control = 0x705,		\
	.counter = 0x709,		\
	.clock_control = 0x703,		\
	.clock_counter = 0x704,		\
	.clock = RIG_UNCORE_CLOCKS

/* All of a stack's box_spec but its addresses and events */
#define STACK_BOX(mask)			\
	UNCORE_BOX_OF(BIT(8), mask),	\
	.scope = RIG_STACK,		\
	.width = 48,			\
	.clock = RIG_UNCORE_CLOCKS

/* Words of four bytes, through the ports of a mask, which have that share of them */
#define STACK_EVENTS(ports, share)					\
	{ (ports) | 0x0483, { { RIG_IO_READ_BYTES, (share) / 4 } }, 0x3 },\
	{ (ports) | 0x0183, { { RIG_IO_WRITE_BYTES, (share) / 4 } }, 0x3 },\
	{ (ports) | 0x04c0, { { RIG_MMIO_READ_BYTES, (share) / 4 } }, 0xc },\
	{ (ports) | 0x01c0, { { RIG_MMIO_WRITE_BYTES, (share) / 4 } }, 0xc }

/* From Ice Lake on there are eight ports, and the first four are not all. */
#define EIGHT_PORT_EVENTS \
	STACK_EVENTS(0x70ff000000000, 1.0), STACK_EVENTS(0x700f000000000, 0.75)

/* Addresses are spread evenly over the boxes that see them. */
#define SPREAD(quantity, sign)	{ RIG_##quantity, (sign) / 64.0, EVENLY }

#define HOME_EVENTS(event)						\
	{ 0x0100 | (event), { SPREAD(READ_BYTES, 1), SPREAD(REMOTE_READ_BYTES, -1) } },\
	{ 0x0200 | (event), { SPREAD(REMOTE_READ_BYTES, 1) } },		\
	{ 0x0400 | (event), { SPREAD(WRITE_BYTES, 1), SPREAD(REMOTE_WRITE_BYTES, -1) } },\
	{ 0x0800 | (event), { SPREAD(REMOTE_WRITE_BYTES, 1) } }

/* Devices' requests that hit the L3, and that miss it */
#define DDIO_EVENTS(what, hits, misses, ...)				\
	{ hits, { SPREAD(IO_##what##_BYTES, 1),				\
		  SPREAD(IO_##what##_MISSED_BYTES, -1) }, __VA_ARGS__ },	\
	{ misses, { SPREAD(IO_##what##_MISSED_BYTES, 1) }, __VA_ARGS__ }

#define ICX_DDIO_EVENTS							\
	DDIO_EVENTS(READ, 0xc8f3fd00000435, 0xc8f3fe00000435),		\
	DDIO_EVENTS(WRITE, 0xcc43fd00000435, 0xcc43fe00000435)

#define LINK_STATE_EVENTS(l0p, l1) \
	{ l0p, { { RIG_LINK_L0P, 1 } } }, { l1, { { RIG_LINK_L1, 1 } } }

/* Up to Ice Lake, five flits of three slots go in six clocks. */
#define UPI_BYTES_PER_CLOCK	(5.0 * 3 / 6 * 64 / 9)

/* One of a channel's read queues, with that share of its reads; a clock is 1.25 ns. */
#define READ_QUEUE_EVENTS(occupancy, inserts, share)			\
	{ occupancy, { { RIG_READ_WAIT, (share) / 64 / 1.25 } } },	\
	{ inserts, { { RIG_READ_BYTES, (share) / 64 } } }

/* All of a UPI link's box_spec but where its box control and counters are. */
#define UPI_BOX					\
	UNCORE_BOX_OF(BIT(8), 0xffffffffa4ffff),\
	.scope = RIG_LINK,			\
	.space = SPACE_PCI,			\
	.width = 48,				\
	.control = 0x350,			\
	.control_stride = 8,			\
	.control_size = 8,			\
	.counter_stride = 8,			\
	.clock = RIG_LINK_CLOCKS

/* A flit carries 8 bytes. */
#define QPI_OUT_EVENTS							\
	{ 0x0200, { { RIG_LINK_OUT_BYTES, 1.0 / 8 } } },		\
	{ 0x0400, { { RIG_LINK_OVERHEAD_BYTES, 1.0 / 8 } } },		\
	{ 0x0600, { { RIG_LINK_OUT_BYTES, 1.0 / 8 },			\
		    { RIG_LINK_OVERHEAD_BYTES, 1.0 / 8 } } }

/* Nine data flits carry a line. */
#define UPI_EVENTS							\
	LINK_STATE_EVENTS(0x27, 0x21),					\
	{ 0x0001, { { RIG_LINK_CLOCKS, 1 } } },				\
	{ 0x0f03, { { RIG_LINK_IN_BYTES, 9.0 / 64 } } },		\
	{ 0x0f02, { { RIG_LINK_OUT_BYTES, 9.0 / 64 } } },		\
	{ 0x9702, { { RIG_LINK_OVERHEAD_BYTES, 9.0 / 64 } } },		\
	{ 0x9f02, { { RIG_LINK_OUT_BYTES, 9.0 / 64 },			\
		    { RIG_LINK_OVERHEAD_BYTES, 9.0 / 64 } } }

#define CAS_EVENTS(reads, writes)					\
	{ 0x0000, { { RIG_CHANNEL_CLOCKS, 1 } } },			\
	{ reads, { { RIG_READ_BYTES, 1.0 / 64 } } },			\
	{ writes, { { RIG_WRITE_BYTES, 1.0 / 64 } } },			\
	{ (reads) | (writes), { { RIG_READ_BYTES, 1.0 / 64 },		\
				{ RIG_WRITE_BYTES, 1.0 / 64 } } }

/* Data reads that find a line in the states that the box's filter has. */
#define LOOKUP_EVENTS(counters, mask, hit_states, miss_state)		\
	{ 0x0334, { { RIG_SLICE_HITS, 1 } }, counters, mask, hit_states },\
	{ 0x0334, { { RIG_SLICE_MISSES, 1 } }, counters, mask, miss_state },\
	{ 0x0334, { { RIG_SLICE_HITS, 1 }, { RIG_SLICE_MISSES, 1 } },	\
	  counters, mask, (hit_states) | (miss_state) }

#define RING_EVENTS(counters)						\
	{ 0x031b, { { RIG_ADDRESS_RING_UP, 1 } }, counters },		\
	{ 0x0c1b, { { RIG_ADDRESS_RING_DOWN, 1 } }, counters },		\
	{ 0x031c, { { RIG_ACK_RING_UP, 1 } }, counters },		\
	{ 0x0c1c, { { RIG_ACK_RING_DOWN, 1 } }, counters },		\
	{ 0x031d, { { RIG_DATA_RING_UP, 1 } }, counters },		\
	{ 0x0c1d, { { RIG_DATA_RING_DOWN, 1 } }, counters },		\
	{ 0x0a1e, { { RIG_INVALIDATE_RING_ODD, 1 } }, counters },	\
	{ 0x051e, { { RIG_INVALIDATE_RING_EVEN, 1 } }, counters }

/*
 * Only counter 0 counts occupancy. Event 0x1f counts the same once more, and
 * with a threshold of 1, the clocks in which the queue is not empty.
 */
#define QUEUE_EVENTS(queue, occupancy, inserts, counters, ...)		\
	{ occupancy, { { RIG_##queue##_OCCUPANCY, 1 } }, 0x1, __VA_ARGS__ },\
	{ inserts, { { RIG_##queue##_INSERTS, 1 } }, counters, __VA_ARGS__ },\
	{ 0x0100001f, { { RIG_##queue##_BUSY, 1 } }, 0xe,		\
	  .counter0 = (occupancy), __VA_ARGS__ }

/* On a mesh, responses bounce in both directions. */
#define MESH_BOUNCE_EVENTS(vertical, horizontal)			\
	{ 0x0e00 | (vertical), { { RIG_SLICE_BOUNCES, 0.625 } } },	\
	{ 0x0e00 | (horizontal), { { RIG_SLICE_BOUNCES, 0.375 } } }

#endif
