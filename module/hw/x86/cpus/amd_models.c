// SPDX-License-Identifier: GPL-2.0
/* The core events, energy counters and generations of AMD and Hygon CPUs. */
#include "amd.h"

#define CORE_CYCLES	0x0076, "ls_not_halted_cyc"

static const struct pcm_term basics[] = {
	PLUS(INSTRUCTIONS, 0x00c0, "ex_ret_instr"),
	PLUS(CYCLES, CORE_CYCLES, .condition = PCM_IF_NO_APERF),
	{}
};

#define K10_L2_MISSES	0x077e, "L2_CACHE_MISS.INSTRUCTIONS+DATA+TLB_WALK"
#define K10_L2_REQUESTS	0x077d, "REQUESTS_TO_L2.INSTRUCTIONS+DATA+TLB_WALK"

#define K10_L2(slots)							\
	SPARE(L2_MISSES, K10_L2_MISSES, .nr_slots = (slots)),		\
	PLUS(L2_HITS, K10_L2_REQUESTS, .nr_slots = (slots)),		\
	MINUS(L2_HITS, K10_L2_MISSES, .nr_slots = (slots))

static const struct pcm_term k10_l2[] = { K10_L2(0), {} };
static const struct pcm_term bulldozer_l2[] = { K10_L2(3), {} };

static const struct pcm_term zen_l2[] = {
	SPARE(L2_MISSES, 0x0964, "l2_cache_req_stat.ic_dc_miss_in_l2"),
	PLUS(L2_HITS, 0xf664, "l2_cache_req_stat.ic_dc_hit_in_l2"),
	{}
};

/* A core cannot see its L3, only where its demand data came from. */
#define FILLS		"ls_refills_from_sys."
#define DEMAND_FILLS	"ls_dmnd_fills_from_sys."

static const struct pcm_term zen_l3[] = {
	SPARE(L3_MISSES, 0x5843,
	      FILLS "ls_mabresp_lcl_dram+ls_mabresp_rmt_cache+ls_mabresp_rmt_dram"),
	PLUS(L3_HITS, 0x0243, FILLS "ls_mabresp_lcl_cache"),
	{}
};

static const struct pcm_term zen3_l3[] = {
	SPARE(L3_MISSES, 0x5c43,
	      DEMAND_FILLS "ext_cache_local+mem_io_local+ext_cache_remote+mem_io_remote"),
	PLUS(L3_HITS, 0x0243, DEMAND_FILLS "int_cache"),
	{}
};

static const struct pcm_term zen4_l3[] = {
	SPARE(L3_MISSES, 0xdc43,
	      DEMAND_FILLS "near_cache+dram_io_near+far_cache+dram_io_far+alternate_memories"),
	PLUS(L3_HITS, 0x0243, DEMAND_FILLS "local_ccx"),
	{}
};

#define DISPATCH_WIDTH(width)						\
	APERF_TIMES(width, SLOTS, PCM_IF_APERF),			\
	TIMES(width, SLOTS, CORE_CYCLES, .condition = PCM_IF_NO_APERF)

static const struct pcm_term zen4_slots[] = { DISPATCH_WIDTH(6), {} };
static const struct pcm_term zen5_slots[] = { DISPATCH_WIDTH(8), {} };

/* What these leave of the slots went to the sibling thread. */
static const struct pcm_term zen4_topdown[] = {
	PLUS(SLOTS_RETIRING, 0x00c1, "ex_ret_ops"),
	PLUS(SLOTS_BAD_SPECULATION, 0x07aa, "de_src_op_disp.all"),
	MINUS(SLOTS_BAD_SPECULATION, 0x00c1, "ex_ret_ops"),
	PLUS(SLOTS_FRONTEND, AMD_EVENT(0x1a0, 0x01),
	     "de_no_dispatch_per_slot.no_ops_from_frontend"),
	PLUS(SLOTS_BACKEND, AMD_EVENT(0x1a0, 0x1e),
	     "de_no_dispatch_per_slot.backend_stalls"),
	{}
};

static const struct pcm_term branches[] = {
	PLUS(BRANCHES, 0x00c2, "ex_ret_brn"),
	PLUS(BRANCH_MISSES, 0x00c3, "ex_ret_brn_misp"),
	{}
};

static const struct pcm_term zen2_walks[] = {
	PLUS(DTLB_WALKS, 0xf045, "l2_dtlb_misses"),
	PLUS(ITLB_WALKS, 0xff85, "bp_l1_tlb_miss_l2_tlb_miss"),
	{}
};

static const struct pcm_term zen4_walks[] = {
	PLUS(DTLB_WALKS, 0xf045, "ls_l1_d_tlb_miss.all_l2_miss"),
	PLUS(ITLB_WALKS, 0x0f85, "bp_l1_tlb_miss_l2_tlb_miss.all"),
	{}
};

/* The driver gives this event a pair of counters. */
#define FLOPS(mask)	PLUS(FLOPS, (mask) << 8 | 0x03, "fp_ret_sse_avx_ops.all")

static const struct pcm_term zen2_flops[] = { FLOPS(0xff), {} };
static const struct pcm_term zen4_flops[] = { FLOPS(0x1f), {} };
static const struct pcm_term zen5_flops[] = { FLOPS(0x0f), {} };

#define TYPE(name, counters, ...)					\
	static const struct pcm_core_type name = {			\
		.pmu = "cpu", .general_counters = (counters),		\
		.watchdog_takes_general = true,				\
		.terms = { basics, __VA_ARGS__ },			\
	}

TYPE(k10, 4, k10_l2);
TYPE(zen, 6, zen_l3, zen_l2, branches);
TYPE(zen2, 6, zen_l3, zen_l2, branches, zen2_walks, zen2_flops);
TYPE(zen3, 6, zen3_l3, zen_l2, branches, zen2_walks, zen2_flops);
TYPE(zen4, 6, zen4_l3, zen_l2, zen4_slots, zen4_topdown, branches, zen4_walks, zen4_flops);
TYPE(zen5, 6, zen4_l3, zen_l2, zen5_slots, zen4_topdown, branches, zen4_walks, zen5_flops);
TYPE(unknown_core, 4);

/*
 * A kernel without CONFIG_PERF_EVENTS_AMD_BRS forgets which counters see the L2
 * of family 15h, and hands them out in order. So those events come first.
 */
static const struct pcm_core_type bulldozer = {
	.pmu = "cpu", .general_counters = 6, .watchdog_takes_general = true,
	.terms = { bulldozer_l2, basics },
};

#define ENERGY(domain, kind, address)					\
	{ PCM_MSR(domain##_ENERGY, kind, STEPPED, address),		\
	  .condition = PCM_IF_AMD_RAPL,					\
	  .flags = PCM_TERM_ENERGY_UNIT | PCM_TERM_NONZERO }

/* CPUID announces these, so an unknown model has them too. */
static const struct pcm_term energy[] = {
	ENERGY(PACKAGE, SOCKET, 0xc001029b),
	ENERGY(CORE, CORE, 0xc001029a),
	{}
};

/* In eighths of a degree. Some parts of Zen 1 add an offset that only their name tells. */
static const struct pcm_term tctl[] = {
	{ PCM_MSR_SCALED(TEMPERATURE, 1, 8, SOCKET, POLLED_TEMPERATURE, 0) },
	{}
};

#define ENERGY_UNIT_MSR	0xc0010299

#define MODELS(_family, ...)	.family = (_family), .models = { __VA_ARGS__ }
#define BOXES(part)		.model.boxes = pcm_##part##_boxes
#define BEFORE_ZEN(text, core)						\
	.model.name = text, .model.cores = { &(core) },			\
	.model.registers = { pcm_architectural_msrs }
#define ZEN1(text, core, ...)						\
	.model.name = text, .model.cores = { &(core) },			\
	.model.registers = { pcm_architectural_msrs, energy, __VA_ARGS__ }, \
	.model.energy_unit_register = ENERGY_UNIT_MSR
#define ZEN(text, core)		ZEN1(text, core, tctl)

const struct pcm_row pcm_amd_rows[] = {
	{ BEFORE_ZEN("K10", k10), BOXES(k10),
	  MODELS(0x10, { 0x00, 0x08 }, { 0x0a }) },
	{ BEFORE_ZEN("K10 Magny-Cours", k10), BOXES(magny_cours),
	  MODELS(0x10, { 0x09 }) },
	{ BEFORE_ZEN("Family 15h", bulldozer), BOXES(bulldozer),
	  MODELS(0x15, { 0x00, 0x0f }) },
	/* They have no L3, and no source has their memory controllers. */
	{ BEFORE_ZEN("Family 15h APUs", bulldozer),
	  MODELS(0x15, { 0x10, 0x7f }) },

	{ ZEN1("Zen 1", zen), BOXES(zen),
	  MODELS(0x17, { 0x00, 0x2f }, { 0x50, 0x5f }) },
	{ ZEN("Zen 2 servers", zen2), BOXES(zen2_server),
	  MODELS(0x17, { 0x30, 0x3f }) },
	{ ZEN("Zen 2 clients", zen2), BOXES(zen2_client),
	  MODELS(0x17, { 0x60, 0x7f }) },
	{ ZEN("Zen 2 with LPDDR5 or GDDR6", zen2), BOXES(zen2_l3),
	  MODELS(0x17, { 0x40, 0x4f }, { 0x90, 0x91 }, { 0xa0, 0xaf }) },
	{ ZEN("Zen 3 servers", zen3), BOXES(zen3_server),
	  MODELS(0x19, { 0x00, 0x0f }, { 0x30, 0x3f }) },
	{ ZEN("Zen 3 clients", zen3), BOXES(zen3_client),
	  MODELS(0x19, { 0x20, 0x2f }, { 0x50, 0x5f }) },
	{ ZEN("Zen 3+", zen3), BOXES(zen3_l3), MODELS(0x19, { 0x40, 0x4f }) },
	{ ZEN("Zen 4 servers", zen4), BOXES(zen4_server),
	  MODELS(0x19, { 0x10, 0x1f }, { 0xa0, 0xaf }) },
	{ ZEN("Zen 4 clients", zen4), BOXES(zen4_client),
	  MODELS(0x19, { 0x60, 0x9f }) },
	{ ZEN("Zen 5 servers", zen5), BOXES(zen5_server),
	  MODELS(0x1a, { 0x00, 0x1f }) },
	{ ZEN("Zen 5 clients", zen5), BOXES(zen4_client),
	  MODELS(0x1a, { 0x20, 0x2f }, { 0x40, 0x4f }, { 0x60, 0x7f },
		 { 0xd0, 0xd7 }) },

	/* Zen 1 with another fabric. Family 18h is Hygon's alone. */
	{ ZEN1("Hygon Dhyana", zen), BOXES(zen2_l3),
	  MODELS(0x18, { 0x00, 0x03 }) },
	{}
};

const struct pcm_model pcm_unknown_amd = {
	.cores = { &unknown_core },
	.registers = { pcm_architectural_msrs, energy },
	.energy_unit_register = ENERGY_UNIT_MSR,
};
