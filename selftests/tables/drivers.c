// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "drivers.h"
#include "linux.h"

#define FAMILY_H	"arch/x86/include/asm/intel-family.h"
#define MSR_INDEX_H	"arch/x86/include/asm/msr-index.h"

#define NEHALEM		0x1e
#define NEHALEM_G	0x1f	/* the same, which the drivers leave out */

#define SALTWELL_MID	0x27
#define SALTWELL_TABLET	0x35	/* likewise, for the thermal driver */

#define IN_BOTH(file)	{ (file), (file) }

/* Where each driver has its table of models */
static const char *const files[NR_DRIVERS][NR_TREES] = {
	[CSTATE_PMU] = IN_BOTH("arch/x86/events/intel/cstate.c"),
	[POWER_PMU] = IN_BOTH("arch/x86/events/rapl.c"),
	[POWERCAP] = { "drivers/powercap/intel_rapl_common.c",
		       "drivers/powercap/intel_rapl_msr.c" },
	[TURBOSTAT] = IN_BOTH("tools/power/x86/turbostat/turbostat.c"),
};

#define CORE_STATE(n)							\
	[PCM_Q_CORE_C##n] = { "MSR_CORE_C" #n "_RESIDENCY", CSTATE_PMU,	\
			      "CORE_C" #n "_RES", "\\bCC" #n "\\b" }
#define PACKAGE_STATE(n)						\
	[PCM_Q_PKG_C##n] = { "MSR_PKG_C" #n "_RESIDENCY", CSTATE_PMU,	\
			     "PKG_C" #n "_RES", "\\bPC" #n "\\b" }

/* How the sources spell each counter */
static const struct counter {
	const char *msr;
	enum driver pmu;
	const char *in_pmu;
	const char *in_turbostat;
} counters[PCM_NR_QUANTITIES] = {
	CORE_STATE(3), CORE_STATE(6), CORE_STATE(7),
	PACKAGE_STATE(2), PACKAGE_STATE(3), PACKAGE_STATE(6), PACKAGE_STATE(7),
	PACKAGE_STATE(8), PACKAGE_STATE(9), PACKAGE_STATE(10),
	[PCM_Q_PACKAGE_ENERGY] = { "MSR_PKG_ENERGY_STATUS", POWER_PMU,
				   "PERF_RAPL_PKG", "RAPL_PKG" },
	[PCM_Q_DRAM_ENERGY] = { "MSR_DRAM_ENERGY_STATUS", POWER_PMU,
				"PERF_RAPL_RAM", "RAPL_DRAM" },
	[PCM_Q_CORE_ENERGY] = { "MSR_PP0_ENERGY_STATUS", POWER_PMU,
				"PERF_RAPL_PP0", "RAPL_CORE" },
	[PCM_Q_GRAPHICS_ENERGY] = { "MSR_PP1_ENERGY_STATUS", POWER_PMU,
				    "PERF_RAPL_PP1", "RAPL_GFX" },
	[PCM_Q_PLATFORM_ENERGY] = { "MSR_PLATFORM_ENERGY_STATUS", POWER_PMU,
				    "PERF_RAPL_PSYS", "RAPL_PSYS" },
	[PCM_Q_THROTTLED] = { "MSR_PKG_PERF_STATUS", .in_turbostat = "RAPL_PKG_ALL" },
	[PCM_Q_DRAM_THROTTLED] = { "MSR_DRAM_PERF_STATUS",
				   .in_turbostat = "RAPL_DRAM_(ALL|PERF_STATUS)" },
};

u64 address_of(const char *msr)
{
	return strtoull(grep(linux_text(LINUX_6_12, MSR_INDEX_H),
			     "#define %s\\s+(0x\\w+)", msr), NULL, 0);
}

static const char *body_of(const char *text, const char *label)
{
	return grep(text, "struct \\w+ %s\\b[^=;]*= {([^}]*)}", label);
}

/* turbostat takes some fields from another model: ".x = other_features.x". */
static const char *resolve(const char *text, const char *body)
{
	const char *field;

	while ((field = grep(body, "(\\.\\w+\\s*= \\w+\\.\\w+,)"))) {
		const char *other = body_of(text, grep(field, "= (\\w+)"));
		GString *copy = g_string_new(body);

		g_string_replace(copy, field,
				 grep(other, "(\\.%s\\s*=[^,]*,)",
				      grep(field, "(\\w+),")) ?: "", 1);
		body = g_intern_string(copy->str);
		g_string_free(copy, true);
	}
	return body;
}

static const char *name_of(enum tree tree, unsigned int model)
{
	return grep(linux_text(tree, FAMILY_H), "#define (\\w+)\\s+IFM\\(6, 0x%02X\\)",
		    model == NEHALEM_G ? NEHALEM : model);
}

/* The thermal driver has a mask for each model that it lists, and one for the rest. */
unsigned int tcc_offset_bits(unsigned int model)
{
	const char *text = linux_text(LINUX_6_12, "drivers/thermal/intel/intel_tcc.c");
	const char *name = name_of(LINUX_6_12, model == SALTWELL_TABLET ?
					       SALTWELL_MID : model);
	const char *label = name ? grep(text, "\\b%s,\\s*&temp_(\\w+)", name) : NULL;
	const char *mask = label ? grep(text, "TEMP_MASKS\\(%s, (\\w+)", label) :
				   grep(text, "\\.tcc_offset = (0x\\w+)");

	return __builtin_popcountl(strtoul(mask, NULL, 0));
}

static const char *features_in(enum tree tree, enum driver driver,
			       unsigned int model)
{
	const char *text = linux_text(tree, files[driver][tree]);
	const char *name = name_of(tree, model);
	const char *label = name ? grep(text, "\\b%s,\\s*&(\\w+)", name) : NULL;

	return label ? resolve(text, body_of(text, label)) : NULL;
}

/* The newer tree speaks only for the models that the older does not know. */
const char *features(enum driver driver, unsigned int model)
{
	static const char *found[NR_DRIVERS][256];

	if (!found[driver][model])
		found[driver][model] = features_in(LINUX_6_12, driver, model) ?:
				       features_in(LINUX_NEWEST, driver, model) ?: "";
	return *found[driver][model] ? found[driver][model] : NULL;
}

bool has(const char *features, const char *pattern)
{
	return features && g_regex_match_simple(pattern, features, 0, 0);
}

static void vote(struct votes *votes, const char *features, const char *pattern)
{
	if (has(features, pattern))
		votes->yes = true;
	else if (features)
		votes->no = true;
}

struct votes poll_drivers(unsigned int model, unsigned int quantity)
{
	const struct counter *counter = &counters[quantity];
	const char *in_turbostat = counter->in_turbostat;
	const char *pmu = counter->in_pmu ? features(counter->pmu, model) : NULL;
	struct votes votes = { .msr = counter->msr };

	if (!votes.msr)
		return votes;
	if (quantity == PCM_Q_PKG_C6 && has(pmu, "SLM_PKG_C6_USE_C7_MSR")) {
		votes.msr = "MSR_ATOM_PKG_C6_RESIDENCY";
		in_turbostat = "has_msr_atom_pkg_c6_residency";
	}
	vote(&votes, pmu, counter->in_pmu);
	vote(&votes, features(TURBOSTAT, model), in_turbostat);
	votes.required = votes.yes && !votes.no;

	/* Only a newer turbostat has it, and the unit that it takes differs among servers. */
	if (quantity == PCM_Q_PLATFORM_ENERGY) {
		votes.required = has(pmu, counter->in_pmu);
		vote(&votes, features_in(LINUX_NEWEST, TURBOSTAT, model), in_turbostat);
	}

	/* powercap probes the other domains, but does not load without this. */
	if (quantity == PCM_Q_PACKAGE_ENERGY && features(POWERCAP, model)) {
		votes.yes = true;
		votes.required = true;
	}
	return votes;
}
