// SPDX-License-Identifier: GPL-2.0
/* Zen 4: two EPYC 9004s, with 8 links each. */
#define NAME		"AMD EPYC 9124 16-Core Processor"
#define MHZ		3000
#define WIDTH		6
#define FLOP_EVENT	0x1f03

#include "epyc.h"

/* A quarter of the devices' traffic is with the other socket's memory. */
#define STACK(n) DMA(n, 0x7, 0.75), DMA(n, 0xb, 0.25)
#define LINK(n) BEATS(0xb5f, n, 0x0f003e00, LINK_OUT_BYTES, 1.0)

const struct event fabric_events[] = {
	EACH_CHANNEL(CHANNEL_BY_SOCKET),
	STACK(0), STACK(1), STACK(2), STACK(3),
	LINK(0), LINK(1), LINK(2), LINK(3), LINK(4), LINK(5), LINK(6), LINK(7),
	{}
};

static const struct pci_function pci[] = { ZEN_FUNCTIONS(0x14a4, 0x14b0), {} };

const struct machine machine = {
	EPYC,
	.cpu = "EPYC-Milan,model=17,xlevel=0x80000022,-hypervisor,model-id=" NAME,
	.links = 8,
	.stacks = 4,
	.pci = pci,
	.boxes = boxes,
};
