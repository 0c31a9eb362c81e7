// SPDX-License-Identifier: GPL-2.0
/* Hardware that is missing, lies or is idle; snb-ep, two threads a socket. */
#include <kselftest_harness.h>
#include "watch.h"

#define INTERVAL		(200 * MSEC)

#define MSR_THERM_STATUS	0x19c
#define MSR_GLOBAL_CTRL		0x38f
#define MSR_CORE_C6		0x3fd
#define MSR_DRAM_ENERGY		0x619

#define CHANNEL1		UNCORE_PCI(0, 16, 1)
#define CHANNEL1_METRICS	"socket0_channel1/*"
#define COUNTER(n)		(0xa0 + 8 * (n))
#define FUNCTION_SIZE		4096

#define BROKEN_MSRS \
	"@(socket1/dram_joules|@(cpu[23]|socket1_core0)/@(c6_percent|thermal*))"
#define NEEDS_MSRS		"*/@(dram_joules|c6_percent|thermal*)"

static void break_msrs(const char *instance, enum rig_fault kind)
{
	fault_msr(instance, kind, MSR_THERM_STATUS, UINT64_MAX);
	fault_msr(instance, kind, MSR_CORE_C6, UINT64_MAX);
	fault_msr(instance, kind, MSR_DRAM_ENERGY, UINT64_MAX);
}

FIXTURE(hardware) {};

FIXTURE_SETUP(hardware)
{
	machine_mend();
}

FIXTURE_TEARDOWN(hardware)
{
	fault_clear();
}

TEST_F(hardware, a_channel_reads_all_ones)
{
	watch_start(INTERVAL, "");
	fault_pci(RIG_FAULT_ABSENT, CHANNEL1, FUNCTION_SIZE);
	watch_windows(3);
	EXPECT_TRUE(showed(CHANNEL1_METRICS, "faulty", 3, 3));
	EXPECT_TRUE(shows("@(socket0|total)/" MEMORY, "partial"));

	fault_clear();
	watch_windows(2);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(stayed_ok("!(@(socket0|socket0_channel1|total)/" MEMORY ")"));
	EXPECT_TRUE(watch_end());
}

TEST_F(hardware, a_channel_reads_all_ones_from_the_start)
{
	fault_pci(RIG_FAULT_ABSENT, CHANNEL1, FUNCTION_SIZE);
	watch_start(INTERVAL, "");
	watch_windows(1);
	EXPECT_TRUE(showed(CHANNEL1_METRICS, "ok", 0, 0));
	EXPECT_TRUE(shows(CHANNEL1_METRICS, "faulty"));
	EXPECT_TRUE(shows("total/" MEMORY, "partial"));
	EXPECT_TRUE(watch_end());
}

/* At 20 GB/s the low half carries every 14 s. */
TEST_F_TIMEOUT(hardware, torn_reads, 60)
{
	rig_set_rate("socket0_channel1", RIG_READ_BYTES, 20e9);
	rig_set_rate("socket0_channel1", RIG_WRITE_BYTES, 20e9);
	watch_start(5 * SEC, "");
	fault_pci(RIG_FAULT_TORN, CHANNEL1 + COUNTER(0), 1);
	fault_pci(RIG_FAULT_TORN_LATER, CHANNEL1 + COUNTER(1), 8);
	watch_windows(5);
	EXPECT_LE(1 + 3, fault_hits());
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(totals_within("*/mem_read_bytes", 0.0001));
	EXPECT_TRUE(watch_end());
}

TEST_F(hardware, msrs_fault_everywhere)
{
	break_msrs("total", RIG_FAULT_ABSENT);
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks("*/@(dram_joules|c6_percent)"));
	EXPECT_TRUE(lacks("cpu*/thermal*"));
	EXPECT_TRUE(explains("dram_joules", "register is absent"));
	EXPECT_TRUE(explains("c6_percent", "register is absent"));
	EXPECT_TRUE(stayed_ok(ALL));
	EXPECT_TRUE(watch_end());
}

TEST_F(hardware, msrs_fault_on_one_socket)
{
	break_msrs("socket1", RIG_FAULT_ABSENT);
	watch_start(INTERVAL, "");
	EXPECT_TRUE(lacks(BROKEN_MSRS));
	EXPECT_TRUE(shows("total/@(dram_joules|c6_percent)", "partial"));
	EXPECT_TRUE(stayed_ok("!(total/@(dram_joules|c6_percent))"));
	EXPECT_TRUE(watch_end());
}

static bool survives_broken_msrs(enum rig_fault kind)
{
	bool flagged;

	watch_start(INTERVAL, "");
	break_msrs("socket1", kind);
	watch_windows(3);
	flagged = showed(BROKEN_MSRS, "faulty", 3, 3) &&
		  shows("total/@(dram_joules|c6_percent)", "partial");
	fault_clear();
	watch_windows(2);
	return flagged && shows(ALL, "ok") && stayed_ok("!(" NEEDS_MSRS ")") &&
	       watch_end();
}

TEST_F(hardware, msrs_begin_to_fault)
{
	EXPECT_TRUE(survives_broken_msrs(RIG_FAULT_ABSENT));
}

TEST_F(hardware, msrs_begin_to_read_all_ones)
{
	EXPECT_TRUE(survives_broken_msrs(RIG_FAULT_CONSTANT));
}

TEST_F(hardware, an_energy_counter_jumps)
{
	watch_start(INTERVAL, "");
	fault_msr("socket1", RIG_FAULT_OFFSET, MSR_DRAM_ENERGY, 1U << 31);
	watch_windows(2);
	EXPECT_TRUE(showed("socket1/dram_joules", "gap", 1, 1));
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(watch_end());
}

static bool sees_that_the_pmu_is_stuck(void)
{
	watch_start(INTERVAL, "");
	return lacks("*/" CORE_EVENTS) && explains("ipc", "never move") &&
	       stayed_ok(ALL) && shows("cpu*/freq_mhz", "ok") && watch_end();
}

TEST_F(hardware, core_counters_never_move)
{
	fault_msr("total", RIG_FAULT_INERT, MSR_GLOBAL_CTRL, 0);
	EXPECT_TRUE(sees_that_the_pmu_is_stuck());
}

/* Perf starts a counter below zero, so the first such read looks like work. */
TEST_F(hardware, core_counters_read_as_zero)
{
	rig_call(&(struct rig_request) {
		.op = RIG_FAULT_CONSTANT,
		.arg = { RIG_BUS_RDPMC, 0, UINT32_MAX, 0 },
	});
	EXPECT_TRUE(sees_that_the_pmu_is_stuck());
}

TEST_F(hardware, idle_cpus)
{
	watch_start(INTERVAL, "");
	rig_set_rate("cpu1", RIG_REF_CYCLES, 0);
	watch_windows(2);
	EXPECT_TRUE(shows("cpu1/@(ipc|freq_mhz)", "idle"));
	EXPECT_TRUE(stayed_ok("!(cpu1/@(ipc|freq_mhz))"));

	rig_set_rate("total", RIG_REF_CYCLES, 0);
	watch_windows(2);
	EXPECT_TRUE(shows("*/@(ipc|freq_mhz)", "idle"));
	EXPECT_TRUE(stayed_ok("*/!(ipc|freq_mhz)"));

	rig_set_rate("total", RIG_REF_CYCLES, RIG_SEEDED);
	watch_windows(1);
	EXPECT_TRUE(shows(ALL, "ok"));
	EXPECT_TRUE(watch_end());
}

TEST_HARNESS_MAIN
