// SPDX-License-Identifier: GPL-2.0
/* Each setting is both a module parameter and a file of the device. */
#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/sysfs.h>
#include <linux/user_namespace.h>

#include "compat/compat.h"
#include "sysfs/sampler.h"
#include "sysfs/sysfs.h"

static int set_param(const char *text, const struct kernel_param *param)
{
	return pcm_sysfs_preset(param->arg, text);
}

static int get_param(char *page, const struct kernel_param *param)
{
	return pcm_sysfs_get(param->arg, page);
}

static const struct kernel_param_ops param_ops = {
	.set = set_param,
	.get = get_param,
};

static ssize_t setting_read(struct file *file, struct kobject *kobj,
			    PCM_BIN_CONST struct bin_attribute *attr, char *buf,
			    loff_t offset, size_t count)
{
	char *page = kmalloc(PAGE_SIZE, GFP_KERNEL);
	ssize_t length;

	if (!page)
		return -ENOMEM;
	length = pcm_sysfs_get(attr->private, page);
	if (length >= 0)
		length = memory_read_from_buffer(buf, count, &offset, page, length);
	kfree(page);
	return length;
}

static bool opener_was_capable(const struct file *file)
{
	return file_ns_capable(file, &init_user_ns, CAP_PERFMON) ||
	       file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN);
}

/*
 * The opener must be capable too, or it could hand the file to a program that is,
 * as its output. Only a binary attribute is told who opened it. As with any other,
 * each write is a whole value, and @text ends with a NUL.
 */
static ssize_t setting_write(struct file *file, struct kobject *kobj,
			     PCM_BIN_CONST struct bin_attribute *attr, char *text,
			     loff_t offset, size_t count)
{
	if (!opener_was_capable(file) || !perfmon_capable())
		return -EPERM;
	return pcm_sysfs_set(attr->private, text) ?: count;
}

#define SETTING(setting, description)					\
	module_param_cb(setting, &param_ops, (void *)&pcm_setting_##setting, 0444); \
	MODULE_PARM_DESC(setting, description);				\
	static struct bin_attribute setting##_file = {			\
		.attr = { .name = #setting, .mode = 0644 },		\
		.private = (void *)&pcm_setting_##setting,			\
		.read = setting_read,					\
		.write = setting_write,					\
	}

SETTING(interval_us, "Sampling interval, 100 to 3600000000 (default 1000000)");
SETTING(groups, "Groups to collect (default core,socket,link)");
SETTING(cpus, "CPUs to sample on (default: all that are not isolated)");
SETTING(events, "Raw events, as PMU/config=N,name=NAME/ (default none)");
SETTING(enable, "Run the sysfs sampler (default 1)");
SETTING(rotate, "Let events that do not fit take turns (default 0)");

static PCM_BIN_CONST struct bin_attribute *setting_attrs[] = {
	&interval_us_file,
	&groups_file,
	&cpus_file,
	&events_file,
	&enable_file,
	&rotate_file,
	NULL
};

static const struct attribute_group setting_group = {
	.bin_attrs = setting_attrs,
};

const struct attribute_group *pcm_setting_files[] = { &setting_group, NULL };
