// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#include "holdings.h"
#include "module.h"
#include "truth.h"

/* Copies each line of a file up to @end, after which it may change. */
static void put_lines(FILE *out, const char *path, const char *end)
{
	const char *line = file_text("%s", path);

	while (*line) {
		size_t length = strcspn(line, "\n");
		const char *cut = memmem(line, length, end, strlen(end));

		fprintf(out, "%s: %.*s\n", path,
			(int)(cut ? cut - line : length), line);
		line += length + (line[length] == '\n');
	}
}

/* sysfs gives a directory's entries in an order that depends only on names. */
static void put_directory(FILE *out, int parent, const char *name, int depth)
{
	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *directory = fd < 0 ? NULL : fdopendir(fd);
	const struct dirent *entry;

	if (!directory)
		return;
	fprintf(out, "\n%s:", name);
	while ((entry = readdir(directory))) {
		fprintf(out, " %s", entry->d_name);
		if (depth && entry->d_type == DT_DIR && *entry->d_name != '.')
			put_directory(out, fd, entry->d_name, depth - 1);
	}
	closedir(directory);
}

char *holdings(void)
{
	static const char *const settings[] = {
		"interval_us", "groups", "cpus", "events", "enable", NULL
	};
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (const char *const *name = settings; *name; name++)
		fprintf(out, "%s=%s\n", *name, setting(*name));
	fprintf(out, "device=%d\n", !access("/dev/pcm", F_OK));
	put_lines(out, "/sys/module/pcm/refcnt", " ");
	put_lines(out, "/sys/module/intel_uncore/refcnt", " ");
	put_lines(out, PCM_DEBUGFS "/samplers", " snapshots=");
	put_lines(out, PCM_DEBUGFS "/counters", " slot=");
	put_directory(out, AT_FDCWD, PCM_SYSFS, 1);
	fclose(out);
	return text;
}

static void save(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	if (!file || fputs(text, file) < 0 || fclose(file))
		err(1, "%s", path);
}

bool holdings_are(const char *before)
{
	char *now = holdings();
	bool same = !strcmp(before, now);

	if (!same) {
		save("before", before);
		save("now", now);
		shell("diff -U0 before now | head -n 20");
		comment(shell_output());
	}
	free(now);
	return same;
}

bool sysfs_is_sound(void)
{
	static const char *const metrics[] = { "ipc", "mem_bytes_per_sec", NULL };
	const char *status = sysfs_text("total", "status");
	int64_t now = rig_now();

	if (strcmp(status, "ok") != 0) {
		printf("# the total's status is '%s'\n", status);
		return false;
	}
	for (const char *const *metric = metrics; *metric; metric++)
		if (!is_true("total", *metric, sysfs_value("total", *metric),
			     now - MSEC, now))
			return false;
	return true;
}

int sampler_start(struct pcm_config *config)
{
	int fd = open("/dev/pcm", O_RDONLY | O_CLOEXEC), error;

	if (fd < 0)
		return -errno;
	if (!ioctl(fd, PCM_IOC_START, config))
		return fd;
	error = -errno;
	close(fd);
	return error;
}

int64_t free_memory(void)
{
	struct sysinfo info;

	sysinfo(&info);
	return (int64_t)info.freeram * info.mem_unit;
}

void fill_rings(void)
{
	struct pcm_config config = { PCM_MAX_INTERVAL_NS, .ring_ticks = 1 << 20 };

	while (config.ring_ticks >= 1024) {
		int fd = sampler_start(&config);

		if (fd == -ENOSPC)
			config.ring_ticks /= 2;
		else if (fd < 0)
			errx(1, "rings of %u ticks: %s", config.ring_ticks,
			     strerror(-fd));
	}
}
