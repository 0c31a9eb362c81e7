// SPDX-License-Identifier: GPL-2.0
/*
 * Granite Rapids with two compute dies in each socket, here of one core each.
 * CPUID does not tell of them: they show as sub-NUMA nodes, and one discovery
 * table has the boxes of both. Each channel counts its two halves apart.
 */
#include "rapids.h"

#define NAME	"Intel(R) Xeon(R) 6767P"
#define MHZ	2400

#define NODES(socket) \
	" socket-id=" #socket ",core-id=0 socket-id=" #socket ",core-id=1"

static const struct register_spec registers[] = {
	RAPIDS_REGISTERS(MHZ),
	{}
};

/* The halves are unequal, so that twice either is wrong. */
static const struct event imc_events[] = {
	{ 0x0101, { { RIG_CHANNEL_CLOCKS, 1 } } },
	RAPIDS_CAS_EVENTS(0x05, 0.625),
	RAPIDS_CAS_EVENTS(0x06, 0.375),
	{}
};

static const struct box_spec imc = {
	RAPIDS_CHANNEL_BOX,
	.events = imc_events,
};

static const struct event cxlcm_events[] = {
	{ 0x1041, { { RIG_CXL_READ_BYTES, 1.0 / 64 } }, 0xf0 },
	{}
};

static const struct event cxldp_events[] = {
	{ 0x2002, { { RIG_CXL_WRITE_BYTES, 1.0 / 64 } } },
	{}
};

static const struct box_spec cxlcm = { MORE_MEMORY_BOX(0, 8, 8, cxlcm_events) };
static const struct box_spec cxldp_or_hbm = { MORE_MEMORY_BOX(1, 4, 8, cxldp_events) };

static void setup(void)
{
	add_discovery_table(TYPE_CXLDP);
}

const struct machine machine = {
	RAPIDS_MACHINE,
	.cpu = "SandyBridge,model=173,stepping=1,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=2,threads=1",
	.nodes = NODES(0) NODES(1),
	.mhz = MHZ,
	.tcc_offset_bits = 6,
	.channels = 4,
	.registers = registers,
	.boxes = boxes,
	.setup = setup,
};
