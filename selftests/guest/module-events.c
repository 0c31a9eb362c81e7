// SPDX-License-Identifier: GPL-2.0
/* Raw events, and L3 profiles that compete for a box, on snb-ep. */
#include <math.h>
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"

#define CSV	"pcmdump --format csv --timestamps --per all -i 60ms -n 1 "
#define USER	RIG_USER_SHARE
#define KERNEL	(1 - RIG_USER_SHARE)
#define WINDOW	(60 * MSEC)

/* The config is worked out by hand from the vendor's layout of the register. */
static const struct event {
	const char *pmu, *fields, *modes;
	uint64_t config, config1;
	const char *instance;
	enum rig_quantity quantity;
	double scale;
	bool unlisted;
} events[] = {
#define CORE(fields, modes, config, quantity, ...) \
	{ "cpu", fields, modes, config, 0, "cpu5", RIG_##quantity, __VA_ARGS__ }
	CORE("event=0xc4", "", 0xc4, BRANCHES, 1),
	CORE("event=0xd1,umask=0x2", "", 0x2d1, L2_HITS, 1),
	CORE("event=0xc4", "u", 0xc4, BRANCHES, USER),
	CORE("event=0xc0", "k", 0xc0, INSTRUCTIONS, KERNEL),
	CORE("event=0xd,umask=3,cmask=1", "", 0x100030d, RECOVERY, 1),
	CORE("event=0xc4,edge", "", 0x400c4, CYCLES, 1, true),
	CORE("event=0xc4,inv", "", 0x8000c4, CYCLES, 1, true),
	CORE("event=0xa2,umask=0xf1,edge,inv,cmask=255", "u", 0xff84f1a2,
	     CYCLES, USER, true),
	{ "uncore_imc", "event=4,umask=3", "", 0x304, 0,
	  "socket1_channel2", RIG_READ_BYTES, 1.0 / 64 },
	{ "uncore_imc", "event=4,umask=0xc", "", 0xc04, 0,
	  "total", RIG_WRITE_BYTES, 1.0 / 64 },
	{ "uncore_imc_1", "event=1,edge,inv,thresh=5", "", 0x5840001, 0,
	  "socket0_channel1", RIG_CHANNEL_CLOCKS, 1, true },
	{ "uncore_qpi", "event=0x102,umask=8", "", 0x200802, 0,
	  "socket1_link1", RIG_LINK_IN_BYTES, 0.875 / 8 },
	{ "uncore_cbox", "event=0x34,umask=3,filter_state=0x1e", "", 0x334,
	  0x780000, "socket0_slice1", RIG_SLICE_HITS, 1 },
	{ "uncore_cbox", "event=0x34,umask=3,filter_state=1", "", 0x334,
	  0x40000, "socket1", RIG_SLICE_MISSES, 1 },
	{ "uncore_cbox", "event=0x35,umask=1,filter_opc=0x182", "", 0x135,
	  0xc1000000, "socket1_slice0", RIG_READ_INSERTS, 1 },
	/* The CPU tables have no row for these. */
	{ "uncore_pcu", "event=0x80,occ_sel=1", "", 0x4080, 0,
	  "socket1_uncore_pcu", RIG_UNCORE_CLOCKS, 1, true },
	{ "uncore_ha", "event=1,umask=3", "", 0x301, 0,
	  "socket0_uncore_ha", RIG_UNCORE_CLOCKS, 1, true },
	{ "uncore_ubox", "event=0x42,umask=8", "", 0x842, 0,
	  "total", RIG_UNCORE_CLOCKS, 1, true },
	{}
};

static bool counted(const struct event *event, double value, struct span span)
{
	char *unit = strdupa(event->instance), *box = strstr(unit, "_uncore");
	double share = event->unlisted ? rig_unlisted_share(event->config) : 1;

	if (box)
		*box = '\0';
	return is_near(event->fields, value, share * event->scale *
		       rig_count(unit, event->quantity, span.start, span.end));
}

static bool row_is_true(const char *instance, const char *column,
			const char *metric)
{
	struct span span = csv_span(shell_output(), instance);

	return is_true(instance, metric,
		       csv_value(shell_output(), instance, column), span.start,
		       span.end);
}

static unsigned int lines(const char *regex)
{
	return lines_matching(shell_output(), regex);
}

FIXTURE(raw) {
	unsigned int others;	/* counters that are not ours */
};

FIXTURE_SETUP(raw)
{
	module_reload("interval_us=%d groups=none", long_interval_us());
	self->others = counters_programmed();
	klog_mark();
}

FIXTURE_TEARDOWN(raw)
{
	if (!__test_passed(_metadata))
		comment(shell_output());
}

TEST_F(raw, every_field_through_pcmdump)
{
	for (const struct event *each = events; each->pmu; each++) {
		ASSERT_EQ(0, shell(CSV "-e %s/%s,name=x/%s", each->pmu,
				   each->fields, each->modes));
		EXPECT_TRUE(counted(each, csv_value(shell_output(),
						    each->instance, "event_x"),
				    csv_span(shell_output(), each->instance)));
	}
	EXPECT_EQ(self->others, counters_programmed());
}

TEST_F_TIMEOUT(raw, every_field_through_the_setting, 60)
{
	int64_t window = long_interval_us() * USEC;

	for (const struct event *each = events; each->pmu; each++) {
		char text[128];
		int64_t end;

		snprintf(text, sizeof(text), "%s/config=%lu,config1=%lu,name=x/%s",
			 each->pmu, each->config, each->config1, each->modes);
		ASSERT_EQ(0, setting_write("events", text))
			TH_LOG("%s", text);
		end = sysfs_whole_window();
		EXPECT_TRUE(counted(each, sysfs_value(each->instance, "event_x"),
				    (struct span){ end - window, end }));
	}
}

TEST_F(raw, pcmdump_list_writes_the_setting)
{
	ASSERT_EQ(0, shell("pcmdump list -e cpu/event=0xc4,edge,name=x/u >"
			   PCM_SYSFS "/events"));
	EXPECT_STREQ("cpu/config=0x400c4,name=x/u", setting("events"));
}

TEST_F(raw, a_list_of_cpus_read_as_one_snapshot)
{
	const char *csv;

	ASSERT_EQ(0, shell(CSV "-C 2,7 -e %s -e %s -e %s",
			   "cpu/event=0xc4,name=all/",
			   "cpu/event=0xc4,name=user/u",
			   "cpu/event=0xc4,name=kernel/k"));
	csv = shell_output();
	EXPECT_EQ(2, lines(",cpu[0-9],"));
	EXPECT_TRUE(row_is_true("cpu2", "event_all", "branches"));
	EXPECT_TRUE(row_is_true("cpu7", "event_all", "branches"));
	/* A microsecond between the reads would be 2 in 100,000. */
	EXPECT_TRUE(fabs((csv_value(csv, "total", "event_user") +
			  csv_value(csv, "total", "event_kernel")) /
			 csv_value(csv, "total", "event_all") - 1) < 0.00002);

	ASSERT_EQ(0, setting_write("cpus", "2,7"));
	ASSERT_EQ(0, setting_write("events", "cpu/config=0xc4,name=x/"));
	EXPECT_EQ(self->others + 2, counters_programmed());
	EXPECT_TRUE(sysfs_has("cpu7", "event_x"));
	EXPECT_FALSE(sysfs_has("cpu6", "event_x"));
}

TEST_F(raw, the_same_event_shares_a_slot)
{
	static const struct pcm_event shared[] = {
		{ "cpu", "misses", { 0x412e } },
		/* With the bits that perf owns */
		{ "cpu", "branches", { 0x5300c4 } },
		{ "uncore_imc", "reads", { 0x304 } },
	};
	struct pcm_config config = { WINDOW, .events = (uintptr_t)shared,
				     .nr_events = ARRAY_SIZE(shared) };
	struct reader *reader;
	unsigned int before;

	module_reload("events=cpu/config=0xc4,name=a/,cpu/config=0xc5,name=b/");
	before = counters_programmed();
	reader = reader_start(&config);
	ASSERT_NE(NULL, reader)
		TH_LOG("%s", config.error);
	EXPECT_EQ(before, counters_programmed());
	EXPECT_EQ(8 * 3, debugfs_lines("counters", "pmu=.* users=2 "));

	/* All four general counters are in use, and this needs two. */
	ASSERT_EQ(0, shell(CSV "-e r412e,r00c5,cpu/event=0xc4,name=c/"));
	EXPECT_TRUE(row_is_true("cpu3", "event_r412e", "l3_misses"));
	EXPECT_TRUE(row_is_true("socket1", "event_c", "branches"));
	/* Another mode is another event. */
	EXPECT_EQ(1, shell(CSV "-e r412e:u"));
	reader_close(reader);
}

TEST_F(raw, a_request_that_does_not_fit_fails_whole)
{
	static const char request[] =
		CSV "--exact -e uncore_pcu/event=0/,r00c4,r00c5,cpu/event=0xa2,name=third/";
	struct reader *reader;
	unsigned int before;
	struct mark mark;

	module_reload("interval_us=%d", long_interval_us());
	reader = reader_open(WINDOW, GROUP(CORE));
	mark = total_mark("total", "l3_misses");
	before = counters_programmed();

	EXPECT_EQ(1, shell(request));
	EXPECT_EQ(1, lines("."));
	EXPECT_EQ(1, lines("'third'.* PMU cpu .*held by.* sysfs sampler.*fewer.*enable"));
	EXPECT_EQ(1, lines("held by.* pid [0-9]+ sampler"));
	EXPECT_EQ(before, counters_programmed());
	EXPECT_TRUE(total_kept_count(&mark));
	reader_stop(reader);
	while (reader_tick(reader) && !reader->stream->closing) {
		EXPECT_TRUE(reader_row(reader, "total")->ok);
		EXPECT_TRUE(reader_is_true(reader, "cpu0", "l3_misses"));
	}
	reader_close(reader);

	/* The remedy works. */
	ASSERT_EQ(0, setting_write("enable", "0"));
	EXPECT_EQ(0, shell(request));
}

static bool all_ok_for_two_windows(const char *instance)
{
	bool ok = true;

	for (int i = 0; i < 3; i++) {
		const char *status = sysfs_text(instance, "status");

		if (strcmp(status, "ok") != 0) {
			printf("# %s says %s\n", instance, status);
			ok = false;
		}
		sysfs_next_tick();
	}
	return ok;
}

#define THREE_EVENTS \
	"cpu/config=1,name=a/,cpu/config=2,name=b/,cpu/config=3,name=third/"

TEST_F(raw, a_setting_that_does_not_fit_fails_whole)
{
	unsigned int before;

	module_reload("interval_us=%d", long_interval_us());
	before = counters_programmed();
	EXPECT_EQ(-EBUSY, setting_write("events", THREE_EVENTS));
	EXPECT_EQ(1, klog_count("events refused: event .* does not fit on PMU cpu .*fewer"));
	EXPECT_STREQ("none", setting("events"));
	EXPECT_FALSE(sysfs_has("cpu0", "event_a"));
	sysfs_next_tick();
	EXPECT_TRUE(sysfs_is_true("total", "l3_misses"));
	EXPECT_EQ(before, counters_programmed());
}

TEST_F(raw, a_setting_that_does_not_fit_costs_no_count)
{
	struct mark mark;

	module_reload("interval_us=%d", long_interval_us());
	mark = total_mark("total", "l3_misses");
	EXPECT_EQ(-EBUSY, setting_write("events", THREE_EVENTS));
	EXPECT_TRUE(all_ok_for_two_windows("total"));
	EXPECT_TRUE(total_kept_count(&mark));
}

/* The value of a field on the line that starts so. */
static uint64_t read_back(const char *start, const char *field)
{
	const char *line = strstr(file_text(PCM_DEBUGFS "/counters"), start);
	const char *found = line ? strstr(line, field) : NULL;

	return found ? strtoull(found + strlen(field), NULL, 0) : ~0ULL;
}

TEST_F(raw, debugfs_reads_the_controls_back)
{
	static const char decoded[] =
		"^cpu.* event=0xa2 umask=0xf1 user=0 kernel=1 edge=1 inv=1 cmask=7 int=1 enable=1";
	static const char core[] = "cpu6: cpu=6 pmu=cpu";
	static const char cbo[] = "socket1_slice1: cpu=4";
	uint64_t address, reads;

	module_reload("groups=none events=%s,%s,%s",
		      "cpu/config=0x0784f1a2,name=a/k",
		      "uncore_cbox/config=0x0137,name=b/",
		      "uncore_pcu/config=0x0004000b,name=c/");
	EXPECT_EQ(8, debugfs_lines("counters", decoded));
	EXPECT_EQ(4, debugfs_lines("counters",
				   "_slice.* event=0x37 umask=0x1 .*enable=1"));
	EXPECT_EQ(2, debugfs_lines("counters",
				   "_uncore_pcu:.* event=0xb umask=0x0 .*edge=1"));

	address = read_back(core, " msr=");
	EXPECT_EQ(0x186 + read_back(core, " slot="), address);
	EXPECT_EQ(0x07d6f1a2, msr_read(6, address));
	reads = rig_accesses("cpu6", RIG_BUS_MSR, (int64_t)address, 0);
	EXPECT_EQ(0x07d6f1a2, read_back(core, " control="));
	EXPECT_LT(reads, rig_accesses("cpu6", RIG_BUS_MSR, (int64_t)address, 0));

	address = read_back(cbo, " msr=");
	EXPECT_EQ(0xd30 + read_back(cbo, " slot="), address);
	EXPECT_EQ(msr_read(4, address), read_back(cbo, " control="));
}

TEST_F(raw, sysfs_goes_from_one_profile_to_another)
{
	static const char *const profiles[][2] = {
		{ "l3:hits", "l3_hits_bytes_per_sec" },
		{ "l3:misses", "l3_misses_bytes_per_sec" },
		{ "l3:read-latency", "l3_read_latency_ns" },
		{ "l3:miss-latency", "l3_miss_busy_percent" },
		{ "l3:ingress", "l3_ingress_busy_percent" },
		{ "l3:writebacks", "l3_writeback_bytes_per_sec" },
		{ "l3:requests", "l3_request_depth" },
		{ "l3:bounces", "l3_ack_ring_up_percent" },
		{ "l3:hits", "l3_hits_bytes_per_sec" },
	};

	for (int i = 0; i < ARRAY_SIZE(profiles); i++) {
		ASSERT_EQ(0, setting_write("groups", profiles[i][0]));
		EXPECT_TRUE(sysfs_value("total", profiles[i][1]) > 0);
		EXPECT_TRUE(sysfs_is_true("socket1_slice1", profiles[i][1]));
		EXPECT_FALSE(i && sysfs_has("total", profiles[i - 1][1]));
	}
}

TEST_F(raw, a_change_of_profile_costs_the_other_groups_no_count)
{
	struct mark core, memory;

	ASSERT_EQ(0, setting_write("groups", "core,socket,l3:hits"));
	core = total_mark("total", "instructions");
	memory = total_mark("total", "mem_bytes");
	for (int i = 0; i < 4; i++) {
		ASSERT_EQ(0, setting_write("groups", "core,socket,l3:misses"));
		ASSERT_EQ(0, setting_write("groups", "core,socket,l3:hits"));
	}
	EXPECT_TRUE(total_kept_count(&core));
	EXPECT_TRUE(total_kept_count(&memory));
}

TEST_F(raw, two_filters_in_one_box_are_refused)
{
	static const char reason[] = "uncore_cbox.*filter.*one profile at a time";

	EXPECT_EQ(1, shell(CSV "--exact -g l3:hits,l3:misses"));
	EXPECT_EQ(1, lines(reason));
	EXPECT_EQ(self->others, counters_programmed());

	ASSERT_EQ(0, setting_write("groups", "l3:hits"));
	EXPECT_EQ(1, shell(CSV "--exact -g l3:misses"));
	EXPECT_EQ(1, lines(reason));
	EXPECT_EQ(1, lines("sysfs sampler"));

	EXPECT_EQ(-EBUSY, setting_write("groups", "l3:hits,l3:misses"));
	EXPECT_EQ(1, klog_count(reason));
	EXPECT_STREQ("l3:hits", setting("groups"));
	sysfs_next_tick();
	EXPECT_TRUE(sysfs_is_true("total", "l3_hits_bytes_per_sec"));
}

TEST(a_refusal_is_whole_however_many_hold_the_counters)
{
	struct pcm_event many[8];
	struct pcm_config config = {
		SEC, .events = (uintptr_t)many, .nr_events = ARRAY_SIZE(many)
	};

	for (int i = 0; i < ARRAY_SIZE(many); i++) {
		many[i] = (struct pcm_event){ "cpu", .config = { 0x100 * i + 0xc4 } };
		memset(many[i].name, 'a' + i, PCM_MAX_EVENT_NAME);
	}
	module_reload("groups=core");
	reader_open(SEC, GROUP(CORE));
	for (int holders = 3; holders <= 5; holders++) {
		char regex[160];

		reader_open(SEC, GROUP(CORE));
		ASSERT_EQ(NULL, reader_start(&config));
		snprintf(regex, sizeof(regex),
			 "events\\), %d more, the rest of this request.*nmi_watchdog\\)$",
			 holders - 2);
		EXPECT_EQ(1, lines_matching(config.error, regex))
			TH_LOG("%s", config.error);
	}
}

TEST_HARNESS_MAIN
