// SPDX-License-Identifier: GPL-2.0
/*
 * On snb-ep: events that do not fit take turns. A CPU has four counters, of which
 * the default groups use two, and a fixed one for each of instructions and cycles.
 */
#include <errno.h>
#include <kselftest_harness.h>
#include <math.h>
#include "inspect.h"
#include "reader.h"
#include "users.h"

#define WINDOW		(500 * MSEC)
#define ROTATED_ERROR	0.03
#define ESTIMATED	BIT(PCM_STATUS_ESTIMATED)
#define THREE_EVENTS \
	"cpu/config=0xc4,name=a/,cpu/config=0xc5,name=b/,cpu/config=0x4a2,name=c/"

static const struct pcm_event events[] = {
	{ "cpu", "a", { 0xc4 } }, { "cpu", "b", { 0xc5 } }, { "cpu", "c", { 0x4a2 } },
};

static const struct pcm_event others[] = {
	{ "cpu", "d", { 0x1a2 } }, { "cpu", "e", { 0x2a2 } },
};

static struct pcm_config config;

static struct reader *start(const struct pcm_event *list, unsigned int count, u32 flags)
{
	config = (struct pcm_config){
		WINDOW, GROUP(CORE), .events = (uintptr_t)list, .nr_events = count, .flags = flags,
	};
	return reader_start(&config);
}

static bool is_close(const char *what, double value, double expected)
{
	printf("# %s is off by %.2f %%\n", what, 100 * (value / expected - 1));
	return fabs(value / expected - 1) <= ROTATED_ERROR;
}

static double true_count(int quantity)
{
	return rig_count("cpu1", quantity, rig_now(), rig_now() + WINDOW);
}

static double true_c(void)
{
	return true_count(RIG_CYCLES) * rig_unlisted_share(events[2].config[0]);
}

static bool two_ticks(struct reader *reader)
{
	reader_tick(reader);
	return reader_tick(reader);
}

/* Whether the next whole window has just @b and @c as estimates, and all true */
static bool last_two_take_turns(struct reader *reader)
{
	return two_ticks(reader) &&
	       !reader_result(reader, "cpu1", "l3_misses")->status &&
	       reader_is_true(reader, "cpu1", "l3_misses") &&
	       !reader_result(reader, "cpu1", "event_a")->status &&
	       is_near("a", reader_value(reader, "cpu1", "event_a"), true_count(RIG_BRANCHES)) &&
	       reader_result(reader, "cpu1", "event_b")->status == ESTIMATED &&
	       reader_result(reader, "total", "event_c")->status == ESTIMATED &&
	       is_close("b", reader_value(reader, "cpu1", "event_b"),
			true_count(RIG_BRANCH_MISSES)) &&
	       is_close("c", reader_value(reader, "cpu1", "event_c"), true_c());
}

FIXTURE(turns) {};

FIXTURE_SETUP(turns)
{
	rig_steady(true);
	module_reload("interval_us=%lld reader_gid=%d", WINDOW / USEC, READER_GID);
}

FIXTURE_TEARDOWN(turns)
{
	rig_steady(false);
}

TEST_F(turns, the_ioctl_has_to_ask)
{
	struct reader *reader;

	EXPECT_EQ(NULL, start(events, 3, 0));
	EXPECT_EQ(EBUSY, errno);
	reader = start(events, 3, PCM_CONFIG_ROTATE);
	ASSERT_NE(NULL, reader);
	EXPECT_TRUE(last_two_take_turns(reader));
	EXPECT_STREQ("ok", sysfs_text("cpu1", "status"));
	EXPECT_TRUE(sysfs_is_true("cpu1", "l3_misses"));
	reader_close(reader);
}

TEST_F(turns, the_first_estimates_are_true)
{
	struct pcm_event many[6];
	unsigned int shown = 0, wrong = 0;
	struct reader *reader;
	char name[16];

	for (int i = 0; i < ARRAY_SIZE(many); i++)
		many[i] = (struct pcm_event){ "cpu", { (char)('a' + i) }, { 0x1a2 + 0x100 * i } };
	config = (struct pcm_config){
		.interval_ns = MSEC * kernel_slowness(), .events = (uintptr_t)many,
		.nr_events = ARRAY_SIZE(many), .flags = PCM_CONFIG_ROTATE,
	};
	reader = reader_start(&config);
	ASSERT_NE(NULL, reader);
	for (int tick = 0; tick < 40 && reader_tick(reader); tick++) {
		const struct pcm_row *row = reader_row(reader, "cpu1");

		for (int i = 1; row && i < ARRAY_SIZE(many); i++) {
			double expected = true_count(RIG_CYCLES) * (double)row->window_ns /
					  WINDOW * rig_unlisted_share(many[i].config[0]), value;

			sprintf(name, "event_%c", 'a' + i);
			value = reader_value(reader, "cpu1", name);
			shown += !isnan(value);
			wrong += fabs(value / expected - 1) > ROTATED_ERROR;
		}
	}
	EXPECT_GT(shown, 40);
	EXPECT_EQ(0, wrong);
	reader_close(reader);
}

TEST_F(turns, what_fits_is_exact)
{
	struct reader *reader = start(events, 2, PCM_CONFIG_ROTATE);

	ASSERT_NE(NULL, reader);
	ASSERT_TRUE(reader_tick(reader));
	EXPECT_TRUE(reader_row(reader, "total")->ok);
	reader_close(reader);
}

TEST_F(turns, another_readers_events_stay_exact)
{
	struct reader *first = start(others, 1, 0), *second;

	ASSERT_NE(NULL, first);
	second = start(events, 3, PCM_CONFIG_ROTATE);
	ASSERT_NE(NULL, second);
	ASSERT_TRUE(two_ticks(second));
	EXPECT_EQ(ESTIMATED, reader_result(second, "cpu1", "event_a")->status);
	EXPECT_TRUE(is_close("a", reader_value(second, "cpu1", "event_a"),
			     true_count(RIG_BRANCHES)));
	reader_close(second);

	reader_stop(first);
	while (reader_tick(first))
		EXPECT_TRUE(reader_row(first, "total")->ok);
	reader_close(first);
}

TEST_F(turns, with_no_counter_for_them_they_are_refused)
{
	struct reader *first = start(others, 2, 0);
	unsigned int before = counters_programmed();

	ASSERT_NE(NULL, first);
	EXPECT_EQ(NULL, start(events, 1, PCM_CONFIG_ROTATE));
	EXPECT_EQ(EBUSY, errno);
	EXPECT_NE(NULL, strstr(config.error, "'a' does not fit"));
	EXPECT_EQ(before, counters_programmed());
	reader_close(first);
}

TEST_F(turns, a_later_reader_cannot_take_their_last_counter)
{
	struct reader *reader = start(events, 3, PCM_CONFIG_ROTATE);

	ASSERT_NE(NULL, reader);
	EXPECT_EQ(NULL, start(others, 1, 0));
	EXPECT_EQ(EBUSY, errno);
	EXPECT_TRUE(last_two_take_turns(reader));
	reader_close(reader);
}

TEST_F(turns, they_come_back_with_their_cpu)
{
	struct reader *reader = start(events, 3, PCM_CONFIG_ROTATE);

	ASSERT_NE(NULL, reader);
	ASSERT_EQ(0, cpu_set_online(1, false));
	ASSERT_EQ(0, cpu_set_online(1, true));
	ASSERT_TRUE(two_ticks(reader));
	EXPECT_TRUE(last_two_take_turns(reader));
	reader_close(reader);
}

TEST_F(turns, sysfs_has_a_setting)
{
	EXPECT_STREQ("0", setting("rotate"));
	EXPECT_EQ(-EBUSY, setting_write("events", THREE_EVENTS));
	EXPECT_EQ(-EINVAL, setting_write("rotate", "2"));
	ASSERT_EQ(0, setting_write("rotate", " On\r\n"));
	ASSERT_EQ(0, setting_write("events", THREE_EVENTS));
	rig_sleep(3 * WINDOW);
	EXPECT_STREQ("event_b:estimated event_c:estimated", sysfs_text("cpu1", "status"));
	EXPECT_TRUE(is_close("c", sysfs_value("cpu1", "event_c"), true_c()));
	EXPECT_EQ(-EBUSY, setting_write("rotate", "0"));
	EXPECT_STREQ("1", setting("rotate"));
}

TEST_F(turns, a_reader_that_only_shares_has_to_ask_too)
{
	struct reader *reader;

	module_reload("rotate=1 interval_us=%lld reader_gid=%d events=" THREE_EVENTS,
		      WINDOW / USEC, READER_GID);
	act_as(USER_MEMBER);
	EXPECT_EQ(NULL, start(events, 3, 0));
	EXPECT_EQ(EBUSY, errno);
	reader = start(events, 3, PCM_CONFIG_ROTATE);
	act_as(USER_ROOT);
	ASSERT_NE(NULL, reader);
	EXPECT_TRUE(last_two_take_turns(reader));
	reader_close(reader);
}

/* Under PREEMPT_RT, freeing these 328 perf events takes as many grace periods. */
TEST_F_TIMEOUT(turns, a_command_has_them_all_however_long_the_round, 120)
{
	ASSERT_EQ(0, shell("pcmdump --format csv --per cpu -o - -e %s -- sleep 1 2>/dev/null",
			   "$(printf r%xa2, $(seq 40))rc5"));
	EXPECT_EQ(0, lines_matching(shell_output(), "gap|partial"));
	EXPECT_TRUE(is_close("the last", csv_value(shell_output(), "cpu1", "event_rc5"),
			     true_count(RIG_BRANCH_MISSES) / WINDOW *
			     csv_value(shell_output(), "cpu1", "window_ns")));
}

/* A slice has one filter, so it is not the counters that are scarce. */
TEST_F(turns, two_filters_share_a_box)
{
	static const char *const metrics[] = {
		"l3_hits_bytes_per_sec", "l3_misses_bytes_per_sec"
	};

	ASSERT_EQ(0, shell("pcmdump -g l3:hits,l3:misses -n 1 --format csv --per total"));
	for (int i = 0; i < 2; i++)
		EXPECT_TRUE(is_close(metrics[i], csv_value(shell_output(), "total", metrics[i]),
				     truth("total", metrics[i], rig_now(), rig_now() + WINDOW)));
}

TEST_HARNESS_MAIN
