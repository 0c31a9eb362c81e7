// SPDX-License-Identifier: GPL-2.0
/* The core events of Intel CPUs. */
#include "intel.h"

/* The architectural events of the last-level cache */
#define LLC_REFERENCES	0x4f2e, "LONGEST_LAT_CACHE.REFERENCE"
#define LLC_MISSES	0x412e, "LONGEST_LAT_CACHE.MISS"
#define CORE_CYCLES	0x003c, "CPU_CLK_UNHALTED.THREAD_P"

static const struct pcm_term basics[] = {
	PLUS(INSTRUCTIONS, 0x00c0, "INST_RETIRED.ANY_P",
	     .flags = PCM_TERM_FIXED),
	/* Its fixed counter is the watchdog's. */
	PLUS(CYCLES, CORE_CYCLES, .condition = PCM_IF_NO_APERF),
	PLUS(REF_CYCLES, 0x0300, "CPU_CLK_UNHALTED.REF_TSC",
	     .condition = PCM_IF_NO_APERF, .flags = PCM_TERM_FIXED),
	{}
};

/* Caches */

static const struct pcm_term l3_misses[] = {
	SPARE(L3_MISSES, LLC_MISSES),
	{}
};

/* Not for a PMU that may serve cores with no L3: these would be L2 hits. */
static const struct pcm_term l3_hits[] = {
	PLUS(L3_HITS, LLC_REFERENCES),
	MINUS(L3_HITS, LLC_MISSES),
	{}
};

static const struct pcm_term l2_is_last_level[] = {
	SPARE(L2_MISSES, LLC_MISSES),
	PLUS(L2_HITS, LLC_REFERENCES),
	MINUS(L2_HITS, LLC_MISSES),
	{}
};

#define NHM_L3_MISSES	0x10cb, "MEM_LOAD_RETIRED.LLC_MISS"
#define NHM_L3_HITS	0x04cb, "MEM_LOAD_RETIRED.LLC_UNSHARED_HIT"
#define NHM_SNOOP_HITS	0x08cb, "MEM_LOAD_RETIRED.OTHER_CORE_L2_HIT_HITM"

static const struct pcm_term nhm_misses[] = {
	SPARE(L3_MISSES, NHM_L3_MISSES),
	SPARE(L2_MISSES, NHM_L3_MISSES),
	{}
};

static const struct pcm_term nhm_hits[] = {
	SPARE(L2_MISSES, NHM_L3_HITS),
	SPARE(L2_MISSES, NHM_SNOOP_HITS),
	PLUS(L3_HITS, NHM_L3_HITS),
	PLUS(L3_HITS, NHM_SNOOP_HITS),
	PLUS(L2_HITS, 0x02cb, "MEM_LOAD_RETIRED.L2_HIT"),
	{}
};

static const struct pcm_term l3_misses_missed_l2[] = {
	SPARE(L2_MISSES, LLC_MISSES),
	{}
};

/* Up to Haswell, the events of retired loads corrupt the sibling's counters. */
static const struct pcm_term snb_l2[] = {
	SPARE(L2_MISSES, LLC_REFERENCES),
	{}
};

static const struct pcm_term hsw_l2[] = {
	SPARE(L2_MISSES, LLC_REFERENCES),
	PLUS(L2_REQUESTS, 0xff24, "L2_RQSTS.REFERENCES"),
	PLUS(L2_HITS, 0xff24, "L2_RQSTS.REFERENCES"),
	MINUS(L2_HITS, 0x3f24, "L2_RQSTS.MISS"),
	{}
};

#define BDW_L3_HITS	0x08d2, "MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_NONE"
#define BDW_SNOOP_HITS \
	0x07d2, "MEM_LOAD_UOPS_L3_HIT_RETIRED.XSNP_MISS+XSNP_HIT+XSNP_HITM"

static const struct pcm_term bdw_hits[] = {
	SPARE(L2_MISSES, BDW_L3_HITS),
	SPARE(L2_MISSES, BDW_SNOOP_HITS),
	PLUS(L3_HITS, BDW_L3_HITS),
	PLUS(L3_HITS, BDW_SNOOP_HITS),
	PLUS(L2_HITS, 0x02d1, "MEM_LOAD_UOPS_RETIRED.L2_HIT"),
	{}
};

/* Only four counters see retired loads, which a kernel older than the CPU forgets. */
#define LOADS(mask, name) \
	(mask) << 8 | 0xd1, "MEM_LOAD_RETIRED." name, .nr_slots = 4

static const struct pcm_term skl_l3[] = {
	SPARE(L3_MISSES, LOADS(0x20, "L3_MISS")),
	PLUS(L3_HITS, LOADS(0x04, "L3_HIT")),
	{}
};

static const struct pcm_term skl_l2[] = {
	SPARE(L2_MISSES, LOADS(0x10, "L2_MISS")),
	PLUS(L2_HITS, LOADS(0x02, "L2_HIT")),
	{}
};

static const struct pcm_term tnt_l2[] = {
	SPARE(L2_MISSES, 0x10d1, "MEM_LOAD_UOPS_RETIRED.L2_MISS"),
	PLUS(L2_HITS, 0x02d1, "MEM_LOAD_UOPS_RETIRED.L2_HIT"),
	{}
};

static const struct pcm_term cmt_l2[] = {
	SPARE(L2_MISSES, 0x80d1, "MEM_LOAD_UOPS_RETIRED.L2_MISS"),
	PLUS(L2_HITS, 0x02d1, "MEM_LOAD_UOPS_RETIRED.L2_HIT"),
	{}
};

/*
 * Top-down. A kernel counter cannot join the group that PERF_METRICS needs,
 * and the fixed slots counter is left to perf, so these are general events.
 */

/* Slots that go to one share, and so not to the share that takes the rest */
#define SHARE(mul, share, rest, ...)					\
	TIMES(mul, SLOTS_##share, __VA_ARGS__),				\
	TIMES(-(mul), SLOTS_##rest, __VA_ARGS__)

#define SLOTS_FROM_CYCLES(width, quantity)				\
	APERF_TIMES(width, quantity, PCM_IF_APERF),			\
	TIMES(width, quantity, CORE_CYCLES, .condition = PCM_IF_NO_APERF)

#define RETIRED_SLOTS	0x02c2, "UOPS_RETIRED.RETIRE_SLOTS"
#define ANY_THREAD	BIT(21)

/* With SMT, a thread is given half of the four slots of each core cycle. */
#define SNB_SLOTS(quantity, with_smt)					\
	APERF_TIMES(4, quantity, PCM_IF_NO_SMT),			\
	TIMES(2, with_smt, ANY_THREAD | 0x003c,				\
	      "CPU_CLK_UNHALTED.THREAD_P_ANY", .condition = PCM_IF_SMT)

#define RECOVERY(config)						\
	SHARE(4, BAD_SPECULATION, BACKEND, config,			\
	      "INT_MISC.RECOVERY_CYCLES", .condition = PCM_IF_NO_SMT),	\
	SHARE(2, BAD_SPECULATION, BACKEND, ANY_THREAD | (config),	\
	      "INT_MISC.RECOVERY_CYCLES_ANY", .condition = PCM_IF_SMT)

static const struct pcm_term snb_topdown[] = {
	SNB_SLOTS(SLOTS, SHARED_SLOTS),
	SNB_SLOTS(SLOTS_BACKEND, SLOTS_BACKEND),
	PLUS(SLOTS_RETIRING, RETIRED_SLOTS),
	MINUS(SLOTS_BAD_SPECULATION, RETIRED_SLOTS),
	SHARE(1, BAD_SPECULATION, BACKEND, 0x010e, "UOPS_ISSUED.ANY"),
	SHARE(1, FRONTEND, BACKEND, 0x019c, "IDQ_UOPS_NOT_DELIVERED.CORE"),
	{}
};

static const struct pcm_term snb_recovery[] = { RECOVERY(0x0100030d), {} };
static const struct pcm_term skl_recovery[] = { RECOVERY(0x010d), {} };

static const struct pcm_term icl_topdown[] = {
	PLUS(SLOTS, 0x01a4, "TOPDOWN.SLOTS_P"),
	PLUS(SLOTS_BAD_SPECULATION, 0x01a4, "TOPDOWN.SLOTS_P"),
	SHARE(1, RETIRING, BAD_SPECULATION, 0x02c2, "UOPS_RETIRED.SLOTS"),
	SHARE(1, BACKEND, BAD_SPECULATION, 0x02a4,
	      "TOPDOWN.BACKEND_BOUND_SLOTS"),
	{}
};

static const struct pcm_term icl_frontend[] = {
	SHARE(1, FRONTEND, BAD_SPECULATION, 0x019c,
	      "IDQ_UOPS_NOT_DELIVERED.CORE"),
	SHARE(-1, FRONTEND, BAD_SPECULATION, 0x100d, "INT_MISC.UOP_DROPPING"),
	SHARE(5, BACKEND, BAD_SPECULATION, 0x0104010d, "INT_MISC.CLEARS_COUNT"),
	{}
};

static const struct pcm_term glc_frontend[] = {
	SHARE(1, FRONTEND, BAD_SPECULATION, 0x019c, "IDQ_BUBBLES.CORE"),
	SHARE(-1, FRONTEND, BAD_SPECULATION, 0x10ad, "INT_MISC.UOP_DROPPING"),
	{}
};

static const struct pcm_term lnc_frontend[] = {
	SHARE(1, FRONTEND, BAD_SPECULATION, 0x019c, "IDQ_BUBBLES.CORE"),
	{}
};

/* The back end has an event of its own, but there is no fifth counter. */
static const struct pcm_term glm_topdown[] = {
	SLOTS_FROM_CYCLES(3, SLOTS),
	SLOTS_FROM_CYCLES(3, SLOTS_BACKEND),
	PLUS(SLOTS_RETIRING, 0x00c2, "UOPS_RETIRED.ANY"),
	MINUS(SLOTS_BAD_SPECULATION, 0x00c2, "UOPS_RETIRED.ANY"),
	SHARE(1, BAD_SPECULATION, BACKEND, 0x000e, "UOPS_ISSUED.ANY"),
	SHARE(1, BAD_SPECULATION, BACKEND, 0x02ca,
	      "ISSUE_SLOTS_NOT_CONSUMED.RECOVERY"),
	SHARE(1, FRONTEND, BACKEND, 0x009c, "UOPS_NOT_DELIVERED.ANY"),
	{}
};

static const struct pcm_term tnt_topdown[] = {
	SLOTS_FROM_CYCLES(4, SLOTS),
	PLUS(SLOTS_RETIRING, 0x00c2, "TOPDOWN_RETIRING.ALL"),
	PLUS(SLOTS_BAD_SPECULATION, 0x0673, "TOPDOWN_BAD_SPECULATION.ALL"),
	PLUS(SLOTS_FRONTEND, 0x0071, "TOPDOWN_FE_BOUND.ALL"),
	PLUS(SLOTS_BACKEND, 0x0074, "TOPDOWN_BE_BOUND.ALL"),
	{}
};

static const struct pcm_term grt_topdown[] = {
	SLOTS_FROM_CYCLES(5, SLOTS),
	SLOTS_FROM_CYCLES(5, SLOTS_BAD_SPECULATION),
	SHARE(1, RETIRING, BAD_SPECULATION, 0x00c2, "TOPDOWN_RETIRING.ALL"),
	SHARE(1, FRONTEND, BAD_SPECULATION, 0x0071, "TOPDOWN_FE_BOUND.ALL"),
	SHARE(1, BACKEND, BAD_SPECULATION, 0x0074, "TOPDOWN_BE_BOUND.ALL"),
	{}
};

static const struct pcm_term cmt_topdown[] = {
	SLOTS_FROM_CYCLES(6, SLOTS),
	PLUS(SLOTS_RETIRING, 0x0072, "TOPDOWN_RETIRING.ALL_P"),
	PLUS(SLOTS_BAD_SPECULATION, 0x0073, "TOPDOWN_BAD_SPECULATION.ALL_P"),
	PLUS(SLOTS_FRONTEND, 0x0071, "TOPDOWN_FE_BOUND.ALL_P"),
	PLUS(SLOTS_BACKEND, 0x0074, "TOPDOWN_BE_BOUND.ALL_P"),
	{}
};

static const struct pcm_term skt_topdown[] = {
	SLOTS_FROM_CYCLES(8, SLOTS),
	PLUS(SLOTS_RETIRING, 0x02c2, "TOPDOWN_RETIRING.ALL_P"),
	PLUS(SLOTS_BAD_SPECULATION, 0x0073, "TOPDOWN_BAD_SPECULATION.ALL_P"),
	PLUS(SLOTS_FRONTEND, 0x019c, "TOPDOWN_FE_BOUND.ALL_P"),
	PLUS(SLOTS_BACKEND, 0x02a4, "TOPDOWN_BE_BOUND.ALL_P"),
	{}
};

/* Branches, page walks and arithmetic */

static const struct pcm_term branches[] = {
	PLUS(BRANCHES, 0x00c4, "BR_INST_RETIRED.ALL_BRANCHES"),
	PLUS(BRANCH_MISSES, 0x00c5, "BR_MISP_RETIRED.ALL_BRANCHES"),
	{}
};

#define WALKS(loads, stores, code, slots)				\
	PLUS(DTLB_WALKS, 0x0e00 | (loads), "DTLB_LOAD_MISSES.WALK_COMPLETED", \
	     .nr_slots = (slots)),					\
	PLUS(DTLB_WALKS, 0x0e00 | (stores), "DTLB_STORE_MISSES.WALK_COMPLETED", \
	     .nr_slots = (slots)),					\
	PLUS(ITLB_WALKS, 0x0e00 | (code), "ITLB_MISSES.WALK_COMPLETED",	\
	     .nr_slots = (slots))

static const struct pcm_term hsw_walks[] = { WALKS(0x08, 0x49, 0x85, 4), {} };
static const struct pcm_term glc_walks[] = { WALKS(0x12, 0x13, 0x11, 4), {} };
static const struct pcm_term lnc_walks[] = { WALKS(0x12, 0x13, 0x11, 0), {} };
static const struct pcm_term tnt_walks[] = { WALKS(0x08, 0x49, 0x85, 0), {} };

/* Instructions, by the operations in each. A fused multiply-add counts twice. */
#define ARITHMETIC(operations, mask, name) \
	TIMES(operations, FLOPS, (mask) << 8 | 0xc7, "FP_ARITH_INST_RETIRED." name)
#define UP_TO_FOUR_OPERATIONS						\
	ARITHMETIC(1, 0x03, "SCALAR"), ARITHMETIC(2, 0x04, "128B_PACKED_DOUBLE"), \
	ARITHMETIC(4, 0x18, "4_FLOPS")

static const struct pcm_term avx2_flops[] = {
	UP_TO_FOUR_OPERATIONS, ARITHMETIC(8, 0x20, "256B_PACKED_SINGLE"), {}
};

static const struct pcm_term avx512_flops[] = {
	UP_TO_FOUR_OPERATIONS,
	ARITHMETIC(8, 0x60, "256B_PACKED_SINGLE+512B_PACKED_DOUBLE"),
	ARITHMETIC(16, 0x80, "512B_PACKED_SINGLE"),
	{}
};

static const struct pcm_term cmt_flops[] = {
	PLUS(FLOPS, 0x03c8, "FP_FLOPS_RETIRED.ALL"), {}
};

/* Core types */

#define CORE_TYPE(name, _pmu, counters, ...)				\
	const struct pcm_core_type pcm_##name = {			\
		.pmu = _pmu, .general_counters = (counters),		\
		.terms = { basics, __VA_ARGS__ },			\
	}

CORE_TYPE(nhm_core, "cpu", 4, nhm_misses, nhm_hits);
CORE_TYPE(nhm_ex_core, "cpu", 4, l3_misses, l3_misses_missed_l2, nhm_hits);
CORE_TYPE(snb_core, "cpu", 4, l3_misses, snb_l2, l3_hits, snb_topdown, snb_recovery, branches);
CORE_TYPE(hsw_core, "cpu", 4, l3_misses, hsw_l2, l3_hits, snb_topdown, snb_recovery,
	  branches, hsw_walks);
CORE_TYPE(bdw_core, "cpu", 4, l3_misses, l3_misses_missed_l2, bdw_hits, snb_topdown, snb_recovery,
	  branches, hsw_walks, avx2_flops);
CORE_TYPE(skl_core, "cpu", 4, skl_l3, skl_l2, snb_topdown, skl_recovery,
	  branches, hsw_walks, avx2_flops);
CORE_TYPE(skx_core, "cpu", 4, skl_l3, skl_l2, snb_topdown, skl_recovery,
	  branches, hsw_walks, avx512_flops);
CORE_TYPE(icl_core, "cpu", 8, skl_l3, skl_l2, icl_topdown, icl_frontend,
	  branches, hsw_walks, avx512_flops);
CORE_TYPE(spr_core, "cpu", 8, skl_l3, skl_l2, icl_topdown, glc_frontend,
	  branches, glc_walks, avx512_flops);
CORE_TYPE(btl_core, "cpu", 8, l3_misses, skl_l2, l3_hits, icl_topdown, glc_frontend,
	  branches, glc_walks, avx2_flops);

CORE_TYPE(slm_core, "cpu", 2, l2_is_last_level);
CORE_TYPE(glm_core, "cpu", 4, l2_is_last_level, glm_topdown, branches);
CORE_TYPE(tnt_core, "cpu", 4, l3_misses, tnt_l2, l3_hits, tnt_topdown, branches, tnt_walks);
CORE_TYPE(grt_core, "cpu", 6, l3_misses, tnt_l2, l3_hits, grt_topdown, branches, tnt_walks);
CORE_TYPE(cmt_core, "cpu", 8, l3_misses, cmt_l2, l3_hits, cmt_topdown,
	  branches, tnt_walks, cmt_flops);
CORE_TYPE(dkt_core, "cpu", 8, l3_misses, cmt_l2, l3_hits, skt_topdown,
	  branches, tnt_walks, cmt_flops);

/* Both kinds of core in a hybrid count L3 alike, so that totals make sense. */
CORE_TYPE(adl_p_core, "cpu_core", 8, l3_misses, skl_l2, l3_hits, icl_topdown, glc_frontend,
	  branches, glc_walks, avx2_flops);
CORE_TYPE(lnl_p_core, "cpu_core", 10, l3_misses, skl_l2, l3_hits, icl_topdown, lnc_frontend,
	  branches, lnc_walks, avx2_flops);
CORE_TYPE(adl_e_core, "cpu_atom", 6, l3_misses, tnt_l2, l3_hits, grt_topdown,
	  branches, tnt_walks);
CORE_TYPE(mtl_e_core, "cpu_atom", 8, l3_misses, cmt_l2, cmt_topdown,
	  branches, tnt_walks, cmt_flops);
CORE_TYPE(lnl_e_core, "cpu_atom", 8, l3_misses, cmt_l2, skt_topdown,
	  branches, tnt_walks, cmt_flops);
CORE_TYPE(arl_e_core, "cpu_atom", 8, l3_misses, cmt_l2, l3_hits, skt_topdown,
	  branches, tnt_walks, cmt_flops);
CORE_TYPE(arl_lp_core, "cpu_lowpower", 8, l3_misses, cmt_l2, cmt_topdown,
	  branches, tnt_walks, cmt_flops);

/* A kernel older than a hybrid has one PMU, whatever the kind of core. */
const struct pcm_core_type pcm_mixed_core = {
	.pmu = "cpu", .general_counters = 6, .for_old_kernels = true,
	.terms = { basics, l3_misses, branches },
};

CORE_TYPE(unknown_core, "cpu", 2);
CORE_TYPE(unknown_p_core, "cpu_core", 2);
CORE_TYPE(unknown_e_core, "cpu_atom", 2);
CORE_TYPE(unknown_lp_core, "cpu_lowpower", 2);
