// SPDX-License-Identifier: GPL-2.0
/*
 * Zen 5: two EPYC 9005s, with 6 links each. The fabric's events are those of
 * amdzen5/data-fabric.json in Linux 7.3, and Zen 4's for reads by socket.
 */
#define NAME		"AMD EPYC 9115 16-Core Processor"
#define MHZ		2600
#define WIDTH		8
#define FLOP_EVENT	0x0f03

#include "epyc.h"

/* For both sockets together */
#define CHANNEL(n)					\
	BEATS(0x1f, n, 0x0f00fe00, READ_BYTES, 1.0),	\
	BEATS(0x1f, n, 0x0f00ff00, WRITE_BYTES, 1.0)
#define STACK(n) DMA(n, 0xf, 1.0)
#define LINK(n)						\
	BEATS(0xd5f, n, 0x0f003f00, LINK_IN_BYTES, 1.0),	\
	BEATS(0xd5f, n, 0x0f003e00, LINK_OUT_BYTES, 1.0)

const struct event fabric_events[] = {
	EACH_CHANNEL(CHANNEL),
	EACH_CHANNEL(CHANNEL_BY_SOCKET),
	STACK(0), STACK(1), STACK(2), STACK(3), STACK(4), STACK(5), STACK(6), STACK(7),
	LINK(0), LINK(1), LINK(2), LINK(3), LINK(4), LINK(5),
	{}
};

static const struct pci_function pci[] = { ZEN_FUNCTIONS(0x153a, 0x12c3), {} };

const struct machine machine = {
	EPYC,
	.cpu = "EPYC-Milan,family=26,model=2,xlevel=0x80000022,-hypervisor,model-id=" NAME,
	.links = 6,
	.stacks = 8,
	.pci = pci,
	.boxes = boxes,
};
