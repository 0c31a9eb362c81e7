// SPDX-License-Identifier: GPL-2.0
#include <linux/build_bug.h>
#include <linux/kobject.h>

typedef void ownership_fn(const struct kobject *, kuid_t *, kgid_t *);

static_assert(__same_type(((const struct kobj_type *)NULL)->get_ownership,
			  ownership_fn *));
