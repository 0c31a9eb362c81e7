// SPDX-License-Identifier: GPL-2.0
/* Counters that wrap; "wraps" on snb-ep, and "client" on skl. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include "watch.h"

#define MSR_PKG_ENERGY	0x611
#define MSR_DRAM_ENERGY	0x619
#define COUNTS		"*/@(cycles|instructions|*_bytes)"
#define COUNTER0	0xa0
#define HOUR		(3600 * SEC)

FIXTURE(wraps) {};

FIXTURE_SETUP(wraps)
{
	machine_mend();
}

FIXTURE_TEARDOWN(wraps)
{
}

TEST_F(wraps, only_dram_energy)
{
	uint64_t package, dram;

	/* 30 J from now, at 20 W */
	rig_wrap_in(100 * SEC);
	rig_set_rate("total", RIG_DRAM_JOULES, 20);
	fault_msr("socket0", RIG_FAULT_OFFSET, MSR_DRAM_ENERGY,
		  -msr_read(0, MSR_DRAM_ENERGY) - (30 << 16));
	watch_start(200 * MSEC, "");
	package = msr_read(0, MSR_PKG_ENERGY);
	dram = msr_read(0, MSR_DRAM_ENERGY);
	watch_windows(10);
	EXPECT_LT(package, msr_read(0, MSR_PKG_ENERGY));
	EXPECT_GT(dram, msr_read(0, MSR_DRAM_ENERGY));
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(totals_within("*/*_joules", 0.001));
	EXPECT_TRUE(watch_end());
}

TEST_F(wraps, every_msr_and_a_48_bit_memory_counter)
{
	int fd = open(PCI_DEVICES "/0000:3f:10.0/config", O_RDWR | O_CLOEXEC);
	uint64_t count = (1ULL << 48) - 100000000, before, after;

	/* 1.6 s from now */
	rig_set_rate("socket0_channel0", RIG_READ_BYTES, 4e9);
	ASSERT_EQ(8, pwrite(fd, &count, sizeof(count), COUNTER0));
	rig_wrap_in(1600 * MSEC);
	watch_start(200 * MSEC, "");
	ASSERT_EQ(8, pread(fd, &before, sizeof(before), COUNTER0));
	count = msr_read(0, MSR_PKG_ENERGY);
	watch_windows(10);
	ASSERT_EQ(8, pread(fd, &after, sizeof(after), COUNTER0));
	EXPECT_GT(before, after);
	EXPECT_GT(count, msr_read(0, MSR_PKG_ENERGY));
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(totals_within(COUNTS, 0.0001));
	EXPECT_TRUE(watch_end());
}

/* The energy registers wrap 22 times in each window. */
TEST_F_TIMEOUT(wraps, an_hour_at_400_watts, 4 * 3600)
{
	rig_set_rate("total", RIG_PKG_JOULES, 400);
	rig_set_rate("total", RIG_DRAM_JOULES, 400);
	watch_start(HOUR, "");
	watch_windows(1);
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(totals_within("*/*_joules", 0.000001));
	EXPECT_TRUE(totals_within(COUNTS, 0.000001));
	EXPECT_TRUE(watch_end());
}

FIXTURE(client) {};

FIXTURE_SETUP(client)
{
	machine_mend();
}

FIXTURE_TEARDOWN(client)
{
}

/* It counts lines of 64 bytes, and so wraps every 14 s. */
TEST_F_TIMEOUT(client, a_32_bit_memory_counter_at_20_gb_a_second, 300)
{
	rig_set_rate("total", RIG_READ_BYTES, 20e9);
	watch_start(60 * SEC, "");
	watch_windows(2);
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(totals_within("*/mem_read_bytes", 0.00001));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
