// SPDX-License-Identifier: GPL-2.0
/* The uncore of AMD CPUs: northbridge or fabric, memory controllers and L3. */
#include "amd.h"

#define BOX(_pmu, _kind, _scope, _flags, ...)				\
	.pmu = _pmu, .kind = PCM_KIND_##_kind,				\
	.scope = PCM_SCOPE_##_scope, .flags = PCM_BOX_READBACK | (_flags),	\
	.terms = { __VA_ARGS__ }

/* The northbridge, of which each node has one */

static const struct pcm_term nb_memory[] = {
	LINES(MEM_UNSPLIT, AMD_EVENT(0x0e0, 0x3f), "DRAM_ACCESSES.ALL"),
	{}
};

static const struct pcm_term nb_l3[] = {
	HIT_RATE(AMD_EVENT(0x4e0, 0xf7), "READ_REQUEST_TO_L3_CACHE.ANY_READ",
		 AMD_EVENT(0x4e1, 0xf7), "L3_CACHE_MISSES.ANY_READ"),
	{}
};

#define HYPERTRANSPORT(n, event)					\
	TIMES(4, LINK_OUT, AMD_EVENT(event, 0x02),			\
	      "HYPERTRANSPORT_LINK" #n ".DATA_DWORD_SENT", .part = n)

static const struct pcm_term k10_links[] = {
	HYPERTRANSPORT(0, 0x0f6), HYPERTRANSPORT(1, 0x0f7),
	HYPERTRANSPORT(2, 0x0f8), HYPERTRANSPORT(3, 0x1f9), {}
};

/* On K10 its events take turns on the counters of a core. */
#define K10_MEMORY							\
	{ BOX("cpu", CHANNEL, DIE, PCM_BOX_ROTATED | PCM_BOX_EXACT_NAME, \
	      nb_memory), PEAK(30, PCM_LINE_BYTES) }
#define K10_L3								\
	{ BOX("cpu", SLICE, DIE, PCM_BOX_ROTATED | PCM_BOX_EXACT_NAME, nb_l3) }

const struct pcm_box pcm_k10_boxes[] = {
	K10_MEMORY,
	{ BOX("cpu", LINK, DIE, PCM_BOX_ROTATED | PCM_BOX_EXACT_NAME,
	      k10_links), .nr_parts = 4, PEAK(13, 4) },
	K10_L3,
	{}
};

/*
 * From Magny-Cours on, servers split their links in two. An event then sees
 * one half, and nothing that we can read tells which links are split.
 */
const struct pcm_box pcm_magny_cours_boxes[] = { K10_MEMORY, K10_L3, {} };

const struct pcm_box pcm_bulldozer_boxes[] = {
	{ BOX("amd_nb", CHANNEL, DIE, 0, nb_memory), PEAK(38, PCM_LINE_BYTES) },
	{ BOX("amd_nb", SLICE, DIE, 0, nb_l3) },
	{}
};

/* The L3 of a Zen core complex */

static const struct pcm_term zen_l3[] = {
	HIT_RATE(0xff04, "l3_lookup_state.all_l3_req_typs",
		 0x0104, "l3_misses"),
	TIMES(16, MISS_OCCUPANCY, 0x0090, "xi_sys_fill_latency"),
	{}
};

static const struct pcm_term zen_fills[] = {
	PLUS(MISS_INSERTS, 0x3f9a, "xi_ccx_sdp_req1.all_l3_miss_req_typs"),
	{}
};

static const struct pcm_term zen3_fills[] = {
	PLUS(MISS_INSERTS, 0xff9a, "xi_ccx_sdp_req1"),
	{}
};

/* All cores, slices and threads; the kernel's default clears the slice id. */
#define EVERYWHERE	0x0303c00000000000

static const struct pcm_term zen4_l3[] = {
	HIT_RATE(0xff04, "l3_lookup_state.all_coherent_accesses_to_l3",
		 0x0104, "l3_lookup_state.l3_miss"),
	TIMES(10, MISS_SAMPLED_WAIT, EVERYWHERE | 0x3fac,
	      "l3_xi_sampled_latency.all"),
	PLUS(MISS_SAMPLES, EVERYWHERE | 0x3fad,
	     "l3_xi_sampled_latency_requests.all"),
	{}
};

#define L3(...)		{ BOX("amd_l3", SLICE, LLC, 0, __VA_ARGS__) }

/*
 * The data fabric. The upper bits of an event choose one of its ports, and
 * what is at a port differs between servers and clients.
 */
#define PORT(first, n, mask)	AMD_EVENT((first) + 0x40 * (n), mask)

#define ZEN_CHANNEL(n)							\
	LINES(MEM_UNSPLIT, PORT(0x007, n, 0x38),			\
	      "dram_channel_data_controller_" #n, .part = n)
#define ZEN_LINK(n)							\
	TIMES(32, LINK_OUT, PORT(0x7c7, n, 0x02),			\
	      "remote_outbound_data_controller_" #n, .part = n)

#define ZEN4_BEATS(quantity, n, mask, what)				\
	LINES(quantity, PORT(0x01f, n, mask), what "_data_beats_cs" #n,	\
	      .part = n)
#define ZEN4_CHANNEL(n)							\
	ZEN4_BEATS(MEM_READ, n, 0x7fe, "local_processor_read"),		\
	ZEN4_BEATS(MEM_READ, n, 0xbfe, "remote_processor_read"),	\
	ZEN4_BEATS(MEM_WRITE, n, 0x7ff, "local_processor_write"),	\
	ZEN4_BEATS(MEM_WRITE, n, 0xbff, "remote_processor_write")
#define ZEN4_LINK(n)							\
	LINES(LINK_OUT, PORT(0xb5f, n, 0xf3e),				\
	      "local_socket_outbound_data_beats_link" #n, .part = n)

#define ZEN5_CHANNEL(n)							\
	LINES(MEM_READ, PORT(0x01f, n, 0xffe),				\
	      "local_or_remote_socket_read_data_beats_dram_" #n, .part = n), \
	LINES(MEM_WRITE, PORT(0x01f, n, 0xfff),				\
	      "local_or_remote_socket_write_data_beats_dram_" #n, .part = n)
#define ZEN5_LINK(n)							\
	LINES(LINK_IN, PORT(0xd5f, n, 0xf3f),				\
	      "local_socket_inbound_data_beats_link_" #n, .part = n),	\
	LINES(LINK_OUT, PORT(0xd5f, n, 0xf3e),				\
	      "local_socket_outbound_data_beats_link_" #n, .part = n)

/* The channels' traffic by the socket that it is for, added up */
#define REQUESTS(n, writes)						\
	LINES(MEM_LOCAL, PORT(0x01f, n, 0x7fe), "local_processor_read_data_beats_cs" #n), \
	LINES(MEM_REMOTE, PORT(0x01f, n, 0xbfe), "remote_processor_read_data_beats_cs" #n), \
	LINES(MEM_LOCAL, PORT(0x01f, n, 0x7ff), "local_" writes #n),	\
	LINES(MEM_REMOTE, PORT(0x01f, n, 0xbff), "remote_" writes #n)
#define ZEN4_REQUESTS(n)	REQUESTS(n, "processor_write_data_beats_cs")
#define ZEN5_REQUESTS(n)	REQUESTS(n, "socket_write_data_beats_dram_")

/* What the devices of one root complex read from memory and write to it */
#define DMA(n, mask, where, suffix)					\
	LINES(IO_READ, PORT(0x81f, n, (mask) | 0xfe),			\
	      where "_socket_upstream_read_" suffix #n, .part = n),	\
	LINES(IO_WRITE, PORT(0x81f, n, (mask) | 0xff),			\
	      where "_socket_upstream_write_" suffix #n, .part = n)
#define ZEN4_STACK(n) \
	DMA(n, 0x700, "local", "beats_iom"), DMA(n, 0xb00, "remote", "beats_iom")
#define ZEN5_STACK(n)	DMA(n, 0xf00, "local_or_remote", "data_beats_io_")

#define TWO(part)	part(0), part(1)
#define FOUR(part)	TWO(part), part(2), part(3)
#define SIX(part)	FOUR(part), part(4), part(5)
#define EIGHT(part)	SIX(part), part(6), part(7)
#define TWELVE(part)	EIGHT(part), part(8), part(9), part(10), part(11)

static const struct pcm_term two_channels[] = { TWO(ZEN_CHANNEL), {} };
static const struct pcm_term eight_channels[] = { EIGHT(ZEN_CHANNEL), {} };
static const struct pcm_term zen2_links[] = { FOUR(ZEN_LINK), {} };
static const struct pcm_term zen4_channels[] = { TWELVE(ZEN4_CHANNEL), {} };
static const struct pcm_term zen4_links[] = { EIGHT(ZEN4_LINK), {} };
static const struct pcm_term zen5_channels[] = { TWELVE(ZEN5_CHANNEL), {} };
static const struct pcm_term zen5_links[] = { SIX(ZEN5_LINK), {} };
static const struct pcm_term zen4_requests[] = { TWELVE(ZEN4_REQUESTS), {} };
static const struct pcm_term zen5_requests[] = { TWELVE(ZEN5_REQUESTS), {} };
static const struct pcm_term zen4_stacks[] = { FOUR(ZEN4_STACK), {} };
static const struct pcm_term zen5_stacks[] = { EIGHT(ZEN5_STACK), {} };

#define FABRIC(kind, parts, flags, terms) \
	BOX("amd_df", kind, PACKAGE, flags, terms), .nr_parts = (parts)

/* Each die has a fabric. The sources disagree on where its links are. */
const struct pcm_box pcm_zen_boxes[] = {
	{ BOX("amd_df", CHANNEL, DIE, 0, two_channels), .nr_parts = 2,
	  PEAK(32, PCM_LINE_BYTES) },
	L3(zen_l3, zen_fills),
	{}
};

#define ZEN2_CLIENT_FABRIC \
	{ FABRIC(CHANNEL, 2, 0, two_channels), PEAK(40, PCM_LINE_BYTES) }
#define ZEN2_SERVER_FABRIC						\
	{ FABRIC(CHANNEL, 8, PCM_BOX_ROTATED, eight_channels),		\
	  PEAK(32, PCM_LINE_BYTES) },					\
	{ FABRIC(LINK, 4, PCM_BOX_ROTATED, zen2_links), PEAK(50, 32) }

const struct pcm_box pcm_zen2_server_boxes[] = {
	ZEN2_SERVER_FABRIC, L3(zen_l3, zen_fills), {}
};

const struct pcm_box pcm_zen2_client_boxes[] = {
	ZEN2_CLIENT_FABRIC, L3(zen_l3, zen_fills), {}
};

const struct pcm_box pcm_zen3_server_boxes[] = {
	ZEN2_SERVER_FABRIC, L3(zen_l3, zen3_fills), {}
};

const struct pcm_box pcm_zen3_client_boxes[] = {
	ZEN2_CLIENT_FABRIC, L3(zen_l3, zen3_fills), {}
};

/* For parts whose channels are at ports that no source names */
const struct pcm_box pcm_zen2_l3_boxes[] = { L3(zen_l3, zen_fills), {} };
const struct pcm_box pcm_zen3_l3_boxes[] = { L3(zen_l3, zen3_fills), {} };

/* From Zen 4 on, the memory controllers have counters of their own. */

static const struct pcm_term umc_memory[] = {
	LINES(MEM_READ, 0x010a, "umc_cas_cmd.rd"),
	LINES(MEM_WRITE, 0x020a, "umc_cas_cmd.wr"),
	{}
};

/* A clock has two slots for data. No event tells a conflict from other precharges. */
static const struct pcm_term umc_use[] = {
	CLOCKS(MEM_CLOCKS, 0x00, "umc_mem_clk"),
	{ PCM_EVENT_SCALED(MEM_BUS_USED, 1, 2, 0x14, "umc_data_slot_clks.all"),
	  .flags = PCM_TERM_CLOCKS },
	PLUS(MEM_ACCESSES, 0x010a, "umc_cas_cmd.rd"),
	PLUS(MEM_ACCESSES, 0x020a, "umc_cas_cmd.wr"),
	PLUS(MEM_ACTIVATES, 0x05, "umc_act_cmd.all"),
	{}
};

#define UMC								\
	{ BOX("amd_umc", CHANNEL, PACKAGE, PCM_BOX_NUMBERED_ACROSS,	\
	      umc_memory, umc_use), PEAK(64, PCM_LINE_BYTES) }

/* The links fit in the fabric's 16 counters; all else rotates on the rest. */
#define ZEN4_SERVER_FABRIC(zen, nr_links, nr_stacks)			\
	{ FABRIC(CHANNEL, 12, PCM_BOX_ROTATED, zen##_channels),		\
	  .stands_in_for = "amd_umc", PEAK(64, PCM_LINE_BYTES) },	\
	{ FABRIC(LINK, nr_links, 0, zen##_links), PEAK(64, PCM_LINE_BYTES) }, \
	{ FABRIC(STACK, nr_stacks, PCM_BOX_ROTATED, zen##_stacks),	\
	  PEAK(128, PCM_LINE_BYTES) },					\
	{ BOX("amd_df", PMU, DIE, PCM_BOX_ROTATED, zen##_requests) }

const struct pcm_box pcm_zen4_server_boxes[] = {
	UMC, ZEN4_SERVER_FABRIC(zen4, 8, 4), L3(zen4_l3), {}
};

const struct pcm_box pcm_zen5_server_boxes[] = {
	UMC, ZEN4_SERVER_FABRIC(zen5, 6, 8), L3(zen4_l3), {}
};

const struct pcm_box pcm_zen4_client_boxes[] = { UMC, L3(zen4_l3), {} };
