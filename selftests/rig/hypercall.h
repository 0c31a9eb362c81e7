/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a guest program talks to the model, without the guest's kernel: CPUID
 * with RIG_LEAF in EAX and the address of a struct rig_request in RBX. EAX
 * comes back as RIG_OK if the request was carried out.
 */
#ifndef RIG_HYPERCALL_H
#define RIG_HYPERCALL_H

#include "qemu/rig-plugin.h"

#define RIG_LEAF	0x52494721
#define RIG_OK		0x52494f4b
#define RIG_ANY		(-1)
#define RIG_WRITE_MAX	4096

/* The part of every core event that happens in user mode. */
#define RIG_USER_SHARE	0.75

enum rig_scope {
	RIG_TOTAL,
	RIG_SOCKET,
	RIG_DIE,	/* the whole socket, unless it has several */
	RIG_CORE,
	RIG_CPU,
	RIG_CHANNEL,
	RIG_LINK,
	RIG_SLICE,
	RIG_STACK,
	RIG_SCOPES
};

enum rig_quantity {
	RIG_PER_SECOND,
	RIG_PER_TICK,
#define QUANTITY(name, ...) RIG_##name,
#include "quantities.h"
#undef QUANTITY
	RIG_QUANTITIES
};

/* Times are those of the virtual clock. */
enum rig_op {
	RIG_OP_NOW,		/* -> time */
	RIG_OP_COUNT,		/* unit, quantity, time, arg[0]: end -> value */
	RIG_OP_RATE,		/* unit, quantity, time -> value */
	RIG_OP_UNITS,		/* unit, quantity -> value: how many have it */
	RIG_OP_TCC_OFFSET,	/* unit: a die, or within one -> value */
	RIG_OP_SET_RATE,	/* unit, quantity, time, value (< 0: seeded) */
	RIG_OP_STEADY,		/* arg[0]: on or off */
	RIG_OP_WRAP_IN,		/* time: from now */
	RIG_OP_SLEEP_FOR,	/* time: the length of an S3 */
	RIG_OP_TALLY,		/* unit, arg[0]: enum rig_tally -> value */
	RIG_OP_ACCESSES,	/* unit, arg: bus, address, write -> value */
	RIG_OP_LATENCY,		/* time, arg: bus, address */
	RIG_OP_WRITE,		/* arg: stream, buffer, size */
	RIG_OP_PLAY,		/* time: of a trace's first sample */
	RIG_OP_PRICE,		/* unit -> value: of its accesses so far, in cycles */
	RIG_OP_CHARGE,		/* arg[0]: whether accesses take their price in time */
	RIG_OP_FAULT = 0x100,	/* this and up: for a struct extension */
};

/* A CPU's index is its APIC id, and its socket is ignored. */
struct rig_unit {
	int32_t scope, socket, index;
};

/* The same layout in 32- and 64-bit programs. */
struct rig_request {
	uint32_t op;
	struct rig_unit unit;
	uint32_t quantity;
	uint32_t reserved;
	int64_t time;
	int64_t arg[4];
	double value;
};

/*
 * An event that a machine does not list counts this share of its box's clock,
 * so that each field of a control register changes the count.
 */
static inline double rig_unlisted_share(uint64_t config)
{
	uint64_t mixed = (config ^ config >> 29) * 0x9e3779b97f4a7c15ULL;

	return 0.01 + (double)(mixed >> 48) / (1 << 17);
}

#endif
