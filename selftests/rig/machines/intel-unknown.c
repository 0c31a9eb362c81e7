// SPDX-License-Identifier: GPL-2.0
/*
 * An Intel model that neither pcm nor the kernel knows. Its idle and energy
 * registers answer, but nothing says what they mean.
 */
#include "intel.h"

#define NAME	"Genuine Intel(R) CPU 0000 @ 2.40GHz"
#define MHZ	2400

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(4, 4, 3),
	{}
};

static const struct register_spec registers[] = {
	INTEL_REGISTERS(MHZ, 14),
	{}
};

static const struct event core_events[] = {
	INTEL_ARCHITECTURAL_EVENTS,
	{}
};

static const struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 4,
	.events = core_events,
	.fixed = { INTEL_FIXED_COUNTERS },
};

static const struct box_spec *const boxes[] = { &core, NULL };

const struct machine machine = {
	.cpu = "SandyBridge,model=251,-hypervisor,model-id=" NAME,
	.smp = "2,cores=2,threads=1",
	.mhz = MHZ,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
};
