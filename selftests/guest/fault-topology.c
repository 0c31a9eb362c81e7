// SPDX-License-Identifier: GPL-2.0
/* Odd topologies. Each fixture has a boot of its own: see faults.list. */
#include <kselftest_harness.h>
#include "watch.h"

#define INTERVAL	(200 * MSEC)
#define CPUS		"/sys/devices/system/cpu"

static const char *id_of(unsigned int cpu, const char *id)
{
	return file_text(CPUS "/cpu%u/topology/%s", cpu, id);
}

FIXTURE(sparse) {};

/*
 * One core has two threads and the others one. pcm averages over the CPUs that
 * it knows, and the model over cores, or over CPUs that were never online too.
 */
FIXTURE_SETUP(sparse)
{
	machine_mend();
	watch_excuse("@(socket0|socket0_core2|total)/@(c6|freq)_percent");
}

FIXTURE_TEARDOWN(sparse)
{
}

/* It must come first: cpu4 is the second thread of cpu3's core. */
TEST_F(sparse, a_cpu_that_was_never_online)
{
	ASSERT_STREQ("0-3", file_text(CPUS "/online"));
	rig_set_rate("total", RIG_REF_CYCLES, 0);
	rig_set_rate("cpu0", RIG_REF_CYCLES, RIG_SEEDED);
	rig_set_rate("cpu1", RIG_REF_CYCLES, RIG_SEEDED);
	rig_set_rate("cpu2", RIG_REF_CYCLES, RIG_SEEDED);
	rig_set_rate("cpu3", RIG_REF_CYCLES, RIG_SEEDED);
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks("cpu4/*"));
	EXPECT_TRUE(stayed_ok(ALL));

	ASSERT_EQ(0, cpu_set_online(4, true));
	watch_windows(2);
	rig_set_rate("cpu4", RIG_REF_CYCLES, RIG_SEEDED);
	watch_windows(2);
	EXPECT_TRUE(shows("cpu4/*", "ok"));
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok("cpu[0-3]/*"));
	EXPECT_TRUE(watch_end());
}

TEST_F(sparse, packages_0_and_2_with_cpu0_in_2_and_holes_in_core_ids)
{
	ASSERT_STREQ("2", id_of(0, "physical_package_id"));
	ASSERT_STREQ("0", id_of(2, "physical_package_id"));
	ASSERT_STREQ("3", id_of(1, "core_id"));
	watch_start(INTERVAL, "");
	watch_windows(2);
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(shows("socket2_core3/*", "ok"));
	EXPECT_TRUE(shows("socket0_core2/*", "ok"));
	EXPECT_TRUE(shows("socket2_channel3/*", "ok"));
	EXPECT_TRUE(lacks("@(socket1*|socket2_core[12]|socket0_core[03])/*"));
	EXPECT_TRUE(watch_end());
}

FIXTURE(dies) {};

FIXTURE_SETUP(dies)
{
	machine_mend();
}

FIXTURE_TEARDOWN(dies)
{
	cpu_set_online(3, true);
}

TEST_F(dies, two_dies_and_two_nodes_in_each_package)
{
	ASSERT_STREQ("0", id_of(1, "physical_package_id"));
	ASSERT_STREQ("1", id_of(1, "die_id"));
	ASSERT_STREQ("0-3", file_text("/sys/devices/system/node/online"));
	watch_start(INTERVAL, "");
	watch_windows(2);
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(shows("socket1_die1/package_joules", "ok"));
	EXPECT_TRUE(shows("socket1_channel11/*", "ok"));
	EXPECT_TRUE(watch_end());
}

TEST_F(dies, a_die_goes_offline)
{
	watch_start(INTERVAL, "");
	ASSERT_EQ(0, cpu_set_online(3, false));
	watch_windows(2);
	EXPECT_TRUE(shows("socket1_@(die1|channel11)/*", "offline"));
	EXPECT_TRUE(shows("socket1/@(package_joules|" MEMORY ")", "partial"));

	ASSERT_EQ(0, cpu_set_online(3, true));
	watch_windows(3);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok("@(socket0*|socket1_die0|socket1_channel0)/*"));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
