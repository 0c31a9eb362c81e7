// SPDX-License-Identifier: GPL-2.0
/* The actors that change the machine under pcm, or compete with it. */
#include <fcntl.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "storm.h"

#define UNCORE_DRIVER	"/sys/bus/pci/drivers/snbep_uncore"

/* The watchdog has this counter, since no actor asks for cycles. */
#define MSR_FIXED_CYCLES	0x30a
#define COUNTER_SIGN		(1ULL << 47)

/* Comes back soon, so that the CPUs mostly do run in parallel. */
bool toggle_cpu(void)
{
	unsigned int cpu = 1 + below(nr_cpus - 1);
	int error = cpu_set_online(cpu, false);

	require(!error || error == -EBUSY, "cpu%u stays online", cpu);
	if (error)
		return false;
	rig_sleep(below(1000) * MSEC);
	while ((error = cpu_set_online(cpu, true)) == -EBUSY)
		rig_sleep(100 * MSEC);
	require(!error, "cpu%u stays offline", cpu);
	return true;
}

bool suspend(void)
{
	int error;

	rig_suspend_for(100 * MSEC);
	weather->suspends++;
	error = file_write("mem", "/sys/power/state");
	weather->suspends++;
	return !error;
}

/* It fails if a CPU goes offline under it. */
bool run_perf_stat(void)
{
	return !shell("perf stat -a -e instructions,branches sleep 1");
}

/* Pinned events take pcm's counters when it lets go; sampling ones add NMIs. */
bool take_counters(void)
{
	unsigned int cpu = below(nr_cpus), count = 1 + below(4), opened = 0;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW, .size = sizeof(attr), .config = 0xc4,
		.pinned = below(2),
	};
	int fds[4];

	if (below(2))
		attr.sample_period = 20000000;
	for (unsigned int i = 0; i < count; i++) {
		fds[opened] = (int)syscall(SYS_perf_event_open, &attr, -1, cpu,
					   -1, 0);
		opened += fds[opened] >= 0;
	}
	rig_sleep(below(1500) * MSEC);
	for (unsigned int i = 0; i < opened; i++)
		close(fds[i]);
	return opened;
}

static uint64_t watchdog_counter(int msrs)
{
	uint64_t value;

	require(pread(msrs, &value, sizeof(value), MSR_FIXED_CYCLES) > 0,
		"cannot read the watchdog's counter");
	return value;
}

/*
 * Restarts the watchdog, and waits for its NMI on CPU 0. Its counter climbs
 * towards zero, and only the NMI's handler sets it back.
 */
bool await_watchdog(void)
{
	int msrs = open("/dev/cpu/0/msr", O_RDONLY | O_CLOEXEC);
	uint64_t earlier = 0, value = 0, interrupts;
	unsigned int suspends = weather->suspends;

	require(!file_write("0", "/proc/sys/kernel/nmi_watchdog"), "no watchdog");
	rig_sleep(below(500) * MSEC);
	require(!file_write("1", "/proc/sys/kernel/nmi_watchdog"), "no watchdog");

	interrupts = rig_tally("cpu0", RIG_TALLY_PMIS);
	while (!weather->over && !(value < earlier && value & COUNTER_SIGN)) {
		rig_sleep(500 * MSEC);
		earlier = value;
		value = watchdog_counter(msrs);
	}
	close(msrs);
	return !weather->over && rig_tally("cpu0", RIG_TALLY_PMIS) > interrupts &&
	       suspends == weather->suspends && suspends % 2 == 0;
}

/* A box that is unbound stays away, so a storm can afford only a few. */
bool unbind_uncore(void)
{
	static unsigned int unbound;
	glob_t devices;
	int error;

	if (unbound == 4 || glob(UNCORE_DRIVER "/0000:*", 0, NULL, &devices))
		return false;
	error = file_write(basename(devices.gl_pathv[below(devices.gl_pathc)]),
			   UNCORE_DRIVER "/unbind");
	require(!error, "cannot unbind a box");
	globfree(&devices);
	unbound++;
	return true;
}
