/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the servers of Zen 4 and Zen 5 share. Each of a socket's 12 channels is
 * seen both by its own memory controller and by the fabric, which also has the
 * links. A machine first defines MHZ; WIDTH, the slots of a core's cycle; and
 * FLOP_EVENT.
 */
#ifndef RIG_EPYC_H
#define RIG_EPYC_H

#include "amd.h"

#define CHANNELS	12

static const struct cpuid_patch cpuid[] = {
	ZEN_CPUID,
	/* Version 2; counters of a core, the fabric and all UMCs; the UMCs */
	{ 0x80000022, EAX, .set = BIT(0) },
	{ 0x80000022, EBX, .set = 6 | 16 << 10 | 4 * CHANNELS << 16 },
	{ 0x80000022, ECX, .set = BIT(CHANNELS) - 1 },
	{}
};

static const struct register_spec registers[] = {
	AMD_REGISTERS, AMD_APERF_MPERF, ZEN_ENERGY, {}
};

static const struct event core_events[] = {
	AMD_CORE_EVENTS,
	ZEN_CACHE_EVENTS(0xdc43),
	ZEN_CAUSE_EVENTS(0x0f85, FLOP_EVENT),
	{ 0x0000000c1, { { RIG_RETIRING, WIDTH } } },
	{ 0x0000007aa, { { RIG_RETIRING, WIDTH },
			 { RIG_BAD_SPECULATION, WIDTH } } },
	{ 0x1000001a0, { { RIG_FRONTEND_BOUND, WIDTH } } },
	{ 0x100001ea0, { { RIG_SLOTS, WIDTH }, { RIG_RETIRING, -WIDTH },
			 { RIG_BAD_SPECULATION, -WIDTH },
			 { RIG_FRONTEND_BOUND, -WIDTH } } },
	{ 0x100000120, { { RIG_REF_CYCLES, 1 } } },
	{}
};

static const struct box_spec core = {
	AMD_CORE_PMU,
	.global_status = 0xc0000300,
	.global_control = 0xc0000301,
	.global_clear = 0xc0000302,
	.events = core_events,
};

/* Both threads of every core, and every slice. Sampling needs slice id 3. */
#define WHOLE		0x0300c00000000000
#define SAMPLED		0x0303c00000000000
#define SAMPLED_SHARE	0.5

static const struct event l3_events[] = {
	{ WHOLE | 0xff04, { { RIG_SLICE_HITS, 1 }, { RIG_SLICE_MISSES, 1 } } },
	{ WHOLE | 0x0104, { { RIG_SLICE_MISSES, 1 } } },
	/* The wait is in units of 10 ns. */
	{ SAMPLED | 0x3fac,
	  { { RIG_MISS_OCCUPANCY, SAMPLED_SHARE * 100 / MHZ } } },
	{ SAMPLED | 0x3fad, { { RIG_MISS_INSERTS, SAMPLED_SHARE } } },
	{}
};

static const struct box_spec l3 = { ZEN_L3_PMU, .events = l3_events };

/* The event has 14 bits and the mask 12, each in two fields. */
#define PORT(first, n, mask)						\
	((((first) + 0x40ULL * (n)) & 0xff) |				\
	 ((first) + 0x40ULL * (n)) >> 8 << 32 | (mask))
#define BEATS(first, n, mask, quantity, share)				\
	{ PORT(first, n, mask), { { RIG_##quantity, (share) / 64, (n) + 1 } } }

/* A channel's traffic for its own socket, and for the other */
#define BEATS_BY_SOCKET(n, mask, bytes)					\
	{ PORT(0x1f, n, 0x07000000 | (mask)),				\
	  { { RIG_##bytes, 1.0 / 64, (n) + 1 },				\
	    { RIG_REMOTE_##bytes, -1.0 / 64, (n) + 1 } } },		\
	BEATS(0x1f, n, 0x0b000000 | (mask), REMOTE_##bytes, 1.0)
#define CHANNEL_BY_SOCKET(n) \
	BEATS_BY_SOCKET(n, 0xfe00, READ_BYTES), BEATS_BY_SOCKET(n, 0xff00, WRITE_BYTES)

/* A root complex's devices, with the memory of the sockets of a mask */
#define DMA(n, sockets, share)						\
	BEATS(0x81f, n, (sockets) << 24 | 0xfe00, IO_READ_BYTES, share),	\
	BEATS(0x81f, n, (sockets) << 24 | 0xff00, IO_WRITE_BYTES, share)

#define EACH_CHANNEL(events)						\
	events(0), events(1), events(2), events(3), events(4), events(5), \
	events(6), events(7), events(8), events(9), events(10), events(11)

/* The machine lists these. */
extern const struct event fabric_events[];

#define FABRIC					\
	.scope = RIG_DIE,			\
	.select_mask = 0x3f0f00ffff,		\
	.clock = RIG_UNCORE_CLOCKS,		\
	.events = fabric_events

/* For RDPMC, the L3's counters come between the fabric's fourth and fifth. */
static const struct box_spec fabric = {
	FABRIC, AMD_BANK(0xc0010240, 4), .rdpmc = 6
};

static const struct box_spec more_fabric = {
	FABRIC, AMD_BANK(0xc0010248, 12), .rdpmc = 16
};

static const struct event umc_events[] = {
	{ 0x000, { { RIG_CHANNEL_CLOCKS, 1 } } },
	{ 0x00a, { { RIG_READ_BYTES, 1.0 / 64 },
		   { RIG_WRITE_BYTES, 1.0 / 64 } } },
	{ 0x005, { { RIG_ACTIVATES, 1.0 / 64 } } },
	/* A slot moves 8 bytes. */
	{ 0x014, { { RIG_READ_BYTES, 1.0 / 8 }, { RIG_WRITE_BYTES, 1.0 / 8 } } },
	{ 0x10a, { { RIG_READ_BYTES, 1.0 / 64 } } },
	{ 0x20a, { { RIG_WRITE_BYTES, 1.0 / 64 } } },
	{}
};

/* These never wrap here, so that model/umc.c can make them saturate. */
static const struct box_spec umc = {
	AMD_WIDE_BANK(0xc0010800, 4, 56),
	.scope = RIG_CHANNEL,
	.stride = 8,
	.select_mask = 0x3ff,
	.enable_bit = BIT(31),
	.clock = RIG_CHANNEL_CLOCKS,
	.events = umc_events,
};

static const struct box_spec *const boxes[] = {
	&core, &l3, &fabric, &more_fabric, &umc, NULL
};

/* The L3's clock is constant, so that a wait in clocks is one in nanoseconds. */
#define EPYC					\
	.smp = "4,sockets=2,cores=2,threads=1",	\
	.cmdline = "pci=lastbus=255",		\
	.setup = add_smn,			\
	.mhz = MHZ,				\
	.channels = CHANNELS,			\
	.cores_per_slice = 8,			\
	.constant = RIG_SLICE_CLOCKS,		\
	.cpuid = cpuid,				\
	.registers = registers

#endif
