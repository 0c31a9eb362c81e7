// SPDX-License-Identifier: GPL-2.0
/* With "-o tcc_offset=N": headroom is the sensor's readout less that offset. */
#include <kselftest_harness.h>
#include "inspect.h"

#define MSR_TEMPERATURE_TARGET	0x1a2
#define OFFSET_SHIFT		24
#define CORE_READOUT		60
#define PACKAGE_READOUT		40
#define PARAMETERS		"groups=core interval_us=50000"

static int offset_of(unsigned int cpu)
{
	return (int)(msr_read(cpu, MSR_TEMPERATURE_TARGET) >> OFFSET_SHIFT);
}

static double headroom(const char *instance)
{
	return sysfs_value(instance, "thermal_headroom_celsius");
}

static void start(double core_readout, double package_readout)
{
	rig_set_rate("total", RIG_CORE_HEADROOM, core_readout);
	rig_set_rate("total", RIG_PKG_HEADROOM, package_readout);
	module_reload(PARAMETERS);
	sysfs_whole_window();
}

TEST(the_offset_of_the_firmware_is_subtracted)
{
	int offset = offset_of(0);

	ASSERT_LT(0, offset);
	start(CORE_READOUT, PACKAGE_READOUT);
	EXPECT_EQ(CORE_READOUT - offset, headroom("cpu0"));
	EXPECT_EQ(CORE_READOUT - offset, headroom("socket0_core0"));
	EXPECT_EQ(PACKAGE_READOUT - offset, headroom("socket0"));
	EXPECT_EQ(PACKAGE_READOUT - offset, headroom("total"));
}

TEST(there_is_no_less_than_none)
{
	start(offset_of(0) - 1, 1);
	EXPECT_EQ(0, headroom("cpu0"));
	EXPECT_EQ(0, headroom("socket0"));
	EXPECT_STREQ("ok", sysfs_text("socket0", "status"));
}

/* As thermald does. Only the first socket is changed. */
TEST(a_new_offset_shows_within_two_seconds)
{
	uint64_t target = msr_read(0, MSR_TEMPERATURE_TARGET);
	int before = offset_of(0);

	start(CORE_READOUT, PACKAGE_READOUT);
	msr_write(0, MSR_TEMPERATURE_TARGET, target ^ 6 << OFFSET_SHIFT);
	ASSERT_NE(before, offset_of(0));
	rig_sleep(2 * SEC);
	EXPECT_EQ(CORE_READOUT - offset_of(0), headroom("cpu0"));
	EXPECT_EQ(PACKAGE_READOUT - offset_of(0), headroom("socket0"));
	if (rig_units("socket1", RIG_TSC))
		EXPECT_EQ(PACKAGE_READOUT - before, headroom("socket1"));
	msr_write(0, MSR_TEMPERATURE_TARGET, target);
}

TEST_HARNESS_MAIN
