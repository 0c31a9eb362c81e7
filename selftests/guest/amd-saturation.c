// SPDX-License-Identifier: GPL-2.0
/*
 * On zen4 or zen5: memory traffic stays true for longer than a UMC can count.
 * That takes 78 hours or more, so the test moves the counter on over the time in
 * which nothing would happen.
 */
#include <kselftest_harness.h>
#include "inspect.h"

#define FULL		(1ULL << 48)
#define HALF		(FULL / 2)
#define NR_SLOTS	4
#define CONTROL(slot)	(0xc0010800 + 2 * (slot))
#define COUNTER(slot)	(CONTROL(slot) + 1)
#define ENABLE		(1U << 31)
#define COUNT_READS	(ENABLE | 0x10a)

#define CHANNEL		"socket0_channel0"
#define LINES_PER_SEC	500000000ULL
#define INTERVAL	(500 * MSEC)
#define NR_WINDOWS	12

TEST(the_model_sticks_until_written)
{
	module_reload("enable=0");
	msr_write(0, COUNTER(0), FULL - 1000);
	msr_write(0, CONTROL(0), COUNT_READS);
	rig_sleep(MSEC);
	EXPECT_EQ(2 * FULL - 1, msr_read(0, COUNTER(0)));
	msr_write(0, COUNTER(0), 0);
	rig_sleep(MSEC);
	EXPECT_GT(HALF, msr_read(0, COUNTER(0)));
	msr_write(0, CONTROL(0), 0);
}

/*
 * Moves the counter of reads to 4 s before it is next half full, or full.
 * Returns how many such counters there are.
 */
static unsigned int skip_ahead(void)
{
	unsigned int found = 0;

	for (int slot = 0; slot < NR_SLOTS; slot++) {
		uint64_t last = msr_read(0, COUNTER(slot)) | (HALF - 1);

		if (msr_read(0, CONTROL(slot)) != COUNT_READS)
			continue;
		msr_write(0, COUNTER(slot), last - 4 * LINES_PER_SEC);
		found++;
	}
	return found;
}

static bool window_is_right(int64_t end)
{
	const char *status = sysfs_text(CHANNEL, "status");

	if (strcmp(status, "ok") != 0) {
		printf("# the status is %s\n", status);
		return false;
	}
	return is_true(CHANNEL, "mem_read_bytes_per_sec",
		       sysfs_value(CHANNEL, "mem_read_bytes_per_sec"),
		       end - INTERVAL, end);
}

TEST(pcm_outlasts_a_counter)
{
	rig_set_rate(CHANNEL, RIG_READ_BYTES, 64.0 * LINES_PER_SEC);
	module_reload("groups=socket interval_us=%lld", INTERVAL / USEC);
	for (int half = 0; half < 2; half++) {
		struct mark start;
		int64_t end = 0;
		double total;

		sysfs_whole_window();
		ASSERT_EQ(1, skip_ahead());
		/* This waits out the window with the jump. */
		start = total_mark(CHANNEL, "mem_read_bytes");
		for (int i = 0; i < NR_WINDOWS; i++) {
			end = sysfs_next_tick();
			EXPECT_TRUE(window_is_right(end));
		}
		total = sysfs_value(CHANNEL, "mem_read_bytes_total");
		EXPECT_TRUE(is_true(CHANNEL, "mem_read_bytes", total - start.total,
				    start.time, end));
	}
}

/* With no counter to spare, the old event must go before the new one comes. */
TEST(a_full_box_has_a_gap_and_goes_on)
{
	unsigned int gaps = 0;

	rig_set_rate(CHANNEL, RIG_READ_BYTES, 64.0 * LINES_PER_SEC);
	module_reload("groups=socket interval_us=%lld events=%s", INTERVAL / USEC,
		      "amd_umc/config=5,name=a/,amd_umc/config=6,name=b/");
	for (int half = 0; half < 2; half++) {
		int64_t end = 0;

		sysfs_whole_window();
		ASSERT_EQ(1, skip_ahead());
		sysfs_whole_window();
		for (int i = 0; i < NR_WINDOWS; i++) {
			end = sysfs_next_tick();
			gaps += !!strstr(sysfs_text(CHANNEL, "status"), ":gap");
		}
		EXPECT_TRUE(window_is_right(end));
	}
	EXPECT_GE(2, gaps);
}

/* The driver takes the count for where to resume at the event's next turn. */
TEST(an_event_that_takes_turns_outlasts_its_counter)
{
	uint64_t activates = ENABLE | 0x05;

	rig_steady(true);
	module_reload("groups=socket,memory rotate=1 interval_us=%lld", INTERVAL / USEC);
	for (int moved = 0; moved < 2; rig_sleep(MSEC)) {
		for (int slot = 0; slot < NR_SLOTS; slot++) {
			if (msr_read(0, CONTROL(slot)) != activates)
				continue;
			msr_write(0, COUNTER(slot),
				  (msr_read(0, COUNTER(slot)) | (HALF - 1)) - 1000);
			rig_sleep(3 * SEC);
			moved++;
		}
	}
	EXPECT_TRUE(sysfs_is_true(CHANNEL, "mem_page_hit_percent"));
	rig_steady(false);
}

/* A UMC has its enable bit where no other box does. */
TEST(a_counter_that_is_switched_off_is_claimed_again)
{
	rig_set_rate(CHANNEL, RIG_READ_BYTES, 64.0 * LINES_PER_SEC);
	module_reload("groups=socket interval_us=%lld", INTERVAL / USEC);
	sysfs_whole_window();
	klog_mark();
	ASSERT_EQ(COUNT_READS, msr_read(0, CONTROL(0)));
	msr_write(0, CONTROL(0), COUNT_READS & ~ENABLE);
	rig_sleep(3 * SEC);
	EXPECT_TRUE(window_is_right(sysfs_next_tick()));
	EXPECT_EQ(1, klog_count("pcm: counters taken or reprogrammed"));
}

TEST_HARNESS_MAIN
