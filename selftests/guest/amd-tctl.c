// SPDX-License-Identifier: GPL-2.0
/* On two sockets from Zen 2 on: the temperature, which only the worker may read. */
#include <kselftest_harness.h>
#include <math.h>
#include "inspect.h"
#include "reader.h"

/* The data register of the first socket's root complex, on bus 0x3f */
#define SMN_DATA	(0x3f << 20 | 0x64)
#define HOTTEST		100

static uint64_t reads(void)
{
	return rig_accesses("total", RIG_BUS_PCI, SMN_DATA, false);
}

static double temperature(const char *instance)
{
	return sysfs_value(instance, "temperature_celsius");
}

/* The model changes between the two ways of shifting the scale each second. */
TEST(a_change_shows_within_a_fifth_of_a_second)
{
	module_reload("groups=power interval_us=10000");
	for (int i = 0; i < 10; i++) {
		rig_set_rate("socket0", RIG_PKG_HEADROOM, 20.5 + i);
		rig_set_rate("socket1", RIG_PKG_HEADROOM, 40 - 4 * i);
		rig_sleep(200 * MSEC);
		EXPECT_TRUE(temperature("socket0") == HOTTEST - 20.5 - i);
		EXPECT_EQ(HOTTEST - 40 + 4 * i, temperature("socket1"));
		EXPECT_TRUE(temperature("total") == HOTTEST - fmin(20.5 + i, 40 - 4 * i));
	}
}

TEST(the_first_sample_has_it)
{
	struct reader *reader;

	module_reload("enable=0");
	rig_set_rate("socket0", RIG_PKG_HEADROOM, 33.25);
	reader = reader_open(10 * MSEC, GROUP(POWER));
	ASSERT_TRUE(reader_tick(reader));
	EXPECT_TRUE(reader_value(reader, "socket0", "temperature_celsius") == HOTTEST - 33.25);
	reader_close(reader);
}

TEST(it_is_read_ten_times_a_second_at_most)
{
	int64_t start = rig_now();
	uint64_t before = reads();

	module_reload("enable=0");
	while (rig_now() < start + SEC) {
		reader_close(reader_open(MSEC, GROUP(POWER)));
		rig_sleep(5 * MSEC);
	}
	ASSERT_EQ(0, shell("pcmdump -g power -i %lldus -d 1s -o /dev/null",
			   10 * shortest_interval_ns() / USEC));
	EXPECT_LE(10, reads() - before);
	EXPECT_GE((rig_now() - start) / (100 * MSEC) + 1, reads() - before);
}

TEST(it_is_not_read_unless_it_is_wanted)
{
	uint64_t before;

	module_reload("groups=core,power");
	ASSERT_EQ(0, setting_write("groups", "core,socket"));
	rig_sleep(200 * MSEC);
	before = reads();
	rig_sleep(2 * SEC);
	EXPECT_EQ(before, reads());
}

TEST(unloading_meets_a_poll)
{
	for (int i = 0; i < 12; i++) {
		module_reload("groups=power");
		rig_sleep(10 * MSEC * i);
		EXPECT_EQ(0, module_unload());
	}
}

TEST_HARNESS_MAIN
