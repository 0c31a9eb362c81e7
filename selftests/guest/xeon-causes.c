// SPDX-License-Identifier: GPL-2.0
/* On skl-sp with "-o tcc_offset=N": what the groups that give causes do at their edges. */
#include <errno.h>
#include <kselftest_harness.h>
#include <math.h>
#include "inspect.h"
#include "reader.h"

#define TJ_MAX		100
#define CHANNEL_PEAK	12.8e9
#define STACK_EVENT	"uncore_iio/config=0x70f000000483,name=words/"
#define PCU_EVENT	"uncore_pcu/config=0x5,name=limited/"

static void load(const char *parameters)
{
	module_reload("interval_us=%d %s", long_interval_us(), parameters);
	sysfs_whole_window();
}

FIXTURE(xeon) {};

FIXTURE_SETUP(xeon)
{
	rig_steady(true);
}

FIXTURE_TEARDOWN(xeon)
{
	module_unload();
	rig_steady(false);
}

TEST_F(xeon, temperature_is_the_hottest_and_ignores_the_offset)
{
	ASSERT_NE(0, msr_read(0, 0x1a2) >> 24);
	rig_set_rate("socket0", RIG_PKG_HEADROOM, 40);
	rig_set_rate("socket1", RIG_PKG_HEADROOM, 25);
	rig_set_rate("socket0_core0", RIG_CORE_HEADROOM, 47);
	load("groups=power");
	EXPECT_EQ(TJ_MAX - 47, sysfs_value("socket0_core0", "temperature_celsius"));
	EXPECT_EQ(TJ_MAX - 40, sysfs_value("socket0", "temperature_celsius"));
	EXPECT_EQ(TJ_MAX - 25, sysfs_value("total", "temperature_celsius"));
}

TEST_F(xeon, a_limit_is_followed_and_has_no_value_while_it_is_off)
{
	load("groups=power");
	rig_set_rate("socket0", RIG_POWER_LIMIT, 115.125);
	rig_set_rate("socket1", RIG_POWER_LIMIT_SHORT, 0);
	sysfs_whole_window();
	EXPECT_STREQ("115.125", sysfs_text("socket0", "power_limit_watts"));
	EXPECT_STREQ("265.125", sysfs_text("total", "power_limit_watts"));
	EXPECT_TRUE(isnan(sysfs_value("socket1", "power_limit_short_watts")));
	EXPECT_STREQ("power_limit_short_watts:offline", sysfs_text("socket1", "status"));
	EXPECT_STREQ("power_limit_short_watts:partial", sysfs_text("total", "status"));
}

TEST_F(xeon, throttling_is_none_or_all_of_the_time)
{
	rig_set_rate("socket0", RIG_THROTTLED, 0);
	rig_set_rate("socket1", RIG_THROTTLED, 1);
	module_reload("groups=power interval_us=500000");
	for (int i = 0; i < 3; i++) {
		sysfs_whole_window();
		EXPECT_EQ(0, sysfs_value("socket0", "throttled_percent"));
		EXPECT_TRUE(is_near("socket1", sysfs_value("socket1", "throttled_percent"), 100));
		EXPECT_TRUE(sysfs_value("socket1", "throttled_percent") <= 100);
		EXPECT_TRUE(is_near("total", sysfs_value("total", "throttled_percent"), 50));
	}
}

TEST_F(xeon, no_register_of_heat_or_power_is_written)
{
	static const uint32_t registers[] = { 0x19c, 0x1b1, 0x610, 0x613, 0x61b };

	for (unsigned int i = 0; i < ARRAY_SIZE(registers); i++) {
		uint64_t writes = rig_accesses("total", RIG_BUS_MSR, registers[i], true);
		uint64_t reads = rig_accesses("total", RIG_BUS_MSR, registers[i], false);

		load("groups=power");
		EXPECT_LT(reads, rig_accesses("total", RIG_BUS_MSR, registers[i], false));
		EXPECT_EQ(writes, rig_accesses("total", RIG_BUS_MSR, registers[i], true));
	}
}

/* Their clocks run, as those of the channels in use do. */
TEST_F(xeon, empty_channels_add_nothing_to_the_peak)
{
	rig_set_rate("total", RIG_READ_BYTES, 0);
	rig_set_rate("total", RIG_WRITE_BYTES, 0);
	rig_set_rate("socket0_channel0", RIG_WRITE_BYTES, 0.9 * CHANNEL_PEAK);
	rig_set_rate("socket0_channel3", RIG_WRITE_BYTES, 0.7 * CHANNEL_PEAK);
	load("groups=socket,memory rotate=1");
	sysfs_whole_window();
	EXPECT_TRUE(is_near("socket0", sysfs_value("socket0", "mem_busy_percent"), 80));
	EXPECT_TRUE(is_near("total", sysfs_value("total", "mem_busy_percent"), 80));
	EXPECT_EQ(0, sysfs_value("socket0_channel1", "mem_busy_percent"));
	EXPECT_TRUE(isnan(sysfs_value("socket1", "mem_busy_percent")));
	EXPECT_NE(NULL, strstr(sysfs_text("socket1", "status"), "mem_busy_percent:idle"));
}

TEST_F(xeon, sysfs_rotates_only_if_told_to_and_keeps_the_defaults_exact)
{
	load("");
	klog_mark();
	EXPECT_EQ(-EBUSY, setting_write("groups", "core,socket,link,memory"));
	EXPECT_EQ(1, klog_count("does not fit.*let them rotate"));
	ASSERT_EQ(0, setting_write("rotate", "1"));
	ASSERT_EQ(0, setting_write("groups", "core,socket,link,memory,link-use"));
	sysfs_whole_window();
	EXPECT_TRUE(sysfs_is_true("socket0_channel0", "mem_read_bytes_per_sec"));
	EXPECT_TRUE(sysfs_is_true("socket0_link0", "link_in_bytes_per_sec"));
	EXPECT_EQ(0, lines_matching(sysfs_text("socket0", "status"), "_bytes"));
	EXPECT_EQ(1, lines_matching(sysfs_text("socket0", "status"), "l1_percent:estimated"));
}

TEST_F(xeon, a_reader_can_have_what_fits_in_place_of_turns)
{
	struct pcm_config config = {
		.interval_ns = 1000ULL * long_interval_us(), .groups = GROUP(MEMORY),
	};
	struct reader *reader;

	load("");
	EXPECT_EQ(NULL, reader_start(&config));
	EXPECT_EQ(EBUSY, errno);
	config.flags = PCM_CONFIG_TRIM | PCM_CONFIG_ROTATE;
	reader = reader_start(&config);
	ASSERT_NE(NULL, reader);
	for (unsigned int i = 0; i < reader->stream->nr_missing; i++)
		EXPECT_EQ(!strcmp(reader->stream->missing[i].metric, "mem_read_latency_ns"),
			  reader->stream->missing[i].reason == PCM_REASON_BOX_FULL);
	ASSERT_TRUE(reader_tick(reader) && reader_tick(reader));
	EXPECT_EQ(NULL, reader_result(reader, "socket0", "mem_read_latency_ns"));
	EXPECT_TRUE(reader_row(reader, "socket0")->ok);
	EXPECT_TRUE(reader_is_true(reader, "socket0", "mem_busy_percent"));
	EXPECT_TRUE(reader_is_true(reader, "socket0", "mem_page_hit_percent"));
	reader_close(reader);
}

TEST_F(xeon, raw_events_stay_on_the_instances_of_their_pmus)
{
	load("groups=io,power rotate=1 events=" STACK_EVENT "," PCU_EVENT);
	EXPECT_TRUE(sysfs_has("socket0_uncore_iio_0", "event_words"));
	EXPECT_TRUE(sysfs_has("socket0_uncore_pcu", "event_limited"));
	EXPECT_FALSE(sysfs_has("socket0_stack0", "event_words"));
	sysfs_whole_window();
	EXPECT_TRUE(sysfs_is_true("socket0_stack0", "io_read_bytes_per_sec"));
	EXPECT_TRUE(is_near("words", 4 * sysfs_value("socket0_uncore_iio_0", "event_words"),
			    sysfs_value("socket0_stack0", "io_read_bytes")));
}

TEST_F(xeon, a_box_with_no_metric_of_its_own_has_no_directory)
{
	load("groups=power,numa");
	EXPECT_TRUE(sysfs_is_true("socket0", "mem_remote_percent"));
	EXPECT_EQ(0, shell("ls " PCM_SYSFS));
	EXPECT_EQ(0, lines_matching(shell_output(), "slice|uncore"));
	ASSERT_EQ(0, setting_write("groups", "l3:hits"));
	EXPECT_TRUE(sysfs_has("socket0_slice0", "l3_hits_bytes_per_sec"));
	ASSERT_EQ(0, setting_write("groups", "numa"));
	EXPECT_NE(0, access(PCM_SYSFS "/socket0_slice0", F_OK));
}

TEST_HARNESS_MAIN
