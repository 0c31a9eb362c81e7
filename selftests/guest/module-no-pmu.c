// SPDX-License-Identifier: GPL-2.0
/* On the machine nopmu, which has nothing to count but its TSC. */
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"

TEST(it_loads_and_says_what_is_missing_and_why)
{
	module_unload();
	klog_mark();
	ASSERT_EQ(0, module_load(""));
	EXPECT_EQ(1, klog_count("^pcm: no .*instructions.*: .*no core PMU"));
	EXPECT_EQ(1, klog_count("^pcm: no .*package_joules.*: .*hypervisor"));
	EXPECT_EQ(1, klog_count("^pcm: no .*mem_bytes.*: .*hypervisor"));
	EXPECT_GE(8, klog_count("^pcm: "));
}

TEST(no_metric_is_made_up)
{
	struct expectation *all = expect_groups("core,socket,link");

	module_reload("interval_us=50000");
	expect_flag(all, "*", CELL_EXPECTED, false);
	EXPECT_EQ(0, sysfs_misfiled(all));
	sysfs_next_tick();
	sysfs_next_tick();
	EXPECT_TRUE(is_near("window", sysfs_value("cpu1", "window_ns"), 50e6));
}

TEST(the_stream_has_the_tsc_and_a_reason_for_each_metric)
{
	struct expectation *all = expect_groups("core,socket,link");
	const struct pcm_sample_record *sample;
	const struct pcm_stream *stream;
	struct reader *reader;

	module_reload("enable=0");
	reader = reader_open(10 * MSEC, PCM_GROUPS_DEFAULT);
	stream = reader->stream;
	for_each_cell(cell, all) {
		unsigned int reasons = 0;

		for (unsigned int i = 0; i < stream->nr_missing; i++)
			reasons += !strcmp(stream->missing[i].metric,
					   cell->metric) &&
				   *stream->missing[i].text;
		ASSERT_EQ(1, reasons)
			TH_LOG("%s", cell->metric);
	}

	while (reader_record(reader) != PCM_STEP_SAMPLE)
		ASSERT_FALSE(stream->closing);
	sample = stream->sample;
	ASSERT_EQ(PCM_Q_TSC, stream->instance->columns[0].quantity);
	EXPECT_TRUE(is_near("TSC", (double)sample->values[0],
			    rig_count("cpu0", RIG_TSC, (s64)sample->start_ns,
				      (s64)sample->end_ns)));
	reader_close(reader);
}

TEST(a_raw_event_is_refused)
{
	module_reload("%s", "");
	klog_mark();
	EXPECT_GT(0, setting_write("events", "cpu/config=0xc0,name=mine/"));
	EXPECT_EQ(1, klog_count("events refused: .*'mine'.*PMU"));
	EXPECT_EQ(0, module_unload());
}

TEST_HARNESS_MAIN
