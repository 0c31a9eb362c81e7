// SPDX-License-Identifier: GPL-2.0
/* Which row of the CPU tables this is, and how much of it really works. */
#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/delay.h>
#include <linux/smp.h>
#include <linux/topology.h>

#include "compat/compat.h"
#include "hw/topology.h"
#include "hw/machine.h"

#define ENERGY_STATUS_UNIT	GENMASK(12, 8)
#define CPUID_PERFMON		0xa
#define CPUID_PERFMON_VERSION	GENMASK(7, 0)

const struct pcm_model *pcm_model;
enum pcm_vendor pcm_vendor;
bool pcm_has_global_control;

static bool has_aperf;
static int energy_status_unit = -1;

/* Every core PMU of either vendor has this event. */
static const struct pcm_spec instructions_retired = { .config = { 0xc0 } };

struct msr_probe {
	u32 address;
	u64 value;
	int err;
};

bool pcm_is_virtual(void)
{
	return boot_cpu_has(X86_FEATURE_HYPERVISOR);
}

static bool has_sibling(unsigned int cpu)
{
	return cpumask_weight(topology_sibling_cpumask(cpu)) > 1;
}

/* Only the conditions on SMT look at @cpu. */
bool pcm_condition_holds(enum pcm_condition condition, unsigned int cpu)
{
	switch (condition) {
	case PCM_IF_APERF:
		return has_aperf;
	case PCM_IF_NO_APERF:
		return !has_aperf;
	case PCM_IF_CORE_SENSOR:
		return boot_cpu_has(X86_FEATURE_DTHERM);
	case PCM_IF_PKG_SENSOR:
		return boot_cpu_has(X86_FEATURE_PTS);
	case PCM_IF_AMD_RAPL:
		/* CPUID 0x80000007 EDX bit 14, which old kernels do not name */
		return boot_cpu_data.x86_power & BIT(14);
	case PCM_IF_SMT:
		return has_sibling(cpu);
	case PCM_IF_NO_SMT:
		return !has_sibling(cpu);
	default:
		return true;
	}
}

/* One count of an energy register is @mul / @div joules. */
bool pcm_energy_unit(s32 *mul, u32 *div)
{
	if (energy_status_unit < 0)
		return false;
	if (pcm_model->flags & PCM_MODEL_MICROJOULES) {
		*mul = BIT(energy_status_unit);
		*div = 1000000;
	} else {
		*mul = 1;
		*div = BIT(energy_status_unit);
	}
	return true;
}

static void probe_msr(void *data)
{
	struct msr_probe *probe = data;

	probe->err = rdmsrq_safe(probe->address, &probe->value);
}

/* Hypervisors answer 0 for registers that they do not have. */
bool pcm_msr_works(u32 address, bool never_zero, unsigned int cpu)
{
	struct msr_probe probe = { .address = address };

	if (smp_call_function_single(cpu, probe_msr, &probe, true) || probe.err)
		return false;
	if (probe.value == U64_MAX)
		return false;
	return probe.value || !(never_zero || pcm_is_virtual());
}

/* Sets the type and the PMU of an online CPU, if the kernel has a PMU for it. */
int pcm_identify_core(struct pcm_instance *cpu)
{
	unsigned int i;

	for (i = 0; i < PCM_MAX_CORE_TYPES && !cpu->core_type; i++) {
		const struct pcm_core_type *type = pcm_model->cores[i];
		int reader = 0;

		if (!type || !pcm_pmu_find(type->pmu))
			continue;
		/* Each PMU of a hybrid part refuses the other kinds of core. */
		if (strcmp(type->pmu, "cpu"))
			reader = pcm_pmu_reader(type->pmu,
						&instructions_retired,
						cpu->index);
		if (reader == -ENOENT)
			continue;
		if (reader < 0)
			return reader;
		strscpy(cpu->pmu, type->pmu, sizeof(cpu->pmu));
		cpu->core_type = type;
	}
	return 0;
}

/* Some hypervisors offer counters that never move. */
bool pcm_core_pmu_is_stuck(const struct pcm_instance *cpu)
{
	static bool seen_to_count;
	struct perf_event *event;
	u64 first, enabled, running;

	if (seen_to_count)
		return false;
	event = pcm_pmu_open(cpu->pmu, &instructions_retired, cpu->index);
	if (IS_ERR(event))
		return false;
	/* Perf starts below zero, so a counter that reads as 0 moves once. */
	first = perf_event_read_value(event, &enabled, &running);
	usleep_range(100, 200);
	seen_to_count = perf_event_read_value(event, &enabled, &running) != first;
	perf_event_release_kernel(event);
	return !seen_to_count;
}

void pcm_machine_init(void)
{
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;
	u64 value;

	if (cpu->x86_vendor == X86_VENDOR_INTEL)
		pcm_vendor = PCM_VENDOR_INTEL;
	else if (cpu->x86_vendor == X86_VENDOR_AMD)
		pcm_vendor = PCM_VENDOR_AMD;
	pcm_model = pcm_find_model(pcm_vendor, cpu->x86, cpu->x86_model,
				   cpu->x86_stepping);

	has_aperf = boot_cpu_has(X86_FEATURE_APERFMPERF) &&
		    !rdmsrq_safe(MSR_IA32_APERF, &value) && value;
	pcm_has_global_control = boot_cpu_has(X86_FEATURE_ARCH_PERFMON) &&
		FIELD_GET(CPUID_PERFMON_VERSION, cpuid_eax(CPUID_PERFMON)) > 1;

	if (pcm_model->energy_unit_register &&
	    !rdmsrq_safe(pcm_model->energy_unit_register, &value) && value)
		energy_status_unit = FIELD_GET(ENERGY_STATUS_UNIT, value);
}
