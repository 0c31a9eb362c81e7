// SPDX-License-Identifier: GPL-2.0
/* Three tools that know nothing of the model must find its truth on snb-ep. */
#include <math.h>
#include <kselftest_harness.h>
#include "peers.h"
#include "truth.h"

/* The rates step here, and RAPL wraps: the run's own ends are close enough. */
TEST(perf_stat)
{
	static const struct peer_event events[] = {
		{ "instructions", "cpu", "instructions_per_sec", 1 },
		{ "branches", "cpu", "branches_per_sec", 1 },
		{ "cache-references", "cpu", "l2_misses_per_sec", 1 },
		{ "cache-misses", "cpu", "l3_misses_per_sec", 1 },
		{ "msr/aperf/", "cpu", "cycles_per_sec", 1 },
		{ "msr/smi/", "cpu", "smi_per_sec", 1 },
		{ "power/energy-pkg/", "", "package_watts", 1 },
		{ "power/energy-ram/", "", "dram_watts", 1 },
		PEER_SNB_EP_BOXES,
		{}
	};
	struct peer_report *report;

	rig_wrap_in(5 * SEC);
	report = peer_perf_stat(events, 25);
	EXPECT_EQ(8 * 6 + 2 * (2 + 8 + 4), report->count);
	EXPECT_EQ(0, peer_untrue(report));
	free(report);
}

TEST(wrong_event_is_noticed)
{
	static const struct peer_event events[] = {
		{ "r4f2e", "cpu", "l3_misses_per_sec", 1 },
		{ "r01c0", "cpu", "instructions_per_sec", 1 },
		{}
	};
	struct peer_report *report = peer_perf_stat(events, 1);

	EXPECT_EQ(16, peer_untrue(report));
	free(report);
}

/* These two tools cannot take a wrap of a 64-bit counter. */
static void hold_still(void)
{
	rig_steady(true);
	rig_wrap_in(0);
}

TEST(turbostat)
{
	struct peer_report *report;

	hold_still();
	report = peer_turbostat(2);
	EXPECT_EQ(8 * 5 + 4 * 4 + 2 * 8 + 7 + 8, report->count);
	EXPECT_EQ(0, peer_untrue(report));
	free(report);
}

TEST(intel_pcm)
{
	struct peer_report *report;

	hold_still();
	report = peer_intel_pcm(2);
	EXPECT_EQ(8 * 11 + 2 * 20 + 4 + 20, report->count);
	EXPECT_EQ(0, peer_untrue(report));
	free(report);
}

TEST_HARNESS_MAIN
