/* SPDX-License-Identifier: GPL-2.0 */
/* Lets the module build for a kernel without cgroups, where nothing calls these. */
#ifndef PCM_COMPAT_CGROUP_H
#define PCM_COMPAT_CGROUP_H

#include <linux/cgroup.h>

#ifdef CONFIG_CGROUPS
#include <trace/events/cgroup.h>
#else
static inline struct cgroup *task_dfl_cgroup(struct task_struct *task) { return NULL; }
static inline bool cgroup_tryget(struct cgroup *cgroup) { return false; }
static inline void cgroup_put(struct cgroup *cgroup) {}
static inline int cgroup_path(struct cgroup *cgroup, char *buf, size_t size) { return 0; }
static inline void check_trace_callback_type_cgroup_attach_task(void *probe) {}
#endif

#endif /* PCM_COMPAT_CGROUP_H */
