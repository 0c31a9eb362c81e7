// SPDX-License-Identifier: GPL-2.0
/* pcm: core and uncore performance counters, sampled in the kernel. */
#include <linux/cred.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/user_namespace.h>

#include "base/access.h"
#include "dev/chardev.h"
#include "debugfs/debugfs.h"
#include "hw/topology.h"
#include "hw/machine.h"
#include "sysfs/sysfs.h"
#include "hw/pmu.h"
#include "sampler/recovery.h"
#include "engine/timer.h"

kgid_t pcm_reader_gid = INVALID_GID;

static long reader_gid = -1;
module_param(reader_gid, long, 0444);
MODULE_PARM_DESC(reader_gid,
		 "Numeric id of a group that may read the values and the device (default -1, none)");

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &pcm_fops,
	.groups = pcm_setting_files,
	.mode = 0600,
};

static int __init admit_readers(void)
{
	if (reader_gid == -1)
		return 0;
	if (reader_gid < 0 || reader_gid >= U32_MAX) {
		pr_warn("reader_gid refused: %ld is not a group id\n", reader_gid);
		return -EINVAL;
	}
	pcm_reader_gid = make_kgid(&init_user_ns, reader_gid);
	device.mode = 0644;	/* pcm_open() checks the group */
	return 0;
}

static int __init pcm_init(void)
{
	int err;

	err = admit_readers();
	if (err)
		return err;
	pcm_machine_init();
	pcm_tick_init();

	err = pcm_repair_init();
	if (err)
		return err;
	err = pcm_pmu_init();
	if (err)
		goto exit_repair;
	err = pcm_hotplug_init();
	if (err)
		goto exit_pmu;
	err = misc_register(&device);
	if (err)
		goto exit_hotplug;
	err = pcm_monitor_init(&device.this_device->kobj);
	if (err)
		goto deregister;
	pcm_debugfs_init();
	return 0;

deregister:
	misc_deregister(&device);
exit_hotplug:
	pcm_hotplug_exit();
exit_pmu:
	pcm_pmu_exit();
exit_repair:
	pcm_repair_exit();
	pcm_pmu_forget();
	pcm_topology_exit();
	return err;
}

static void __exit pcm_exit(void)
{
	pcm_debugfs_exit();
	pcm_monitor_exit();
	misc_deregister(&device);
	pcm_hotplug_exit();
	pcm_pmu_exit();
	pcm_repair_exit();
	pcm_pmu_forget();
	pcm_topology_exit();
}

module_init(pcm_init);
module_exit(pcm_exit);

MODULE_DESCRIPTION("Core and uncore performance counters, sampled in the kernel");
MODULE_LICENSE("GPL");
MODULE_VERSION(PCM_VERSION);
MODULE_SOFTDEP("pre: intel_uncore amd_uncore");
