// SPDX-License-Identifier: GPL-2.0
/*
 * Lets go of hardware before it goes away: a CPU, an uncore device, or all of
 * it for a suspend. Taking it up again is left to the worker.
 */
#include <linux/cpuhotplug.h>
#include <linux/pci.h>
#include <linux/suspend.h>

#include "base/lock.h"
#include "base/worker.h"
#include "sampler/hotplug.h"
#include "sampler/placement.h"

static enum cpuhp_state cpu_state;

static int cpu_came_online(unsigned int cpu)
{
	pcm_worker_rescan();
	return 0;
}

/* This runs before perf's own callbacks, which kill or move the events. */
static int cpu_goes_offline(unsigned int cpu)
{
	struct pcm_counter_set *set;

	mutex_lock(&pcm_mutex);
	pcm_for_each_counter_set(set)
		if (set->cpu == cpu)
			pcm_counter_set_leave_cpu(set);
	mutex_unlock(&pcm_mutex);

	pcm_worker_rescan();
	return 0;
}

/*
 * A suspend resets the counters, and perf does not program them again. Hotplug
 * would not tell us of that for the boot CPU, which stays online.
 */
static int power_changed(struct notifier_block *nb, unsigned long action,
			 void *unused)
{
	bool sleeping = action == PM_SUSPEND_PREPARE ||
			action == PM_HIBERNATION_PREPARE ||
			action == PM_RESTORE_PREPARE;
	struct pcm_counter_set *set;

	pcm_lock();
	pcm_suspended = sleeping;
	if (sleeping)
		pcm_for_each_counter_set(set)
			pcm_counter_set_pause(set);
	pcm_unlock();

	if (!sleeping)
		pcm_worker_rescan();
	return NOTIFY_OK;
}

/* The uncore driver frees a box without regard for the events that use it. */
static int pci_changed(struct notifier_block *nb, unsigned long action,
		       void *dev)
{
	bool begins = action == BUS_NOTIFY_UNBIND_DRIVER ||
		      action == BUS_NOTIFY_DEL_DEVICE;
	bool ends = action == BUS_NOTIFY_UNBOUND_DRIVER ||
		    action == BUS_NOTIFY_REMOVED_DEVICE;
	struct pcm_counter_set *set;

	if (!(begins || ends) || !pcm_device_may_be_uncore(to_pci_dev(dev)))
		return NOTIFY_DONE;

	/*
	 * Other buses' notifiers run under the hotplug lock, so lockdep would not
	 * let this one take it. Pausing a set does not need it.
	 */
	mutex_lock(&pcm_mutex);
	if (begins) {
		pcm_uncore_removals++;
		pcm_for_each_counter_set(set)
			if (set->uncore)
				pcm_counter_set_pause(set);
	} else if (pcm_uncore_removals) {
		pcm_uncore_removals--;
	}
	mutex_unlock(&pcm_mutex);

	if (ends)
		pcm_worker_rescan();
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
