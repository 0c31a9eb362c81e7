// SPDX-License-Identifier: GPL-2.0
/* Finds a CPU's row, and lists what x86 CPUs announce through CPUID. */
#include "tables.h"

#define FAMILY_NETBURST	0xf

const struct pcm_term pcm_architectural_msrs[] = {
	{ PCM_MSR(TSC, CPU, CLOCK, 0) },
	{ PCM_MSR(TSC, SOCKET, CLOCK, 0) },
	APERF_TIMES(1, CYCLES, PCM_IF_APERF),
	{ PCM_MSR(REF_CYCLES, CPU, BUSY_CLOCK, PCM_MSR_MPERF),
	  .condition = PCM_IF_APERF, .flags = PCM_TERM_NONZERO },
	{}
};

/* AMD has neither, so there they are not missed. */
const struct pcm_term pcm_thermal_msrs[] = {
	{ PCM_MSR(THERMAL_HEADROOM, CORE, CORE_SENSOR, 0x19c),
	  .condition = PCM_IF_CORE_SENSOR },
	{ PCM_MSR(THERMAL_HEADROOM, SOCKET, PKG_SENSOR, 0x1b1),
	  .condition = PCM_IF_PKG_SENSOR },
	{}
};

/* Not even the code for instructions is known, but raw events can be used. */
static const struct pcm_core_type unknown_core = { .pmu = "cpu" };

static const struct pcm_model unknown_vendor = {
	.cores = { &unknown_core },
	.registers = { pcm_architectural_msrs, pcm_thermal_msrs },
};

static bool is_set(struct pcm_range range)
{
	return range.first || range.last;
}

static bool is_within(struct pcm_range range, unsigned int number)
{
	return number >= range.first && number <= (range.last ?: range.first);
}

bool pcm_row_matches(const struct pcm_row *row, unsigned int family,
		     unsigned int model, unsigned int stepping)
{
	unsigned int i;

	if (row->family != family ||
	    (is_set(row->steppings) && !is_within(row->steppings, stepping)))
		return false;
	for (i = 0; i < ARRAY_SIZE(row->models); i++)
		if (is_set(row->models[i]) && is_within(row->models[i], model))
			return true;
	return false;
}

const struct pcm_model *pcm_find_model(enum pcm_vendor vendor,
				       unsigned int family, unsigned int model,
				       unsigned int stepping)
{
	const struct pcm_model *unknown;
	const struct pcm_row *row;

	if (vendor == PCM_VENDOR_AMD) {
		row = pcm_amd_rows;
		unknown = &pcm_unknown_amd;
	} else if (vendor == PCM_VENDOR_INTEL && family != FAMILY_NETBURST) {
		row = pcm_intel_rows;
		unknown = &pcm_unknown_intel;
	} else {
		return &unknown_vendor;
	}
	for (; row->family; row++)
		if (pcm_row_matches(row, family, model, stepping))
			return &row->model;
	return unknown;
}
