// SPDX-License-Identifier: GPL-2.0
/* The settings, as parameters and live, on snb-ep. */
#include <math.h>
#include <kselftest_harness.h>
#include "inspect.h"

#define MSR_SMI_COUNT	0x34

#define BRANCHES	"cpu/config=0xc4,name=br/"
#define NOT_ON_SNB	"pkg_c[89]*,pkg_c10*"

static const char *const names[] = {
	"interval_us", "groups", "cpus", "events", "enable"
};

/* Sets it one way or the other, from the defaults but for a short interval. */
static int apply(bool live, const char *name, const char *text)
{
	char parameters[256];

	if (live) {
		module_reload("interval_us=%d", long_interval_us());
		return setting_write(name, text);
	}
	if (module_loaded())
		module_unload();
	snprintf(parameters, sizeof(parameters), "interval_us=%d %s=\"%s\"",
		 long_interval_us(), name, text);
	return module_load(parameters);
}

FIXTURE(set) {};

FIXTURE_VARIANT(set) {
	bool live;
};

FIXTURE_VARIANT_ADD(set, as_parameter) { false };
FIXTURE_VARIANT_ADD(set, live) { true };

FIXTURE_SETUP(set)
{
	klog_mark();
}

FIXTURE_TEARDOWN(set) {}

TEST_F(set, interval)
{
	int interval_us = long_interval_us() + 10000;
	char text[16];

	snprintf(text, sizeof(text), "%d", interval_us);
	ASSERT_EQ(0, apply(variant->live, "interval_us", text));
	EXPECT_STREQ(text, setting("interval_us"));
	EXPECT_STREQ(text, file_text("/sys/module/pcm/parameters/interval_us"));
	EXPECT_TRUE(sysfs_is_true("cpu3", "instructions"));
	EXPECT_TRUE(is_near("window", sysfs_value("cpu3", "window_ns"),
			    interval_us * 1e3));
}

TEST_F(set, groups)
{
	static const struct {
		const char *groups, *instance, *metric;
		unsigned int counters;
	} cases[] = {
		{ "socket,link", "socket1_link1", "link_in_bytes", 16 + 8 },
		{ "core,link", "socket1", "ipc", 24 + 8 },
		{ "core,socket", "total", "mem_bytes", 24 + 16 },
	};
	unsigned int others;

	module_reload("enable=0");
	others = counters_programmed();
	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct expectation *all = expect_groups(cases[i].groups);

		if (strstr(cases[i].groups, "socket"))
			expect_flag(all, NOT_ON_SNB, CELL_EXPECTED, false);
		ASSERT_EQ(0, apply(variant->live, "groups", cases[i].groups));
		EXPECT_STREQ(cases[i].groups, setting("groups"));
		EXPECT_EQ(0, sysfs_misfiled(all));
		EXPECT_EQ(others + cases[i].counters, counters_programmed());
		EXPECT_TRUE(sysfs_is_true(cases[i].instance, cases[i].metric));
	}
	ASSERT_EQ(0, apply(variant->live, "groups", "none"));
	EXPECT_FALSE(sysfs_has("total", "instructions"));
	EXPECT_EQ(others, counters_programmed());
}

TEST_F(set, cpus)
{
	uint64_t accesses;
	double sum;

	ASSERT_EQ(0, apply(variant->live, "cpus", "0-1,4"));
	EXPECT_STREQ("0-1,4", setting("cpus"));
	EXPECT_FALSE(sysfs_has("cpu5", "instructions"));
	accesses = rig_accesses("cpu5", RIG_BUS_MSR, MSR_SMI_COUNT, 0);
	EXPECT_TRUE(sysfs_is_true("cpu4", "instructions"));
	sum = sysfs_value("cpu0", "cycles") + sysfs_value("cpu1", "cycles") +
	      sysfs_value("cpu4", "cycles");
	EXPECT_TRUE(sum == sysfs_value("total", "cycles"));
	EXPECT_NE(NULL, strstr(sysfs_text("total", "status"), "cycles:partial"));
	EXPECT_EQ(0, debugfs_lines("counters", " cpu=[23567] "));
	/* No one but a sampler reads this one. */
	EXPECT_EQ(accesses, rig_accesses("cpu5", RIG_BUS_MSR, MSR_SMI_COUNT, 0));
}

TEST_F(set, events)
{
	int64_t end;

	ASSERT_EQ(0, apply(variant->live, "events", BRANCHES));
	EXPECT_STREQ(BRANCHES, setting("events"));
	end = sysfs_whole_window();
	EXPECT_TRUE(is_true("cpu6", "branches", sysfs_value("cpu6", "event_br"),
			    end - long_interval_us() * USEC, end));
	ASSERT_EQ(0, setting_write("events", "\n"));
	EXPECT_FALSE(sysfs_has("cpu6", "event_br"));
}

TEST_F(set, enable)
{
	unsigned int others;

	module_unload();
	others = counters_programmed();
	ASSERT_EQ(0, apply(variant->live, "enable", "0"));
	EXPECT_STREQ("0", setting("enable"));
	EXPECT_EQ(others, counters_programmed());
	EXPECT_TRUE(isnan(sysfs_value("total", "ipc")));
	EXPECT_EQ(variant->live ? ENODATA : ENOENT, errno);
	if (variant->live)
		EXPECT_STREQ("disabled", sysfs_text("total", "status"));

	ASSERT_EQ(0, setting_write("enable", "1"));
	EXPECT_STREQ("ok", sysfs_text("cpu0", "status"));
	EXPECT_TRUE(sysfs_is_true("total", "ipc"));
}

TEST_F(set, messy_spellings)
{
	static const char *const cases[][3] = {
		{ "interval_us", " 2000\r\n", "2000" },
		{ "interval_us", "\t+0020000 ", "20000" },
		{ "groups", "LINK, Core\r\n", "core,link" },
		{ "groups", " socket  L3:Hits,socket,\n", "socket,l3:hits" },
		{ "cpus", " 4, 0-1\r\n", "0-1,4" },
		{ "events", " CPU/ Config = 0XC4 , Name=Br /U\r\n",
		  BRANCHES "u" },
		{ "events", "cpu/name=br,config=196/,\n", BRANCHES },
		{ "enable", " Off\r\n", "0" },
		{ "enable", "Y\n", "1" },
	};

	module_reload("enable=0");
	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *name = cases[i][0], *text = cases[i][1];

		if (variant->live)
			setting_write(name, text);
		else
			module_reload("enable=0 %s=\"%s\"", name, text);
		EXPECT_STREQ(cases[i][2], setting(name));
	}
	EXPECT_EQ(0, klog_count("refused"));
}

static const struct refusal {
	const char *name, *text, *reason;
} refusals[] = {
	{ "interval_us", "99", "100 us to 1 h" },
	{ "interval_us", "3600000001", "100 us to 1 h" },
	{ "interval_us", "0", "100 us to 1 h" },
	/* In nanoseconds, this is 2^64 and one millisecond. */
	{ "interval_us", "18446744073710552", "100 us to 1 h" },
	{ "interval_us", "-1000", "'-1000'" },
	{ "interval_us", "10ms", "'10ms'" },
	{ "interval_us", "1000.5", "'1000.5'" },
	{ "groups", "core,sockets", "'sockets'" },
	{ "groups", "l3:none", "'l3:none'" },
	{ "cpus", "8", "0-7" },
	{ "cpus", "3-1", "'3-1'" },
	{ "cpus", "first", "'first'" },
	{ "events", "branches", "'branches'" },
	{ "events", "cpu/event=0xc4,name=a/", "'event'" },
	{ "events", "cpu/config=zz,name=a/", "'zz'" },
	{ "events", "cpu/config=1/", "name" },
	{ "events", "cpu/config=1,name=a-b/", "name" },
	{ "events", "cpu/config=1,name=abcdefghijklmnopqrstuvwxyz0123456/", "32" },
	{ "events", "cpu/config=1,name=a/x", "'x'" },
	{ "events", "cpu/config=1,name=a/,cpu/config=2,name=a/", "'a'" },
	{ "events", "software/config=1,name=a/", "software" },
	{ "events", "uncore_nope/config=1,name=a/", "uncore_nope" },
	{ "events", "uncore_imc/config=1,name=a/u", "user from kernel" },
	{ "enable", "2", "'2'" },
	{ "enable", "nonsense", "'nonsense'" },
};

static bool is_explained(const struct refusal *refusal)
{
	char regex[128];

	snprintf(regex, sizeof(regex), "^pcm: .*%s refused: .*%s",
		 refusal->name, refusal->reason);
	if (klog_count(regex) == 1)
		return true;
	printf("# '%s' did not log '%s'\n", refusal->text, regex);
	return false;
}

TEST(bad_parameters_are_refused_by_name)
{
	for (int i = 0; i < ARRAY_SIZE(refusals); i++) {
		klog_mark();
		EXPECT_GT(0, apply(false, refusals[i].name, refusals[i].text));
		EXPECT_TRUE(is_explained(&refusals[i]));
		EXPECT_FALSE(module_loaded());
	}
	EXPECT_EQ(-EINVAL, apply(false, "reader_gid", "-2"));
	EXPECT_EQ(1, klog_count("reader_gid refused"));
}

TEST(bad_writes_are_refused_by_name_and_change_nothing)
{
	char interval[16];
	const char *const old[] = { interval, "core,link", "0-6", BRANCHES, "1" };
	struct mark mark;

	snprintf(interval, sizeof(interval), "%d", long_interval_us());
	module_reload("interval_us=%s groups=%s cpus=%s events=%s", old[0],
		      old[1], old[2], old[3]);
	mark = total_mark("cpu1", "l3_misses");
	for (int i = 0; i < ARRAY_SIZE(refusals); i++) {
		klog_mark();
		EXPECT_GT(0, setting_write(refusals[i].name, refusals[i].text));
		EXPECT_TRUE(is_explained(&refusals[i]));
		for (int j = 0; j < ARRAY_SIZE(names); j++)
			EXPECT_STREQ(old[j], setting(names[j]));
	}
	EXPECT_TRUE(total_kept_count(&mark));
	EXPECT_TRUE(sysfs_is_true("cpu1", "l3_misses"));
}

TEST(defaults)
{
	static const char *const values[] = {
		"1000000", "core,socket,link", "0-7", "none", "1"
	};

	module_reload("%s", "");
	for (int i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_STREQ(values[i], setting(names[i]));
}

TEST(shortest_interval)
{
	int64_t start, slept, interval = shortest_interval_ns();
	double windows, window;

	rig_steady(true);
	module_reload("interval_us=%lld groups=core", interval / USEC);
	rig_sleep(50 * interval);
	start = rig_now();
	windows = -sysfs_value("cpu3", "sequence");
	slept = -rig_now();
	rig_sleep(300 * interval);
	slept += rig_now();
	windows += sysfs_value("cpu3", "sequence");

	/* The reads take time too, and either may come just before a late tick. */
	EXPECT_LE(slept / interval - 1, (int64_t)windows);
	EXPECT_GE((rig_now() - start) / interval + 2, (int64_t)windows);
	window = sysfs_value("cpu3", "window_ns");
	EXPECT_TRUE(window > 0.5 * interval && window < 1.5 * interval);
	EXPECT_TRUE(is_true("cpu3", "ipc", sysfs_value("cpu3", "ipc"), start,
			    rig_now()));
	rig_steady(false);
}

TEST(longest_interval)
{
	module_reload("interval_us=3600000000");
	EXPECT_STREQ("3600000000", setting("interval_us"));
	EXPECT_EQ(1, debugfs_lines("samplers", "interval_ns=3600000000000 "));
	EXPECT_STREQ("ok", sysfs_text("total", "status"));
	EXPECT_TRUE(sysfs_value("total", "ipc") > 0);
}

TEST_HARNESS_MAIN
