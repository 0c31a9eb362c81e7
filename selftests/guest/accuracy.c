// SPDX-License-Identifier: GPL-2.0
/* On any machine: pcm shows just the expected metrics, and each is true. */
#include <err.h>
#include <kselftest_harness.h>
#include "expect.h"
#include "module.h"

#define MAX_INTERVALS 8
#define ROTATED_PERCENT 3
#define CSV "pcmdump --format csv --per all --timestamps "

static const char usage[] =
	"Usage: accuracy GROUP,... [OPTION]...\n"
	"Expects every metric of the groups on every instance of the model.\n"
	EXPECT_USAGE
	"  -r PATTERNS     these take turns: estimated, and true within 3 % at steady rates\n"
	"  -i MS           an interval to test at, in place of 1000, 10 and 1\n"
	"  -w N            windows to compare at each, below a second (10)\n"
	"PATTERNS is [INSTANCE/]METRIC,... with the shell's wildcards.\n";

static struct expectation *all;
static const char *groups;
static int64_t intervals[MAX_INTERVALS + 1] = { SEC, 10 * MSEC, MSEC };
static unsigned int short_windows = 10;
static bool rotate;

static unsigned int windows_at(int64_t interval)
{
	return interval < SEC ? short_windows : 3;
}

TEST(sysfs_has_the_expected_files)
{
	module_reload("groups=%s rotate=%d", groups, rotate);
	EXPECT_EQ(0, sysfs_misfiled(all));
}

TEST(sysfs_is_true)
{
	for (const int64_t *interval = intervals; *interval; interval++) {
		/* Counters jump in setting this up, so none may be in use. */
		module_reload("enable=0");
		rig_wrap_in(3 * *interval + 600 * MSEC);
		module_reload("groups=%s rotate=%d interval_us=%lld", groups, rotate,
			      *interval / USEC);
		rig_sleep(2 * *interval + 100 * MSEC);
		EXPECT_EQ(0, sysfs_untrue(all, *interval,
					  windows_at(*interval)));
	}
}

TEST(pcmdump_is_true)
{
	module_reload("enable=0");
	for (const int64_t *interval = intervals; *interval; interval++) {
		unsigned int windows = windows_at(*interval);
		long long count = SEC / *interval;

		rig_wrap_in(*interval + SEC / 2);
		ASSERT_EQ(0, shell(CSV "-g %s -i %lldus -n %lld -o accuracy.csv",
				   groups, *interval / USEC,
				   count > windows ? count : windows))
			comment(shell_output());
		EXPECT_EQ(0, csv_untrue(all, "accuracy.csv", *interval,
					windows));
		unlink("accuracy.csv");
	}
	EXPECT_EQ(0, module_unload());
}

static void take_option(int option)
{
	static unsigned int nr_intervals;

	switch (option) {
	case 'i':
		if (nr_intervals == MAX_INTERVALS || atoi(optarg) < 1)
			errx(2, "too many intervals, or one below 1 ms");
		intervals[nr_intervals++] = atoi(optarg) * MSEC;
		intervals[nr_intervals] = 0;
		break;
	case 'r':
		rotate = true;
		expect_turns();
		expect_flag(all, optarg, CELL_ESTIMATED, true);
		expect_within(all, optarg, ROTATED_PERCENT);
		break;
	case 'w':
		if (atoi(optarg) < 1)
			errx(2, "-w needs a number from 1");
		short_windows = atoi(optarg);
		break;
	default:
		if (!expect_option(all, option, optarg))
			errx(2, "\n%s", usage);
	}
}

int main(int argc, char **argv)
{
	int option;

	if (argc < 2 || argv[1][0] == '-')
		errx(2, "\n%s", usage);
	setlinebuf(stdout);
	groups = argv[1];
	all = expect_groups(groups);
	while ((option = getopt(argc - 1, argv + 1, EXPECT_OPTIONS "i:r:w:")) > 0)
		take_option(option);
	if (optind != argc - 1)
		errx(2, "\n%s", usage);

	printf("# groups %s\n", groups);
	optind = 0;
	return test_harness_run(1, argv);
}
