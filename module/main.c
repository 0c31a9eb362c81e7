// SPDX-License-Identifier: GPL-2.0
/* pcm: core and uncore performance counters, sampled in the kernel. */
#include <linux/module.h>

#include "base/access.h"
#include "base/worker.h"
#include "debugfs/debugfs.h"
#include "dev/chardev.h"
#include "engine/probes.h"
#include "engine/timer.h"
#include "hw/machine.h"
#include "hw/topology.h"
#include "sampler/hotplug.h"
#include "sampler/recovery.h"
#include "sysfs/sysfs.h"

static int device_init(void)
{
	return pcm_device_init(pcm_setting_files);
}

static int instances_init(void)
{
	return pcm_sysfs_init(pcm_device_directory());
}

/* Loading goes down this list, and unloading up. */
static const struct {
	int (*init)(void);
	void (*exit)(void);
} steps[] = {
	{ pcm_access_init },
	{ pcm_machine_init },
	{ pcm_timer_init },
	{ pcm_worker_init,	pcm_worker_exit },
	{ pcm_probes_init,	pcm_probes_exit },
	{ pcm_topology_init,	pcm_topology_exit },
	{ pcm_pmu_init,		pcm_pmu_exit },
	{ pcm_recovery_init,	pcm_recovery_exit },
	{ pcm_hotplug_init,	pcm_hotplug_exit },
	{ device_init,		pcm_device_exit },
	/* The device opens once this is done, so no later step may fail. */
	{ instances_init,	pcm_sysfs_exit },
	{ pcm_debugfs_init,	pcm_debugfs_exit },
};

static void undo_steps(unsigned int nr_done)
{
	while (nr_done--)
		if (steps[nr_done].exit)
			steps[nr_done].exit();
}

static int __init pcm_init(void)
{
	unsigned int i;
	int err;

	for (i = 0; i < ARRAY_SIZE(steps); i++) {
		err = steps[i].init();
		if (err) {
			undo_steps(i);
			return err;
		}
	}
	return 0;
}

static void __exit pcm_exit(void)
{
	undo_steps(ARRAY_SIZE(steps));
}

module_init(pcm_init);
module_exit(pcm_exit);

MODULE_DESCRIPTION("Core and uncore performance counters, sampled in the kernel");
MODULE_LICENSE("GPL");
MODULE_VERSION(PCM_VERSION);
