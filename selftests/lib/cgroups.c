// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include "cgroups.h"
#include "module.h"

void cgroups_mount(void)
{
	if (access(CGROUP_ROOT "/cgroup.procs", F_OK) &&
	    mount("none", CGROUP_ROOT, "cgroup2", 0, ""))
		err(1, "cannot mount cgroup2");
}

static const char *path_of(unsigned int number)
{
	static char path[64];

	snprintf(path, sizeof(path), CGROUP_ROOT "/%u", number);
	return path;
}

void cgroup_make(unsigned int number)
{
	if (mkdir(path_of(number), 0755) && errno != EEXIST)
		err(1, "cannot make cgroup %u", number);
}

void cgroup_remove(unsigned int number)
{
	if (rmdir(path_of(number)))
		err(1, "cannot remove cgroup %u", number);
}

void cgroup_move(int pid, unsigned int number)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", pid);
	if (file_write(text, "%s/cgroup.procs", path_of(number)))
		errx(1, "cannot move to cgroup %u", number);
}

static _Noreturn void pass_on(int from, int to)
{
	char byte;

	while (read(from, &byte, 1) == 1 && write(to, &byte, 1) == 1)
		;
	_exit(0);
}

struct relay relay_start(unsigned int nr_runners, unsigned int nr_cgroups, unsigned int cpu)
{
	struct relay relay = { nr_runners, nr_cgroups };
	int ends[2];
	pid_t pid;

	run_on_cpu(cpu);
	/* No runner then preempts the one that wakes it. */
	if (!nr_cgroups || sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}) ||
	    pipe(ends))
		err(1, "cannot start a relay");
	relay.to_first = ends[1];
	relay.from_last = ends[0];
	for (unsigned int n = 0; n < nr_cgroups; n++)
		cgroup_make(n);
	for (unsigned int n = 1; n < nr_runners; n++) {
		pid = pipe(ends) ? -1 : fork();
		if (pid < 0)
			err(1, "cannot start a runner");
		if (!pid) {
			close(relay.to_first);
			pass_on(relay.from_last, ends[1]);
		}
		cgroup_move(pid, n % nr_cgroups);
		close(relay.from_last);
		close(ends[1]);
		relay.from_last = ends[0];
	}
	cgroup_move(0, 0);
	return relay;
}

void relay_run(const struct relay *relay, unsigned int laps)
{
	char byte = 0;

	while (laps--)
		if (write(relay->to_first, &byte, 1) != 1 || read(relay->from_last, &byte, 1) != 1)
			err(1, "the relay broke");
}

void relay_end(const struct relay *relay)
{
	close(relay->to_first);
	close(relay->from_last);
	for (unsigned int n = 1; n < relay->nr_runners; n++)
		wait(NULL);
	if (file_write("0", CGROUP_ROOT "/cgroup.procs"))
		errx(1, "cannot leave the cgroup");
	for (unsigned int n = 0; n < relay->nr_cgroups; n++)
		cgroup_remove(n);
}
