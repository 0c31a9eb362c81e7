// SPDX-License-Identifier: GPL-2.0
/* Family 15h: two Opteron 4200s. With dies=2, a package holds two nodes. */
#include "amd.h"

#define NAME "AMD Opteron(TM) Processor 4280"

static const struct cpuid_patch cpuid[] = {
	{ 6, ECX, .set = BIT(0) },		/* APERF and MPERF */
	{ 0x80000001, ECX, .set = TOPOEXT | PERFCTR_CORE | PERFCTR_NB },
	{ 0x80000007, EDX, .set = INVARIANT_TSC },
	{}
};

static const struct register_spec registers[] = {
	AMD_REGISTERS, AMD_APERF_MPERF, {}
};

/* Only the first three counters see the L2. */
static const struct event core_events[] = {
	AMD_CORE_EVENTS, K10_L2_EVENTS(0x7), {}
};

static const struct box_spec core = { AMD_CORE_PMU, .events = core_events };

static const struct event northbridge_events[] = { NORTHBRIDGE_EVENTS, {} };

static const struct box_spec northbridge = {
	AMD_BANK(0xc0010240, 4),
	.scope = RIG_DIE,
	.rdpmc = 6,
	.select_mask = AMD_SELECT_MASK,
	.clock = RIG_UNCORE_CLOCKS,
	.events = northbridge_events,
};

static const struct box_spec *const boxes[] = { &core, &northbridge, NULL };

#define LEAVES "level=13,xlevel=0x8000001e,cpuid-0xb=off"

const struct machine machine = {
	/* Only AMD's leaves give the topology. QEMU's XSAVE needs XSAVEOPT. */
	.cpu = "Opteron_G4," LEAVES ",+xsaveopt,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=2,threads=1",
	.mhz = 2800,
	.channels = 1,
	.slices = 1,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
};
