// SPDX-License-Identifier: GPL-2.0
/* On any machine: more groups than fit, beside the watchdog, sysfs and perf. */
#include <err.h>
#include <kselftest_harness.h>
#include <math.h>
#include "inspect.h"

#define GROUPS		"core,cache,topdown"
#define ROTATED_PERCENT	3
#define CSV		"pcmdump --format csv --per all --timestamps -i 1s "
/* With no CPU's list of events, which it would take seconds to read */
#define PERF		"PERF_CPUID=GenuineIntel-0-0-0 perf stat -aA -x, -e instructions " \
			"-I 1000 --interval-count 1"
#define BEYOND_CORE	"*_hit_percent,*_mpki,retiring_*,bad_*,*_bound_percent"

static const char usage[] =
	"Usage: groups-fit [OPTION]...\n"
	"Expects every metric of " GROUPS " on every instance of the model.\n"
	EXPECT_USAGE
	"  -r PATTERNS     these take turns: estimated, and true within 3 %\n"
	"PATTERNS is [INSTANCE/]METRIC,... with the shell's wildcards.\n";

static struct expectation *all, *in_sysfs;
static bool any_rotated;

FIXTURE(busy) {};

FIXTURE_SETUP(busy)
{
	module_reload("enable=0");
	ASSERT_EQ(0, file_write("1", "/proc/sys/kernel/nmi_watchdog"));
	module_reload("interval_us=200000");
}

FIXTURE_TEARDOWN(busy)
{
	module_unload();
}

/* Of the lines SECONDS,CPUn,COUNT,... in perf's output */
static unsigned int cpus_that_perf_counted(char *text)
{
	double seconds, count, expected;
	unsigned int cpu, counted = 0;
	char *line, instance[16];

	while ((line = strsep(&text, "\n"))) {
		if (sscanf(line, "%lf,CPU%u,%lf,", &seconds, &cpu, &count) != 3)
			continue;
		snprintf(instance, sizeof(instance), "cpu%u", cpu);
		expected = truth(instance, "instructions", rig_now(),
				 rig_now() + (int64_t)(seconds * SEC));
		counted += fabs(count - expected) < expected * ROTATED_PERCENT / 100;
	}
	return counted;
}

TEST_F(busy, every_reader_is_true)
{
	FILE *pcmdump = popen(CSV "-g " GROUPS " -n 4 -o fit.csv", "r");
	char *perf;

	ASSERT_NE(NULL, pcmdump);
	rig_sleep(SEC / 2);
	EXPECT_EQ(0, sysfs_untrue(in_sysfs, 200 * MSEC, 2));
	ASSERT_EQ(0, shell(PERF " && pidof pcmdump"))
		comment(shell_output());
	perf = strdup(shell_output());
	EXPECT_EQ(sysconf(_SC_NPROCESSORS_ONLN), cpus_that_perf_counted(perf))
		comment(shell_output());
	free(perf);
	ASSERT_EQ(0, pclose(pcmdump));
	EXPECT_EQ(0, csv_untrue(all, "fit.csv", SEC, 4));
}

TEST_F(busy, turns_are_taken_only_if_exact_is_refused)
{
	EXPECT_EQ(any_rotated, shell("pcmdump --exact -g " GROUPS " -n 1 -i 10ms"))
		comment(shell_output());
	EXPECT_EQ(any_rotated, lines_matching(shell_output(), "does not fit"));
}

int main(int argc, char **argv)
{
	int option;

	setlinebuf(stdout);
	rig_steady(true);
	all = expect_groups(GROUPS);
	in_sysfs = expect_groups(GROUPS);
	while ((option = getopt(argc, argv, EXPECT_OPTIONS "r:")) > 0) {
		if (option == 'r') {
			any_rotated = true;
			expect_flag(all, optarg, CELL_ESTIMATED, true);
			expect_within(all, optarg, ROTATED_PERCENT);
		} else if (!expect_option(all, option, optarg) ||
			   !expect_option(in_sysfs, option, optarg)) {
			errx(2, "\n%s", usage);
		}
	}
	if (optind != argc)
		errx(2, "\n%s", usage);
	expect_flag(in_sysfs, BEYOND_CORE ",socket*/*,total/*", CELL_EXPECTED, false);

	optind = 0;
	return test_harness_run(1, argv);
}
