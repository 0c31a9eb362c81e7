// SPDX-License-Identifier: GPL-2.0
/* pcmdump's rows while boxes are late, and its summaries; snb-ep. */
#include <math.h>
#include <pthread.h>
#include <kselftest_harness.h>
#include "fault.h"
#include "inspect.h"

#define RUN	"pcmdump -i 10ms --format csv --timestamps -o rows.csv --per total " \
		"--show ipc,package_watts,mem_bytes"

enum { WINDOW = 2, STATUS, IPC, WATTS, BYTES, END, NR_FIELDS };

struct column_sums {
	unsigned int rows, with_ipc_and_watts, pending, unmarked;
	int64_t start, end;
	double bytes;
	bool owed;
};

static void add_row(struct column_sums *sums, char *line)
{
	const char *fields[NR_FIELDS];

	for (int i = 0; i < NR_FIELDS; i++)
		fields[i] = strsep(&line, ",") ?: "";
	sums->end = atoll(fields[END]);
	if (!sums->rows++)
		sums->start = sums->end - atoll(fields[WINDOW]);
	sums->with_ipc_and_watts += *fields[IPC] && *fields[WATTS];
	sums->bytes += atof(fields[BYTES]);
	sums->unmarked += sums->owed && *fields[BYTES] &&
			  !strstr(fields[STATUS], "mem_bytes:estimated");
	sums->owed = strstr(fields[STATUS], "mem_bytes:pending");
	sums->pending += sums->owed;
}

static struct column_sums add_up(void)
{
	FILE *file = fopen("rows.csv", "re");
	struct column_sums sums = {};
	char line[512];

	while (file && fgets(line, sizeof(line), file))
		if (strstr(line, ",total,"))
			add_row(&sums, line);
	if (file)
		fclose(file);
	printf("# %u rows over %.3f s, %u of them pending\n", sums.rows,
	       (double)(sums.end - sums.start) / SEC, sums.pending);
	return sums;
}

static bool hold_all_bytes(const struct column_sums *sums)
{
	return !sums->owed && !sums->unmarked &&
	       is_true("total", "mem_bytes", sums->bytes, sums->start, sums->end);
}

FIXTURE(rows) {};

FIXTURE_SETUP(rows)
{
	machine_mend();
	module_reload("enable=0");
}

FIXTURE_TEARDOWN(rows)
{
	rig_set_latency(RIG_ANY, RIG_ANY, 0);
}

static void *stall(void *unused)
{
	rig_sleep(500 * MSEC);
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, 10 * MSEC);
	rig_sleep(100 * MSEC);
	rig_set_latency(RIG_BUS_PCI, RIG_ANY, 0);
	return NULL;
}

/* The CPUs miss ticks too while one of them is stuck in a read. */
TEST_F(rows, a_stall_does_not_silence_the_total)
{
	struct column_sums sums;
	pthread_t staller;

	ASSERT_EQ(0, pthread_create(&staller, NULL, stall, NULL));
	ASSERT_EQ(0, shell(RUN " -d 3s"));
	ASSERT_EQ(0, pthread_join(staller, NULL));
	sums = add_up();
	EXPECT_LE(240, sums.rows);
	EXPECT_EQ(sums.rows, sums.with_ipc_and_watts);
	EXPECT_TRUE(llabs(sums.end - sums.start - 3 * SEC) < 60 * MSEC);
	EXPECT_TRUE(hold_all_bytes(&sums));
}

/* At 50 us a read, a channel's windows are at least two intervals long. */
TEST_F(rows, every_way_to_end_leaves_nothing_pending)
{
	static const char *const runs[] = {
		RUN " -n 20", RUN " -n 21", RUN " -d 220ms", RUN " -d 230ms",
		RUN " & sleep 0.3; kill $!; wait $!",
	};

	rig_set_latency(RIG_BUS_PCI, RIG_ANY, 50 * USEC);
	for (int i = 0; i < ARRAY_SIZE(runs); i++) {
		struct column_sums sums;

		ASSERT_EQ(0, shell("%s", runs[i]));
		sums = add_up();
		if (!strchr(runs[i], '&'))
			EXPECT_EQ(20 + i, sums.rows);
		EXPECT_LE(9, sums.pending);
		EXPECT_TRUE(hold_all_bytes(&sums));
	}
	ASSERT_EQ(0, shell("pcmdump watch total/mem_bytes -i 10ms -n 2 2>/dev/null"));
	EXPECT_EQ(1, lines_matching(shell_output(), "^total/mem_bytes,2,[0-9.]+,[0-9]"));
}

TEST_F(rows, the_energy_of_a_short_command_is_an_estimate)
{
	static const char summary[] = "pcmdump --show package_joules -o - --format";

	ASSERT_EQ(0, shell("%s csv -- true", summary));
	EXPECT_EQ(1, lines_matching(shell_output(), ",package_joules:estimated,"));
	ASSERT_EQ(0, shell("%s prometheus -- true", summary));
	EXPECT_EQ(2, lines_matching(shell_output(), "status=.estimated"));
	ASSERT_EQ(0, shell("%s csv -- sleep 0.11", summary));
	EXPECT_EQ(1, lines_matching(shell_output(), ",total,[0-9]+,ok,"));
}

/* At the module's interval, no tick would fall within the command. */
TEST_F(rows, a_summary_shows_a_hot_spell)
{
	int64_t start;

	ASSERT_EQ(0, setting_write("interval_us", "3600000000"));
	start = rig_now();
	rig_set_rate("total", RIG_PKG_HEADROOM, 25);
	rig_set_rate_at("socket1", RIG_PKG_HEADROOM, 0, start + 400 * MSEC);
	rig_set_rate_at("socket1", RIG_PKG_HEADROOM, 25, start + 600 * MSEC);
	ASSERT_EQ(0, shell("pcmdump --format csv --per socket,total -o - -- sleep 1 2>/dev/null"));
	EXPECT_TRUE(csv_value(shell_output(), "total", "thermal_headroom_celsius") == 25);
	EXPECT_TRUE(csv_value(shell_output(), "total", "least_headroom_celsius") == 0);
	EXPECT_TRUE(csv_value(shell_output(), "socket0", "least_headroom_celsius") == 25);
}

TEST_HARNESS_MAIN
