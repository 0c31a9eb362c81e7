// SPDX-License-Identifier: GPL-2.0
/* Each setting is both a module parameter and a file of the device. */
#include <linux/capability.h>
#include <linux/device.h>
#include <linux/moduleparam.h>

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

static const struct pcm_setting *setting_of(struct device_attribute *attr)
{
	return container_of(attr, struct dev_ext_attribute, attr)->var;
}

static ssize_t setting_show(struct device *dev, struct device_attribute *attr,
			    char *page)
{
	return pcm_sysfs_get(setting_of(attr), page);
}

static ssize_t setting_store(struct device *dev, struct device_attribute *attr,
			     const char *text, size_t count)
{
	if (!perfmon_capable())
		return -EPERM;
	return pcm_sysfs_set(setting_of(attr), text) ?: count;
}

#define SETTING(name, description)					\
	module_param_cb(name, &param_ops, (void *)&pcm_setting_##name, 0444); \
	MODULE_PARM_DESC(name, description);				\
	static struct dev_ext_attribute name##_file = {			\
		__ATTR(name, 0644, setting_show, setting_store),	\
		(void *)&pcm_setting_##name				\
	}

SETTING(interval_us, "Sampling interval, 100 to 3600000000 (default 1000000)");
SETTING(groups, "Groups to collect (default core,socket,link)");
SETTING(cpus, "CPUs to sample on (default: all that are not isolated)");
SETTING(events, "Raw events, as PMU/config=N,name=NAME/ (default none)");
SETTING(enable, "Run the sysfs sampler (default 1)");

static struct attribute *setting_attrs[] = {
	&interval_us_file.attr.attr,
	&groups_file.attr.attr,
	&cpus_file.attr.attr,
	&events_file.attr.attr,
	&enable_file.attr.attr,
	NULL
};

static const struct attribute_group setting_group = { .attrs = setting_attrs };

const struct attribute_group *pcm_setting_files[] = { &setting_group, NULL };
