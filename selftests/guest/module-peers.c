// SPDX-License-Identifier: GPL-2.0
/*
 * pcm beside perf stat, turbostat and Intel's pcm, on snb-ep. Their windows
 * are not known exactly, so the rates are held still.
 */
#include <math.h>
#include <kselftest_harness.h>
#include "inspect.h"
#include "peers.h"

#define DUMP "pcmdump --format csv --per all --timestamps"
#define PERF "perf stat -a -A -x ';' -e instructions,branches"

/* The peers give counts as rates. */
static double our_value(const struct peer_value *theirs)
{
	char count[sizeof(theirs->metric)] = "";
	const char *suffix = strstr(theirs->metric, "_per_sec");

	if (!suffix || sysfs_has(theirs->instance, theirs->metric))
		return sysfs_value(theirs->instance, theirs->metric);
	memcpy(count, theirs->metric, suffix - theirs->metric);
	return sysfs_value(theirs->instance, count) * SEC /
	       sysfs_value(theirs->instance, "window_ns");
}

/* Returns how many of the tool's values are within 1 % of ours. */
static unsigned int agreed(const char *tool, struct peer_report *report)
{
	const struct peer_value *furthest = report->values;
	unsigned int count = 0;
	double worst = 0;

	for (unsigned int i = 0; i < report->count; i++) {
		const struct peer_value *theirs = &report->values[i];
		double ours = our_value(theirs);
		double error = fabs(theirs->value / ours - 1);

		if (is_near(theirs->metric, theirs->value, ours))
			count++;
		else
			printf("# on %s, which says %s\n", theirs->instance,
			       sysfs_text(theirs->instance, "status"));
		if (error > worst) {
			worst = error;
			furthest = theirs;
		}
	}
	printf("# %s agrees on %u of %u values; %s/%s is furthest, by %.2f %%\n",
	       tool, count, report->count, furthest->instance, furthest->metric,
	       100 * worst);
	free(report);
	return count;
}

FIXTURE(peers) {};

/* Two of the tools cannot take a wrap of a 64-bit counter. */
FIXTURE_SETUP(peers)
{
	module_reload("enable=0");
	rig_steady(true);
	rig_wrap_in(0);
	rig_set_rate("total", RIG_SMIS, 1e4);
	/* An energy register that reads exactly 0 is taken to be absent. */
	rig_sleep(10 * MSEC);
}

FIXTURE_TEARDOWN(peers)
{
	rig_steady(false);
}

TEST_F(peers, perf_stat_agrees)
{
	static const struct peer_event events[] = {
		{ "instructions", "cpu", "instructions_per_sec", 1 },
		{ "msr/aperf/", "cpu", "cycles_per_sec", 1 },
		{ "msr/smi/", "cpu", "smi_per_sec", 1 },
		{ "power/energy-pkg/", "", "package_watts", 1 },
		{ "power/energy-ram/", "", "dram_watts", 1 },
		{ "power/energy-cores/", "", "core_watts", 1 },
		PEER_SNB_EP_BOXES,
		{}
	};
	static const struct peer_event misses[] = {
		{ "cache-references", "cpu", "l2_misses_per_sec", 1 },
		{ "cache-misses", "cpu", "l3_misses_per_sec", 1 },
		{}
	};

	ASSERT_EQ(0, setting_write("enable", "1"));
	EXPECT_EQ(8 * 3 + 2 * (3 + 8 + 4),
		  agreed("perf stat", peer_perf_stat(events, 3)));
	EXPECT_EQ(8 * 2, agreed("perf stat", peer_perf_stat(misses, 1)));
}

TEST_F(peers, turbostat_agrees)
{
	ASSERT_EQ(0, setting_write("enable", "1"));
	EXPECT_EQ(8 * 5 + 4 * 4 + 2 * 8 + 7 + 8,
		  agreed("turbostat", peer_turbostat(3)));
}

/* A line is: CPU, count, unit, event, nanoseconds running, percent running. */
static unsigned int true_lines_of_perf(const char *text, int64_t now)
{
	unsigned int count = 0;

	for (; (text = strstr(text, "CPU")); text++) {
		char cpu[16] = "cpu", event[32];
		double value, ns, percent;

		if (sscanf(text, "CPU%8[0-9];%lf;;%31[a-z];%lf;%lf", cpu + 3,
			   &value, event, &ns, &percent) == 5 && percent == 100)
			count += is_true(cpu, event, value, now - (int64_t)ns,
					 now);
	}
	return count;
}

TEST_F(peers, perf_the_watchdog_and_three_readers_work_at_once)
{
	struct expectation *all = expect_groups("core,socket,link");
	uint64_t nmis = rig_tally("total", RIG_TALLY_PMIS);
	FILE *others;

	expect_flag(all, "pkg_c[89]*,pkg_c10*", CELL_EXPECTED, false);
	module_reload("interval_us=200000");
	others = popen(DUMP " -i 70ms -d 5s -o fast.csv & fast=$!;"
		       DUMP " -i 1s -d 5s -o slow.csv & slow=$!;"
		       PERF " -o perf.txt sleep 4 && wait $fast && wait $slow",
		       "r");
	ASSERT_NE(NULL, others);
	for (int i = 0; i < 25; i++) {
		int64_t end = sysfs_next_tick();
		double count;
		char *window;

		ASSERT_EQ(0, shell("cd " PCM_SYSFS "/total; cat instructions window_ns"));
		count = strtod(shell_output(), &window);
		EXPECT_TRUE(is_true("total", "instructions", count,
				    end - atoll(window), end));
	}
	ASSERT_EQ(0, pclose(others));

	EXPECT_EQ(16, true_lines_of_perf(file_text("perf.txt"), rig_now()))
		comment(file_text("perf.txt"));
	EXPECT_EQ(0, csv_untrue(all, "fast.csv", 70 * MSEC, 3));
	EXPECT_EQ(0, csv_untrue(all, "slow.csv", SEC, 5));
	EXPECT_STREQ("1", file_text("/proc/sys/kernel/nmi_watchdog"));
	EXPECT_LT(nmis, rig_tally("total", RIG_TALLY_PMIS));
}

/* It programs the counters behind the kernel's back, so it goes last, alone. */
TEST_F(peers, intel_pcm_agrees)
{
	struct peer_report *report = peer_intel_pcm(2);

	ASSERT_EQ(0, setting_write("enable", "1"));
	rig_sleep(SEC);
	sysfs_next_tick();
	EXPECT_EQ(8 * 11 + 2 * 20 + 4 + 20, agreed("Intel's pcm", report));
}

TEST_HARNESS_MAIN
