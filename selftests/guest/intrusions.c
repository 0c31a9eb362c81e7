// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the interrupts that pcm causes where one would not expect any, for the
 * figures of faults.rst. "intel" needs snb-ep with -o debug_store=1 and
 * isolcpus=3, and "fabric" needs zen2.
 */
#include <sys/mount.h>
#include <kselftest_harness.h>
#include "fault.h"
#include "inspect.h"

#define GUEST_CPUS	4
#define MSR_DS_AREA	0x600
#define WATCHDOG	"/proc/sys/kernel/nmi_watchdog"
#define CGROUPS		"/sys/fs/cgroup"

static uint64_t setups(void)
{
	return rig_accesses("cpu3", RIG_BUS_MSR, MSR_DS_AREA, 1);
}

/* perf sets the debug store up on every CPU for the first core event. */
static uint64_t setups_during(const char *command)
{
	uint64_t before = setups();

	if (shell("%s", command))
		abort();
	rig_sleep(SEC);
	printf("# %s: %lu\n", command, setups() - before);
	return setups() - before;
}

static uint64_t ipis_during(const char *command)
{
	uint64_t before = rig_tally("cpu3", RIG_TALLY_IPIS), ipis;

	setups_during(command);
	ipis = rig_tally("cpu3", RIG_TALLY_IPIS) - before;
	printf("# %s: %lu IPIs\n", command, ipis);
	return ipis;
}

static uint64_t timer_interrupts_a_second(const char *cpu, const char *parameters)
{
	uint64_t before;

	module_reload("%s", parameters);
	rig_sleep(SEC);
	before = rig_tally(cpu, RIG_TALLY_TIMER_IRQS);
	rig_sleep(4 * SEC);
	before = (rig_tally(cpu, RIG_TALLY_TIMER_IRQS) - before) / 4;
	printf("# %s, %s: %lu a second\n", cpu, parameters, before);
	return before;
}

FIXTURE(intel) {};

FIXTURE_SETUP(intel)
{
	machine_mend();
	run_on_cpu(0);
}

FIXTURE_TEARDOWN(intel) {}

TEST_F(intel, the_first_and_last_core_event_reach_every_cpu)
{
	ASSERT_EQ(0, file_write("0", WATCHDOG));
	rig_sleep(SEC);
	/* The test of the PMU comes and goes, and then the events come. */
	EXPECT_EQ(2, setups_during("modprobe pcm"));
	EXPECT_EQ(0, setups_during("echo 50000 >" PCM_SYSFS "/interval_us"));
	EXPECT_EQ(0, setups_during("pcmdump -n 1"));
	EXPECT_EQ(0, ipis_during("pcmdump -n 1"));
	/* Each CPU has two buffers, and to map or unmap one flushes every TLB. */
	EXPECT_EQ(2 * GUEST_CPUS, ipis_during("echo 0 >" PCM_SYSFS "/enable"));
	EXPECT_EQ(2 * GUEST_CPUS + 1, ipis_during("echo 1 >" PCM_SYSFS "/enable"));
	module_unload();
	EXPECT_EQ(0, setups_during("modprobe pcm groups=socket,link; modprobe -r pcm"));

	ASSERT_EQ(0, file_write("1", WATCHDOG));
	EXPECT_EQ(0, setups_during("modprobe pcm; modprobe -r pcm"));
}

TEST_F_TIMEOUT(intel, a_cpu_that_a_cpuset_isolates_needs_the_cpus_setting, 120)
{
	ASSERT_EQ(0, mount("none", CGROUPS, "cgroup2", 0, NULL));
	ASSERT_EQ(0, shell("cd " CGROUPS " && echo +cpuset >cgroup.subtree_control && mkdir a"));
	ASSERT_EQ(0, file_write("1", CGROUPS "/a/cpuset.cpus"));
	ASSERT_EQ(0, file_write("isolated", CGROUPS "/a/cpuset.cpus.partition"));
	ASSERT_STREQ("isolated", file_text(CGROUPS "/a/cpuset.cpus.partition"));
	EXPECT_LE(100, timer_interrupts_a_second("cpu1", "interval_us=10000"));
	EXPECT_GT(10, timer_interrupts_a_second("cpu1", "interval_us=10000 cpus=0,2"));
}

FIXTURE(fabric) {};
FIXTURE_SETUP(fabric) {}
FIXTURE_TEARDOWN(fabric) {}

/* Debian's kernels tick 250 times a second, and perf rotates at that rate. */
TEST_F_TIMEOUT(fabric, rotation_keeps_one_cpu_of_each_socket_awake, 120)
{
	run_on_cpu(0);
	EXPECT_LE(249, timer_interrupts_a_second("cpu4", ""));
	EXPECT_GT(10, timer_interrupts_a_second("cpu6", ""));
	EXPECT_GT(10, timer_interrupts_a_second("cpu4", "groups=core"));
}

TEST_HARNESS_MAIN
