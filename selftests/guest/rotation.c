// SPDX-License-Identifier: GPL-2.0
/* On zen2, whose 8 channels and 4 links take turns on 4 counters. */
#include <math.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <kselftest_harness.h>
#include "module.h"
#include "reader.h"
#include "truth.h"

#define GROUPS		(GROUP(SOCKET) | GROUP(LINK))
#define CHANNELS	8
#define LINKS		4
#define COUNTERS	4
#define READER		4	/* the first CPU of socket 1 */
#define MEMORY		"mem_bytes_per_sec"
#define LINK		"link_out_bytes_per_sec"

/* Perf gives the next event its turn every 4 ms. */
#define ROUND		(4 * MSEC * (CHANNELS + LINKS + 2))

struct tally {
	unsigned int shown, absent, wrong;
};

/* A sum that lacks a member must say so, and is then counted as absent. */
static void judge(const struct reader *reader, const char *instance,
		  const char *metric, struct tally *tally)
{
	const struct pcm_result *result = reader_result(reader, instance, metric);

	if (!result)
		return;
	if (isnan(reader_value(reader, instance, metric)) ||
	    result->status & BIT(PCM_STATUS_PARTIAL))
		tally->absent++;
	else if (result->status == BIT(PCM_STATUS_ESTIMATED) &&
		 reader_is_true(reader, instance, metric))
		tally->shown++;
	else
		tally->wrong++;
}

/* The values of socket 1 in its next windows */
#define VALUES (CHANNELS + LINKS + 2)

static struct tally watch(struct reader *reader, unsigned int windows)
{
	struct tally tally = {};
	char name[32];

	while (windows && reader_tick(reader)) {
		for (int i = 0; i < CHANNELS + LINKS; i++) {
			bool channel = i < CHANNELS;

			sprintf(name, "socket1_%s%d",
				channel ? "channel" : "link", i % CHANNELS);
			judge(reader, name, channel ? MEMORY : LINK, &tally);
		}
		judge(reader, "socket1", MEMORY, &tally);
		judge(reader, "socket1", LINK, &tally);
		windows -= !!reader_row(reader, "socket1");
	}
	return tally;
}

static void skip(struct reader *reader, unsigned int windows)
{
	while (windows && reader_tick(reader))
		windows -= !!reader_row(reader, "socket1");
}

static struct reader *start(int64_t interval)
{
	module_reload("enable=0");
	rig_steady(true);
	return reader_open(interval, GROUPS);
}

/* Until an event has had a turn it is absent, and never zero. */
TEST(every_window_is_estimated_and_true)
{
	static const int64_t intervals[] = { MSEC, 7 * MSEC, 100 * MSEC };

	for (int i = 0; i < 3; i++) {
		struct reader *reader = start(intervals[i]);

		EXPECT_EQ(0, watch(reader, ROUND / intervals[i] + 2).wrong);
		EXPECT_EQ(20 * VALUES, watch(reader, 20).shown);
		reader_close(reader);
	}
}

/* An event's first turn is short, and is cut up by the arrival of the others. */
TEST(the_first_estimates_are_true_at_any_phase)
{
	for (int phase = 0; phase < 8; phase++) {
		struct reader *reader;

		module_reload("enable=0");
		rig_steady(true);
		rig_sleep(4 * MSEC - rig_now() % (4 * MSEC) + phase * MSEC / 2);
		reader = reader_open(MSEC, GROUPS);
		EXPECT_EQ(0, watch(reader, ROUND / MSEC).wrong);
		reader_close(reader);
	}
}

TEST(a_faster_sampler_changes_nothing)
{
	struct reader *reader = start(100 * MSEC);

	ASSERT_EQ(0, setting_write("interval_us", "3000"));
	ASSERT_EQ(0, setting_write("enable", "1"));
	skip(reader, 3);
	EXPECT_EQ(3 * VALUES, watch(reader, 3).shown);
	reader_close(reader);
}

TEST(a_new_rate_shows_after_a_round)
{
	struct reader *reader = start(100 * MSEC);

	skip(reader, 2);
	rig_set_rate("socket1_channel7", RIG_READ_BYTES, 2e10);
	rig_set_rate("socket1_link3", RIG_LINK_OUT_BYTES, 1e7);
	skip(reader, 3);
	EXPECT_EQ(2 * VALUES, watch(reader, 2).shown);
	reader_close(reader);
}

TEST(pinned_events_starve_them_until_closed)
{
	struct reader *reader = start(100 * MSEC);
	struct perf_event_attr attr = {
		.type = atoi(file_text("/sys/bus/event_source/devices/amd_df/type")),
		.size = sizeof(attr),
		.pinned = 1,
	};
	int fds[COUNTERS];

	skip(reader, 2);
	for (int i = 0; i < COUNTERS; i++) {
		attr.config = i + 1;
		fds[i] = (int)syscall(SYS_perf_event_open, &attr, -1, READER,
				      -1, 0);
		ASSERT_LE(0, fds[i]);
	}
	EXPECT_EQ(0, watch(reader, 13).wrong);
	EXPECT_EQ(2 * VALUES, watch(reader, 2).absent);
	for (int i = 0; i < COUNTERS; i++)
		close(fds[i]);
	EXPECT_EQ(0, watch(reader, 4).wrong);
	EXPECT_EQ(2 * VALUES, watch(reader, 2).shown);
	reader_close(reader);
}

TEST(they_follow_the_fabric_to_another_cpu)
{
	struct reader *reader = start(100 * MSEC);

	skip(reader, 2);
	ASSERT_EQ(0, cpu_set_online(READER, false));
	EXPECT_EQ(0, watch(reader, 6).wrong);
	EXPECT_EQ(2 * VALUES, watch(reader, 2).shown);
	EXPECT_EQ(0, cpu_set_online(READER, true));
	reader_close(reader);
}

TEST_HARNESS_MAIN
