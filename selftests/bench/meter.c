// SPDX-License-Identifier: GPL-2.0
/*
 * Measures a monitor by the rig's tallies. A short run is taken from a long one,
 * which removes starting and stopping, and then a run with no monitor at all.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "meter.h"
#include "rig.h"

#define RDPMC_INSTRUCTIONS	(1 << 30)

/* The busy loop: rounds of this many passes of two instructions */
#define PASSES			100000
#define START_NS		(300 * MSEC)
#define SHORT_RUN_NS		(100 * MSEC)

int nr_cpus;

static int64_t interval_ns;
static atomic_bool busy;
static atomic_long rounds;

void shell(const char *command)
{
	if (command && system(command))
		errx(1, "failed: %s", command);
}

static void *spin(void *unused)
{
	while (busy) {
		long left = PASSES;

		__asm__ __volatile__("1: dec %0; jnz 1b" : "+r" (left));
		rounds++;
	}
	return NULL;
}

/* Keeps the last @nr_busy CPUs in the loop for @ns. */
static void run_load(int nr_busy, int64_t ns)
{
	pthread_t threads[CPU_SETSIZE];
	pthread_attr_t attr;
	cpu_set_t cpus;

	busy = true;
	pthread_attr_init(&attr);
	for (int i = 0; i < nr_busy; i++) {
		CPU_ZERO(&cpus);
		CPU_SET(nr_cpus - 1 - i, &cpus);
		pthread_attr_setaffinity_np(&attr, sizeof(cpus), &cpus);
		if (pthread_create(&threads[i], &attr, spin, NULL))
			errx(1, "cannot start a busy loop");
	}
	pthread_attr_destroy(&attr);
	rig_sleep(ns);
	busy = false;
	for (int i = 0; i < nr_busy; i++)
		pthread_join(threads[i], NULL);
}

static double accesses(int bus, int64_t address, int write)
{
	return (double)rig_accesses("total", bus, address, write);
}

static void add_tallies(struct cost *cost, double sign)
{
	double *of = cost->of;

	of[INSTRUCTIONS] += sign *
		((double)rig_tally("total", RIG_TALLY_EXECUTED) -
		 2.0 * PASSES * (double)rounds);
	of[SECONDS] += sign * (double)rig_now() / SEC;
	of[TIMER_IRQS] += sign * (double)rig_tally("total", RIG_TALLY_TIMER_IRQS);
	of[IPIS] += sign * (double)rig_tally("total", RIG_TALLY_IPIS);
	of[READS] += sign * accesses(RIG_ANY, RIG_ANY, false);
	of[WRITES] += sign * accesses(RIG_ANY, RIG_ANY, true);
	of[PRICE] += sign * rig_price("total");
	of[TICK_READS] += sign * accesses(RIG_BUS_RDPMC, RDPMC_INSTRUCTIONS, false);
}

/* Returns once the command is under way. */
static pid_t launch(const char *command)
{
	struct stat output;
	pid_t pid;

	unlink(OUTPUT);
	pid = fork();
	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		signal(SIGINT, SIG_DFL);
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	while (stat(OUTPUT, &output) || !output.st_size) {
		if (waitpid(pid, NULL, WNOHANG))
			errx(1, "ended early: %s", command);
		rig_sleep(10 * MSEC);
	}
	rig_sleep(START_NS);
	return pid;
}

static struct cost run_once(const struct monitor *monitor, int nr_busy,
			    int64_t ns)
{
	struct rusage usage = {};
	struct cost cost = { .interval_ns = interval_ns };
	pid_t pid = 0;

	if (!monitor->prompt)
		add_tallies(&cost, -1);
	if (monitor->command)
		pid = launch(monitor->command);
	if (monitor->prompt)
		add_tallies(&cost, -1);
	run_load(nr_busy, ns);
	if (monitor->prompt)
		add_tallies(&cost, 1);
	if (pid && (kill(pid, SIGINT) || wait4(pid, NULL, 0, &usage) < 0))
		err(1, "%s", monitor->name);
	if (!monitor->prompt)
		add_tallies(&cost, 1);

	cost.of[SLEEPS] = (double)usage.ru_nvcsw;
	cost.peak_kib = usage.ru_maxrss;
	if (monitor->count)
		cost.of[SAMPLES] = monitor->count(&cost);
	return cost;
}

static struct cost steady_cost(const struct monitor *monitor, int nr_busy,
			       int64_t ns)
{
	struct cost first, cost;

	shell(monitor->setup);
	run_once(monitor, nr_busy, SHORT_RUN_NS);	/* warms the caches */
	first = run_once(monitor, nr_busy, SHORT_RUN_NS);
	cost = run_once(monitor, nr_busy, SHORT_RUN_NS + ns);
	shell(monitor->cleanup);

	for (int i = 0; i < FIGURES; i++)
		cost.of[i] -= first.of[i];
	return cost;
}

static void export_interval(const char *name, int64_t unit)
{
	char text[32];

	snprintf(text, sizeof(text), "%.12g", (double)interval_ns / (double)unit);
	setenv(name, text, 1);
}

/* What @monitor adds to the machine's work */
struct cost measure(const struct monitor *monitor, const struct setting *setting)
{
	int nr_busy = setting->nr_busy;
	int64_t ns = setting->run_ns;
	static const struct monitor nothing;
	static struct cost baselines[CPU_SETSIZE];
	struct cost cost, *baseline = &baselines[nr_busy];

	interval_ns = setting->interval_ns;
	export_interval("NS", 1);
	export_interval("US", USEC);
	export_interval("MS", MSEC);
	export_interval("S", SEC);
	if (!baseline->of[SECONDS])
		*baseline = steady_cost(&nothing, nr_busy, ns);
	cost = steady_cost(monitor, nr_busy, ns);
	for (int i = INSTRUCTIONS; i < FIGURES; i++)
		cost.of[i] -= baseline->of[i] * cost.of[SECONDS] /
			      baseline->of[SECONDS];
	return cost;
}
