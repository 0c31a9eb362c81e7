// SPDX-License-Identifier: GPL-2.0
/*
 * A Skylake-SP that plays the trace in $RIG_TRACE; see selftests/replay. It
 * lacks the MSRs and boxes that a trace does not have, and it has no workload.
 */
#include "model/playback.h"
#include "xeon.h"

#define NAME			"Intel(R) Xeon(R) replayed from a trace"
#define MHZ			2100
#define TJ_MAX			95
#define UBOX			PCI_AT(8, 0)
#define HAS_CAPABILITIES	BIT(15)
#define FULL_WIDTH_WRITES	BIT(13)

static const struct cpuid_patch cpuid[] = {
	INTEL_CPUID(4, 4, 3),
	{ 1, ECX, .set = HAS_CAPABILITIES },
	{}
};

static const struct register_spec registers[] = {
	{ REG_TSC, RIG_CPU, 0x10 },
	CONSTANT(0xce, MHZ / 100 << 8),
	CONSTANT(0x1a2, TJ_MAX << 16),
	/* With these perf starts a counter at 2^47, as it does on silicon. */
	CONSTANT(0x345, FULL_WIDTH_WRITES),
	/* 1/8 W, 2^-14 J and 2^-10 s */
	CONSTANT(0x606, 0xa0e03),
	NODE_REGISTERS(UBOX + 0xc0, UBOX + 0xd4),
	{}
};

/* A function is found only if its device has a function 0. */
static const struct pci_function pci[] = {
	{ UBOX, 0x2014 },
	{ PCI_AT(10, 0), 0x2040 },
	{ PCI_AT(10, 2), 0x2042 },
	{ PCI_AT(10, 6), 0x2046 },
	{ PCI_AT(11, 0), 0x2048 },
	{ PCI_AT(11, 2), 0x204a },
	{ PCI_AT(12, 0), 0x2040 },
	{ PCI_AT(12, 2), 0x2042 },
	{ PCI_AT(12, 6), 0x2046 },
	{ PCI_AT(13, 0), 0x2048 },
	{ PCI_AT(13, 2), 0x204a },
	{}
};

static struct box_spec core = {
	INTEL_CORE_PMU,
	.counters = 4,
	.counter_alias = 0x4c1,
};

static struct box_spec imc = {
	PCI_CHANNEL_BOX(BIT(8)),
	.bases = { PCI_AT(10, 2), PCI_AT(10, 6), PCI_AT(11, 2),
		   PCI_AT(12, 2), PCI_AT(12, 6), PCI_AT(13, 2) },
};

static const struct box_spec pcu = { POWER_BOX };
static struct box_spec ubox = { UBOX_COUNTERS };

static struct term recorded(const char *name)
{
	return (struct term){ playback_quantity(name), 1 };
}

static void setup(void)
{
	playback_load(g_getenv("RIG_TRACE") ?: "");
	core.fixed[0] = recorded("instructions");
	core.fixed[1] = recorded("cycles");
	core.fixed[2] = recorded("ref_cycles");
	imc.events = playback_events("imc_");
	imc.clock = playback_quantity("imc_clock");
	ubox.clock = playback_quantity("msr_0x704");
	boxes_add(&core);
	boxes_add(&imc);
	boxes_add(&pcu);
	/* The kernel enables and clears this counter, so its box replaces the plain MSR. */
	boxes_add(&ubox);
}

static double stand_still(const struct unit *unit, enum rig_quantity id)
{
	return 0;
}

const struct machine machine = {
	.cpu = "SandyBridge,model=85,stepping=4,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=1,threads=2",
	/* The watchdog would take the fixed counter of cycles. */
	.cmdline = "pci=lastbus=255 nmi_watchdog=0",
	.mhz = MHZ,
	.channels = 6,
	.cpuid = cpuid,
	.registers = registers,
	.pci = pci,
	.rate_factor = stand_still,
	.setup = setup,
};
