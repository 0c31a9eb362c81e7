// SPDX-License-Identifier: GPL-2.0
/* Who may read the values, besides root. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/moduleparam.h>
#include <linux/user_namespace.h>

#include "base/access.h"

kgid_t pcm_reader_gid = INVALID_GID;

static long reader_gid = -1;
module_param(reader_gid, long, 0444);
MODULE_PARM_DESC(reader_gid,
		 "Numeric id of a group that may read the values and the device (default -1, none)");

int pcm_access_init(void)
{
	if (reader_gid == -1)
		return 0;
	if (reader_gid < 0 || reader_gid >= U32_MAX) {
		pr_warn("reader_gid refused: %ld is not a group id\n", reader_gid);
		return -EINVAL;
	}
	pcm_reader_gid = make_kgid(&init_user_ns, reader_gid);
	return 0;
}

/*
 * devtmpfs cannot give the node a group. With reader_gid the node is therefore
 * readable by all, and this check stands in for its mode.
 */
bool pcm_may_open_device(void)
{
	return !gid_valid(pcm_reader_gid) || in_group_p(pcm_reader_gid) ||
	       uid_eq(current_fsuid(), GLOBAL_ROOT_UID) || perfmon_capable();
}
