// SPDX-License-Identifier: GPL-2.0
/* Zen 4: two EPYC 9004s, with 8 links each. */
#define NAME		"AMD EPYC 9124 16-Core Processor"
#define MHZ		3000
#define WIDTH		6

#include "epyc.h"

/* A quarter of the traffic is for the other socket. */
#define CHANNEL(n)					\
	BEATS(0x1f, n, 0x0700fe00, READ_BYTES, 0.75),	\
	BEATS(0x1f, n, 0x0700ff00, WRITE_BYTES, 0.75),	\
	BEATS(0x1f, n, 0x0b00fe00, READ_BYTES, 0.25),	\
	BEATS(0x1f, n, 0x0b00ff00, WRITE_BYTES, 0.25)
#define LINK(n) BEATS(0xb5f, n, 0x0f003e00, LINK_OUT_BYTES, 1.0)

const struct event fabric_events[] = {
	EACH_CHANNEL(CHANNEL),
	LINK(0), LINK(1), LINK(2), LINK(3), LINK(4), LINK(5), LINK(6), LINK(7),
	{}
};

const struct machine machine = {
	EPYC,
	.cpu = "EPYC-Milan,model=17,xlevel=0x80000022,-hypervisor,model-id=" NAME,
	.links = 8,
	.boxes = boxes,
};
