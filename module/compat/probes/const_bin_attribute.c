// SPDX-License-Identifier: GPL-2.0
#include <linux/build_bug.h>
#include <linux/sysfs.h>

typedef ssize_t read_fn(struct file *, struct kobject *,
			const struct bin_attribute *, char *, loff_t, size_t);

static_assert(__same_type(((struct bin_attribute *)NULL)->read, read_fn *));
