// SPDX-License-Identifier: GPL-2.0
/* pcmdump's default command, on snb-ep. */
#include <math.h>
#include <kselftest_harness.h>
#include "inspect.h"

#define CSV "pcmdump --format csv --timestamps "

static unsigned int lines(const char *regex)
{
	return lines_matching(shell_output(), regex);
}

static bool row_is_true(const char *instance, const char *metric)
{
	struct span span = csv_span(shell_output(), instance);

	return is_true(instance, metric,
		       csv_value(shell_output(), instance, metric), span.start,
		       span.end);
}

FIXTURE(pcmdump) {};

FIXTURE_SETUP(pcmdump)
{
	module_reload("enable=0 interval_us=50000");
}

FIXTURE_TEARDOWN(pcmdump)
{
	if (!__test_passed(_metadata))
		comment(shell_output());
}

TEST_F(pcmdump, interval_count_and_duration)
{
	static const char *const options[] = {
		"-i 20ms -n 5", "-i 0.02 -d 0.1s", "-i ' 20000US' -d 90MS",
		"--interval=0.02s --count 5 --duration 1m",
	};

	for (int i = 0; i < ARRAY_SIZE(options); i++) {
		ASSERT_EQ(0, shell(CSV "%s", options[i]));
		EXPECT_EQ(5, lines(",total,"));
		EXPECT_EQ(1 + 5 * 3, lines("."));
		EXPECT_TRUE(is_near("window", csv_value(shell_output(), "total",
							"window_ns"), 20e6));
	}
}

TEST_F(pcmdump, the_module_s_settings_are_the_defaults)
{
	ASSERT_EQ(0, setting_write("groups", "link"));
	ASSERT_EQ(0, shell(CSV "-n 2"));
	EXPECT_TRUE(is_near("window", csv_value(shell_output(), "total",
						"window_ns"), 50e6));
	EXPECT_TRUE(row_is_true("total", "link_in_bytes"));
	EXPECT_EQ(0, lines("ipc"));
}

TEST_F(pcmdump, groups)
{
	ASSERT_EQ(0, shell(CSV "-n 1 -g 'Socket, LINK'"));
	EXPECT_TRUE(row_is_true("socket0", "mem_bytes"));
	EXPECT_TRUE(row_is_true("socket1", "link_out_bytes"));
	EXPECT_EQ(0, lines("ipc"));
	EXPECT_STREQ("core,socket,link", setting("groups"));
}

TEST_F(pcmdump, cpus)
{
	const char *csv;

	ASSERT_EQ(0, shell(CSV "-n 1 -g core -C 1,6-7 --per cpu,total"));
	csv = shell_output();
	EXPECT_EQ(3, lines(",cpu[0-9],"));
	EXPECT_TRUE(row_is_true("cpu1", "instructions"));
	EXPECT_TRUE(row_is_true("cpu7", "c6_percent"));
	EXPECT_EQ(1, lines(",total,.*cycles:partial"));
	EXPECT_TRUE(csv_value(csv, "total", "cycles") ==
		    csv_value(csv, "cpu1", "cycles") +
		    csv_value(csv, "cpu6", "cycles") +
		    csv_value(csv, "cpu7", "cycles"));
}

TEST_F(pcmdump, per)
{
	static const struct {
		const char *kind, *regex;
		unsigned int count;
	} kinds[] = {
		{ "cpu", ",cpu[0-7],", 8 },
		{ "core", ",socket[01]_core[01],", 4 },
		{ "socket", ",socket[01],", 2 },
		{ "total", ",total,", 1 },
		{ "channel,link", "_(channel[0-3]|link[01]),", 12 },
		{ "all", "^[0-9]", 27 },
	};

	for (int i = 0; i < ARRAY_SIZE(kinds); i++) {
		ASSERT_EQ(0, shell(CSV "-n 1 --per %s", kinds[i].kind));
		EXPECT_EQ(kinds[i].count, lines(kinds[i].regex));
		EXPECT_EQ(kinds[i].count + 1, lines("."));
	}
}

TEST_F(pcmdump, show_and_output)
{
	ASSERT_EQ(0, shell(CSV "-n 1 --show mem_bytes,IPC -o out.csv"));
	EXPECT_STREQ("", shell_output());
	ASSERT_EQ(0, shell("cat out.csv"));
	EXPECT_EQ(1, lines("^time_s,instance,window_ns,status,mem_bytes,ipc,monotonic_ns,"));
	EXPECT_TRUE(row_is_true("total", "mem_bytes"));
	EXPECT_TRUE(row_is_true("socket1", "ipc"));
}

TEST_F(pcmdump, the_table_fits_80_columns)
{
	ASSERT_EQ(0, shell("pcmdump -n 1"));
	EXPECT_EQ(0, lines(".{81}"));
	EXPECT_EQ(1, lines("^instance .* ipc "));
	ASSERT_EQ(0, shell("pcmdump -n 2 -i 1ms --per all -g %s -e r00c4",
			   "core,socket,link,l3:bounces"));
	EXPECT_EQ(0, lines(".{81}"));
	EXPECT_LE(2, lines("^socket1_channel3 "));
}

TEST_F(pcmdump, the_table_is_true)
{
	double ipc = NAN, gigabytes = NAN;
	const char *row;
	int64_t start;

	rig_steady(true);
	start = rig_now();
	EXPECT_EQ(0, shell("pcmdump -n 1 --show ipc,mem_bytes_per_sec"));
	row = strstr(shell_output(), "socket1 ") ?: "";
	if (sscanf(row, "socket1 %lf %lfG", &ipc, &gigabytes) != 2)
		TH_LOG("the table has no such row");
	EXPECT_TRUE(is_true("socket1", "ipc", ipc, start, rig_now()));
	EXPECT_TRUE(is_true("socket1", "mem_bytes_per_sec", gigabytes * 1e9,
			    start, rig_now()));
	rig_steady(false);
}

TEST_F(pcmdump, bad_usage_names_the_cause)
{
	static const char *const cases[][2] = {
		{ "-i 19us", "20us" }, { "-i 61m", "1h" },
		{ "-i soon", "soon" }, { "-n 0", "count" },
		{ "-g sockets", "sockets" }, { "-C 8", "CPU 8" },
		{ "--per rack", "rack" }, { "--show icp", "icp" },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(2, shell("pcmdump -n 1 %s 2>&1 >out", cases[i][0]));
		ASSERT_LE(1, lines(cases[i][1]));
		EXPECT_STREQ("", file_text("out"));
	}
}

/* Loading takes long on some kernels, so this waits for the first row. */
#define DURING_A_RUN(command) \
	"rm -f rows; " CSV "-i 100ms -n 5 >rows & " \
	"until grep -qs total rows; do sleep 0.02; done; " command "; wait $! && cat rows"

TEST_F(pcmdump, it_loads_the_module_as_modprobe_does_and_unloads_it)
{
	ASSERT_EQ(0, module_unload());
	ASSERT_EQ(0, shell(DURING_A_RUN("cat " PCM_SYSFS "/enable >enable")));
	EXPECT_STREQ("1", file_text("enable"));
	EXPECT_TRUE(row_is_true("total", "ipc"));
	EXPECT_FALSE(module_loaded());
}

TEST_F(pcmdump, it_leaves_a_module_that_is_not_idle_or_not_its_own)
{
	ASSERT_EQ(0, shell("pcmdump -n 1"));
	ASSERT_EQ(0, module_unload());
	ASSERT_EQ(0, shell(DURING_A_RUN("echo 1 >" PCM_SYSFS "/enable")));
	ASSERT_EQ(0, module_unload());
	ASSERT_EQ(0, shell(DURING_A_RUN("exec 3</dev/pcm")));
	EXPECT_TRUE(module_loaded());
}

TEST_F(pcmdump, it_tells_others_than_root_what_to_do)
{
	static const char command[] = "su nobody -c '/usr/bin/pcmdump -n 1'";

	EXPECT_EQ(1, shell(command));
	EXPECT_EQ(1, lines("permission.*root.*reader_gid"));
	ASSERT_EQ(0, module_unload());
	EXPECT_EQ(1, shell(command));
	EXPECT_EQ(1, lines("not loaded.*modprobe pcm"));
	EXPECT_FALSE(module_loaded());
}

TEST_HARNESS_MAIN
