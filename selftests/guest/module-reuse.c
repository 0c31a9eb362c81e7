// SPDX-License-Identifier: GPL-2.0
/* Reads that are left out, and the values that must be true all the same; snb-ep. */
#include <math.h>
#include <kselftest_harness.h>
#include "fault.h"
#include "module.h"
#include "reader.h"
#include "truth.h"

#define MSR_SMI_COUNT		0x34
#define MSR_CORE_THERM		0x19c
#define MSR_PACKAGE_C6		0x3f9
#define MSR_CORE_C6		0x3fd
#define MSR_POWER_LIMIT		0x610
#define MSR_PACKAGE_ENERGY	0x611

#define CPUS			8
/* The CPUs take turns, so all of a tick's reads lie within this. */
#define SKEW			(100 * USEC)

FIXTURE(reuse) {};

FIXTURE_SETUP(reuse)
{
	machine_mend();
	rig_steady(true);
	module_reload("enable=0");
}

FIXTURE_TEARDOWN(reuse) {}

static uint64_t reads(const char *instance, uint32_t msr)
{
	return rig_accesses(instance, RIG_BUS_MSR, msr, false);
}

/* Returns the row of the next tick that has one. */
static const struct pcm_row *next_row(struct reader *reader, const char *instance)
{
	while (reader_tick(reader))
		if (reader_row(reader, instance))
			return reader_row(reader, instance);
	exit(1);
}

/* SMIs come at the multiples of this, which meet every phase of the ticks. */
#define SMI_PERIOD	(21013 * USEC)

static void schedule_smis(void)
{
	int64_t at = (rig_now() / SMI_PERIOD + 2) * SMI_PERIOD;

	rig_set_rate("total", RIG_SMIS, 0);
	for (int i = 0; i < 100; i++, at += SMI_PERIOD) {
		rig_set_rate_at("total", RIG_SMIS, 1e9, at);
		rig_set_rate_at("total", RIG_SMIS, 0, at + 1);
	}
	rig_sleep(2 * SMI_PERIOD);
}

static bool has_true_smis(struct reader *reader, const char *cpu)
{
	const struct pcm_row *row = reader_row(reader, cpu);
	int64_t end = (int64_t)row->end_ns, start = end - (int64_t)row->window_ns;
	double count = reader_value(reader, cpu, "smi");

	return count >= round(rig_count(cpu, RIG_SMIS, start + SKEW, end - SKEW)) &&
	       count <= round(rig_count(cpu, RIG_SMIS, start - SKEW, end + SKEW));
}

TEST_F(reuse, every_cpu_shows_each_smi_in_its_window)
{
	struct reader *reader;
	uint64_t before, ticks;
	double seen = 0;
	int64_t begun;

	schedule_smis();
	reader = reader_open(MSEC, GROUP(CORE));
	before = reads("total", MSR_SMI_COUNT);
	begun = rig_now();
	for (int tick = 0; tick < 1000; tick++) {
		next_row(reader, "total");
		for (char name[] = "cpu0"; name[3] < '0' + CPUS; name[3]++) {
			ASSERT_TRUE(has_true_smis(reader, name));
			seen += reader_value(reader, name, "smi");
		}
	}
	EXPECT_TRUE(fabs(seen / CPUS - 47) <= 1);
	/* One for each package and tick; all CPUs twice for each SMI, and ten times a second */
	ticks = (rig_now() - begun) / MSEC;
	EXPECT_GE(ticks * (2000 + CPUS * (2 * 48 + 11)) / 1000,
		  reads("total", MSR_SMI_COUNT) - before);
}

/* A CPU that is some ticks late must not go by a check from before the SMI. */
TEST_F(reuse, a_late_tick_reads_the_smi_count_itself)
{
	struct reader *reader = reader_open(100 * USEC, GROUP(CORE));

	rig_set_rate("total", RIG_SMIS, 0);
	rig_sleep(5 * MSEC);
	run_on_cpu(3);
	for (int i = 0; i < 5; i++) {
		uint64_t before = reads("cpu3", MSR_SMI_COUNT);

		fault_stall(3, 550 * USEC);
		rig_sleep(MSEC);
		EXPECT_LT(before, reads("cpu3", MSR_SMI_COUNT));
	}
	reader_close(reader);
}

TEST_F(reuse, a_cpu_whose_smi_count_fails_misleads_no_other)
{
	struct reader *reader;
	double seen = 0;

	schedule_smis();
	reader = reader_open(MSEC, GROUP(CORE));
	fault_msr("cpu0", RIG_FAULT_ABSENT, MSR_SMI_COUNT, 0);
	for (int tick = 0; tick < 300; tick++) {
		next_row(reader, "cpu3");
		seen += reader_value(reader, "cpu3", "smi");
		ASSERT_TRUE(has_true_smis(reader, "cpu3"));
	}
	EXPECT_TRUE(seen >= 13);
	EXPECT_TRUE(isnan(reader_value(reader, "cpu0", "smi")));
}

static void keep_busy(const char *socket, int64_t from, int64_t until)
{
	static const enum rig_quantity states[] = {
		RIG_CORE_C3, RIG_CORE_C6, RIG_CORE_C7,
		RIG_PKG_C2, RIG_PKG_C3, RIG_PKG_C6, RIG_PKG_C7
	};
	double tsc = rig_rate("cpu0", RIG_TSC, rig_now());

	rig_set_rate_at(socket, RIG_REF_CYCLES, tsc, from);
	rig_set_rate_at(socket, RIG_REF_CYCLES, tsc / 4, until);
	for (size_t i = 0; i < ARRAY_SIZE(states); i++) {
		rig_set_rate_at(socket, states[i], 0, from);
		rig_set_rate_at(socket, states[i], tsc / 8, until);
	}
}

/* The busy time ends between two of the reads that remain. */
TEST_F(reuse, a_busy_core_has_no_residency_to_read)
{
	struct reader *reader = reader_open(MSEC, GROUP(CORE) | GROUP(SOCKET));
	int64_t from = (rig_now() / MSEC + 20) * MSEC + MSEC / 2, until = from + 214 * MSEC;
	uint64_t core, package, others;
	const struct pcm_row *row;

	keep_busy("socket0", from, until);
	rig_sleep(from + 5 * MSEC - rig_now());
	core = reads("socket0_core0", MSR_CORE_C6);
	package = reads("socket0", MSR_PACKAGE_C6);
	others = reads("socket1_core0", MSR_CORE_C6);
	rig_sleep(200 * MSEC);
	EXPECT_GE(21, reads("socket0_core0", MSR_CORE_C6) - core);
	EXPECT_GE(21, reads("socket0", MSR_PACKAGE_C6) - package);
	EXPECT_LE(200, reads("socket1_core0", MSR_CORE_C6) - others);

	do {
		row = next_row(reader, "socket0");
		if (row->end_ns > from + MSEC && row->end_ns < until)
			ASSERT_TRUE(reader_value(reader, "socket0", "c6_percent") == 0);
	} while (row->end_ns < until);
	EXPECT_TRUE(fabs(reader_value(reader, "socket0", "c6_percent") - 6.25) < 1);
	for (int tick = 0; tick < 20; tick++) {
		next_row(reader, "socket0");
		ASSERT_TRUE(reader_is_true(reader, "socket0_core0", "c6_percent"));
		ASSERT_TRUE(reader_is_true(reader, "socket0", "pkg_c6_percent"));
	}
}

TEST_F(reuse, a_temperature_is_at_most_10_ms_old)
{
	struct reader *reader;
	uint64_t sensor, limit;
	int64_t begun;

	rig_set_rate("total", RIG_CORE_HEADROOM, 10);
	rig_sleep(10 * MSEC);
	reader = reader_open(MSEC, GROUP(CORE) | GROUP(POWER));
	begun = rig_now();
	/* A degree every 11 ms meets each phase of the reads. */
	for (int step = 1; step <= 30; step++)
		rig_set_rate_at("total", RIG_CORE_HEADROOM, 10 + step, begun + 11 * MSEC * step);
	sensor = reads("socket0_core0", MSR_CORE_THERM);
	limit = reads("socket0", MSR_POWER_LIMIT);
	rig_sleep(300 * MSEC);
	/* Each has two counters: headroom and temperature, or both limits. */
	EXPECT_GE(2 * 31, reads("socket0_core0", MSR_CORE_THERM) - sensor);
	EXPECT_GE(2 * 31, reads("socket0", MSR_POWER_LIMIT) - limit);

	for (int tick = 0; tick < 300; tick++) {
		int64_t end = (int64_t)next_row(reader, "cpu0")->end_ns;
		double degrees = reader_value(reader, "cpu0", "thermal_headroom_celsius");

		ASSERT_TRUE(degrees >= rig_rate("cpu0", RIG_CORE_HEADROOM, end - 10 * MSEC) &&
			    degrees <= rig_rate("cpu0", RIG_CORE_HEADROOM, end + SKEW));
	}
}

TEST_F(reuse, at_10_ms_each_tick_reads_the_temperature)
{
	uint64_t before;

	reader_open(10 * MSEC, GROUP(CORE));
	rig_sleep(30 * MSEC);
	before = reads("socket0_core0", MSR_CORE_THERM);
	rig_sleep(SEC);
	EXPECT_LE(100, reads("socket0_core0", MSR_CORE_THERM) - before);
}

/* The model steps every 977 us, so a step that is seen late makes a gap of 11 ticks. */
TEST_F(reuse, each_step_of_energy_shows_in_its_own_tick)
{
	static const __u8 cpu0 = 1;
	struct pcm_config config = { 100 * USEC, GROUP(SOCKET), (uintptr_t)&cpu0, .cpus_size = 1 };
	struct reader *reader = reader_start(&config);
	uint64_t before = reads("socket0", MSR_PACKAGE_ENERGY);
	unsigned int steps = 0;
	u64 last = 0;

	rig_sleep(100 * MSEC);
	EXPECT_GE(400, reads("socket0", MSR_PACKAGE_ENERGY) - before);
	while (steps < 100) {
		next_row(reader, "socket0");
		if (!(reader_value(reader, "socket0", "package_joules") > 0))
			continue;
		if (steps++)
			ASSERT_TRUE(reader->stream->tick == last + 9 ||
				    reader->stream->tick == last + 10);
		last = reader->stream->tick;
	}
}

TEST_HARNESS_MAIN
