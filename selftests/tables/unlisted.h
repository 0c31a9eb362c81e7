/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The codes that a CPU's own list in Linux does not have, and where each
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
 * @driver: or the file of Linux that has their code
 * @before: a regular expression for what comes before the code in that file
 * @borrowed: the source speaks of another model
 * @contradicts_list: the list has the name, with another code
 *
 * @listed_as, @libpfm and @before may refer to the groups of @events. With none
 * of them, the events are reported as unchecked. No code is written here: it
 * would only be the table's, typed again.
 */
struct unlisted {
	const char *events;
	const char *listed_as;
	const char *libpfm;
	const char *without;
	const char *driver;
	const char *before;
	bool borrowed;
	bool contradicts_list;
};

#define RELATIVE(entry)	.listed_as = (entry), .borrowed = true
#define GENERIC(event)							\
	.driver = "arch/x86/events/intel/core.c",			\
	.before = "PERF_COUNT_HW_" event "][[:space:]]+= "

#define K10		"AuthenticAMD-16-.*"
#define FAMILY_15H	"AuthenticAMD-21-.*"
#define HYGON		"HygonGenuine-24-."

static const struct unlisted unlisted[] = {
	/* The same event under another name */
	{ "(.*)/cpu/CPU_CLK_UNHALTED.THREAD_P",
	  .listed_as = "\\1/cpu/CPU_CLK_UNHALTED.CORE_P" },
	{ "bonnell/cpu/LONGEST_LAT_CACHE.MISS",
	  .listed_as = "bonnell/cpu/L2_RQSTS.SELF.DEMAND.I_STATE" },
	{ "bonnell/cpu/LONGEST_LAT_CACHE.REFERENCE",
	  .listed_as = "bonnell/cpu/L2_RQSTS.SELF.DEMAND.MESI" },
	{ "alderlaken/cpu_atom/(.*)", .listed_as = "alderlaken/cpu/\\1" },
	{ "pantherlake/cpu_core/FP_ARITH_INST_(.*)",
	  .listed_as = "pantherlake/cpu_core/FP_ARITH_OPS_\\1" },
	{ "broadwellx/uncore_imc/UNC_M_CLOCKTICKS_F",
	  .listed_as = "broadwellx/uncore_imc/UNC_M_CLOCKTICKS" },

	/* Architectural events */
	{ "(nehalem|westmere).*/cpu/INST_RETIRED.ANY_P", GENERIC("INSTRUCTIONS"),
	  .contradicts_list = true },
	{ "(nehalem|westmere|bonnell).*/cpu/CPU_CLK_UNHALTED.REF_TSC",
	  GENERIC("REF_CPU_CYCLES") },

	/* Linux has no list for it, and says that its cores are Raptor Cove. */
	{ "GenuineIntel-6-D7/cpu(_core)?/(.*)", RELATIVE("alderlake/cpu_core/\\2") },

	/* Intel uncore */
	{ "(nehalem|westmere)ep.*/uncore/(.*)\\.(.*)",
	  .libpfm = "nhm_unc::\\2:\\3" },
	{ ".*/uncore_imc/(data_(reads|writes))",
	  .driver = "arch/x86/events/intel/uncore_snb.c",
	  .before = "[(]\\1, +\"event=" },
	/* UNC_C_RING_IV_USED.ANY describes these masks, but gives no numbers. */
	{ ".*/UNC_C_RING_IV_USED.UP_(ODD|EVEN)\\+DOWN_(ODD|EVEN)" },
	/* Its occupancy is listed, but this is documented only later. */
	{ "jaketown/(.*/UNC_C_TOR_INSERTS.ALL)", RELATIVE("ivytown/\\1") },
	/* The driver has these fixed counters; the lists have them only for Broadwell-EP. */
	{ "(haswellx|broadwellde)/uncore_imc/UNC_M_CLOCKTICKS_F",
	  RELATIVE("broadwellx/uncore_imc/UNC_M_CLOCKTICKS") },
	{ "broadwellde/(uncore_ubox/.*)", RELATIVE("broadwellx/\\1") },
	{ "haswellx/(uncore_ubox/.*)", RELATIVE("broadwellx/\\1"), .contradicts_list = true },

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
	{ "amdzen1/(cpu/ls_refills_from_sys.*)", RELATIVE("amdzen2/\\1") },
	/* Its list has these masks for writes and for devices, but not for reads. */
	{ "amdzen5/(amd_df/.*_processor_read_.*)", RELATIVE("amdzen4/\\1") },
	/* FreeBSD gives the first Hygon the list of Zen 1. */
	{ HYGON "/(cpu/ls_refills_from_sys.*)", RELATIVE("amdzen2/\\1") },
	{ HYGON "/(.*)", RELATIVE("amdzen1/\\1") },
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
	{ "(haswellx|broadwellx|broadwellde)/ddio_read_.*",
	  .listed_as = "haswellx/uncore_cbox/LLC_REFERENCES.PCIE_READ" },
	{ "(haswellx|broadwellx|broadwellde)/ddio_write_.*",
	  .listed_as = "haswellx/uncore_cbox/LLC_REFERENCES.PCIE_WRITE" },
	{ SKYLAKE_SP "/ddio_read_.*",
	  .listed_as = "\\1/uncore_cha/UNC_CHA_TOR_INSERTS.IO_MISS_RDCUR" },
	{ SKYLAKE_SP "/ddio_write_.*",
	  .listed_as = "\\1/uncore_cha/UNC_CHA_TOR_INSERTS.IO_MISS_ITOM" },
};

#endif /* UNLISTED_H */
