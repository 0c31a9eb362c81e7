/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs that time this machine share. */
#ifndef HARDWARE_TIMING_H
#define HARDWARE_TIMING_H

#include <err.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <x86intrin.h>

static inline uint64_t read_tsc(void)
{
	_mm_lfence();
	return __rdtsc();
}

static inline double monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline double tsc_per_ns(void)
{
	double start_ns = monotonic_ns();
	uint64_t start = read_tsc();

	nanosleep(&(struct timespec){ 0, 50000000 }, NULL);
	return (double)(read_tsc() - start) / (monotonic_ns() - start_ns);
}

static inline void move_to(int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "cannot run on CPU %d", cpu);
}

#endif
