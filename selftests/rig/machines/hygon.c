// SPDX-License-Identifier: GPL-2.0
/* A Hygon Dhyana: the cores and L3 of Zen 1, and a fabric with other events. */
#include "amd.h"

static const struct cpuid_patch cpuid[] = { ZEN_CPUID, {} };

static const struct register_spec registers[] = {
	AMD_REGISTERS, AMD_APERF_MPERF, ZEN_ENERGY, {}
};

static const struct event core_events[] = {
	AMD_CORE_EVENTS, ZEN_CACHE_EVENTS(0x5843), {}
};

static const struct event l3_events[] = { ZEN_L3_EVENTS, {} };

static const struct box_spec core = { AMD_CORE_PMU, .events = core_events };
static const struct box_spec l3 = { ZEN_L3_PMU, .events = l3_events };
static const struct box_spec fabric = { ZEN_FABRIC_PMU };

static const struct box_spec *const boxes[] = { &core, &l3, &fabric, NULL };

const struct machine machine = {
	.cpu = "Dhyana,-hypervisor,model-id=Hygon C86 3185 8-core Processor",
	.smp = "2,sockets=1,cores=2,threads=1",
	.mhz = 2000,
	.channels = 2,
	.cores_per_slice = 4,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
};
