// SPDX-License-Identifier: GPL-2.0
/* Windows, running totals and sequence numbers in sysfs, on snb-ep. */
#include <math.h>
#include <pthread.h>
#include <kselftest_harness.h>
#include "inspect.h"

static const char *const counts[][2] = {
	{ "cpu0", "instructions" },
	{ "cpu5", "cycles" },
	{ "socket1_core1", "l3_misses" },
	{ "socket0_channel2", "mem_read_bytes" },
	{ "socket1", "link_in_bytes" },
	{ "total", "instructions" },
	{ "total", "mem_bytes" },
};

/* Short, but with time to read a few files before the next tick. */
static int brisk_interval_us(void)
{
	return 10000 * kernel_slowness();
}

TEST(values_are_true_as_soon_as_modprobe_returns)
{
	int64_t limit = (kernel_claims_slowly() ? 900 : 500) * MSEC;
	int64_t start;

	module_unload();
	rig_steady(true);
	start = rig_now();
	ASSERT_EQ(0, shell("modprobe pcm && cd " PCM_SYSFS
			   " && cat total/ipc socket1/mem_bytes_per_sec total/status"));
	/* It does not wait for a whole interval. */
	EXPECT_GT(start + limit * kernel_slowness(), rig_now());
	EXPECT_EQ(1, lines_matching(shell_output(), "^[0-9]\\.[0-9]{3}$"));
	EXPECT_EQ(1, lines_matching(shell_output(), "^ok$"));
	EXPECT_TRUE(is_true("total", "ipc", atof(shell_output()), start,
			    rig_now()));
	EXPECT_TRUE(is_true("socket1", "mem_bytes_per_sec",
			    atof(strchr(shell_output(), '\n')), start, rig_now()));
	rig_steady(false);
}

TEST(reading_resets_nothing_and_touches_no_hardware)
{
	uint64_t reads;
	double first;

	module_reload("%s", "");
	sysfs_next_tick();
	reads = rig_accesses("total", RIG_BUS_PCI, RIG_ANY, 0) +
		rig_accesses("total", RIG_BUS_MSR, 0x611, 0);
	first = sysfs_value("total", "mem_bytes");
	for (int i = 0; i < 20; i++) {
		EXPECT_TRUE(first == sysfs_value("total", "mem_bytes"));
		EXPECT_TRUE(sysfs_value("total", "package_joules_total") > 0);
	}
	EXPECT_EQ(reads, rig_accesses("total", RIG_BUS_PCI, RIG_ANY, 0) +
			 rig_accesses("total", RIG_BUS_MSR, 0x611, 0));
}

TEST(each_window_adds_one_to_the_sequence_and_its_count_to_the_total)
{
	module_reload("interval_us=%d", brisk_interval_us());
	sysfs_next_tick();
	for (int i = 0; i < ARRAY_SIZE(counts); i++) {
		const char *instance = counts[i][0], *metric = counts[i][1];
		double sequence, total;
		char name[64];

		snprintf(name, sizeof(name), "%s_total", metric);
		sysfs_next_tick();
		sequence = sysfs_value(instance, "sequence");
		total = sysfs_value(instance, name);
		for (int window = 0; window < 5; window++) {
			sysfs_next_tick();
			total += sysfs_value(instance, metric);
			EXPECT_TRUE(total == sysfs_value(instance, name));
			EXPECT_TRUE(++sequence ==
				    sysfs_value(instance, "sequence"));
		}
	}
}

TEST(no_count_is_lost_when_settings_change)
{
	char brisk[16];
	const char *const changes[][2] = {
		{ "interval_us", "1000" }, { "interval_us", "3600000000" },
		{ "interval_us", "333333" },
		{ "events", "cpu/config=0xc4,name=br/" },
		{ "groups", "core,socket,link,l3:hits" },
		{ "interval_us", brisk },
	};
	struct mark marks[ARRAY_SIZE(counts)];

	snprintf(brisk, sizeof(brisk), "%d", brisk_interval_us());
	module_reload("interval_us=%d", brisk_interval_us());
	for (int i = 0; i < ARRAY_SIZE(counts); i++)
		marks[i] = total_mark(counts[i][0], counts[i][1]);
	for (int i = 0; i < ARRAY_SIZE(changes); i++) {
		ASSERT_EQ(0, setting_write(changes[i][0], changes[i][1]));
		rig_sleep(37 * MSEC);
	}
	for (int i = 0; i < ARRAY_SIZE(counts); i++)
		EXPECT_TRUE(total_kept_count(&marks[i]));
}

static struct watched {
	const char *instance, *file;
	double last;
} watched[] = {
	{ "cpu5", "instructions_total" },
	{ "cpu5", "sequence" },
	{ "socket1", "package_joules_total" },
	{ "socket1_link0", "link_out_bytes_total" },
	{ "total", "cycles_total" },
	{ "total", "smi_total" },
	{ "total", "mem_bytes_total" },
	{ "total", "sequence" },
};

static _Atomic bool finished;
static unsigned int falls, rises;

/* A file is gone while its group or CPU is not collected. */
static void *watch(void *unused)
{
	for (; !finished; rig_sleep(MSEC)) {
		for (int i = 0; i < ARRAY_SIZE(watched); i++) {
			struct watched *each = &watched[i];
			double value = sysfs_value(each->instance, each->file);

			if (isnan(value) && (errno == ENOENT || errno == ENODEV))
				continue;
			rises += value > each->last;
			if (!(value >= each->last) && falls++ < 10)
				printf("# %s/%s went from %f to %f\n",
				       each->instance, each->file, each->last,
				       value);
			each->last = value;
		}
	}
	return NULL;
}

TEST(totals_never_fall)
{
	static const char *const changes[][2] = {
		{ "interval_us", "2000" }, { "enable", "0" }, { "enable", "1" },
		{ "groups", "link" }, { "groups", "core,socket" },
		{ "groups", "none" }, { "groups", "core,socket,link" },
		{ "cpus", "0-3" }, { "cpus", "4-7" }, { "cpus", "0-7" },
		{ "events", "cpu/config=0xc4,name=br/" }, { "events", "none" },
		{ "enable", "0" }, { "interval_us", "5000" }, { "cpus", "0,4" },
		{ "enable", "1" }, { "cpus", "0-7" },
	};
	pthread_t thread;

	module_reload("interval_us=5000");
	rig_set_rate("total", RIG_SMIS, 1e4);
	rig_sleep(200 * MSEC);
	ASSERT_EQ(0, pthread_create(&thread, NULL, watch, NULL));
	for (int i = 0; i < ARRAY_SIZE(changes); i++) {
		rig_sleep(12 * MSEC);
		EXPECT_EQ(0, setting_write(changes[i][0], changes[i][1]));
	}
	rig_sleep(12 * MSEC);
	finished = true;
	pthread_join(thread, NULL);
	rig_set_rate("total", RIG_SMIS, RIG_SEEDED);
	EXPECT_EQ(0, falls);
	EXPECT_LT(100, rises);
}

TEST(totals_stand_still_while_disabled)
{
	struct mark mark;
	int64_t resumed;
	double held;

	module_reload("interval_us=%d", brisk_interval_us());
	mark = total_mark("cpu2", "instructions");
	ASSERT_EQ(0, setting_write("enable", "0"));
	held = sysfs_value("cpu2", "instructions_total");
	EXPECT_TRUE(held >= mark.total);
	rig_sleep(SEC);
	EXPECT_TRUE(held == sysfs_value("cpu2", "instructions_total"));

	resumed = rig_now();
	ASSERT_EQ(0, setting_write("enable", "1"));
	mark = total_mark("cpu2", "instructions");
	EXPECT_TRUE(mark.total > held);
	EXPECT_TRUE(mark.total - held <=
		    truth("cpu2", "instructions", resumed, rig_now()));
	EXPECT_TRUE(total_kept_count(&mark));
}

TEST_HARNESS_MAIN
