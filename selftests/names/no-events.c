// SPDX-License-Identifier: GPL-2.0
/*
 * For LD_PRELOAD. perf is shown another machine's PMUs, whose numbers mean
 * something else to this kernel, so none of its events may reach it.
 */
#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>

typedef long syscall_function(long number, long a, long b, long c, long d, long e, long f);

syscall_function syscall;

long syscall(long number, long a, long b, long c, long d, long e, long f)
{
	syscall_function *real = dlsym(RTLD_NEXT, "syscall");

	if (number != SYS_perf_event_open)
		return real(number, a, b, c, d, e, f);
	errno = ENOENT;
	return -1;
}
