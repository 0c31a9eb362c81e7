// SPDX-License-Identifier: GPL-2.0
/*
 * K10: two Opteron 2300s. It has no APERF, and the northbridge's events are
 * counted on the four counters of any of its cores.
 */
#include "amd.h"

#define NAME "Quad-Core AMD Opteron(tm) Processor 2356"

static const struct cpuid_patch cpuid[] = {
	{ 0x80000007, EDX, .set = INVARIANT_TSC },
	{}
};

static const struct register_spec registers[] = { AMD_REGISTERS, {} };

#define DATA_DWORDS(n) { { RIG_LINK_OUT_BYTES, 1.0 / 4, (n) + 1 } }

static const struct event events[] = {
	AMD_CORE_EVENTS,
	K10_L2_EVENTS(0),
	NORTHBRIDGE_EVENTS,
	{ 0x0000002f6, DATA_DWORDS(0) },
	{ 0x0000002f7, DATA_DWORDS(1) },
	{ 0x0000002f8, DATA_DWORDS(2) },
	{ 0x1000002f9, DATA_DWORDS(3) },
	{}
};

static const struct box_spec core = {
	.scope = RIG_CPU,
	.core = true,
	.counters = 4,
	.width = 48,
	.control = 0xc0010000,
	.counter = 0xc0010004,
	.select_mask = AMD_SELECT_MASK,
	.clock = RIG_CYCLES,
	.events = events,
};

static const struct box_spec *const boxes[] = { &core, NULL };

const struct machine machine = {
	.cpu = "Opteron_G3,family=16,model=2,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=2,threads=1",
	.mhz = 2300,
	.channels = 1,
	.links = 4,
	.slices = 1,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
};
