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
	NODE_REGISTERS(UBOX + 0xc0, UBOX + 0xd4),
	{}
};

static const struct event imc_events[] = {
	{ 0x0101, { { RIG_CHANNEL_CLOCKS, 1 } } },
	RAPIDS_CAS_EVENTS(0x05, 1.0),
	{}
};

static const struct box_spec imc = {
	RAPIDS_CHANNEL_BOX,
	.events = imc_events,
};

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
};
