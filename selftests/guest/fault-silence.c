// SPDX-License-Identifier: GPL-2.0
/*
 * Counters that are programmed but do not count. "silent" is for snb-ep with two
 * threads a socket, and "guest" for the cloud machine.
 */
#include <fcntl.h>
#include <math.h>
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"
#include "watch.h"

#define INTERVAL	(200 * MSEC)
#define MSR_GLOBAL_CTRL	0x38f
#define LINK0		PCI_DEVICES "/0000:3f:08.2/config"
#define SELECT(n)	(0xd8 + 4 * (n))
#define FROZEN_LINE	"pcm: the counters of a busy CPU do not count"

FIXTURE(silent) {};

FIXTURE_SETUP(silent)
{
	machine_mend();
	klog_mark();
}

FIXTURE_TEARDOWN(silent)
{
	fault_clear();
}

TEST_F(silent, one_cpu_is_frozen_from_before_the_load)
{
	fault_msr("cpu1", RIG_FAULT_INERT, MSR_GLOBAL_CTRL, 0);
	watch_start(INTERVAL, "");
	watch_windows(3);
	EXPECT_TRUE(shows("cpu1/" CORE_EVENTS, "faulty"));
	EXPECT_TRUE(showed("cpu1/" CORE_EVENTS, "ok", 0, 0));
	EXPECT_TRUE(shows("total/" CORE_EVENTS, "partial"));
	EXPECT_TRUE(stayed_ok("@(cpu[023]/*|cpu1/cycles)"));
	EXPECT_LE(1, klog_count(FROZEN_LINE ".* on cpu1"));
	EXPECT_TRUE(watch_end());
}

TEST_F(silent, the_first_cpu_being_frozen_does_not_cost_the_others)
{
	fault_msr("cpu0", RIG_FAULT_INERT, MSR_GLOBAL_CTRL, 0);
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks("cpu0/" CORE_EVENTS));
	EXPECT_TRUE(shows("total/" CORE_EVENTS, "partial"));
	EXPECT_TRUE(stayed_ok("cpu[123]/*"));
	EXPECT_TRUE(watch_end());
}

/* These have no cycles from outside the PMU to be judged by. */
TEST_F(silent, nor_does_a_frozen_cpu_show_other_groups_or_raw_events)
{
	fault_msr("cpu1", RIG_FAULT_INERT, MSR_GLOBAL_CTRL, 0);
	module_reload("groups=cache events=cpu/config=0xc4,name=branches/");
	EXPECT_FALSE(sysfs_has("cpu1", "event_branches"));
	EXPECT_FALSE(sysfs_has("cpu1", "l3_mpki"));
	EXPECT_LT(0, sysfs_value("cpu2", "event_branches"));
	EXPECT_NE(NULL, strstr(sysfs_text("total", "status"), "event_branches:partial"));
	EXPECT_NE(NULL, strstr(sysfs_text("total", "status"), "l3_mpki:partial"));
}

TEST_F(silent, busy_cpus_count_a_trickle_from_the_start)
{
	rig_set_rate("total", RIG_INSTRUCTIONS, 2700);
	for (int run = 0; run < 12; run++) {
		module_reload("groups=core interval_us=20000");
		EXPECT_TRUE(isnan(sysfs_value("total", "ipc")));
	}
}

TEST_F(silent, busy_cpus_begin_to_count_a_trickle)
{
	watch_start(INTERVAL, "");
	rig_set_rate("total", RIG_INSTRUCTIONS, 2700);
	watch_windows(2);
	EXPECT_TRUE(shows("*/" CORE_EVENTS, "faulty"));
	rig_set_rate("total", RIG_INSTRUCTIONS, RIG_SEEDED);
	watch_windows(2);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_EQ(1, klog_count(FROZEN_LINE));
	EXPECT_TRUE(watch_end());
}

TEST_F(silent, a_cpu_that_waits_for_memory_is_not_frozen)
{
	rig_set_rate("total", RIG_INSTRUCTIONS, 5e5);
	module_reload("groups=core");
	sysfs_whole_window();
	EXPECT_STREQ("ok", sysfs_text("total", "status"));
}

TEST_F(silent, a_tool_clears_the_selects_of_a_link)
{
	int config = open(LINK0, O_WRONLY);
	const uint32_t zero = 0;

	watch_start(SEC, "");
	watch_excuse("@(socket0|socket0_link0|total)/" LINKS);
	for (int n = 0; n < 4; n++)
		ASSERT_EQ(4, pwrite(config, &zero, sizeof(zero), SELECT(n)));
	watch_windows(3);
	ASSERT_EQ(0, sysfs_value("socket0_link0", "link_out_bytes"));
	watch_windows(10);
	EXPECT_TRUE(showed("socket0_link0/*", "gap", 1, 1));
	watch_excuse(NULL);
	watch_windows(2);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_EQ(1, klog_count("pcm: counters taken or reprogrammed.* socket0_link0"));
	EXPECT_TRUE(watch_end());
}

TEST_F_TIMEOUT(silent, an_idle_link_is_claimed_afresh_and_has_no_gap, 60)
{
	uint64_t writes;

	rig_set_rate("socket0_link0", RIG_LINK_IN_BYTES, 0);
	rig_set_rate("socket0_link0", RIG_LINK_OUT_BYTES, 0);
	watch_start(SEC, "");
	writes = rig_accesses("total", RIG_BUS_PCI, RIG_ANY, 1);
	watch_windows(23);
	EXPECT_LT(writes, rig_accesses("total", RIG_BUS_PCI, RIG_ANY, 1));
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_EQ(0, klog_count("pcm: counters"));
	EXPECT_TRUE(watch_end());
}

FIXTURE(guest) {};

FIXTURE_SETUP(guest)
{
	machine_mend();
	klog_mark();
}

FIXTURE_TEARDOWN(guest) {}

/* To a guest, an event that is filtered is one that never happens. */
TEST_F(guest, filtered_events_are_not_zero)
{
	static const char *const hit[] = {
		"l2_misses", "l3_misses", "l3_mpki", "frontend_bound_percent"
	};
	struct reader *reader;

	rig_set_rate("total", RIG_L2_MISSES, 0);
	rig_set_rate("total", RIG_FRONTEND_BOUND, 0);
	module_reload("groups=core,cache interval_us=200000");
	reader = reader_open(10 * MSEC, GROUP(CORE));
	for (int i = 0; i < 6; i++) {
		sysfs_next_tick();
		ASSERT_TRUE(reader_tick(reader));
		EXPECT_EQ(BIT(PCM_STATUS_FAULTY),
			  reader_result(reader, "total", "l3_misses")->status);
		for (int m = 0; m < 3; m++)
			EXPECT_TRUE(sysfs_has("total", hit[m]) &&
				    isnan(sysfs_value("total", hit[m])));
	}
	EXPECT_TRUE(sysfs_is_true("total", "ipc"));
	EXPECT_EQ(1, klog_count("pcm: the hypervisor may filter events"));

	/* Once it has counted, its 0 is believed. */
	rig_set_rate("total", RIG_L2_MISSES, RIG_SEEDED);
	EXPECT_TRUE(sysfs_is_true("total", "l3_misses"));
	rig_set_rate("total", RIG_L2_MISSES, 0);
	sysfs_next_tick();
	sysfs_next_tick();
	EXPECT_EQ(0, sysfs_value("total", "l3_misses"));

	reader_close(reader);
	module_reload("groups=topdown");
	EXPECT_TRUE(sysfs_has("total", hit[3]) && isnan(sysfs_value("total", hit[3])));
	EXPECT_LT(0, sysfs_value("total", "retiring_percent"));
}

TEST_HARNESS_MAIN
