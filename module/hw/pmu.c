// SPDX-License-Identifier: GPL-2.0
/* Finds perf's PMUs by name, and creates events on them. */
#include <linux/device.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/string.h>

#include "base/lock.h"
#include "base/worker.h"
#include "hw/pmu.h"

struct pcm_pmu *pcm_pmus;
unsigned int pcm_nr_pmus;

/* Perf exports neither its bus nor a look-up by name. */
static typeof(((struct device *)NULL)->bus) event_source_bus;

/*
 * A reference to a device does not keep its PMU from being freed, so removing a
 * PMU waits for this, which a scan holds.
 */
static DEFINE_MUTEX(scan_lock);

struct scan {
	struct pcm_pmu *pmus;
	unsigned int count;
};

const struct pcm_pmu *pcm_pmu_find(const char *name)
{
	const struct pcm_pmu *pmu;

	pcm_for_each_pmu(pmu)
		if (!strcmp(pmu->name, name))
			return pmu;
	return NULL;
}

static int note_pmu(struct device *dev, void *data)
{
	const struct pmu *pmu = dev_get_drvdata(dev);
	const char *name = dev_name(dev), *suffix = strrchr(name, '_');
	struct scan *scan = data;
	struct pcm_pmu *entry;

	if (!pcm_pmu_traits(name))
		return 0;
	if (!pmu || (pmu->module && pmu->module->state != MODULE_STATE_LIVE))
		return 0;

	entry = krealloc(scan->pmus, (scan->count + 1) * sizeof(*entry),
			 GFP_KERNEL);
	if (!entry)
		return -ENOMEM;
	scan->pmus = entry;
	entry += scan->count;

	if (strscpy(entry->name, name, sizeof(entry->name)) < 0)
		return 0;
	entry->type = pmu->type;
	if (!suffix || kstrtouint(suffix + 1, 10, &entry->number))
		entry->number = 0;
	scan->count++;
	return 0;
}

static int compare_pmus(const void *left, const void *right)
{
	const struct pcm_pmu *a = left, *b = right;

	if (a->number != b->number)
		return a->number < b->number ? -1 : 1;
	return strcmp(a->name, b->name);
}

int pcm_pmu_scan(void)
{
	struct scan scan = {};
	int err;

	lockdep_assert_held(&pcm_mutex);

	mutex_lock(&scan_lock);
	err = bus_for_each_dev(event_source_bus, NULL, &scan, note_pmu);
	mutex_unlock(&scan_lock);
	if (err) {
		kfree(scan.pmus);
		return err;
	}

	sort(scan.pmus, scan.count, sizeof(*scan.pmus), compare_pmus, NULL);
	kfree(pcm_pmus);
	pcm_pmus = scan.pmus;
	pcm_nr_pmus = scan.count;
	return 0;
}

static struct perf_event *create_event(const char *name,
				       const struct pcm_spec *spec,
				       unsigned int cpu, bool disabled)
{
	const struct pcm_pmu *pmu = pcm_pmu_find(name);
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = spec->config[0],
		.config1 = spec->config[1],
		.config2 = spec->config[2],
		.disabled = disabled,
		.pinned = !spec->rotated,
		.exclude_user = !!(spec->flags & PCM_EVENT_EXCLUDE_USER),
		.exclude_kernel = !!(spec->flags & PCM_EVENT_EXCLUDE_KERNEL),
		.exclude_guest = !!(spec->flags & PCM_EVENT_EXCLUDE_GUEST),
	};
	struct perf_event *event;

	if (!pmu)
		return ERR_PTR(-ENODEV);
	attr.type = pmu->type;
	if (spec->flags & PCM_EVENT_HW_CACHE) {
		attr.type = PERF_TYPE_HW_CACHE;
		/* Only a hybrid has, and needs to name, another core PMU. */
		if (pmu->type != PERF_TYPE_RAW)
			attr.config |= (u64)pmu->type << 32;
	}

	event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
	/* The type may have gone to another PMU since the scan. */
	if (!IS_ERR(event) && strcmp(event->pmu->name ?: "", name)) {
		perf_event_release_kernel(event);
		return ERR_PTR(-ENODEV);
	}
	return event;
}

/**
 * pcm_pmu_open() - start an event
 * @name: of its PMU
 * @spec: what to count
 * @cpu: where; the driver of a box may choose another
 * @altered: if not NULL, is told whether the driver has changed the config, even
 *	if no counter is free
 *
 * Return: the event; -EBUSY if no counter is free for it; or perf's error.
 */
struct perf_event *pcm_pmu_open(const char *name, const struct pcm_spec *spec,
				unsigned int cpu, bool *altered)
{
	struct perf_event *event = create_event(name, spec, cpu, false);

	/* A guest with a mediated PMU owns every counter while it exists. */
	if (event == ERR_PTR(-EOPNOTSUPP))
		return ERR_PTR(-EBUSY);
	if (IS_ERR(event))
		return event;
	if (altered)
		*altered = pcm_event_was_altered(event);
	if (spec->rotated || READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE)
		return event;

	perf_event_release_kernel(event);
	return ERR_PTR(-EBUSY);
}

/*
 * The CPU to which the driver gives the events that @cpu asks for, or an error
 * if the PMU does not serve @cpu. No counter is claimed.
 */
int pcm_pmu_event_cpu(const char *name, const struct pcm_spec *spec,
		      unsigned int cpu)
{
	struct perf_event *event = create_event(name, spec, cpu, true);
	int chosen;

	if (IS_ERR(event))
		return PTR_ERR(event);
	chosen = event->cpu;
	perf_event_release_kernel(event);
	return chosen;
}

/* This runs under perf's pmus_lock: no perf call, and no pcm_lock(). */
static int bus_changed(struct notifier_block *nb, unsigned long action,
		       void *dev)
{
	if (action == BUS_NOTIFY_ADD_DEVICE) {
		pcm_worker_rescan();
	} else if (action == BUS_NOTIFY_REMOVED_DEVICE) {
		/* The PMU is freed after this, so let a scan finish. */
		mutex_lock(&scan_lock);
		mutex_unlock(&scan_lock);
	}
	return NOTIFY_OK;
}

/* A driver's PMUs are on the bus before it is ready to use them. */
static int module_changed(struct notifier_block *nb, unsigned long state,
			  void *module)
{
	if (state == MODULE_STATE_LIVE && pcm_module_is_uncore_driver(module))
		pcm_worker_rescan();
	return NOTIFY_OK;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_changed };
static struct notifier_block module_notifier = {
	.notifier_call = module_changed,
};

/*
 * Finds perf's bus through the PMU of a dummy event. Creating that takes the
 * hotplug lock, so hold no lock here.
 */
static int find_bus(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	struct perf_event *event;
	unsigned int cpu;

	/* If the CPU has just gone offline, we are on another by now. */
	do {
		cpu = raw_smp_processor_id();
		event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL,
							 NULL);
	} while (event == ERR_PTR(-ENODEV) && !cpu_active(cpu));
	if (IS_ERR(event))
		return PTR_ERR(event);
	if (event->pmu->dev)
		event_source_bus = event->pmu->dev->bus;
	perf_event_release_kernel(event);
	return event_source_bus ? 0 : -ENODEV;
}

static int is_uncore(struct device *dev, void *unused)
{
	return pcm_pmu_is_uncore(dev_name(dev));
}

int pcm_pmu_init(void)
{
	int err;

	err = find_bus();
	if (err)
		return err;
	if (!bus_for_each_dev(event_source_bus, NULL, NULL, is_uncore))
		pcm_request_uncore_driver();
	err = bus_register_notifier(event_source_bus, &bus_notifier);
	if (err)
		return err;
	err = register_module_notifier(&module_notifier);
	if (err)
		bus_unregister_notifier(event_source_bus, &bus_notifier);
	return err;
}

void pcm_pmu_exit(void)
{
	unregister_module_notifier(&module_notifier);
	bus_unregister_notifier(event_source_bus, &bus_notifier);
	kfree(pcm_pmus);
}
