// SPDX-License-Identifier: GPL-2.0
/*
 * Checks idle states and energy against the source of the kernel's drivers and
 * of turbostat. These disagree, so a row must have what all have, and nothing
 * that none has.
 */
#include <kselftest_harness.h>

#include "drivers.h"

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

static void check_counter(const struct cpu *cpu, unsigned int quantity,
			  const struct pcm_term *term)
{
	const char *name = pcm_quantities[quantity].name;
	struct votes votes = poll_drivers(cpu->model, quantity);

	if (!term) {
		if (votes.required)
			complain("model %#x lacks %s", cpu->model, name);
		return;
	}
	if (!votes.yes && votes.no)
		complain("model %#x invents %s", cpu->model, name);
	else if (!votes.yes)
		remark("unchecked: whether model %#x has %s", cpu->model, name);
	if (term->config != address_of(votes.msr))
		complain("model %#x: %s is not %s", cpu->model, name, votes.msr);
}

TEST(intel_states_and_domains)
{
	unsigned int nr_required = 0;

	for_each_cpu(cpu) {
		if (cpu.vendor != PCM_VENDOR_INTEL || cpu.stepping % 4)
			continue;
		for (int quantity = 0; quantity < PCM_NR_QUANTITIES; quantity++) {
			struct votes votes = poll_drivers(cpu.model, quantity);

			if (votes.msr)
				check_counter(&cpu, quantity,
					      term_for(cpu.row, quantity));
			nr_required += votes.required;
		}
	}
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(1000, nr_required);
}

TEST(wrong_counters_are_caught)
{
	static const struct pcm_term dram = {
		PCM_MSR(DRAM_ENERGY, SOCKET, STEPPED, 0x619)
	};
	const struct cpu cherry_trail = { .model = 0x4c };
	const struct cpu haswell = { .model = 0x3f };

	check_counter(&haswell, PCM_Q_DRAM_ENERGY, &dram);
	EXPECT_EQ(0, nr_complaints);
	check_counter(&haswell, PCM_Q_PACKAGE_ENERGY, &dram);
	EXPECT_EQ(1, nr_complaints);
	check_counter(&cherry_trail, PCM_Q_DRAM_ENERGY, &dram);
	EXPECT_EQ(2, nr_complaints);
	check_counter(&cherry_trail, PCM_Q_PACKAGE_ENERGY, NULL);
	EXPECT_EQ(3, nr_complaints);
}

static void check_microjoules(const struct cpu *cpu)
{
	const char *turbostat = features(TURBOSTAT, cpu->model);
	const char *powercap = features(POWERCAP, cpu->model);
	bool ours = cpu->row->flags & PCM_MODEL_MICROJOULES;
	bool metered = has(turbostat, "rapl_msrs");

	if ((metered && ours != has(turbostat, "has_rapl_divisor")) ||
	    (powercap && ours != has(powercap, "check_unit_atom")))
		complain("model %#x has the wrong energy unit", cpu->model);
	if (!metered && !powercap)
		remark("unchecked: the energy unit of model %#x", cpu->model);
}

TEST(intel_energy_units)
{
	unsigned int nr_fixed = 0;

	for_each_cpu(cpu) {
		const struct pcm_term *dram = term_for(cpu.row, PCM_Q_DRAM_ENERGY);
		bool fixed;

		if (cpu.vendor != PCM_VENDOR_INTEL || cpu.stepping % 4 ||
		    !term_for(cpu.row, PCM_Q_PACKAGE_ENERGY))
			continue;
		EXPECT_EQ(address_of("MSR_RAPL_POWER_UNIT"),
			  cpu.row->energy_unit_register);
		check_microjoules(&cpu);
		if (!dram)
			continue;
		fixed = has(features(POWER_PMU, cpu.model), "QUIRK_INTEL_HSW");
		EXPECT_EQ(fixed, has(features(TURBOSTAT, cpu.model),
				     "has_fixed_rapl_unit"));
		EXPECT_EQ(fixed, !(dram->flags & PCM_TERM_ENERGY_UNIT));
		EXPECT_EQ(fixed ? 1 << 16 : 1, dram->div);
		nr_fixed += fixed;
	}
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(0, nr_fixed);
}

TEST(intel_tcc_offsets)
{
	unsigned int nr_with_offset = 0;

	for_each_cpu(cpu) {
		if (cpu.vendor != PCM_VENDOR_INTEL || cpu.stepping % 4)
			continue;
		if (cpu.row->sensor_offset_bits != tcc_offset_bits(cpu.model))
			complain("model %#x has a TCC offset of %u bits",
				 cpu.model, tcc_offset_bits(cpu.model));
		nr_with_offset += !!cpu.row->sensor_offset_bits;
	}
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(0, nr_with_offset);
}

/* A row that lists a sensor makes every run warn where it is absent. */
TEST(only_intel_rows_have_thermal_sensors)
{
	unsigned int nr_amd = 0;

	for_each_cpu(cpu) {
		bool intel = cpu.vendor == PCM_VENDOR_INTEL;
		bool listed = term_for(cpu.row, PCM_Q_THERMAL_HEADROOM);

		if (listed != intel)
			complain("%s is wrong about its sensors", cpu.row->name);
		nr_amd += cpu.vendor == PCM_VENDOR_AMD;
	}
	EXPECT_EQ(0, nr_complaints);
	EXPECT_LT(0, nr_amd);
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

	for_each_term(term, msrs)
		if (term->quantity == PCM_Q_TEMPERATURE)
			EXPECT_EQ(address_of(term->kind == PCM_KIND_CORE ?
					     "MSR_IA32_THERM_STATUS" :
					     "MSR_IA32_PACKAGE_THERM_STATUS"),
				  term->config);
	EXPECT_EQ(address_of("MSR_PKG_POWER_LIMIT"), term_for(intel, PCM_Q_POWER_LIMIT)->config);
	EXPECT_EQ(address_of("MSR_CORE_PERF_LIMIT_REASONS"),
		  term_for(pcm_find_model(PCM_VENDOR_INTEL, 6, 0x3c, 3),
			   PCM_Q_LIMIT_POWER)->config);
	EXPECT_EQ(address_of("MSR_PERF_LIMIT_REASONS"),
		  term_for(pcm_find_model(PCM_VENDOR_INTEL, 6, 0x5e, 3),
			   PCM_Q_LIMIT_POWER)->config);

	EXPECT_EQ(address_of("MSR_AMD_RAPL_POWER_UNIT"), amd->energy_unit_register);
	EXPECT_EQ(address_of("MSR_AMD_PKG_ENERGY_STATUS"),
		  term_for(amd, PCM_Q_PACKAGE_ENERGY)->config);
	EXPECT_EQ(address_of("MSR_AMD_CORE_ENERGY_STATUS"),
		  term_for(amd, PCM_Q_CORE_ENERGY)->config);
}

TEST_HARNESS_MAIN
