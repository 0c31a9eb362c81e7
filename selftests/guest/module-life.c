// SPDX-License-Identifier: GPL-2.0
/* What the loaded module does to the machine and leaves behind, on snb-ep. */
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <sys/stat.h>
#include <kselftest_harness.h>
#include "inspect.h"
#include "reader.h"

#define NOBODY		65534
#define MSR_CORE_C6	0x3fd
#define MSR_PKG_ENERGY	0x611

static unsigned int mode_of(const char *path)
{
	struct stat about;

	return stat(path, &about) || about.st_uid ? ~0U : about.st_mode & 07777;
}

TEST(values_and_the_device_are_for_root_only)
{
	glob_t files;

	module_reload("%s", "");
	ASSERT_EQ(0, glob(PCM_SYSFS "/[ct][po][ut]*/*", 0, NULL, &files));
	ASSERT_EQ(0, glob(PCM_SYSFS "/socket*/*", GLOB_APPEND, NULL, &files));
	ASSERT_EQ(0, glob(PCM_DEBUGFS "/*", GLOB_APPEND, NULL, &files));
	EXPECT_LT(500, files.gl_pathc);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		ASSERT_EQ(0400, mode_of(files.gl_pathv[i]))
			TH_LOG("%s", files.gl_pathv[i]);
	}
	EXPECT_EQ(0600, mode_of("/dev/pcm"));

	ASSERT_EQ(0, setgid(NOBODY) || setuid(NOBODY));
	EXPECT_TRUE(isnan(sysfs_value("socket0", "package_joules_total")));
	EXPECT_EQ(EACCES, errno);
	EXPECT_EQ(-1, open("/dev/pcm", O_RDONLY));
	EXPECT_EQ(EACCES, errno);
	EXPECT_EQ(-EACCES, setting_write("interval_us", "100"));
	EXPECT_STREQ("1000000", setting("interval_us"));
}

TEST(a_tick_takes_no_ipi_and_reads_each_register_once)
{
	uint64_t ipis, timers, energy, residency;

	module_reload("interval_us=%d", 1000 * kernel_slowness());
	run_on_cpu(0);
	rig_sleep(100 * MSEC);
	sysfs_next_tick();
	ipis = rig_tally("total", RIG_TALLY_IPIS);
	timers = rig_tally("cpu5", RIG_TALLY_TIMER_IRQS);
	energy = rig_accesses("socket1", RIG_BUS_MSR, MSR_PKG_ENERGY, 0);
	residency = rig_accesses("total", RIG_BUS_MSR, MSR_CORE_C6, 0);
	rig_sleep(500 * MSEC * kernel_slowness());

	/* The rest of the kernel sends a few. */
	EXPECT_GT(50 * kernel_slowness(),
		  rig_tally("total", RIG_TALLY_IPIS) - ipis);
	EXPECT_LE(500, rig_tally("cpu5", RIG_TALLY_TIMER_IRQS) - timers);
	EXPECT_EQ(500, rig_accesses("socket1", RIG_BUS_MSR, MSR_PKG_ENERGY, 0) -
		       energy);
	EXPECT_EQ(4 * 500, rig_accesses("total", RIG_BUS_MSR, MSR_CORE_C6, 0) -
			   residency);
}

TEST(debugfs_shows_each_sampler_and_counter)
{
	struct reader *reader;
	char line[80];

	/* A box skips its first tick if that window is short for the time that its reads take. */
	module_reload("interval_us=%d", 10000 * kernel_slowness());
	snprintf(line, sizeof(line), "^sysfs: interval_ns=%d .* skipped=0 cost_ns=[1-9]",
		 10000000 * kernel_slowness());
	EXPECT_EQ(1, debugfs_lines("samplers", line));
	EXPECT_EQ(8, debugfs_lines("counters",
				   "slot=[0-3] .*event=0x2e umask=0x41 user=1 kernel=1"));
	EXPECT_EQ(8, debugfs_lines("counters", "^cpu.* fixed=0 user=1 kernel=1"));
	EXPECT_EQ(8, debugfs_lines("counters",
				   "_channel.* perf_config=0x304 \\(not read back\\)"));

	reader = reader_start(&(struct pcm_config){ MSEC, .ring_ticks = 16 });
	ASSERT_NE(NULL, reader);
	rig_sleep(50 * MSEC);
	EXPECT_EQ(1, debugfs_lines("samplers",
				   "interval_ns=1000000 .* skipped=[1-9]"));
	reader_close(reader);
	EXPECT_EQ(1, debugfs_lines("samplers", "."));
}

TEST(a_cpu_goes_offline_and_comes_back)
{
	double total;

	module_reload("interval_us=%d", long_interval_us());
	ASSERT_EQ(0, cpu_set_online(3, false));
	EXPECT_TRUE(sysfs_is_true("cpu2", "instructions"));
	EXPECT_TRUE(sysfs_is_true("socket0", "mem_bytes"));
	EXPECT_TRUE(isnan(sysfs_value("cpu3", "instructions")));
	EXPECT_EQ(ENODATA, errno);
	EXPECT_NE(NULL, strstr(sysfs_text("cpu3", "status"), "ipc:offline"));
	total = sysfs_value("cpu3", "instructions_total");

	ASSERT_EQ(0, cpu_set_online(3, true));
	sysfs_next_tick();
	EXPECT_TRUE(sysfs_is_true("cpu3", "instructions"));
	EXPECT_TRUE(sysfs_is_true("total", "l3_misses"));
	EXPECT_STREQ("ok", sysfs_text("total", "status"));
	EXPECT_TRUE(sysfs_value("cpu3", "instructions_total") > total);
}

TEST(unloading_leaves_nothing)
{
	struct reader *reader;
	unsigned int others;
	uint64_t reads;

	module_unload();
	others = counters_programmed();
	module_reload("interval_us=1000 groups=core,socket,link,l3:bounces %s",
		      "events=uncore_pcu/config=0,name=a/");
	EXPECT_EQ(others + 24 + 16 + 8 + 4 * 4 + 2, counters_programmed());

	reader = reader_open(MSEC, GROUP(CORE));
	EXPECT_EQ(-EAGAIN, module_unload());
	reader_close(reader);
	ASSERT_EQ(0, module_unload());

	EXPECT_EQ(others, counters_programmed());
	EXPECT_STREQ("1", file_text("/proc/sys/kernel/nmi_watchdog"));
	EXPECT_EQ(-1, access(PCM_SYSFS, F_OK));
	EXPECT_EQ(-1, access(PCM_DEBUGFS, F_OK));
	EXPECT_EQ(-1, access("/dev/pcm", F_OK));
	reads = rig_accesses("total", RIG_BUS_MSR, MSR_CORE_C6, 0);
	rig_sleep(2 * SEC);
	EXPECT_EQ(reads, rig_accesses("total", RIG_BUS_MSR, MSR_CORE_C6, 0));
}

TEST_HARNESS_MAIN
