// SPDX-License-Identifier: GPL-2.0
/*
 * Ticks that are late and registers that are slow; snb-ep, two threads a
 * socket. Rates are steady, since sysfs does not tell when a late window ended.
 */
#include <math.h>
#include <pthread.h>
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"
#include "watch.h"

#define MSR_CORE_C3	0x3fc
#define MSR_CORE_C6	0x3fd
#define MSR_THIRD_CBO_COUNTER 0xd18
#define SLOW_READ	(900 * USEC)
/* Two counters, each in two halves */
#define SLOW_CHANNEL	(4 * SLOW_READ)

/* When members are read at different times, only rates can be summed. */
#define SUMS_OF_COUNTS \
	"!(cpu*|*_channel*|*_link*)/@(cycles|instructions|*_misses|*_joules|*_bytes)"

FIXTURE(late) {};

FIXTURE_SETUP(late)
{
	machine_mend();
	rig_steady(true);
	watch_excuse(SUMS_OF_COUNTS);
}

FIXTURE_TEARDOWN(late)
{
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
}

TEST_F(late, ticks_delayed_by_five_periods)
{
	const int64_t interval = 100 * MSEC;

	watch_start(interval, "");
	for (int i = 0; i < 3; i++) {
		uint64_t reads = rig_accesses("cpu2", RIG_BUS_MSR, MSR_CORE_C6, 0);

		/* Tick 1 is taken just after 6 is due, and stands for it. */
		fault_stall(2, 6 * interval + 10 * MSEC - rig_now() % interval);
		watch_for(0);
		EXPECT_EQ(reads + 1,
			  rig_accesses("cpu2", RIG_BUS_MSR, MSR_CORE_C6, 0));
		EXPECT_EQ(6, (int64_t)sysfs_value("cpu2", "window_ns") / interval);
		watch_windows(2);
	}
	EXPECT_EQ(15, watch_skipped("cpu2"));
	EXPECT_EQ(15, watch_skipped("socket1_channel0"));
	EXPECT_EQ(0, watch_skipped("cpu0"));
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(watch_end());
}

/* As by an SMI: the counters that follow are read long after the clock was. */
TEST_F(late, a_delay_in_the_middle_of_a_tick)
{
	watch_start(100 * MSEC, "");
	fault_msr("socket1", RIG_FAULT_DELAY, MSR_CORE_C3, 20 * MSEC);
	watch_for(200 * MSEC);
	EXPECT_EQ(1, fault_hits());
	watch_windows(2);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(watch_end());
}

/*
 * If only the repeated read counted as the box's usual time, the two samplers'
 * reads together would seem disturbed at every later tick.
 */
TEST_F(late, a_box_that_two_samplers_share_gets_over_a_delay)
{
	static const struct pcm_event events[] = {
		{ "uncore_cbox", "a", { 0x100 } },
		{ "uncore_cbox", "b", { 0x200 } },
		{ "uncore_cbox", "c", { 0x300 } },
	};
	struct pcm_config two = { 10 * MSEC, .events = (uintptr_t)events,
				  .nr_events = 2 };
	struct pcm_config one = { 10 * MSEC, .events = (uintptr_t)&events[2],
				  .nr_events = 1 };
	uint64_t reads;

	module_reload("enable=0");
	ASSERT_NE(NULL, reader_start(&two));
	ASSERT_NE(NULL, reader_start(&one));
	rig_set_latency(RIG_BUS_MSR, RIG_ANY, 10 * USEC);
	rig_sleep(100 * MSEC);

	reads = rig_accesses("cpu2", RIG_BUS_MSR, MSR_THIRD_CBO_COUNTER, 0);
	fault_msr("cpu2", RIG_FAULT_DELAY, MSR_THIRD_CBO_COUNTER, MSEC);
	rig_sleep(500 * MSEC);
	reads = rig_accesses("cpu2", RIG_BUS_MSR, MSR_THIRD_CBO_COUNTER, 0) - reads;
	printf("# %lu reads in 50 ticks\n", reads);
	EXPECT_EQ(1, fault_hits());
	EXPECT_TRUE(reads > 45 && reads < 65);
}

/*
 * Four samplers at about 1 ms. Returns the share of cpu2's time that went on
 * the slow reads, as the model counted them.
 */
static double slow_share(const char *groups, int bus, int64_t address,
			 int64_t ns)
{
	uint64_t reads;
	int64_t start;
	double share;

	rig_set_latency(bus, address, SLOW_READ);
	watch_start(MSEC, groups);
	reader_open(1100 * USEC, 0);
	reader_open(1700 * USEC, 0);
	watch_for(ns / 20);

	start = rig_now();
	reads = rig_accesses("cpu2", bus, address, 0);
	for (int i = 0; i < 20; i++)
		watch_for(ns / 20);
	reads = rig_accesses("cpu2", bus, address, 0) - reads;
	share = (double)reads * SLOW_READ / (double)(rig_now() - start);
	printf("# slow reads took %.1f %% of the CPU\n", share * 100);
	return share;
}

/* A box that waits for another socket's has windows of 2 s, and a first of 4. */
TEST_F(late, slow_uncore_reads)
{
	double share = slow_share("groups=socket", RIG_BUS_PCI, RIG_ANY, 14 * SEC);

	EXPECT_TRUE(share > 0.02 && share < 0.1);
	EXPECT_LT(10500, watch_skipped("socket1_channel0"));
	EXPECT_GT(2000, watch_skipped("socket1"));
	EXPECT_TRUE(showed("*_channel*/mem_bytes_per_sec", "ok", 3, UINT_MAX));
	EXPECT_TRUE(showed(ALL, "gap", 0, 0));
	EXPECT_TRUE(watch_end());
}

/* Goes on to the next window of a channel, and gives its rate's status. */
static unsigned int next_rate_status(struct reader *reader, const char *channel)
{
	while (reader_tick(reader))
		if (reader_row(reader, channel))
			return reader_result(reader, channel,
					     "mem_bytes_per_sec")->status;
	return UINT_MAX;
}

TEST_F(late, the_first_window_of_a_slow_box_is_long_too)
{
	const char *channel = "socket1_channel3";
	struct reader *reader;

	rig_set_latency(RIG_BUS_PCI, RIG_ANY, SLOW_READ);
	module_reload("interval_us=1000 groups=socket");
	EXPECT_LE(100 * SLOW_CHANNEL, (int64_t)sysfs_value(channel, "window_ns"));

	reader = reader_open(MSEC, GROUP(SOCKET));
	ASSERT_EQ(0, next_rate_status(reader, channel));
	EXPECT_LE(100 * SLOW_CHANNEL, reader_row(reader, channel)->window_ns);
	EXPECT_TRUE(reader_is_true(reader, channel, "mem_bytes_per_sec"));
}

TEST_F(late, a_slow_box_that_is_stopped_soon_gives_an_estimate)
{
	const char *channel = "socket1_channel3";

	module_reload("enable=0");
	for (int slow = 0; slow <= 1; slow++) {
		struct reader *reader;

		rig_set_latency(RIG_BUS_PCI, RIG_ANY, slow * SLOW_READ);
		reader = reader_open(SEC, GROUP(SOCKET));
		EXPECT_EQ(0, next_rate_status(reader, channel));
		reader_stop(reader);
		EXPECT_EQ(slow * BIT(PCM_STATUS_ESTIMATED),
			  next_rate_status(reader, channel));
		reader_close(reader);
	}
}

TEST_F(late, a_box_that_suddenly_gets_slow_goes_on_with_long_windows)
{
	const char *channel = "socket1_channel0";
	struct reader *reader;

	module_reload("enable=0");
	reader = reader_open(100 * MSEC, GROUP(SOCKET));
	EXPECT_EQ(0, next_rate_status(reader, channel));
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, SLOW_READ);
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, next_rate_status(reader, channel));
		EXPECT_LE(100 * SLOW_CHANNEL, reader_row(reader, channel)->window_ns);
		EXPECT_TRUE(reader_is_true(reader, channel, "mem_bytes_per_sec"));
	}
}

/* Makes reads slow for 100 ms, or until this thread runs again. Returns the end. */
static int64_t stall(int bus, int64_t address, int64_t latency)
{
	rig_set_latency(bus, address, latency);
	rig_sleep(100 * MSEC);
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
	return rig_now();
}

static bool recovers(int64_t interval, int bus, int64_t address, int64_t latency,
		     const char *instance, const char *metric)
{
	struct reader *reader;
	unsigned int normal = 0;
	int64_t end, back = 0;

	module_reload("enable=0");
	reader = reader_open(interval, PCM_GROUPS_DEFAULT);
	rig_sleep(5 * interval);
	end = stall(bus, address, latency);
	while (reader_tick(reader) && reader->stream->end_ns < end + 30 * interval) {
		const struct pcm_row *row = reader_row(reader, instance);

		if (!row || row->end_ns < end)
			continue;
		if (row->window_ns > 3 * interval / 2 ||
		    reader_result(reader, instance, metric)->status) {
			back = 0;
			normal = 0;
			continue;
		}
		if (!reader_is_true(reader, instance, metric))
			return false;
		back = back ?: (int64_t)row->end_ns;
		normal++;
	}
	reader_close(reader);
	printf("# %s is normal %.1f intervals after the stall, %u times\n", instance,
	       (double)(back - end) / (double)interval, normal);
	return normal >= 19 && back <= end + 10 * interval;
}

TEST_F(late, windows_are_normal_ten_intervals_after_a_stall)
{
	static const char *const shown[] = { "socket0_channel0", "socket1_channel3" };

	for (int i = 0; i < 2; i++) {
		EXPECT_TRUE(recovers(10 * MSEC, RIG_BUS_PCI, RIG_ANY, 10 * MSEC,
				     shown[i], "mem_bytes_per_sec"));
		EXPECT_TRUE(recovers(MSEC, RIG_BUS_PCI, RIG_ANY, 200 * USEC,
				     shown[i], "mem_bytes_per_sec"));
	}
	EXPECT_TRUE(recovers(10 * MSEC, RIG_BUS_MSR, MSR_CORE_C6, 10 * MSEC,
			     "socket1_core0", "c6_percent"));
}

/* Forgiving every stall would let them take most of the CPU. */
TEST_F(late, stall_after_stall_is_held_to_the_limit)
{
	int64_t start = rig_now(), slow = 0;

	module_reload("interval_us=1000 groups=socket cpus=2-3");
	for (int i = 0; i < 100; i++) {
		uint64_t reads = rig_accesses("cpu2", RIG_BUS_PCI, RIG_ANY, 0);

		rig_set_latency(RIG_BUS_PCI, RIG_ANY, SLOW_READ);
		rig_sleep(20 * MSEC);
		reads = rig_accesses("cpu2", RIG_BUS_PCI, RIG_ANY, 0) - reads;
		rig_set_latency(RIG_ANY, RIG_ANY, 0);
		slow += (int64_t)reads * SLOW_READ;
		rig_sleep(20 * MSEC);
	}
	printf("# slow reads took %ld of %ld ms\n", (long)(slow / MSEC),
	       (long)((rig_now() - start) / MSEC));
	EXPECT_LT(0, slow);
	EXPECT_GT((rig_now() - start) / 10, slow);
}

/* The stalls of a core's register go on while those of the boxes are paid for. */
TEST_F(late, a_forgiven_debt_comes_back_only_once)
{
	module_reload("interval_us=1000 groups=core,socket cpus=2-3");
	stall(RIG_BUS_PCI, RIG_ANY, SLOW_READ);
	for (int i = 0; i < 40; i++) {
		rig_sleep(12 * MSEC);
		rig_set_latency(RIG_BUS_MSR, MSR_CORE_C6, 100 * USEC);
		rig_sleep(2 * MSEC);
		rig_set_latency(RIG_ANY, RIG_ANY, 0);
	}
	rig_sleep(2 * SEC);
	EXPECT_STREQ("ok", sysfs_text("socket1_channel0", "status"));
	EXPECT_GT(2 * MSEC, (int64_t)sysfs_value("socket1_channel0", "window_ns"));
}

TEST_F(late, sysfs_does_not_wait_for_a_late_box)
{
	const int64_t interval = 50 * MSEC;
	double sequence;

	module_reload("interval_us=%lld", interval / USEC);
	sysfs_whole_window();
	/* Each box now needs a window of 360 ms or more. */
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, SLOW_READ);
	rig_sleep(3 * interval);
	rig_set_rate("total", RIG_INSTRUCTIONS, 1e8);
	sequence = sysfs_value("total", "sequence");
	sysfs_next_tick();
	sysfs_next_tick();
	EXPECT_LT(sequence, sysfs_value("total", "sequence"));
	EXPECT_TRUE(is_near("instructions", sysfs_value("total", "instructions"),
			    4e8 * sysfs_value("total", "window_ns") / SEC));
	EXPECT_TRUE(is_near("window", sysfs_value("total", "window_ns"), interval));
	EXPECT_LT(0, sysfs_value("socket0", "package_watts"));
	EXPECT_TRUE(isnan(sysfs_value("total", "mem_bytes_per_sec")));
	EXPECT_TRUE(isnan(sysfs_value("socket0_channel0", "mem_bytes_per_sec")));
	EXPECT_NE(NULL, strstr(sysfs_text("total", "status"), "mem_bytes:pending"));

	/* With windows of their own again, the boxes give estimates. */
	rig_sleep(10 * SEC);
	EXPECT_NE(NULL, strstr(sysfs_text("total", "status"), "mem_bytes:estimated"));
	EXPECT_EQ(NULL, strstr(sysfs_text("total", "status"), "instructions:"));
	EXPECT_TRUE(is_true("total", "mem_bytes_per_sec",
			    sysfs_value("total", "mem_bytes_per_sec"),
			    rig_now() - SEC, rig_now()));
}

/*
 * At 159 us a read, a window must be just under 64 ticks, but the last channel
 * is read so late that it can take only every 128th. If those were odd multiples
 * of 64 for one box and even for another, their sum would never have a row.
 */
TEST_F(late, slow_boxes_keep_ticks_in_common)
{
	const char *channel = "socket0_channel3";

	module_reload("enable=0 cpus=0-1");
	for (int phase = 0; phase < 128; phase += 64) {
		struct pcm_config config = { MSEC, GROUP(SOCKET), .batch_us = 1 };
		struct reader *reader;

		rig_set_latency(RIG_BUS_PCI, RIG_ANY, 150 * USEC);
		reader = reader_start(&config);
		ASSERT_NE(NULL, reader);
		do {
			ASSERT_EQ(0, next_rate_status(reader, channel));
		} while (reader->stream->tick % 128 != phase);

		rig_set_latency(RIG_BUS_PCI, RIG_ANY, 159 * USEC);
		for (int i = 0; i < 3; i++)
			next_rate_status(reader, channel);
		for (int i = 0; i < 3; i++) {
			ASSERT_EQ(0, next_rate_status(reader, channel));
			EXPECT_EQ(0, reader->stream->tick % 128);
		}
		reader_close(reader);
	}
}

static void *shorten_interval(void *unused)
{
	run_on_cpu(1);
	return setting_write("interval_us", "1000") ? NULL : "done";
}

/* The write returns when the boxes have a window, which takes seconds. */
TEST_F(late, hotplug_does_not_wait_for_a_slow_box)
{
	pthread_t writer;
	void *result;

	module_reload("groups=socket");
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, SLOW_READ);
	ASSERT_EQ(0, pthread_create(&writer, NULL, shorten_interval, NULL));
	rig_sleep(100 * MSEC);
	EXPECT_EQ(0, cpu_set_online(3, false));
	ASSERT_EQ(EBUSY, pthread_tryjoin_np(writer, &result));
	ASSERT_EQ(0, pthread_join(writer, &result));
	EXPECT_STREQ("done", result);
	EXPECT_EQ(0, cpu_set_online(3, true));
}

/* Such a box needs a window of 40 s. */
TEST_F(late, a_write_waits_ten_seconds_at_most)
{
	int64_t start;

	module_reload("groups=socket cpus=2-3");
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, 100 * MSEC);
	start = rig_now();
	EXPECT_EQ(0, setting_write("interval_us", "1000"));
	EXPECT_GT(20 * SEC, rig_now() - start);
	EXPECT_TRUE(isnan(sysfs_value("socket1_channel0", "mem_bytes_per_sec")));
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
	EXPECT_EQ(0, module_unload());
}

static void *stop_reader(void *reader)
{
	run_on_cpu(1);
	reader_stop(reader);
	return NULL;
}

/* No lock is held while the boxes take their last readings, so their CPU can go. */
TEST_F(late, a_stop_outlasts_the_cpu_of_a_slow_box)
{
	unsigned int closed = 0;
	struct reader *reader;
	enum pcm_step step;
	pthread_t stopper;

	module_reload("enable=0");
	reader = reader_open(10 * MSEC, GROUP(SOCKET));
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, 10 * SLOW_READ);
	ASSERT_EQ(0, pthread_create(&stopper, NULL, stop_reader, reader));
	rig_sleep(MSEC);
	EXPECT_EQ(0, cpu_set_online(2, false));
	ASSERT_EQ(0, pthread_join(stopper, NULL));

	while ((step = reader_record(reader)) != PCM_STEP_END) {
		const struct pcm_sample_record *sample = reader->stream->sample;

		if (step != PCM_STEP_SAMPLE)
			continue;
		for (int i = 0; i < sample->nr_values; i++)
			EXPECT_LE(0, (int64_t)sample->values[i]);
		closed += !!(sample->flags & PCM_SAMPLE_LAST);
	}
	/* Two sockets and their eight channels */
	EXPECT_EQ(10, closed);
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
	EXPECT_EQ(0, cpu_set_online(2, true));
}

TEST_F(late, slow_core_reads)
{
	double share = slow_share("groups=core", RIG_BUS_MSR, MSR_CORE_C6, SEC);

	EXPECT_TRUE(share > 0.02 && share < 0.1);
	EXPECT_LT(900, watch_skipped("socket1_core0"));
	EXPECT_TRUE(showed("*/@(ipc|c6_percent)", "ok", 5, UINT_MAX));
	EXPECT_TRUE(showed(ALL, "gap", 0, 0));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
