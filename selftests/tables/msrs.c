// SPDX-License-Identifier: GPL-2.0
/*
 * Checks idle states and energy against the source of the kernel's cstate and
 * power PMUs and of turbostat. These disagree, so a row must have what both
 * have, and nothing that neither has.
 */
#include <kselftest_harness.h>

#include "walk.h"

#define CSTATE_C	"arch/x86/events/intel/cstate.c"
#define RAPL_C		"arch/x86/events/rapl.c"
#define TURBOSTAT_C	"tools/power/x86/turbostat/turbostat.c"
#define FAMILY_H	"arch/x86/include/asm/intel-family.h"
#define MSR_INDEX_H	"arch/x86/include/asm/msr-index.h"

#define NEHALEM		0x1e
#define NEHALEM_G	0x1f	/* the same, which the drivers leave out */
#define CHERRY_TRAIL	0x4c

#define CORE_STATE(n)							\
	{ PCM_Q_CORE_C##n, "MSR_CORE_C" #n "_RESIDENCY", CSTATE_C,	\
	  "CORE_C" #n "_RES", "\\bCC" #n "\\b" }
#define PACKAGE_STATE(n)						\
	{ PCM_Q_PKG_C##n, "MSR_PKG_C" #n "_RESIDENCY", CSTATE_C,	\
	  "PKG_C" #n "_RES", "\\bPC" #n "\\b" }

/* How the sources spell each counter */
static const struct counter {
	unsigned int quantity;
	const char *msr;
	const char *driver;
	const char *in_driver;
	const char *in_turbostat;
} counters[] = {
	CORE_STATE(3), CORE_STATE(6), CORE_STATE(7),
	PACKAGE_STATE(2), PACKAGE_STATE(3), PACKAGE_STATE(6), PACKAGE_STATE(7),
	PACKAGE_STATE(8), PACKAGE_STATE(9), PACKAGE_STATE(10),
	{ PCM_Q_PACKAGE_ENERGY, "MSR_PKG_ENERGY_STATUS", RAPL_C,
	  "PERF_RAPL_PKG", "RAPL_PKG" },
	{ PCM_Q_DRAM_ENERGY, "MSR_DRAM_ENERGY_STATUS", RAPL_C,
	  "PERF_RAPL_RAM", "RAPL_DRAM" },
	{ PCM_Q_CORE_ENERGY, "MSR_PP0_ENERGY_STATUS", RAPL_C,
	  "PERF_RAPL_PP0", "RAPL_CORE" },
};

/* The first group of the first match in a file of Linux, or NULL */
static G_GNUC_PRINTF(2, 3) char *grep(const char *file, const char *format, ...)
{
	g_autofree char *text = linux_text(file);
	g_autofree char *pattern = NULL;
	va_list args;

	g_autoptr(GMatchInfo) match = NULL;
	g_autoptr(GRegex) regex = NULL;

	va_start(args, format);
	pattern = g_strdup_vprintf(format, args);
	va_end(args);
	regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	return g_regex_match(regex, text, 0, &match) ?
	       g_match_info_fetch(match, 1) : NULL;
}

static u64 address_of(const char *msr)
{
	return strtoull(grep(MSR_INDEX_H, "#define %s\\s+(0x\\w+)", msr), NULL, 0);
}

/* The body of the structure that a file's table gives to a model, or NULL */
static char *features(const char *file, unsigned int model)
{
	char *name = grep(FAMILY_H, "#define (\\w+)\\s+IFM\\(6, 0x%02X\\)",
			  model == NEHALEM_G ? NEHALEM : model);
	char *label = grep(file, "\\b%s,\\s*&(\\w+)", name);

	return label ? grep(file, "struct \\w+ %s\\b[^=;]*= {([^}]*)}", label) :
		       NULL;
}

static bool has(const char *features, const char *pattern)
{
	return features && g_regex_match_simple(pattern, features, 0, 0);
}

static const struct pcm_term *term_for(const struct pcm_model *row,
				       unsigned int quantity)
{
	struct selection msrs = select_terms(row->registers, PCM_GROUPS_ALL,
					     ANY_MACHINE);

	for_each_term(term, msrs)
		if (term->quantity == quantity)
			return term;
	return NULL;
}

static void check_counter(const struct cpu *cpu, const struct counter *counter,
			  const char *driver, const char *turbostat)
{
	const struct pcm_term *term = term_for(cpu->row, counter->quantity);
	const char *name = pcm_quantities[counter->quantity].name;
	const char *msr = counter->msr;
	int votes = has(driver, counter->in_driver) +
		    has(turbostat, counter->in_turbostat);
	int voters = !!driver + !!turbostat;

	if (counter->quantity == PCM_Q_PKG_C6 &&
	    has(driver, "SLM_PKG_C6_USE_C7_MSR")) {
		msr = "MSR_ATOM_PKG_C6_RESIDENCY";
		votes -= !has(turbostat, "has_msr_atom_pkg_c6_residency");
	}
	/* The kernel's powercap driver and Intel PCM read this one. */
	if (cpu->model == CHERRY_TRAIL &&
	    counter->quantity == PCM_Q_PACKAGE_ENERGY)
		votes = voters;

	if (voters && votes == (term ? 0 : voters))
		complain("model %#x %s %s", cpu->model,
			 term ? "invents" : "lacks", name);
	if (term && term->config != address_of(msr))
		complain("model %#x: %s is not %s", cpu->model, name, msr);
}

TEST(intel_states_and_domains)
{
	unsigned int nr_known = 0;

	for_each_cpu(cpu) {
		const char *turbostat;

		if (cpu.vendor != PCM_VENDOR_INTEL || cpu.stepping % 4)
			continue;
		turbostat = features(TURBOSTAT_C, cpu.model);
		nr_known += turbostat && features(CSTATE_C, cpu.model) &&
			    features(RAPL_C, cpu.model);
		for (unsigned int i = 0; i < ARRAY_SIZE(counters); i++)
			check_counter(&cpu, &counters[i],
				      features(counters[i].driver, cpu.model),
				      turbostat);
	}
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(100, nr_known);
}

TEST(intel_energy_units)
{
	unsigned int nr_fixed = 0;

	for_each_cpu(cpu) {
		const struct pcm_term *dram = term_for(cpu.row, PCM_Q_DRAM_ENERGY);
		const char *turbostat;
		bool fixed;

		if (cpu.vendor != PCM_VENDOR_INTEL || cpu.stepping % 4 ||
		    !term_for(cpu.row, PCM_Q_PACKAGE_ENERGY))
			continue;
		EXPECT_EQ(address_of("MSR_RAPL_POWER_UNIT"),
			  cpu.row->energy_unit_register);
		turbostat = features(TURBOSTAT_C, cpu.model);
		if (has(turbostat, "rapl_msrs"))
			EXPECT_EQ(has(turbostat, "has_rapl_divisor"),
				  !!(cpu.row->flags & PCM_MODEL_MICROJOULES));
		if (!dram)
			continue;
		fixed = has(features(RAPL_C, cpu.model), "QUIRK_INTEL_HSW");
		EXPECT_EQ(fixed, has(turbostat, "has_fixed_rapl_unit"));
		EXPECT_EQ(fixed, !(dram->flags & PCM_TERM_ENERGY_UNIT));
		EXPECT_EQ(fixed ? 1 << 16 : 1, dram->div);
		nr_fixed += fixed;
	}
	EXPECT_LT(0, nr_fixed);
}

TEST(other_addresses)
{
	const struct pcm_model *intel = pcm_find_model(PCM_VENDOR_INTEL, 6, 0x2d, 7);
	const struct pcm_model *amd = pcm_find_model(PCM_VENDOR_AMD, 0x17, 0x31, 0);
	struct selection msrs = select_terms(intel->registers, PCM_GROUPS_ALL,
					     ANY_MACHINE);

	EXPECT_EQ(address_of("MSR_IA32_APERF"),
		  term_for(intel, PCM_Q_CYCLES)->config);
	EXPECT_EQ(address_of("MSR_IA32_MPERF"),
		  term_for(intel, PCM_Q_REF_CYCLES)->config);
	EXPECT_EQ(address_of("MSR_SMI_COUNT"), term_for(intel, PCM_Q_SMI)->config);
	for_each_term(term, msrs)
		if (term->quantity == PCM_Q_THERMAL_HEADROOM)
			EXPECT_EQ(address_of(term->kind == PCM_KIND_CORE ?
					     "MSR_IA32_THERM_STATUS" :
					     "MSR_IA32_PACKAGE_THERM_STATUS"),
				  term->config);

	EXPECT_EQ(address_of("MSR_AMD_RAPL_POWER_UNIT"), amd->energy_unit_register);
	EXPECT_EQ(address_of("MSR_AMD_PKG_ENERGY_STATUS"),
		  term_for(amd, PCM_Q_PACKAGE_ENERGY)->config);
	EXPECT_EQ(address_of("MSR_AMD_CORE_ENERGY_STATUS"),
		  term_for(amd, PCM_Q_CORE_ENERGY)->config);
}

TEST_HARNESS_MAIN
