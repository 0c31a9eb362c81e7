/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The codes that a CPU's own list in Linux 6.12 does not have, and where each
 * comes from. An entry that no event needs fails the test.
 */
#ifndef UNLISTED_H
#define UNLISTED_H

#include "lists.h"

/**
 * struct unlisted - another source for some events
 * @events: a regular expression for the whole of "LIST/PMU/NAME"
 * @listed_as: "LIST/PMU/NAME" of the entry to check them against
 * @libpfm: or the event of libpfm4 to check them against
 * @without: for a filter, an event of libpfm4 whose bits are taken away
 * @source: or who gives the code that follows
 * @event: of the first channel or link; each further one adds 0x40
 * @mask: the unit mask
 * @contradicts_list: the list has the name, with another code
 *
 * @listed_as and @libpfm may refer to the groups of @events.
 */
struct unlisted {
	const char *events;
	const char *listed_as;
	const char *libpfm;
	const char *without;
	const char *source;
	u16 event;
	u16 mask;
	bool contradicts_list;
};

#define CITED(_source, _event, _mask) \
	.source = (_source), .event = (_event), .mask = (_mask)

#define SDM		"Intel SDM, architectural events"
#define PERFMON		"Intel's perfmon lists after Linux 6.12"
#define UNCORE_SNB_C	"Linux, arch/x86/events/intel/uncore_snb.c"
#define ZEN5_FABRIC	"Linux after 6.12, amdzen5/data-fabric.json"
#define IV_RING		"the description of UNC_C_RING_IV_USED.ANY"

#define ARROW_LAKE	"GenuineIntel-6-C[56]"
#define K10		"AuthenticAMD-16-.*"
#define FAMILY_15H	"AuthenticAMD-21-.*"

static const struct unlisted unlisted[] = {
	/* The same event under another name */
	{ "(.*)/cpu/CPU_CLK_UNHALTED.THREAD_P",
	  .listed_as = "\\1/cpu/CPU_CLK_UNHALTED.CORE_P" },
	{ "bonnell/cpu/LONGEST_LAT_CACHE.MISS",
	  .listed_as = "bonnell/cpu/L2_RQSTS.SELF.DEMAND.I_STATE" },
	{ "bonnell/cpu/LONGEST_LAT_CACHE.REFERENCE",
	  .listed_as = "bonnell/cpu/L2_RQSTS.SELF.DEMAND.MESI" },
	{ "alderlaken/cpu_atom/(.*)", .listed_as = "alderlaken/cpu/\\1" },

	/* Architectural events */
	{ "(nehalem|westmere).*/cpu/INST_RETIRED.ANY_P", CITED(SDM, 0xc0, 0),
	  .contradicts_list = true },
	{ "(nehalem|westmere|bonnell).*/cpu/CPU_CLK_UNHALTED.REF_TSC",
	  CITED("Linux's code for fixed counter 2", 0x00, 0x03) },

	/* Parts that are newer than the lists, and share their cores */
	{ "GenuineIntel-6-B5/(.*)", .listed_as = "meteorlake/\\1" },
	{ ARROW_LAKE "/(cpu(_core|_atom)?/.*)", .listed_as = "lunarlake/\\1" },
	{ ARROW_LAKE "/cpu_lowpower/(.*)",
	  .listed_as = "meteorlake/cpu_atom/\\1" },

	/* Early lists that lack what Intel's later ones have */
	{ "(?:lunarlake|" ARROW_LAKE ")/(.*/(MEM_LOAD|UNC_M)_.*)",
	  .listed_as = "meteorlake/\\1" },
	{ "alderlaken?/cpu(_atom)?/MEM_LOAD_UOPS_RETIRED.L2_MISS",
	  CITED(PERFMON ", and Intel PCM", 0xd1, 0x10) },

	/* Intel uncore */
	{ "(nehalem|westmere)ep.*/uncore/(.*)\\.(.*)",
	  .libpfm = "nhm_unc::\\2:\\3" },
	{ ".*/uncore_imc/data_reads", CITED(UNCORE_SNB_C, 0x01, 0) },
	{ ".*/uncore_imc/data_writes", CITED(UNCORE_SNB_C, 0x02, 0) },
	{ ".*/UNC_C_RING_IV_USED.UP_ODD\\+DOWN_ODD", CITED(IV_RING, 0x1e, 0x0a) },
	{ ".*/UNC_C_RING_IV_USED.UP_EVEN\\+DOWN_EVEN",
	  CITED(IV_RING, 0x1e, 0x05) },
	/* Its occupancy is listed, but this is documented only later. */
	{ "jaketown/(.*/UNC_C_TOR_INSERTS.ALL)", .listed_as = "ivytown/\\1" },

	/* AMD before Zen */
	{ "AuthenticAMD-(16|21)-.*/cpu/ex_ret_instr",
	  .libpfm = "amd64_fam10h_istanbul::RETIRED_INSTRUCTIONS" },
	{ "AuthenticAMD-(16|21)-.*/cpu/ls_not_halted_cyc",
	  .libpfm = "amd64_fam10h_istanbul::CPU_CLK_UNHALTED" },
	{ K10 "/cpu/DRAM_ACCESSES.ALL",
	  .libpfm = "amd64_fam10h_istanbul::DRAM_ACCESSES_PAGE:ALL" },
	{ K10 "/cpu/(.*)\\.ANY_READ",
	  .libpfm = "amd64_fam10h_istanbul::\\1:ANY_READ:ALL_CORES" },
	{ K10 "/cpu/(.*)", .libpfm = "amd64_fam10h_istanbul::\\1" },
	{ FAMILY_15H "/cpu/(.*)", .libpfm = "amd64_fam15h_interlagos::\\1" },
	{ FAMILY_15H "/amd_nb/(.*)\\.ANY_READ",
	  .libpfm = "amd64_fam15h_nb::\\1:READ_BLOCK_ANY:ANY_CORE" },
	{ FAMILY_15H "/amd_nb/(.*)", .libpfm = "amd64_fam15h_nb::\\1" },

	/* Zen. LIKWID gives the first the same fills as the second. */
	{ "amdzen1/(cpu/ls_refills_from_sys.*)", .listed_as = "amdzen2/\\1" },
	{ "amdzen5/amd_df/.*_read_data_beats_dram_.*",
	  CITED(ZEN5_FABRIC, 0x01f, 0xffe) },
	{ "amdzen5/amd_df/.*_write_data_beats_dram_.*",
	  CITED(ZEN5_FABRIC, 0x01f, 0xfff) },
	{ "amdzen5/amd_df/.*_inbound_data_beats_link_.*",
	  CITED(ZEN5_FABRIC, 0xd5f, 0xf3f) },
	{ "amdzen5/amd_df/.*_outbound_data_beats_link_.*",
	  CITED(ZEN5_FABRIC, 0xd5f, 0xf3e) },
};

/*
 * The lists give few filters, so libpfm4 gives the rest. The expression is for
 * "LIST/QUANTITY". A hit is a lookup that finds any state but invalid.
 */
#define LOOKUP(box, state)	box "::UNC_C_LLC_LOOKUP:DATA_READ:STATE_" state
#define CBO_FILTERS(lists, box, every_state)				\
	{ lists "/slice_hits", .libpfm = LOOKUP(box, every_state),	\
	  .without = LOOKUP(box, "I") },				\
	{ lists "/slice_misses", .libpfm = LOOKUP(box, "I") },		\
	{ lists "/(read|miss)_.*",					\
	  .libpfm = box "::UNC_C_TOR_INSERTS:OPCODE:OPC_DRD" }

#define SKYLAKE_SP	"(skylakex|cascadelakex)"

static const struct unlisted unlisted_filters[] = {
	CBO_FILTERS("jaketown", "snbep_unc_cbo0", "MESIF"),
	CBO_FILTERS("ivytown", "ivbep_unc_cbo0", "MESIF"),
	CBO_FILTERS("haswellx", "hswep_unc_cbo0", "MESIFD"),
	CBO_FILTERS("broadwell(x|de)", "bdx_unc_cbo0", "MESIFD"),
	{ SKYLAKE_SP "/slice_hits",
	  .libpfm = LOOKUP("skx_unc_cha0",
			   "LLC_M:STATE_LLC_E:STATE_LLC_S:STATE_LLC_F") },
	{ SKYLAKE_SP "/slice_misses",
	  .libpfm = LOOKUP("skx_unc_cha0", "LLC_I") },
	{ SKYLAKE_SP "/request_.*",
	  .libpfm = "skx_unc_cha0::UNC_C_TOR_INSERTS:IA" },
};

#endif /* UNLISTED_H */
