// SPDX-License-Identifier: GPL-2.0
/*
 * Sapphire Rapids: the driver finds the uncore in a discovery table. Later
 * kernels distrust its links and its number of CHAs, and look for themselves.
 */
#include "rapids.h"

#define NAME	"Intel(R) Xeon(R) Gold 6430"
#define MHZ	2100
#define CHAS	2

static const struct register_spec registers[] = {
	RAPIDS_REGISTERS(MHZ),
	CONSTANT(0x2ffe, CHAS),
	ENERGY(DIE, 0x64d, PLATFORM_JOULES, 0),		/* both sockets show the board's */
	NODE_REGISTERS(UBOX + 0xc0, UBOX + 0xd4),
	/* For turbostat: the range of power. */
	CONSTANT(0x614, 270ULL * 8),
	{}
};

static const struct event imc_events[] = {
	{ 0x0101, { { RIG_CHANNEL_CLOCKS, 1 } } },
	RAPIDS_CAS_EVENTS(0x05, 1.0),
	ROW_EVENTS(0xff02, 0x3303),
	{}
};

static const struct box_spec imc = {
	RAPIDS_CHANNEL_BOX,
	.events = imc_events,
};

static const struct event cxlcm_events[] = {
	{ 0x1002, { { RIG_CXL_WRITE_BYTES, 1.0 / 32 } }, 0x0f },
	{}
};

static const struct event hbm_events[] = {
	{ 0xcf05, { { RIG_HBM_READ_BYTES, 1.0 / 32 } } },
	{ 0xf005, { { RIG_HBM_WRITE_BYTES, 1.0 / 32 } } },
	{}
};

static const struct box_spec cxlcm = { MORE_MEMORY_BOX(0, 8, 8, cxlcm_events) };
static const struct box_spec cxldp_or_hbm = { MORE_MEMORY_BOX(1, 4, 4, hbm_events) };

static void setup(void)
{
	add_discovery_table(TYPE_HBM);
}

const struct machine machine = {
	RAPIDS_MACHINE,
	.cpu = "SandyBridge,model=143,stepping=8,-hypervisor,model-id=" NAME,
	.smp = "4,sockets=2,cores=2,threads=1",
	.mhz = MHZ,
	.tcc_offset_bits = 6,
	.channels = 8,
	.slices = CHAS,
	.registers = registers,
	.boxes = boxes,
	.setup = setup,
};
