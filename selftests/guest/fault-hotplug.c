// SPDX-License-Identifier: GPL-2.0
/*
 * CPUs that come and go, and suspend. "hotplug" is for snb-ep with two threads
 * a socket: cpu2 reads socket1's boxes and shared MSRs, and cpu3 is its sibling.
 */
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"
#include "watch.h"

#define INTERVAL	(200 * MSEC)
#define TOGGLES		200
#define SMT_CONTROL	"/sys/devices/system/cpu/smt/control"
#define SOCKET0		"@(cpu[01]|socket0*)/*"
#define SOCKET1		"@(cpu[23]|socket1*)/*"

static void set_online(const char *cpus, bool online)
{
	for (; *cpus; cpus++)
		if (cpu_set_online(*cpus - '0', online))
			abort();
}

FIXTURE(hotplug) {};

FIXTURE_SETUP(hotplug)
{
	machine_mend();
}

FIXTURE_TEARDOWN(hotplug)
{
	file_write("on", SMT_CONTROL);
	set_online("123", true);
}

TEST_F(hotplug, the_cpu_that_reads_the_uncore)
{
	watch_start(INTERVAL, "");
	set_online("2", false);
	watch_windows(3);
	EXPECT_TRUE(shows("cpu2/" CORE_EVENTS, "offline"));
	EXPECT_TRUE(shows("@(socket1|total)/instructions", "partial"));
	EXPECT_TRUE(shows("*/@(" MEMORY "|" LINKS ")", "ok"));
	EXPECT_TRUE(showed("socket1_channel0/*", "gap", 1, 2));

	set_online("2", true);
	watch_windows(3);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok(SOCKET0));
	EXPECT_TRUE(stayed_ok("@(cpu3/*|*/*_joules|*/pkg_*)"));
	EXPECT_TRUE(watch_end());
}

TEST_F(hotplug, a_whole_socket)
{
	watch_start(INTERVAL, "");
	set_online("32", false);
	watch_windows(3);
	EXPECT_TRUE(shows(SOCKET1, "offline"));
	EXPECT_TRUE(shows("total/*", "partial"));

	set_online("32", true);
	watch_windows(3);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok(SOCKET0));
	EXPECT_TRUE(watch_end());
}

TEST_F(hotplug, a_socket_that_was_offline_at_load)
{
	/* The model cannot tell pcm's totals from those that it never knew. */
	watch_excuse("total/*");
	set_online("32", false);
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks(SOCKET1));

	set_online("23", true);
	watch_windows(3);
	watch_excuse(NULL);
	watch_windows(2);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(shows("socket1_channel3/*", "ok"));
	EXPECT_TRUE(shows("cpu3/*", "ok"));
	EXPECT_TRUE(stayed_ok(SOCKET0));
	EXPECT_TRUE(watch_end());
}

TEST_F(hotplug, a_new_cpu_does_not_hold_up_the_ticks_that_waited_before_it)
{
	struct pcm_config config = { 20 * MSEC, GROUP(CORE), .ring_ticks = 1024 };
	unsigned int before = 0, after = 0;
	struct reader *reader;
	int64_t came;

	set_online("3", false);
	module_reload("enable=0");
	reader = reader_start(&config);
	ASSERT_NE(NULL, reader);
	rig_sleep(SEC);
	came = rig_now();
	set_online("3", true);
	rig_sleep(SEC);
	reader_stop(reader);

	while (reader_tick(reader)) {
		const struct pcm_row *total = reader_row(reader, "total");

		before += total && total->end_ns < came;
		after += !!reader_row(reader, "cpu3");
	}
	EXPECT_LE(49, before);
	EXPECT_LE(30, after);
	reader_close(reader);
}

TEST_F_TIMEOUT(hotplug, many_toggles_while_streaming, 600)
{
	bool offline[4] = {};

	srandom(5);
	watch_start(INTERVAL / 2, "");
	for (int i = 1; i <= TOGGLES; i++) {
		unsigned int cpu = 1 + random() % 3;

		/* With both second threads gone SMT is off, which has its own test. */
		if (cpu % 2 && offline[cpu ^ 2])
			cpu ^= 2;
		ASSERT_EQ(0, cpu_set_online(cpu, offline[cpu]));
		offline[cpu] = !offline[cpu];
		rig_sleep(random() % (30 * MSEC));
		if (i % 10 == 0)
			watch_windows(1);
	}
	set_online("123", true);
	watch_windows(3);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok("@(cpu0|socket0_@(channel|link)*)/*"));
	EXPECT_TRUE(watch_end());
}

TEST_F_TIMEOUT(hotplug, switching_smt_off_leaves_no_sum_partial, 60)
{
	double total;

	module_reload("interval_us=%lld", INTERVAL / USEC);
	total = sysfs_value("total", "instructions_total");
	ASSERT_EQ(0, file_write("off", SMT_CONTROL));
	rig_sleep(2 * SEC * kernel_slowness());
	EXPECT_STREQ("ok", sysfs_text("total", "status"));
	EXPECT_STREQ("ok", sysfs_text("socket1_core0", "status"));
	EXPECT_FALSE(sysfs_has("cpu1", "status"));
	EXPECT_LT(total, sysfs_value("total", "instructions_total"));

	ASSERT_EQ(0, file_write("on", SMT_CONTROL));
	rig_sleep(2 * SEC * kernel_slowness());
	EXPECT_STREQ("ok", sysfs_text("cpu1", "status"));
	EXPECT_TRUE(sysfs_is_true("total", "instructions"));
}

TEST_F(hotplug, unloading_with_a_cpu_offline)
{
	module_reload("interval_us=1000");
	set_online("12", false);
	ASSERT_EQ(0, module_unload());
	EXPECT_EQ(0, lines_matching(file_text("/proc/timer_list"), "pcm_tick"));
	set_online("12", true);

	/* Every counter is free again. */
	watch_start(INTERVAL, "");
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(watch_end());
}

/* Steady rates, since the model's clock runs on while the kernel's stands. */
TEST_F(hotplug, suspend_that_clears_every_register)
{
	rig_steady(true);
	watch_start(SEC, "");
	klog_mark();
	ASSERT_EQ(0, file_write("mem", "/sys/power/state"));
	watch_windows(3);
	EXPECT_TRUE(showed("!(*/thermal*)", "gap", 1, 1));
	EXPECT_TRUE(shows(ALL, "ok"));

	watch_forget();
	watch_windows(2);
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_EQ(0, klog_count("pcm: "));
	EXPECT_TRUE(watch_end());
}

/* For any machine, such as one whose events take turns on their counters */
FIXTURE(anywhere) {};

FIXTURE_SETUP(anywhere)
{
	machine_mend();
	rig_steady(true);
}

FIXTURE_TEARDOWN(anywhere)
{
}

static bool recovers(void)
{
	watch_recovery(3);
	watch_forget();
	watch_windows(1);
	return showed(ALL, "gap", 0, 0) && showed(ALL, "offline", 0, 0) &&
	       showed(ALL, "taken", 0, 0) && showed(ALL, "partial", 0, 0) &&
	       showed("total/mem_bytes_per_sec", "faulty", 0, 0);
}

TEST_F(anywhere, all_cpus_but_one_go_offline)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN);

	watch_start(INTERVAL, "");
	for (int online = 0; online < 2; online++) {
		for (unsigned int cpu = 1; cpu < cpus; cpu++) {
			ASSERT_EQ(0, cpu_set_online(cpu, online));
			watch_windows(2);
		}
	}
	EXPECT_TRUE(recovers());
	EXPECT_TRUE(watch_end());
}

TEST_F(anywhere, suspend)
{
	watch_start(INTERVAL, "");
	ASSERT_EQ(0, file_write("mem", "/sys/power/state"));
	EXPECT_TRUE(recovers());
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
