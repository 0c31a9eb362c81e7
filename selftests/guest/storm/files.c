// SPDX-License-Identifier: GPL-2.0
/* The actors that load pcm and use its files. */
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "storm.h"
#include "users.h"

static const char *const intervals[] = {
	"100", "1000", "10000", "10000", "100000", "1000000", "3600000000", "7",
};

static const char *const groups[] = {
	"core,socket,link", "core,socket,link", "core", "socket", "none",
	"core,cache", "topdown,link", "core,l3:hits", "l3:hits,l3:misses", "what",
	"core,socket,power", "branch,io",
};

static const char *const events[] = {
	"none", "none", "cpu/config=0xc4,name=a/u", "uncore_imc/config=1,name=a/",
	"cpu/config=0xc5,name=b/,uncore_pcu/config=0x80,name=a_total/",
	"cpu/config=1,name=a/,cpu/config=2,name=b/,cpu/config=3,name=c/",
	"gone/config=1,name=a/", "cpu/",
};

/* Readers are asked to leave, but unloading is tried while they still come. */
bool reload(void)
{
	static const char *const first_groups[] = {
		"core,socket,link", "core", "link", "none"
	};
	char parameters[96];
	int error;

	weather->loads |= 1;
	while (syscall(SYS_delete_module, "pcm", 0) && errno != ENOENT) {
		require(errno == EAGAIN || errno == EBUSY, "cannot unload");
		weather->unloading = true;
		rig_sleep(50 * MSEC);
	}
	weather->unloading = false;

	snprintf(parameters, sizeof(parameters),
		 "interval_us=%s groups=%s reader_gid=%d",
		 below(2) ? "10000" : "1000000", pick(first_groups), READER_GID);
	/* A suspend that has begun refuses every new sampler. */
	while ((error = module_load(parameters)) == -EBUSY &&
	       weather->suspends)
		rig_sleep(100 * MSEC);
	require(!error, "cannot load: error %d", error);
	weather->loads++;
	return true;
}

static int write_any_setting(void)
{
	char cpus[32];

	switch (below(9)) {
	case 0 ... 1:
		return setting_write("interval_us", pick(intervals));
	case 2 ... 3:
		return setting_write("groups", pick(groups));
	case 4:
		return setting_write("events", pick(events));
	case 5:
		snprintf(cpus, sizeof(cpus), "%u-%u", below(4) ? 0 : 1,
			 nr_cpus - !!below(8) - !below(4));
		return setting_write("cpus", cpus);
	case 6:
		return setting_write("rotate", below(4) ? "1" : "0");
	default:
		return setting_write("enable", below(4) ? "1" : "0");
	}
}

bool change_setting(void)
{
	int error = -write_any_setting();

	require(!error || error == EINVAL || error == EBUSY || error == ENODEV ||
		error == ENOENT, "a setting gave error %d", error);
	return !error;
}

static void check_totals(void)
{
	static const char *const names[] = {
		"sequence", "instructions_total", "cycles_total",
		"mem_bytes_total", "package_joules_total", "smi_total",
	};
	static double highest[sizeof(names) / sizeof(*names)];
	static unsigned int loads;

	if (loads != weather->loads) {
		loads = weather->loads;
		memset(highest, 0, sizeof(highest));
	}
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		double value = sysfs_value("total", names[i]);

		if (isnan(value) || loads % 2 || loads != weather->loads)
			continue;
		require(value >= highest[i], "%s fell from %f to %f", names[i],
			highest[i], value);
		highest[i] = value;
	}
}

/* Returns how many files held a number. */
static unsigned int read_instance(const char *instance)
{
	const struct dirent *entry;
	unsigned int numbers = 0;
	char path[64];
	DIR *directory;

	snprintf(path, sizeof(path), PCM_SYSFS "/%s", instance);
	directory = opendir(path);
	if (!directory)
		return 0;
	while ((entry = readdir(directory))) {
		if (entry->d_type != DT_REG || below(4))
			continue;
		if (!strcmp(entry->d_name, "status"))
			sysfs_text(instance, "status");
		else if (!isnan(sysfs_value(instance, entry->d_name)))
			numbers++;
		else
			require(errno == ENODATA || errno == ENOENT ||
				errno == ENODEV, "%s/%s holds no number",
				instance, entry->d_name);
	}
	closedir(directory);
	return numbers;
}

bool read_files(void)
{
	static const char *const instances[] = {
		"total", "socket0", "socket1", "cpu0", "cpu1", "socket1_core0",
		"socket1_channel0", "socket0_link1", "socket1_slice0",
	};
	static const char *const others[] = {
		PCM_DEBUGFS "/samplers", PCM_DEBUGFS "/counters",
		PCM_SYSFS "/events", "/sys/module/pcm/parameters/groups",
	};

	check_totals();
	if (!below(8))
		file_text("%s", pick(others));
	return read_instance(pick(instances));
}
