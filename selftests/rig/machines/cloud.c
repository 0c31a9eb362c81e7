// SPDX-License-Identifier: GPL-2.0
/*
 * A guest on a Sapphire Rapids whose hypervisor passes on the core PMU and
 * nothing else. As under KVM, some of the other registers read as zero.
 */
#include "intel.h"

#define NAME	"Intel(R) Xeon(R) Platinum 8488C"
#define MHZ	2400

static const struct cpuid_patch cpuid[] = {
	INTEL_PMU_CPUID(2, 8, 3),
	{}
};

static const struct register_spec registers[] = {
	{ REG_TSC, RIG_CPU, 0x10 },
	CONSTANT(0x34, 0),		/* SMIs */
	CONSTANT(0x606, 0),		/* RAPL */
	CONSTANT(0x610, 0),
	CONSTANT(0x611, 0),
	CONSTANT(0x613, 0),
	CONSTANT(0x619, 0),
	CONSTANT(0x639, 0),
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
	.fixed = { INTEL_FIXED_COUNTERS },
};

static const struct box_spec *const boxes[] = { &core, NULL };

const struct machine machine = {
	.cpu = "SandyBridge,model=143,stepping=8,model-id=" NAME,
	.smp = "2,cores=1,threads=2",
	.mhz = MHZ,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
};
