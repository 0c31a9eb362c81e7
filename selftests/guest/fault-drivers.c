// SPDX-License-Identifier: GPL-2.0
/* The uncore driver and its devices come and go; snb-ep, two sockets. */
#include <kselftest_harness.h>
#include "watch.h"

#define INTERVAL	(200 * MSEC)
#define DRIVER		"/sys/bus/pci/drivers/snbep_uncore"
#define CHANNEL1	"0000:5f:10.1"
#define MODPROBE_PATH	"/proc/sys/kernel/modprobe"
#define UNCORE		"*/@(" MEMORY "|" LINKS ")"
#define NOT_UNCORE	"*/!(" MEMORY "|" LINKS ")"

FIXTURE(drivers) {};

FIXTURE_SETUP(drivers)
{
	machine_mend();
}

FIXTURE_TEARDOWN(drivers)
{
	machine_mend();
	shell("rmmod intel_uncore");
	EXPECT_EQ(0, file_write("1", "/sys/bus/pci/rescan"));
	EXPECT_EQ(0, shell("modprobe intel_uncore"));
}

TEST_F(drivers, pcm_brings_the_driver_and_leaves_it_to_perf)
{
	ASSERT_EQ(0, shell("rmmod intel_uncore && modprobe pcm"));
	EXPECT_LT(0, sysfs_value("total", "mem_bytes_per_sec"));
	ASSERT_EQ(0, shell("modprobe -r pcm"));
	EXPECT_FALSE(module_loaded());
	EXPECT_STRNE("", file_text("/sys/bus/event_source/devices/uncore_imc_0/type"));
}

TEST_F(drivers, the_driver_loads_later)
{
	ASSERT_EQ(0, shell("rmmod intel_uncore"));
	/* The kernel then loads no module that pcm asks for. */
	ASSERT_EQ(0, file_write("/bin/none", MODPROBE_PATH));
	watch_start(INTERVAL, "");
	ASSERT_EQ(0, file_write("/sbin/modprobe", MODPROBE_PATH));
	EXPECT_TRUE(lacks(UNCORE));
	EXPECT_TRUE(explains("mem_read_bytes", "modprobe intel_uncore"));

	ASSERT_EQ(0, shell("modprobe intel_uncore"));
	watch_recovery(3);
	EXPECT_TRUE(shows(UNCORE, "ok"));
	EXPECT_TRUE(shows("total/" LINKS, "ok"));
	EXPECT_TRUE(stayed_ok(NOT_UNCORE));
	EXPECT_NE(0, shell("rmmod intel_uncore"));
	EXPECT_TRUE(watch_end());
}

/* The guest poisons freed memory, so reading a freed box would be an oops. */
static bool loses_only_channel1(const char *text, const char *file)
{
	watch_start(INTERVAL, "");
	if (file_write(text, "%s", file))
		return false;
	watch_windows(3);
	return shows("socket1_channel1/*", "offline") &&
	       shows("@(socket1|total)/" MEMORY, "partial") &&
	       shows("!(@(socket1|socket1_channel1|total)/" MEMORY ")", "ok") &&
	       stayed_ok(NOT_UNCORE);
}

TEST_F(drivers, a_device_is_unbound)
{
	EXPECT_TRUE(loses_only_channel1(CHANNEL1, DRIVER "/unbind"));

	/* The kernel may not serve the box again; no number may be wrong. */
	ASSERT_EQ(0, file_write(CHANNEL1, DRIVER "/bind"));
	watch_windows(3);
	EXPECT_TRUE(watch_end());

	/* The driver warns if it is unloaded with a device that was rebound. */
	ASSERT_EQ(0, file_write(CHANNEL1, DRIVER "/unbind"));
}

TEST_F(drivers, a_device_is_removed)
{
	EXPECT_TRUE(loses_only_channel1("1", PCI_DEVICES "/" CHANNEL1 "/remove"));
	EXPECT_TRUE(watch_end());
}

static int hide(const char *devices)
{
	return shell("rmmod intel_uncore && for device in " PCI_DEVICES
		     "/%s; do echo 1 >$device/remove; done && modprobe intel_uncore",
		     devices);
}

TEST_F(drivers, no_link_devices)
{
	ASSERT_EQ(0, hide("0000:[35]f:0[89].[26]"));
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks("*/" LINKS));
	EXPECT_TRUE(explains("link_out_bytes", "BIOS"));
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(shows("total/" MEMORY, "ok"));
	EXPECT_TRUE(watch_end());
}

TEST_F(drivers, one_socket_lacks_a_channel)
{
	ASSERT_EQ(0, hide(CHANNEL1));
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks("socket1_channel1/*"));
	EXPECT_TRUE(shows("@(socket1|total)/" MEMORY, "partial"));
	EXPECT_TRUE(stayed_ok("!(@(socket1|total)/" MEMORY ")"));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
