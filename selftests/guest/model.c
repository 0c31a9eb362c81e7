// SPDX-License-Identifier: GPL-2.0
/* What other tests rely on the rig for, on snb-ep with counted instructions. */
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <kselftest_harness.h>
#include "truth.h"

#define MSR_APERF	0xe8
#define MSR_PKG_ENERGY	0x611
#define MSR_PKG_C10	0x632
#define MSR_RAPL_UNIT	0x606
#define MSR_PKG_LIMIT	0x610

/* Moves there too, so that a read takes no IPI. */
static int open_msrs(int cpu)
{
	char path[32];
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	return sched_setaffinity(0, sizeof(set), &set) ? -1 :
							 open(path, O_RDWR);
}

static uint64_t read_msr(int fd, off_t address)
{
	uint64_t value;

	if (pread(fd, &value, sizeof(value), address) != sizeof(value))
		abort();
	return value;
}

static bool put(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	return file && fputs(text, file) >= 0 && !fclose(file);
}

TEST(short_windows_are_true_across_a_wrap_and_in_hindsight)
{
	uint64_t aperf[2000];
	int64_t times[2000];
	int fd = open_msrs(5), wraps = 0;

	rig_wrap_in(SEC);
	for (int i = 0; i < 2000; i++) {
		rig_sleep(MSEC);
		aperf[i] = read_msr(fd, MSR_APERF);
		times[i] = rig_now();
	}
	for (int i = 2; i < 2000; i++) {
		wraps += aperf[i] < aperf[i - 1];
		ASSERT_TRUE(is_true("cpu5", "cycles",
				    (double)(aperf[i] - aperf[i - 1]),
				    times[i - 1], times[i]));
	}
	EXPECT_EQ(1, wraps);
}

TEST(rates_differ_by_unit_and_over_time)
{
	int64_t now = rig_now();
	double rate = rig_rate("socket0_link0", RIG_LINK_IN_BYTES, now);

	EXPECT_TRUE(rate != rig_rate("socket1_link0", RIG_LINK_IN_BYTES, now));
	EXPECT_TRUE(rate !=
		    rig_rate("socket0_link0", RIG_LINK_IN_BYTES, now + SEC));
}

TEST(a_burst_can_be_set_ahead)
{
	int64_t start = rig_now() + 10 * MSEC;
	int fd = open_msrs(0);
	uint32_t energy;

	rig_set_rate("socket0", RIG_PKG_JOULES, 0);
	rig_set_rate_at("socket0", RIG_PKG_JOULES, 500, start);
	rig_set_rate_at("socket0", RIG_PKG_JOULES, 0, start + 2 * MSEC);
	rig_sleep(2 * MSEC);
	energy = read_msr(fd, MSR_PKG_ENERGY);
	rig_sleep(20 * MSEC);
	energy = read_msr(fd, MSR_PKG_ENERGY) - energy;
	rig_set_rate("socket0", RIG_PKG_JOULES, RIG_SEEDED);
	EXPECT_GE(1, abs((int)energy - 65536));
}

TEST(an_idle_cpu_has_no_instructions)
{
	int64_t start;

	rig_set_rate("cpu2", RIG_REF_CYCLES, 0);
	start = rig_now();
	rig_sleep(MSEC);
	EXPECT_TRUE(rig_count("cpu2", RIG_INSTRUCTIONS, start, rig_now()) == 0);
	rig_set_rate("cpu2", RIG_REF_CYCLES, RIG_SEEDED);
	rig_sleep(MSEC);
	EXPECT_TRUE(rig_count("cpu2", RIG_INSTRUCTIONS, start, rig_now()) > 0);
}

TEST(absent_msr_faults)
{
	uint64_t value;

	EXPECT_EQ(-1, pread(open_msrs(0), &value, sizeof(value), MSR_PKG_C10));
}

TEST(accesses_are_counted_and_can_be_slow)
{
	uint64_t own = rig_accesses("cpu3", RIG_BUS_MSR, MSR_RAPL_UNIT, 0);
	uint64_t all = rig_accesses("total", RIG_BUS_MSR, MSR_RAPL_UNIT, 0);
	int fd = open_msrs(3);
	int64_t start;

	rig_set_latency(RIG_BUS_MSR, MSR_RAPL_UNIT, MSEC);
	start = rig_now();
	read_msr(fd, MSR_RAPL_UNIT);
	EXPECT_EQ(1, (rig_now() - start) / MSEC);
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
	EXPECT_EQ(own + 1, rig_accesses("cpu3", RIG_BUS_MSR, MSR_RAPL_UNIT, 0));
	EXPECT_EQ(all + 1, rig_accesses("total", RIG_ANY, MSR_RAPL_UNIT, 0));
}

TEST(interrupts_are_counted)
{
	int far = open_msrs(6);
	uint64_t ipis, timers;

	open_msrs(1);
	ipis = rig_tally("cpu6", RIG_TALLY_IPIS);
	timers = rig_tally("cpu1", RIG_TALLY_TIMER_IRQS);
	for (int i = 0; i < 100; i++) {
		read_msr(far, MSR_APERF);
		rig_sleep(100 * USEC);
	}
	EXPECT_EQ(1, (rig_tally("cpu6", RIG_TALLY_IPIS) - ipis) / 100);
	EXPECT_EQ(1, (rig_tally("cpu1", RIG_TALLY_TIMER_IRQS) - timers) / 100);
}

/* Each interrupt masks the next until the kernel has handled it. */
TEST(nmi_watchdog_runs)
{
	uint64_t before = rig_tally("cpu7", RIG_TALLY_PMIS);

	rig_sleep(12 * SEC);
	EXPECT_LE(before + 2, rig_tally("cpu7", RIG_TALLY_PMIS));
	EXPECT_EQ(0, system("awk '/NMI:/ { exit $9 < 2 }' /proc/interrupts"));
}

TEST(suspend_clears_registers)
{
	uint64_t limit = 0x1234;
	int fd = open_msrs(4);
	int64_t start;

	ASSERT_EQ(8, pwrite(fd, &limit, sizeof(limit), MSR_PKG_LIMIT));
	ASSERT_EQ(limit, read_msr(fd, MSR_PKG_LIMIT));
	rig_wrap_in(100 * SEC);
	start = rig_model_time(0);
	rig_suspend_for(60 * SEC);
	ASSERT_TRUE(put("/sys/power/state", "mem"));
	EXPECT_EQ(6, (rig_model_time(0) - start) / (10 * SEC));
	fd = open_msrs(4);
	EXPECT_EQ(0, read_msr(fd, MSR_PKG_LIMIT));
	EXPECT_GT(10 * SEC, read_msr(fd, MSR_APERF));
}

TEST_HARNESS_MAIN
