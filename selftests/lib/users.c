// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "module.h"
#include "users.h"

#define NOBODY 65534

static const struct identity {
	uid_t uid;
	gid_t gid;
	gid_t also;
	uint64_t capabilities;
} identities[] = {
	[USER_ROOT]		= { 0, 0, 0, UINT64_MAX },
	[USER_NOBODY]		= { NOBODY, NOBODY, NOBODY },
	[USER_MEMBER]		= { NOBODY, NOBODY, READER_GID },
	[USER_PRIMARY_MEMBER]	= { NOBODY, READER_GID, NOBODY },
	[USER_PERFMON]		= { NOBODY, NOBODY, NOBODY, 1ULL << CAP_PERFMON },
	[USER_CAPLESS_ROOT]	= { 0, 0, 0 },
};

static void set_effective(uint64_t capabilities)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2];

	if (syscall(SYS_capget, &header, data))
		err(1, "capget");
	data[0].effective = data[0].permitted & capabilities;
	data[1].effective = data[1].permitted & (capabilities >> 32);
	if (syscall(SYS_capset, &header, data))
		err(1, "capset");
}

/* The saved uid stays 0, which grants nothing but the way back. */
void act_as(enum user user)
{
	const struct identity *who = &identities[user];

	set_effective(UINT64_MAX);
	if (setgroups(1, &who->also) ||
	    setresgid(who->gid, who->gid, who->gid) ||
	    setresuid(who->uid, who->uid, 0))
		err(1, "cannot become user %d", user);
	set_effective(who->capabilities);
}

void enter_user_namespace(enum user user)
{
	char map[32];

	act_as(user);
	snprintf(map, sizeof(map), "0 %u 1", geteuid());
	/* The files of a process that is not dumpable are root's. */
	if (prctl(PR_SET_DUMPABLE, 1) || unshare(CLONE_NEWUSER) ||
	    file_write(map, "/proc/self/uid_map") || geteuid())
		err(1, "cannot become root in a user namespace");
}
