// SPDX-License-Identifier: GPL-2.0
/* Sampling at 20 us, and the share of a CPU that it may take; snb-ep, two sockets of one CPU. */
#include <fcntl.h>
#include <math.h>
#include <kselftest_harness.h>
#include "fault.h"
#include "module.h"
#include "reader.h"
#include "truth.h"

#define INTERVAL	(20 * USEC)
#define RECORDING	"/tmp/fast.pcm"
#define PASSES		20000	/* of two instructions */

static const __u8 cpu1 = 1 << 1;

FIXTURE(budget) {};

FIXTURE_SETUP(budget)
{
	machine_mend();
	module_reload("enable=0 reader_gid=321");
	rig_charge(true);
}

FIXTURE_TEARDOWN(budget)
{
	rig_charge(false);
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
}

/* Keeps cpu1 busy. Returns the share of that time that the loop did not get. */
static double spin(int64_t ns, int64_t *longest_round)
{
	int64_t start, now, before;
	double own_ns = 0;

	run_on_cpu(1);
	start = rig_now();
	*longest_round = 0;
	for (now = start; now < start + ns; own_ns += 2 * PASSES) {
		long left = PASSES;

		before = now;
		__asm__ __volatile__("1: dec %0; jnz 1b" : "+r" (left));
		now = rig_now();
		if (now - before > *longest_round)
			*longest_round = now - before;
	}
	return 1 - own_ns / (double)(now - start);
}

static struct reader *start_fast(__u32 budget)
{
	struct pcm_config config = {
		INTERVAL, PCM_GROUPS_DEFAULT, (uintptr_t)&cpu1, .cpus_size = 1,
		.budget_percent = budget
	};

	return reader_start(&config);
}

TEST_F(budget, every_sample_comes_and_a_burst_shows)
{
	int64_t burst = rig_now() + 700 * MSEC + 7 * USEC, start = 0, end = 0, unused;
	unsigned int rows = 0, in_burst = 0;
	struct reader *reader;
	__u64 skipped = 0;
	double sum = 0;
	pid_t spinner;

	rig_set_rate("cpu1", RIG_INSTRUCTIONS, 1e9);
	rig_set_rate_at("cpu1", RIG_INSTRUCTIONS, 9e9, burst);
	rig_set_rate_at("cpu1", RIG_INSTRUCTIONS, 1e9, burst + 100 * USEC);
	spinner = fork();
	if (!spinner)
		_exit(spin(1500 * MSEC, &unused) > 1);
	run_on_cpu(0);
	ASSERT_EQ(0, shell("pcmdump record -i 20us --budget 25 -C 1 -e %s -d 1s -o %s",
			   "instructions,cycles", RECORDING));
	comment(shell_output());
	waitpid(spinner, NULL, 0);

	reader = reader_adopt(open(RECORDING, O_RDONLY));
	while (reader_tick(reader)) {
		const struct pcm_row *row = reader_row(reader, "cpu1");
		double count = reader_value(reader, "cpu1", "event_instructions");

		ASSERT_TRUE(row && row->ok);
		end = (int64_t)row->end_ns;
		start = start ?: end - (int64_t)row->window_ns;
		in_burst += count > 2 * (double)row->window_ns;
		/* A stop between a tick and its interrupt takes that tick's place, and says so. */
		if (!reader->stream->closing)
			skipped = pcm_stream_skipped(reader->stream);
		EXPECT_GT(2 * INTERVAL, row->window_ns);
		sum += count;
		rows++;
	}
	EXPECT_EQ(0, skipped);
	EXPECT_LE(SEC / INTERVAL, rows);
	EXPECT_TRUE(in_burst >= 4 && in_burst <= 6);
	/* A hundredth of the burst */
	EXPECT_TRUE(fabs(sum - rig_count("cpu1", RIG_INSTRUCTIONS, start, end)) < 8000);
}

/* One round of the loop may meet all the work that 10 ms of credit pay for, and one more set. */
TEST_F(budget, the_share_holds_at_any_speed_of_the_registers)
{
	static const int64_t latencies[] = { 0, 3 * USEC, 40 * USEC, 200 * USEC };
	static const __u32 budgets[] = { 0, 25, 50 };
	int64_t longest;

	klog_mark();
	for (size_t i = 0; i < ARRAY_SIZE(latencies) * ARRAY_SIZE(budgets); i++) {
		int64_t latency = latencies[i / ARRAY_SIZE(budgets)];
		__u32 budget = budgets[i % ARRAY_SIZE(budgets)];
		double limit = (budget ?: 10) / 100.0, bare, share;
		struct reader *reader;

		/* The scheduler's tick reads some MSRs too. */
		rig_set_latency(RIG_ANY, RIG_ANY, latency);
		bare = spin(40 * MSEC, &longest);
		rig_set_latency(RIG_ANY, RIG_ANY, 0);
		reader = start_fast(budget);
		ASSERT_NE(NULL, reader);
		rig_set_latency(RIG_ANY, RIG_ANY, latency);
		spin(100 * MSEC + 1000 * latency, &longest);
		share = spin(300 * MSEC + 2000 * latency, &longest) - bare;
		rig_set_latency(RIG_ANY, RIG_ANY, 0);
		reader_close(reader);
		printf("# budget %2u, %3ld us a read: %4.1f %%, held up for %ld us\n", budget,
		       (long)(latency / USEC), 100 * share, (long)(longest / USEC));
		EXPECT_TRUE(share < limit);
		EXPECT_TRUE(latency > 3 * USEC || share > limit / 2);
		EXPECT_GT(MSEC + 100 * latency, longest);
	}
	EXPECT_EQ(0, klog_count("stall|lockup|watchdog"));
}

TEST_F(budget, it_ends_with_the_reader_that_asked)
{
	struct reader *modest = start_fast(0), *greedy = start_fast(50);
	int64_t longest;

	EXPECT_TRUE(spin(200 * MSEC, &longest) > 0.25);
	reader_close(greedy);
	spin(50 * MSEC, &longest);
	EXPECT_TRUE(spin(200 * MSEC, &longest) < 0.11);
	reader_close(modest);
}

TEST_F(budget, it_needs_cap_perfmon_and_so_does_the_interval)
{
	struct pcm_config config = { .budget_percent = 11 };

	ASSERT_EQ(0, setting_write("enable", "1"));
	EXPECT_EQ(-EINVAL, setting_write("interval_us", "99"));
	ASSERT_EQ(0, setgid(321) || setuid(65534));
	EXPECT_EQ(NULL, reader_start(&config));
	EXPECT_EQ(EPERM, errno);
	EXPECT_NE(NULL, strstr(config.error, "budget"));
	EXPECT_EQ(NULL, start_fast(0));
	EXPECT_EQ(EPERM, errno);
	EXPECT_NE(NULL, reader_start(&(struct pcm_config){ .budget_percent = 10 }));
}

TEST_F(budget, it_is_read_as_people_type_it)
{
	static const char *const good[] = { "25", "' 25 % '", "50%" };
	static const char *const bad[] = { "9", "51", "0.25", "x", "''", "%" };

	for (size_t i = 0; i < ARRAY_SIZE(good); i++)
		EXPECT_EQ(0, shell("pcmdump -n 1 -i 1ms --budget %s", good[i]));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(2, shell("pcmdump -n 1 --budget %s", bad[i]));
		EXPECT_NE(NULL, strstr(shell_output(), "from 10 to 50"));
	}
}

TEST_HARNESS_MAIN
