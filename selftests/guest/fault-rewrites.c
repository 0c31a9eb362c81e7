// SPDX-License-Identifier: GPL-2.0
/* Another tool writes to counters that pcm is using; on snb-ep, icl-sp or zen2. */
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"
#include "fault.h"

#define MSR_PMC(n)		(0xc1 + (n))
#define MSR_FIXED_COUNTER	0x309
#define MSR_AMD_COUNTER(n)	(0xc0010201 + 2 * (n))
#define MSR_AMD_L3_COUNTER(n)	(0xc0010231 + 2 * (n))
#define MSR_ICX_CHA_COUNTER(n)	(0xe08 + (n))
#define JUMP_LINE		"pcm: counters rewritten"

struct victim {
	const char *instance, *metric;
	u64 groups;
	unsigned int cpu;
	uint32_t first, last, stride;
};

static const struct victim general = {
	"cpu1", "l3_misses", GROUP(CORE), 1, MSR_PMC(0), MSR_PMC(3), 1
};

static const struct victim fixed = {
	"cpu1", "instructions", GROUP(CORE), 1, MSR_FIXED_COUNTER,
	MSR_FIXED_COUNTER, 1
};

static const struct victim amd = {
	"cpu1", "l2_misses", GROUP(CORE), 1, MSR_AMD_COUNTER(1),
	MSR_AMD_COUNTER(5), 2
};

static const struct victim amd_l3 = {
	"socket0_slice0", "l3_lookup_hit_percent", GROUP(L3_HITS), 0,
	MSR_AMD_L3_COUNTER(0), MSR_AMD_L3_COUNTER(5), 2
};

static const struct victim slice = {
	"socket0_slice0", "l3_writeback_bytes_per_sec", GROUP(L3_WRITEBACKS), 0,
	MSR_ICX_CHA_COUNTER(0), MSR_ICX_CHA_COUNTER(3), 1
};

static void write_all(const struct victim *victim, uint64_t value)
{
	for (uint32_t msr = victim->first; msr <= victim->last; msr += victim->stride)
		msr_write(victim->cpu, msr, value);
}

/* Reads that many windows. Returns how many are gaps, or -1 if one is wrong. */
static int gaps_in(struct reader *reader, const struct victim *victim, int windows)
{
	int gaps = 0;

	while (windows && reader_tick(reader)) {
		const struct pcm_result *result;

		result = reader_result(reader, victim->instance, victim->metric);
		if (!result)
			continue;
		windows--;
		if (result->status == BIT(PCM_STATUS_GAP))
			gaps++;
		else if (result->status ||
			 !reader_is_true(reader, victim->instance, victim->metric))
			return -1;
	}
	return gaps;
}

static struct reader *start(const struct victim *victim, int64_t interval)
{
	struct pcm_config config = { interval, victim->groups, .batch_us = 1 };

	machine_mend();
	rig_steady(true);
	module_reload("enable=0");
	klog_mark();
	return reader_start(&config);
}

static bool has_one_gap(const struct victim *victim, int64_t interval)
{
	struct reader *reader = start(victim, interval);
	int before = gaps_in(reader, victim, 4), after;

	/* Between two ticks, so that all the writes fall in one window */
	rig_sleep(interval + interval / 3 - rig_now() % interval);
	write_all(victim, 0);
	after = gaps_in(reader, victim, 8);
	rig_sleep(50 * MSEC);
	reader_close(reader);
	printf("# %s at %ld ms: %d gaps before, %d after\n", victim->metric,
	       (long)(interval / MSEC), before, after);
	return before == 0 && after == 1 && klog_count(JUMP_LINE) == 1;
}

static bool at_any_interval(const struct victim *victim)
{
	return has_one_gap(victim, 4 * MSEC) && has_one_gap(victim, SEC) &&
	       has_one_gap(victim, 20 * SEC);
}

FIXTURE(intel) {};
FIXTURE_SETUP(intel) {}
FIXTURE_TEARDOWN(intel) {}

TEST_F_TIMEOUT(intel, general_counters, 400)
{
	EXPECT_TRUE(at_any_interval(&general));
}

TEST_F_TIMEOUT(intel, a_fixed_counter, 400)
{
	EXPECT_TRUE(at_any_interval(&fixed));
}

TEST_F(intel, the_jump_stays_out_of_the_total)
{
	struct mark mark;

	machine_mend();
	module_reload("groups=core interval_us=100000");
	mark = total_mark("cpu1", "l3_misses");
	write_all(&general, 0);
	sysfs_next_tick();
	sysfs_next_tick();
	EXPECT_GT(sysfs_value("cpu1", "l3_misses_total"), mark.total);
	EXPECT_GT(truth("cpu1", "l3_misses", mark.time, rig_now()),
		  sysfs_value("cpu1", "l3_misses_total") - mark.total);
}

FIXTURE(uncore) {};
FIXTURE_SETUP(uncore) {}
FIXTURE_TEARDOWN(uncore) {}

TEST_F_TIMEOUT(uncore, a_slice, 400)
{
	EXPECT_TRUE(at_any_interval(&slice));
}

/* From just below 2^44, a fall to 0 would be a small step of a narrower counter. */
TEST_F(uncore, a_fall_that_looks_like_a_wrap)
{
	struct reader *reader = start(&slice, SEC);

	ASSERT_EQ(0, gaps_in(reader, &slice, 1));
	write_all(&slice, (1ULL << 44) - (1ULL << 36));
	ASSERT_EQ(1, gaps_in(reader, &slice, 2));
	write_all(&slice, 0);
	EXPECT_EQ(1, gaps_in(reader, &slice, 3));
}

FIXTURE(zen) {};
FIXTURE_SETUP(zen) {}
FIXTURE_TEARDOWN(zen) {}

TEST_F_TIMEOUT(zen, core_counters, 400)
{
	EXPECT_TRUE(at_any_interval(&amd));
}

TEST_F_TIMEOUT(zen, l3_counters, 400)
{
	EXPECT_TRUE(at_any_interval(&amd_l3));
}

TEST_HARNESS_MAIN
