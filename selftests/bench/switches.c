// SPDX-License-Identifier: GPL-2.0
/*
 * What a monitor adds to a task switch. Processes on one CPU pass a byte round, with
 * and without it; the machine has no other CPU, so all that it executes is theirs.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cgroups.h"
#include "module.h"
#include "parts.h"
#include "rig.h"

#define SWITCHES	40000

struct work {
	double instructions, rdpmcs, msrs, price;
};

static void add_tallies(struct work *work, double factor)
{
	work->instructions += factor * (double)rig_tally("total", RIG_TALLY_EXECUTED);
	work->rdpmcs += factor * (double)rig_accesses("total", RIG_BUS_RDPMC, RIG_ANY, RIG_ANY);
	work->msrs += factor * (double)rig_accesses("total", RIG_BUS_MSR, RIG_ANY, RIG_ANY);
	work->price += factor * rig_price("total");
}

/* Adds the cost of one switch, times @sign. */
static void run(struct work *work, const struct relay *relay, double sign)
{
	relay_run(relay, 1);
	add_tallies(work, -sign / SWITCHES);
	relay_run(relay, SWITCHES / relay->nr_runners);
	add_tallies(work, sign / SWITCHES);
}

static double price(const struct work *work, double factor)
{
	return work->instructions + factor * work->price;
}

static void show(const char *name, const struct relay *relay, const struct work *work)
{
	printf("%-16s %7u %8.0f %6.1f %6.1f %8.0f %8.0f %8.0f\n", name, relay->nr_cgroups,
	       work->instructions, work->rdpmcs, work->msrs, price(work, 0.5), price(work, 1),
	       price(work, 2));
}

/* A switch that it had not followed would make it look cheap. */
static void check_nothing_was_lost(int fd)
{
	static char buffer[1 << 16] __attribute__((aligned(8)));
	static struct parts parts;
	long size;

	ioctl(fd, PCM_IOC_STOP);
	while ((size = read(fd, buffer, sizeof(buffer))) > 0)
		parts_add(&parts, buffer, size);
	if (!parts.samples || parts.faults || parts.run_ns[PCM_OWNER_OTHER])
		errx(1, "some counts went to other");
	parts_free(&parts);
}

static void measure_pcm(const char *name, const struct relay *relay, struct work work, __u32 flags)
{
	struct pcm_config config = { SEC, 1 << PCM_GROUP_CORE, .flags = flags };
	int fd = open("/dev/pcm", O_RDONLY);

	if (ioctl(fd, PCM_IOC_START, &config))
		err(1, "%s", config.error);
	run(&work, relay, 1);
	check_nothing_was_lost(fd);
	close(fd);
	show(name, relay, &work);
}

/* Four events for each cgroup, as perf stat --for-each-cgroup opens them */
static void measure_perf(const struct relay *relay, struct work work)
{
	static const __u64 events[] = {
		PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
		PERF_COUNT_HW_CACHE_REFERENCES, PERF_COUNT_HW_CACHE_MISSES,
	};
	int first = dup(0), last = first;

	for (unsigned int n = 0; n < 4 * relay->nr_cgroups; n++) {
		struct perf_event_attr attr = { .size = sizeof(attr), .config = events[n % 4] };
		char path[64];

		snprintf(path, sizeof(path), CGROUP_ROOT "/%u", n / 4);
		last = (int)syscall(SYS_perf_event_open, &attr, open(path, O_RDONLY), 0, -1,
				    PERF_FLAG_PID_CGROUP);
		if (last < 0)
			err(1, "perf_event_open");
	}
	run(&work, relay, 1);
	while (last >= first)
		close(last--);
	show("perf's events", relay, &work);
}

static void measure(unsigned int nr_runners, unsigned int nr_cgroups)
{
	struct relay relay = relay_start(nr_runners, nr_cgroups, 0);
	struct work bare = {};

	run(&bare, &relay, -1);
	measure_pcm("pcm, by cgroup", &relay, bare, PCM_CONFIG_CGROUPS);
	measure_pcm("pcm, by process", &relay, bare, PCM_CONFIG_PROCESSES);
	if (nr_cgroups == 2)
		measure_perf(&relay, bare);
	relay_end(&relay);
}

int main(void)
{
	setlinebuf(stdout);
	cgroups_mount();
	/* perf's cgroup events need some controller. */
	if (file_write("+pids", CGROUP_ROOT "/cgroup.subtree_control"))
		errx(1, "cannot enable a controller");
	module_reload("enable=0");
	printf("\nAdded to each task switch; cycles at half, at once and at twice the prices\n");
	printf("%-16s %7s %8s %6s %6s %8s %8s %8s\n", "", "cgroups", "instr.", "RDPMC", "MSRs",
	       "half", "cycles", "twice");
	measure(2, 1);
	measure(2, 2);
	measure(1000, 1000);
	return 0;
}
