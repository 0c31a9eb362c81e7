// SPDX-License-Identifier: GPL-2.0
/* The actor that makes, moves and ends processes, threads and cgroups. */
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include "cgroups.h"
#include "storm.h"

#define NR_CGROUPS	3
#define NR_CHILDREN	3

static void *work(void *unused)
{
	for (int i = 0; i < 20; i++)
		sched_yield();
	return NULL;
}

static void *exec_soon(void *unused)
{
	work(NULL);
	execl("/busybox/true", "true", NULL);
	return NULL;
}

/* Its leader may go before its threads, or be replaced by one of them. */
static _Noreturn void live(unsigned int fate)
{
	pthread_t thread;

	pthread_create(&thread, NULL, work, NULL);
	pthread_create(&thread, NULL, fate ? work : exec_soon, NULL);
	if (fate == 1)
		_exit(0);
	if (fate != 2)
		syscall(SYS_exit, 0);
	for (;;)
		work(NULL);
}

bool churn_tasks(void)
{
	pid_t children[NR_CHILDREN];

	cgroups_mount();
	for (int n = 0; n < NR_CGROUPS; n++)
		cgroup_make(n);
	cgroup_move(0, below(NR_CGROUPS));
	for (int i = 0; i < NR_CHILDREN; i++) {
		unsigned int fate = below(4);

		children[i] = fork();
		require(children[i] >= 0, "cannot fork");
		if (!children[i])
			live(fate);
	}
	for (int i = 0; i < NR_CHILDREN; i++)
		cgroup_move(children[i], below(NR_CGROUPS));
	rig_sleep(below(50) * MSEC);
	for (int i = 0; i < NR_CHILDREN; i++) {
		kill(children[i], SIGKILL);
		require(waitpid(children[i], NULL, 0) == children[i], "lost a child");
	}
	require(!file_write("0", CGROUP_ROOT "/cgroup.procs"), "cannot leave the cgroup");
	/* A thread may still be on its way out; the next round tries again. */
	return !shell("rmdir " CGROUP_ROOT "/[0-9]");
}
