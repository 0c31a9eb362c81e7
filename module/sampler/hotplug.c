// SPDX-License-Identifier: GPL-2.0
/*
 * Lets go of hardware before it goes away: a CPU, an uncore device, or all of
 * it for a suspend. Taking it up again is left to the worker.
 */
#include <linux/cpuhotplug.h>
#include <linux/pci.h>
#include <linux/suspend.h>

#include "base/lock.h"
#include "sampler/recovery.h"
#include "engine/set.h"

static enum cpuhp_state cpu_state;

static int cpu_came_online(unsigned int cpu)
{
	pcm_repair_rescan();
	return 0;
}

/* This runs before perf's own callbacks, which kill or move the events. */
static int cpu_goes_offline(unsigned int cpu)
{
	struct pcm_unit *unit;

	mutex_lock(&pcm_mutex);
	list_for_each_entry(unit, &pcm_units, node)
		if (unit->cpu == cpu)
			pcm_unit_leave_cpu(unit);
	mutex_unlock(&pcm_mutex);

	pcm_repair_rescan();
	return 0;
}

/* Perf does not restore these counters, and the boot CPU is not unplugged. */
static int power_changed(struct notifier_block *nb, unsigned long action,
			 void *unused)
{
	bool sleeping = action == PM_SUSPEND_PREPARE ||
			action == PM_HIBERNATION_PREPARE ||
			action == PM_RESTORE_PREPARE;
	struct pcm_unit *unit;

	pcm_lock();
	pcm_suspended = sleeping;
	if (sleeping)
		list_for_each_entry(unit, &pcm_units, node)
			pcm_unit_pause(unit);
	pcm_unlock();

	if (!sleeping)
		pcm_repair_rescan();
	return NOTIFY_OK;
}

/* Not by its driver, which is unknown when an unbind has finished */
static bool may_be_uncore(const struct pci_dev *dev)
{
	unsigned int base_class = dev->class >> 16;

	return dev->vendor == PCI_VENDOR_ID_INTEL && !dev->is_virtfn &&
	       (base_class == PCI_BASE_CLASS_SYSTEM ||
		base_class == PCI_BASE_CLASS_SIGNAL_PROCESSING ||
		dev->class >> 8 == PCI_CLASS_BRIDGE_HOST);
}

/* The uncore driver frees a box without regard for the events that use it. */
static int pci_changed(struct notifier_block *nb, unsigned long action,
		       void *dev)
{
	bool begins = action == BUS_NOTIFY_UNBIND_DRIVER ||
		      action == BUS_NOTIFY_DEL_DEVICE;
	bool ends = action == BUS_NOTIFY_UNBOUND_DRIVER ||
		    action == BUS_NOTIFY_REMOVED_DEVICE;
	struct pcm_unit *unit;

	if (!(begins || ends) || !may_be_uncore(to_pci_dev(dev)))
		return NOTIFY_DONE;

	/*
	 * Not the hotplug lock, under which other buses' notifiers run. No unit
	 * loses its CPU without pcm_mutex.
	 */
	mutex_lock(&pcm_mutex);
	if (begins) {
		pcm_boxes_held++;
		list_for_each_entry(unit, &pcm_units, node)
			if (unit->slow)
				pcm_unit_pause(unit);
	} else if (pcm_boxes_held) {
		pcm_boxes_held--;
	}
	mutex_unlock(&pcm_mutex);

	if (ends)
		pcm_repair_rescan();
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = {
	.notifier_call = power_changed,
};

static struct notifier_block pci_notifier = {
	.notifier_call = pci_changed,
	.priority = INT_MAX,	/* before the uncore driver's own */
};

int pcm_hotplug_init(void)
{
	int err;

	err = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "pcm:online",
					cpu_came_online, cpu_goes_offline);
	if (err < 0)
		return err;
	cpu_state = err;

	err = register_pm_notifier(&power_notifier);
	if (err)
		goto remove_state;
	err = bus_register_notifier(&pci_bus_type, &pci_notifier);
	if (err)
		goto unregister_power;
	return 0;

unregister_power:
	unregister_pm_notifier(&power_notifier);
remove_state:
	cpuhp_remove_state_nocalls(cpu_state);
	return err;
}

void pcm_hotplug_exit(void)
{
	bus_unregister_notifier(&pci_bus_type, &pci_notifier);
	unregister_pm_notifier(&power_notifier);
	cpuhp_remove_state_nocalls(cpu_state);
}
