// SPDX-License-Identifier: GPL-2.0
/* The PMUs that perf's x86 drivers register, told apart by their names. */
#include <linux/kmod.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/string.h>

#include "hw/pmu.h"
#include "hw/x86/vendor.h"

/* Perf sets these bits of an event select itself. */
#define PERF_OWNED_BITS	(ARCH_PERFMON_EVENTSEL_USR | ARCH_PERFMON_EVENTSEL_OS | \
			 ARCH_PERFMON_EVENTSEL_INT |			\
			 ARCH_PERFMON_EVENTSEL_ENABLE)

#define MSR_BOX		(PCM_PMU_UNCORE | PCM_PMU_READBACK)

const struct pcm_spec pcm_instructions_spec = { .config = { 0xc0 } };

/* Each name also stands for itself with "_N". */
static const struct {
	const char *name;
	unsigned int traits;
} msr_boxes[] = {
	{ "uncore_arb",		MSR_BOX },
	{ "uncore_cbox",	MSR_BOX },
	{ "uncore_cha",		MSR_BOX },
	{ "uncore_pcu",		MSR_BOX },
	{ "uncore_sbox",	MSR_BOX },
	{ "uncore_ubox",	MSR_BOX },
	{ "amd_df",		MSR_BOX },
	{ "amd_l3",		MSR_BOX | PCM_PMU_PER_LLC },
	{ "amd_nb",		MSR_BOX },
	{ "amd_umc",		MSR_BOX | PCM_PMU_SATURATES },
};

/* Only plain counters have traits: other PMUs take pointers, or trace. */
unsigned int pcm_pmu_traits(const char *name)
{
	unsigned int i;

	if (!strcmp(name, "cpu"))
		return PCM_PMU_CORE;
	if (strstarts(name, "cpu_"))
		return PCM_PMU_CORE | PCM_PMU_HYBRID;
	for (i = 0; i < ARRAY_SIZE(msr_boxes); i++)
		if (pcm_pmu_matches(name, msr_boxes[i].name))
			return msr_boxes[i].traits;
	if (strstarts(name, "uncore_type_"))
		return PCM_PMU_UNCORE | PCM_PMU_UNNAMED;
	return strstarts(name, "uncore") ? PCM_PMU_UNCORE : 0;
}

/* Clears the bits that make no difference, so that equal events compare equal. */
u64 pcm_core_config_normalize(u64 config)
{
	return config & ~PERF_OWNED_BITS;
}

/*
 * A driver silently drops the bits of a config that it does not know, and so
 * counts another event. The bits that it adds are enables and default masks.
 */
bool pcm_event_was_altered(const struct perf_event *event)
{
	u64 wanted = event->attr.config;

	if (pcm_vendor == PCM_VENDOR_INTEL && wanted == INTEL_UNCORE_NO_SELECT)
		return false;
	return wanted & ~event->hw.config;
}

/*
 * Not a soft dependency: "modprobe -r pcm" would then unload the driver too, and
 * take its PMUs away from perf. It fails in a guest, which planning explains.
 */
void pcm_request_uncore_driver(void)
{
	if (pcm_vendor == PCM_VENDOR_INTEL)
		request_module("intel_uncore");
	else if (pcm_vendor == PCM_VENDOR_AMD)
		request_module("amd_uncore");
}

bool pcm_module_is_uncore_driver(const struct module *module)
{
	return strstr(module->name, "uncore");
}

/* Judged by its class, since a device has no driver once it is unbound. */
bool pcm_device_may_be_uncore(const struct pci_dev *dev)
{
	unsigned int base_class = dev->class >> 16;

	return dev->vendor == PCI_VENDOR_ID_INTEL && !dev->is_virtfn &&
	       (base_class == PCI_BASE_CLASS_SYSTEM ||
		base_class == PCI_BASE_CLASS_SIGNAL_PROCESSING ||
		dev->class >> 8 == PCI_CLASS_BRIDGE_HOST);
}
