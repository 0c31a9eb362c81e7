// SPDX-License-Identifier: GPL-2.0
/* On a client from Skylake on: the reasons for a limit, which are sampled bits. */
#include <kselftest_harness.h>
#include "inspect.h"

#define MSR_LIMIT_REASONS	0x64f
#define SUMMARY			"pcmdump -g power -i 1ms --format csv --timestamps -o summary.csv"

static const struct reason {
	const char *metric;
	enum rig_quantity quantity;
	int64_t from, length;
} reasons[] = {
	{ "limit_thermal_percent", RIG_LIMIT_THERMAL, 1000 * MSEC, 300 * MSEC },
	{ "limit_power_percent", RIG_LIMIT_POWER, 500 * MSEC, 1480 * MSEC },
	{ "limit_current_percent", RIG_LIMIT_CURRENT, 1200 * MSEC, 500 * MSEC },
	{ "limit_prochot_percent", RIG_LIMIT_PROCHOT, 1900 * MSEC, 200 * MSEC },
};

#define NR_REASONS ARRAY_SIZE(reasons)
#define for_each_reason(each) \
	for (const struct reason *(each) = reasons; (each) < reasons + NR_REASONS; (each)++)

static int summarize(const char *seconds)
{
	return shell(SUMMARY " -- sleep %s 2>errors && cat summary.csv", seconds);
}

TEST(each_is_its_share_of_the_time)
{
	int64_t start = rig_now();
	uint64_t writes = rig_accesses("total", RIG_BUS_MSR, MSR_LIMIT_REASONS, true);
	struct span span;
	double window;

	for_each_reason(each) {
		rig_set_rate("total", each->quantity, 0);
		rig_set_rate_at("total", each->quantity, 1, start + each->from);
		rig_set_rate_at("total", each->quantity, 0, start + each->from + each->length);
	}
	ASSERT_EQ(0, summarize("2.2"))
		comment(shell_output());
	span = csv_span(shell_output(), "total");
	window = (double)(span.end - span.start);
	for_each_reason(each)
		EXPECT_TRUE(is_near(each->metric, csv_value(shell_output(), "total", each->metric),
				    100.0 * (double)each->length / window));
	EXPECT_EQ(1, lines_matching(shell_output(), "limit_power_percent:estimated"));
	EXPECT_EQ(writes, rig_accesses("total", RIG_BUS_MSR, MSR_LIMIT_REASONS, true));
}

TEST(log_bits_and_other_reasons_do_not_count)
{
	for_each_reason(each)
		rig_set_rate("total", each->quantity, 0);
	ASSERT_EQ(0xffff3010, msr_read(0, MSR_LIMIT_REASONS));
	ASSERT_EQ(0, summarize("0.1"));
	for_each_reason(each)
		EXPECT_EQ(0, csv_value(shell_output(), "total", each->metric));
}

TEST_HARNESS_MAIN
