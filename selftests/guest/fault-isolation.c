// SPDX-License-Identifier: GPL-2.0
/*
 * CPUs that pcm must leave alone; snb-ep, two threads a socket. "listed" needs
 * a plain boot, and "isolated" one with nohz_full=1 isolcpus=3.
 */
#include <sched.h>
#include <kselftest_harness.h>
#include "watch.h"

#define INTERVAL	(50 * MSEC)
#define WATCHDOG	"/proc/sys/kernel/watchdog"
#define MSR_MPERF	0xe7
#define MSR_APERF	0xe8
#define MSR_CORE_C6	0x3fd

/* The kernel itself reads APERF and MPERF when it ticks. */
static uint64_t accesses(const char *cpu)
{
	return rig_accesses(cpu, RIG_ANY, RIG_ANY, RIG_ANY) -
	       rig_accesses(cpu, RIG_BUS_MSR, MSR_MPERF, 0) -
	       rig_accesses(cpu, RIG_BUS_MSR, MSR_APERF, 0);
}

/* The kernel may keep its own tick on a CPU that is not isolated. */
static uint64_t interrupts(const char *cpu, bool isolated)
{
	return rig_tally(cpu, RIG_TALLY_IPIS) +
	       (isolated ? rig_tally(cpu, RIG_TALLY_TIMER_IRQS) : 0);
}

/* Whether ten windows go by with no more interrupts than the kernel's own */
static bool is_quiet(const char *cpu, bool isolated)
{
	for (int try = 0; try < 10; try++) {
		uint64_t before = interrupts(cpu, isolated);

		watch_for(10 * INTERVAL);
		if (interrupts(cpu, isolated) - before <= (isolated ? 0 : 5))
			return true;
	}
	printf("# %s is interrupted too often\n", cpu);
	return false;
}

static unsigned int timers(void)
{
	return lines_matching(file_text("/proc/timer_list"), "pcm_tick");
}

/* Registers count from before the load, and interrupts while it samples. */
static bool leaves_alone(const char *first, const char *second,
			 const char *parameters, bool isolated)
{
	uint64_t before = accesses(first) + accesses(second);

	watch_start(INTERVAL, parameters);
	watch_for(SEC);
	return is_quiet(first, isolated) && is_quiet(second, isolated) &&
	       accesses(first) + accesses(second) == before && timers() == 2;
}

/* A kernel thread such as kcompactd would keep waking the CPU that it is on. */
static void move_all_tasks_to_cpu0(void)
{
	cpu_set_t first;

	CPU_ZERO(&first);
	CPU_SET(0, &first);
	for (pid_t pid = 1; pid <= getpid(); pid++)
		sched_setaffinity(pid, sizeof(first), &first);
}

static void quieten(void)
{
	machine_mend();
	run_on_cpu(0);
	file_write("0", WATCHDOG);
}

FIXTURE(listed) {};

FIXTURE_SETUP(listed)
{
	quieten();
}

FIXTURE_TEARDOWN(listed)
{
	file_write("1", WATCHDOG);
	cpu_set_online(2, true);
}

TEST_F(listed, a_socket_is_left_out)
{
	EXPECT_TRUE(leaves_alone("cpu2", "cpu3", "cpus=0-1", false));
	EXPECT_TRUE(lacks("@(cpu[23]|socket1*)/*"));
	EXPECT_TRUE(shows("total/*", "partial"));
	EXPECT_TRUE(stayed_ok("!(total)/*"));
	EXPECT_TRUE(watch_end());
}

TEST_F(listed, the_cpus_that_read_the_uncore_are_left_out)
{
	run_on_cpu(1);
	watch_start(INTERVAL, "cpus=1,3");
	EXPECT_TRUE(lacks("*/@(" MEMORY "|" LINKS ")"));
	EXPECT_TRUE(explains("mem_read_bytes", "CPU list"));
	EXPECT_TRUE(shows("total/instructions", "partial"));
	EXPECT_TRUE(stayed_ok("@(cpu*/*|*/*_joules)"));
	EXPECT_TRUE(watch_end());
}

TEST_F(listed, hotplug_hands_nothing_to_a_cpu_that_is_left_out)
{
	uint64_t reads = rig_accesses("cpu3", RIG_BUS_MSR, MSR_CORE_C6, 0);

	watch_start(INTERVAL, "cpus=0-2");
	ASSERT_EQ(0, cpu_set_online(2, false));
	watch_windows(3);
	EXPECT_TRUE(shows("socket1*/*", "offline"));
	EXPECT_EQ(2, timers());
	EXPECT_EQ(reads, rig_accesses("cpu3", RIG_BUS_MSR, MSR_CORE_C6, 0));

	/* The driver keeps the boxes on cpu3. */
	ASSERT_EQ(0, cpu_set_online(2, true));
	watch_recovery(4);
	EXPECT_TRUE(shows("@(cpu2/*|socket1/*_joules)", "ok"));
	EXPECT_TRUE(shows("socket1/" MEMORY, "offline"));
	EXPECT_EQ(3, timers());
	EXPECT_TRUE(watch_end());

	/* Hand them back. */
	ASSERT_EQ(0, cpu_set_online(3, false));
	ASSERT_EQ(0, cpu_set_online(3, true));
}

FIXTURE(isolated) {};

FIXTURE_SETUP(isolated)
{
	move_all_tasks_to_cpu0();
	quieten();
}

FIXTURE_TEARDOWN(isolated)
{
}

/* Linux 5.10 does not know N, but has no test of isolation either. */
TEST_F(isolated, a_list_may_name_the_last_cpu)
{
	module_reload("enable=0 cpus=2-N");
	EXPECT_STREQ("2-3", setting("cpus"));
}

TEST_F(isolated, nohz_full_and_isolcpus)
{
	EXPECT_TRUE(leaves_alone("cpu1", "cpu3", "", true));
	EXPECT_STREQ("0,2", setting("cpus"));
	EXPECT_TRUE(lacks("cpu[13]/*"));
	EXPECT_TRUE(shows("!(cpu*)/@(cycles|" CORE_EVENTS ")", "partial"));
	EXPECT_TRUE(stayed_ok("@(cpu*/*|*/@(*_joules|" MEMORY "|" LINKS "))"));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
