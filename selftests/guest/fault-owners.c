// SPDX-License-Identifier: GPL-2.0
/* Others use the counters too; snb-ep, two threads a socket. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <kselftest_harness.h>
#include "truth.h"
#include "watch.h"

#define COUNTERS	4
#define BRANCHES	0x00c4
#define READS		0x0304
#define L3_MISSES	0x412e
#define ENABLE		(1 << 22)

#define MSR_EVENT_SELECT	0x186
#define MSR_FIXED_CTRL		0x38d
#define MSR_GLOBAL_CTRL		0x38f

#define WATCHDOG	"/proc/sys/kernel/nmi_watchdog"
#define TAKEN_LINE	"pcm: counters taken"
#define WITH_CPU1	"@(cpu1|socket0|socket0_core0|total)"

struct holder {
	int fd;
	int64_t start;
};

static void hold(struct holder *holder, const char *pmu, uint64_t config, int cpu)
{
	const char *type = file_text("/sys/bus/event_source/devices/%s/type", pmu);
	struct perf_event_attr attr = {
		.type = strtoul(type, NULL, 10),
		.size = sizeof(attr),
		.config = config,
		.pinned = 1,
	};

	holder->fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
	holder->start = rig_now();
}

/* Returns whether perf has counted the truth. */
static bool let_go(const struct holder *holder, const char *instance,
		   const char *metric, double scale)
{
	uint64_t count = 0;
	bool counted = read(holder->fd, &count, sizeof(count)) > 0 &&
		       is_true(instance, metric, (double)count * scale,
			       holder->start, rig_now());

	close(holder->fd);
	return counted;
}

FIXTURE(owners) {};

FIXTURE_SETUP(owners)
{
	machine_mend();
}

FIXTURE_TEARDOWN(owners)
{
	file_write("1", WATCHDOG);
}

TEST_F(owners, perf_holds_the_counters_first)
{
	struct holder core[COUNTERS], box[COUNTERS];

	for (int i = 0; i < COUNTERS; i++) {
		hold(&core[i], "cpu", BRANCHES, 1);
		hold(&box[i], "uncore_imc_2", READS, 2);
	}
	watch_start(SEC, "");
	watch_windows(5);
	EXPECT_TRUE(shows("@(cpu1/l3_misses|socket1_channel2/*)", "taken"));
	EXPECT_TRUE(shows("total/@(l3_misses|" MEMORY ")", "partial"));

	for (int i = 0; i < COUNTERS; i++) {
		EXPECT_TRUE(let_go(&core[i], "cpu1", "branches", 1));
		EXPECT_TRUE(let_go(&box[i], "socket1_channel2", "mem_read_bytes",
				   64));
	}
	watch_windows(3);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok("*/!(l3_misses|" MEMORY ")"));
	EXPECT_EQ(1, klog_count(TAKEN_LINE));
	EXPECT_TRUE(watch_end());
}

TEST_F(owners, the_watchdog_is_toggled)
{
	struct holder perf;

	ASSERT_EQ(0, file_write("0", WATCHDOG));
	watch_start(200 * MSEC, "");
	hold(&perf, "cpu", BRANCHES, 1);
	klog_mark();
	for (int i = 1; i <= 5; i++) {
		ASSERT_EQ(0, file_write(i % 2 ? "1" : "0", WATCHDOG));
		watch_windows(1);
		/* The watchdog's counter is fixed counter 1. */
		for (unsigned int cpu = 0; cpu < 4; cpu++)
			EXPECT_EQ(i % 2, !!(msr_read(cpu, MSR_FIXED_CTRL) & 0x30));
	}
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(let_go(&perf, "cpu1", "branches", 1));
	EXPECT_EQ(0, klog_count("pcm: "));
	EXPECT_TRUE(watch_end());
}

static uint32_t control_of_l3_misses(void)
{
	for (uint32_t i = 0; i < COUNTERS; i++)
		if ((msr_read(1, MSR_EVENT_SELECT + i) & (ENABLE | 0xffff)) ==
		    (ENABLE | L3_MISSES))
			return MSR_EVENT_SELECT + i;
	abort();
}

/* At the default interval, not even the window of the change is wrong. */
static bool recovers_from(uint32_t msr, uint64_t flip, const char *metric)
{
	bool flagged;

	msr_write(1, msr, msr_read(1, msr) ^ flip);
	watch_windows(1);
	flagged = shows(metric, "taken");
	watch_windows(2);
	return flagged && shows(ALL, "ok") &&
	       stayed_ok("!(" WITH_CPU1 "/" CORE_EVENTS ")") &&
	       klog_count(TAKEN_LINE) == 1 && watch_end();
}

TEST_F(owners, a_tool_selects_another_event)
{
	struct holder perf;

	watch_start(SEC, "");
	hold(&perf, "cpu", BRANCHES, 1);
	EXPECT_TRUE(recovers_from(control_of_l3_misses(), L3_MISSES ^ 0x3c,
				  "cpu1/l3_misses"));
	EXPECT_TRUE(let_go(&perf, "cpu1", "branches", 1));
}

TEST_F(owners, a_tool_stops_a_counter)
{
	watch_start(SEC, "");
	EXPECT_TRUE(recovers_from(control_of_l3_misses(), ENABLE,
				  "cpu1/l3_misses"));
}

TEST_F(owners, a_tool_limits_a_fixed_counter_to_user_mode)
{
	watch_start(SEC, "");
	EXPECT_TRUE(recovers_from(MSR_FIXED_CTRL, 1, "cpu1/instructions"));
}

/* Without the watchdog, whose interrupt would turn them on again */
TEST_F(owners, a_tool_stops_every_counter)
{
	ASSERT_EQ(0, file_write("0", WATCHDOG));
	watch_start(SEC, "");
	EXPECT_TRUE(recovers_from(MSR_GLOBAL_CTRL, msr_read(1, MSR_GLOBAL_CTRL),
				  "cpu1/" CORE_EVENTS));
}

TEST_F(owners, at_short_intervals_it_is_found_within_a_second)
{
	uint32_t msr;

	watch_start(200 * MSEC, "");
	msr = control_of_l3_misses();
	watch_excuse(WITH_CPU1 "/l3_misses");
	msr_write(1, msr, msr_read(1, msr) ^ ENABLE);
	watch_windows(5);
	EXPECT_TRUE(showed("cpu1/l3_misses", "taken", 1, 1));
	watch_excuse(NULL);
	watch_windows(2);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
