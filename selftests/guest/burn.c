// SPDX-License-Identifier: GPL-2.0
/* Runs loops of a known number of instructions, in the ways that a script asks for. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
	"Usage: burn STEP...\n"
	"  MILLIONS     run that many instructions\n"
	"  cpu=N        move to that CPU\n"
	"  in=CGROUP    move to that cgroup\n"
	"  fork         the further steps are taken by a child too, which is waited for\n"
	"  thread       or by a thread\n"
	"  daemon       or by a grandchild alone, whose parent exits at once\n";

static void spin(long millions)
{
	long passes = millions * 500000;

	__asm__ __volatile__("1: dec %0; jnz 1b" : "+r" (passes));
}

static void move_to_cpu(long cpu)
{
	cpu_set_t cpus = {};

	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "cpu%ld", cpu);
}

static void move_to_cgroup(const char *name)
{
	char path[256];
	int fd;

	snprintf(path, sizeof(path), "/sys/fs/cgroup/%s/cgroup.procs", name);
	fd = open(path, O_WRONLY);
	if (fd < 0 || write(fd, "0", 1) != 1 || close(fd))
		err(1, "%s", path);
}

static void take_step(const char *step)
{
	if (!strncmp(step, "cpu=", 4))
		move_to_cpu(strtol(step + 4, NULL, 10));
	else if (!strncmp(step, "in=", 3))
		move_to_cgroup(step + 3);
	else if (strtol(step, NULL, 10) > 0)
		spin(strtol(step, NULL, 10));
	else
		errx(2, "%s", usage);
}

/* The end of the pipe tells the first process when the grandchild is done. */
static void become_daemon(void)
{
	int done[2];
	char byte;

	if (pipe(done))
		err(1, "pipe");
	if (fork()) {
		close(done[1]);
		while (wait(NULL) > 0)
			;
		exit((int)read(done[0], &byte, 1));
	}
	if (fork())
		exit(0);
	usleep(1000);
}

static void *take_steps(void *steps)
{
	pthread_t thread;
	bool has_thread = false;

	for (char **step = steps; *step; step++) {
		if (!strcmp(*step, "daemon"))
			become_daemon();
		else if (!strcmp(*step, "thread"))
			has_thread = !pthread_create(&thread, NULL, take_steps, step + 1);
		else if (strcmp(*step, "fork") != 0)
			take_step(*step);
		else if (fork() < 0)
			err(1, "fork");
	}
	if (has_thread)
		pthread_join(thread, NULL);
	return NULL;
}

int main(int argc, char **argv)
{
	take_steps(argv + 1);
	while (wait(NULL) > 0)
		;
	return 0;
}
