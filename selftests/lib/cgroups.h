/* SPDX-License-Identifier: GPL-2.0 */
/* Work in cgroups that are named by numbers. Each function ends the program if it fails. */
#ifndef LIB_CGROUPS_H
#define LIB_CGROUPS_H

#define CGROUP_ROOT	"/sys/fs/cgroup"

void cgroups_mount(void);
void cgroup_make(unsigned int number);
void cgroup_remove(unsigned int number);
/* A @pid of 0 is the caller. */
void cgroup_move(int pid, unsigned int number);

/* Processes on one CPU that pass a byte round, each of which is a task switch */
struct relay {
	unsigned int nr_runners;
	unsigned int nr_cgroups;
	int to_first;
	int from_last;
};

/* Runner n is in cgroup n % @nr_cgroups. The caller is runner 0, and moves to @cpu. */
struct relay relay_start(unsigned int nr_runners, unsigned int nr_cgroups, unsigned int cpu);
void relay_run(const struct relay *relay, unsigned int laps);
void relay_end(const struct relay *relay);

#endif
