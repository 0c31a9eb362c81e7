// SPDX-License-Identifier: GPL-2.0
/*
 * From Linux 6.11 on, the driver of Sapphire and Emerald Rapids binds the PMU of
 * every UPI link to the device of link 0. Each would show a copy of that link,
 * and overwrite its event selects. Vendors backport both faults and fixes, so
 * this looks where an event of another link ends up, once for each load.
 */
#include <linux/pci.h>

#include "hw/pmu.h"

/* Link N is function 1 of device N + 1. */
#define UPI_DEVICE_ID		0x3241
#define LINK_0_DEVFN		PCI_DEVFN(1, 1)
#define UPI_SELECT(counter)	(0x350 + 8 * (counter))
#define UPI_NR_COUNTERS		4

/* The link's clocks, with a threshold that no one else would ask for */
#define PROBE_CONFIG		0xa5000001

static enum { UNTESTED, SOUND, MISBOUND } binding;

/**
 * struct selects - what the devices of all sockets have in their event selects
 * @link_0_in_use: some select of a link 0 is set
 * @others_in_use: some select of another link is
 * @probe_on_link_0: a link 0 has PROBE_CONFIG
 */
struct selects {
	bool link_0_in_use;
	bool others_in_use;
	bool probe_on_link_0;
};

/* The driver finds the links' mesh interfaces by the same faulty function. */
static bool is_at_risk(const char *name)
{
	static const struct pci_device_id ids[] = {
		{ PCI_VDEVICE(INTEL, UPI_DEVICE_ID) }, {}
	};

	return binding != SOUND &&
	       (pcm_pmu_matches(name, "uncore_upi") ||
		pcm_pmu_matches(name, "uncore_m3upi")) && pci_dev_present(ids);
}

static struct selects read_selects(void)
{
	struct selects found = {};
	struct pci_dev *dev = NULL;
	unsigned int i;
	u32 select;

	while ((dev = pci_get_device(PCI_VENDOR_ID_INTEL, UPI_DEVICE_ID, dev))) {
		for (i = 0; i < UPI_NR_COUNTERS; i++) {
			if (pci_read_config_dword(dev, UPI_SELECT(i), &select) ||
			    !select)
				continue;
			if (dev->devfn != LINK_0_DEVFN) {
				found.others_in_use = true;
				continue;
			}
			found.link_0_in_use = true;
			found.probe_on_link_0 |= select == PROBE_CONFIG;
		}
	}
	return found;
}

static const struct pcm_pmu *pmu_of_another_link(void)
{
	const struct pcm_pmu *pmu;

	pcm_for_each_pmu(pmu)
		if (pmu->number && pcm_pmu_matches(pmu->name, "uncore_upi"))
			return pmu;
	return NULL;
}

/**
 * pcm_pmu_check_binding() - test the driver, before the first event of a PMU
 * @name: of that PMU
 * @cpu: one that it serves
 * @allowed: the CPUs that the test may interrupt
 */
void pcm_pmu_check_binding(const char *name, unsigned int cpu,
			   const struct cpumask *allowed)
{
	static const struct pcm_spec probe = { .config = { PROBE_CONFIG } };
	const struct pcm_pmu *other;
	struct perf_event *event;
	struct selects before;
	int chosen;

	if (binding != UNTESTED || !is_at_risk(name))
		return;
	other = pmu_of_another_link();
	chosen = other ? pcm_pmu_event_cpu(other->name, &probe, cpu) : -ENODEV;
	if (chosen < 0 || !cpumask_test_cpu(chosen, allowed))
		return;

	/* A faulty driver would let the test wipe out an event of link 0. */
	before = read_selects();
	if (before.link_0_in_use && !before.others_in_use) {
		pr_info_once("UPI link 0 is in use, so it is unknown whether the other links' PMUs are bound to another link; they are left out until a sampler starts while it is free\n");
		return;
	}

	event = pcm_pmu_open(other->name, &probe, chosen, NULL);
	if (IS_ERR(event))
		return;
	binding = read_selects().probe_on_link_0 ? MISBOUND : SOUND;
	perf_event_release_kernel(event);
	if (binding == MISBOUND)
		pr_warn("this kernel's PMUs for UPI links 1 and up are bound to another link's device; only link 0 is shown, and sums over links are partial\n");
}

bool pcm_pmu_may_be_misbound(const char *name, unsigned int number)
{
	return number && is_at_risk(name);
}
