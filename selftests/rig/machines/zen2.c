// SPDX-License-Identifier: GPL-2.0
/*
 * Zen 2: two EPYC 7002s, with one core to each complex. A socket's 8 channels
 * and 4 links have only the fabric's 4 counters.
 */
#include "amd.h"

#define NAME "AMD EPYC 7F32 8-Core Processor"

static const struct cpuid_patch cpuid[] = { ZEN_CPUID, L3_SHARED_BY(2), {} };

static const struct register_spec registers[] = {
	AMD_REGISTERS, AMD_APERF_MPERF, ZEN_ENERGY, {}
};

static const struct event core_events[] = {
	AMD_CORE_EVENTS, ZEN_CACHE_EVENTS(0x5843), ZEN_CAUSE_EVENTS(0xff85, 0xff03), {}
};

static const struct box_spec core = { AMD_CORE_PMU, .events = core_events };

static const struct event l3_events[] = { ZEN_L3_EVENTS, {} };
static const struct box_spec l3 = { ZEN_L3_PMU, .events = l3_events };

#define OUTBOUND(n) { { RIG_LINK_OUT_BYTES, 1.0 / 32, (n) + 1 } }

static const struct event fabric_events[] = {
	{ 0x000003807, UNSPLIT_LINES(0) },
	{ 0x000003847, UNSPLIT_LINES(1) },
	{ 0x000003887, UNSPLIT_LINES(2) },
	{ 0x0000038c7, UNSPLIT_LINES(3) },
	{ 0x100003807, UNSPLIT_LINES(4) },
	{ 0x100003847, UNSPLIT_LINES(5) },
	{ 0x100003887, UNSPLIT_LINES(6) },
	{ 0x1000038c7, UNSPLIT_LINES(7) },
	{ 0x7000002c7, OUTBOUND(0) },
	{ 0x800000207, OUTBOUND(1) },
	{ 0x800000247, OUTBOUND(2) },
	{ 0x800000287, OUTBOUND(3) },
	{}
};

static const struct box_spec fabric = { ZEN_FABRIC_PMU, .events = fabric_events };

static const struct box_spec *const boxes[] = { &core, &l3, &fabric, NULL };

static const struct pci_function pci[] = { ZEN_FUNCTIONS(0x1480, 0x1493), {} };

const struct machine machine = {
	.cpu = "EPYC-Rome,-hypervisor,model-id=" NAME,
	.smp = "8,sockets=2,cores=2,threads=2",
	.cmdline = "pci=lastbus=255",
	.mhz = 3700,
	.channels = 8,
	.links = 4,
	.cores_per_slice = 1,
	.cpuid = cpuid,
	.registers = registers,
	.boxes = boxes,
	.pci = pci,
	.setup = add_smn,
};
