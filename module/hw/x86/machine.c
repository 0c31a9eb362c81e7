// SPDX-License-Identifier: GPL-2.0
/* Which row of the CPU tables this is, and how much of it really works. */
#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/seq_file.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/topology.h>

#include "hw/arch.h"
#include "hw/machine.h"
#include "hw/pmu.h"
#include "hw/x86/vendor.h"

#define RAPL_POWER_UNIT		GENMASK(3, 0)
#define RAPL_ENERGY_UNIT	GENMASK(12, 8)
#define RAPL_TIME_UNIT		GENMASK(19, 16)
#define TJ_MAX			GENMASK(23, 16)
#define TCC_OFFSET_SHIFT	24
#define CPUID_PERFMON		0xa
#define CPUID_PERFMON_VERSION	GENMASK(7, 0)
#define CPUID_PERFMON_WIDTH	GENMASK(23, 16)
#define USUAL_COUNTER_WIDTH	48

const struct pcm_model *pcm_model;
enum pcm_vendor pcm_vendor;
bool pcm_has_global_control;
unsigned int pcm_tj_max;
u64 pcm_core_sign_bit __read_mostly;

static bool has_aperf;
static bool has_dram_rapl;
static u64 rapl_units;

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

/* Only the conditions on SMT and on the socket look at @cpu. */
bool pcm_condition_holds(u8 condition, unsigned int cpu)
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
	case PCM_IF_CORE_TEMPERATURE:
		return boot_cpu_has(X86_FEATURE_DTHERM) && pcm_tj_max;
	case PCM_IF_PKG_TEMPERATURE:
		return boot_cpu_has(X86_FEATURE_PTS) && pcm_tj_max;
	case PCM_IF_DRAM_RAPL:
		return has_dram_rapl;
	case PCM_IF_BOOT_SOCKET:
		return topology_physical_package_id(cpu) ==
		       topology_physical_package_id(0);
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

/* One count of a term with PCM_TERM_MODEL_UNIT is @mul / @div joules, watts or seconds. */
bool pcm_model_unit(u8 term_flags, s32 *mul, u32 *div)
{
	*mul = 1;
	if (term_flags & PCM_TERM_POWER_UNIT) {
		*div = BIT(FIELD_GET(RAPL_POWER_UNIT, rapl_units));
	} else if (term_flags & PCM_TERM_TIME_UNIT) {
		*div = BIT(FIELD_GET(RAPL_TIME_UNIT, rapl_units));
	} else if (pcm_model->flags & PCM_MODEL_MICROJOULES) {
		*mul = BIT(FIELD_GET(RAPL_ENERGY_UNIT, rapl_units));
		*div = 1000000;
	} else {
		*div = BIT(FIELD_GET(RAPL_ENERGY_UNIT, rapl_units));
	}
	return rapl_units;
}

/*
 * Sensors count the degrees below the junction's limit, but firmware or a daemon
 * can make this CPU's package throttle so many degrees before that.
 */
u8 pcm_sensor_offset(void)
{
	unsigned int bits = pcm_model->sensor_offset_bits;
	u64 target;

	if (!bits || rdmsrq_safe(MSR_IA32_TEMPERATURE_TARGET, &target) ||
	    target == PCM_NO_ANSWER)
		return 0;
	return target >> TCC_OFFSET_SHIFT & (BIT(bits) - 1);
}

static void probe_msr(void *data)
{
	struct msr_probe *probe = data;

	probe->err = rdmsrq_safe(probe->address, &probe->value);
}

/* Hypervisors answer 0 for registers that they do not have. */
bool pcm_register_works(u32 address, bool never_zero, unsigned int cpu)
{
	struct msr_probe probe = { .address = address };

	if (smp_call_function_single(cpu, probe_msr, &probe, true) || probe.err)
		return false;
	if (probe.value == PCM_NO_ANSWER)
		return false;
	return probe.value || !(never_zero || pcm_is_virtual());
}

/* Names a counter that is not an event, for debugfs. */
void pcm_register_show(struct seq_file *seq, const struct pcm_spec *spec)
{
	if (spec->source == PCM_SOURCE_CLOCK)
		seq_puts(seq, " tsc");
	else if (spec->source == PCM_SOURCE_POLLED_TEMPERATURE)
		seq_puts(seq, " tctl");
	else
		seq_printf(seq, " msr=0x%llx", spec->config[0]);
}

/* Fills in what a stream's header says about the processor. */
void pcm_machine_describe(struct pcm_header_record *header)
{
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;

	if (pcm_is_virtual())
		header->flags |= PCM_HEADER_HYPERVISOR;
	header->tsc_khz = pcm_clock_khz();
	header->family = cpu->x86;
	header->model = cpu->x86_model;
	header->stepping = cpu->x86_stepping;
	strscpy(header->vendor, cpu->x86_vendor_id, sizeof(header->vendor));
	strscpy(header->brand, cpu->x86_model_id, sizeof(header->brand));
	strscpy(header->generation, pcm_model->name ?: "",
		sizeof(header->generation));
}

/* Returns 0 for one that is absent. */
static u64 read_optional(u32 address)
{
	u64 value;

	return rdmsrq_safe(address, &value) || value == PCM_NO_ANSWER ? 0 : value;
}

int pcm_machine_init(void)
{
	const struct cpuinfo_x86 *cpu = &boot_cpu_data;
	unsigned int width, perfmon = 0;
	u64 value;

	if (cpu->x86_vendor == X86_VENDOR_INTEL)
		pcm_vendor = PCM_VENDOR_INTEL;
	else if (cpu->x86_vendor == X86_VENDOR_AMD ||
		 cpu->x86_vendor == X86_VENDOR_HYGON)
		pcm_vendor = PCM_VENDOR_AMD;
	pcm_model = pcm_find_model(pcm_vendor, cpu->x86, cpu->x86_model,
				   cpu->x86_stepping);

	has_aperf = boot_cpu_has(X86_FEATURE_APERFMPERF) &&
		    !rdmsrq_safe(MSR_IA32_APERF, &value) && value;
	if (boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		perfmon = cpuid_eax(CPUID_PERFMON);
	pcm_has_global_control = FIELD_GET(CPUID_PERFMON_VERSION, perfmon) > 1;
	width = FIELD_GET(CPUID_PERFMON_WIDTH, perfmon) ?: USUAL_COUNTER_WIDTH;
	pcm_core_sign_bit = BIT_ULL(min(width, 64U) - 1);

	if (pcm_model->energy_unit_register)
		rapl_units = read_optional(pcm_model->energy_unit_register);
	if (pcm_vendor == PCM_VENDOR_INTEL) {
		pcm_tj_max = FIELD_GET(TJ_MAX, read_optional(MSR_IA32_TEMPERATURE_TARGET));
		has_dram_rapl = read_optional(MSR_DRAM_ENERGY_STATUS);
	}
	return 0;
}
