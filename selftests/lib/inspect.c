// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "inspect.h"

#define SLOTS			4
#define ENABLE			(1U << 22)
#define MSR_CORE_SELECT		0x186
#define MSR_FIXED_CONTROL	0x38d
#define MSR_PCU_SELECT		0xc30
#define MSR_CBO_SELECT(n)	(0xd10 + 0x20 * (n))
#define PCI_SELECT		0xd8

bool is_near(const char *what, double value, double expected)
{
	if (fabs(value - expected) <= fabs(expected) / 100)
		return true;
	printf("# %s is %.6g, not %.6g\n", what, value, expected);
	return false;
}

static int64_t sysfs_interval(void)
{
	return atoll(setting("interval_us")) * USEC;
}

int64_t sysfs_next_tick(void)
{
	int64_t interval = sysfs_interval(), now = rig_now();
	int64_t tick = now - now % interval + interval;

	rig_sleep(tick - now + expect_skew());
	return tick;
}

int64_t sysfs_whole_window(void)
{
	/* After an early window, the first on the grid may span a tick. */
	if (sysfs_interval() > 100 * MSEC)
		sysfs_next_tick();
	sysfs_next_tick();
	return sysfs_next_tick();
}

bool sysfs_is_true(const char *instance, const char *metric)
{
	int64_t end = sysfs_whole_window();

	return is_true(instance, metric, sysfs_value(instance, metric),
		       end - sysfs_interval(), end);
}

struct mark total_mark(const char *instance, const char *metric)
{
	struct mark mark = { instance, metric };
	char name[64];

	snprintf(name, sizeof(name), "%s_total", metric);
	sysfs_next_tick();
	mark.time = sysfs_next_tick();
	mark.total = sysfs_value(instance, name);
	return mark;
}

bool total_kept_count(const struct mark *mark)
{
	struct mark now = total_mark(mark->instance, mark->metric);
	double growth = now.total - mark->total, least, most;

	least = truth(now.instance, now.metric, mark->time + expect_skew(),
		      now.time);
	most = truth(now.instance, now.metric, mark->time,
		     now.time + expect_skew());
	if (growth >= least && growth <= most)
		return true;
	printf("# %s/%s_total grew by %.0f, but the truth is %.0f to %.0f\n",
	       now.instance, now.metric, growth, least, most);
	return false;
}

/* The start of the next field, or NULL at the end of the line. */
static const char *next_field(const char *field)
{
	field += strcspn(field, ",\n");
	return *field == ',' ? field + 1 : NULL;
}

static bool field_is(const char *field, const char *text)
{
	return field && strcspn(field, ",\n") == strlen(text) &&
	       !strncmp(field, text, strlen(text));
}

double csv_value(const char *csv, const char *instance, const char *column)
{
	const char *cell = NULL;
	double value;
	char *end;

	for (const char *line = csv; (line = strchr(line, '\n'));)
		if (field_is(next_field(++line), instance))
			cell = line;
	for (; cell && csv && !field_is(csv, column); csv = next_field(csv))
		cell = next_field(cell);
	if (!cell || !csv || *cell == '\n')
		return NAN;
	value = strtod(cell, &end);
	return end == cell ? NAN : value;
}

struct span csv_span(const char *csv, const char *instance)
{
	double end = csv_value(csv, instance, "monotonic_ns");
	double start = end - csv_value(csv, instance, "window_ns");

	if (isnan(start)) {
		comment(csv);
		errx(1, "the CSV has no window for %s", instance);
	}
	return (struct span){ (int64_t)start, (int64_t)end };
}

unsigned int debugfs_lines(const char *file, const char *regex)
{
	return lines_matching(file_text(PCM_DEBUGFS "/%s", file), regex);
}

static void read_at(const char *path, void *data, ssize_t size, off_t offset)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || pread(fd, data, size, offset) != size)
		err(1, "%s at %#lx", path, offset);
	close(fd);
}

static unsigned int enabled_msrs(unsigned int cpu, uint32_t first)
{
	unsigned int count = 0;

	for (int slot = 0; slot < SLOTS; slot++)
		count += !!(msr_read(cpu, first + slot) & ENABLE);
	return count;
}

static unsigned int enabled_in_pci_boxes(void)
{
	unsigned int count = 0;
	uint32_t selects[SLOTS];
	glob_t boxes;

	if (glob("/sys/bus/pci/drivers/snbep_uncore/0*/config", 0, NULL, &boxes))
		errx(1, "the uncore driver has no PCI device");
	for (size_t i = 0; i < boxes.gl_pathc; i++) {
		read_at(boxes.gl_pathv[i], selects, sizeof(selects), PCI_SELECT);
		for (int slot = 0; slot < SLOTS; slot++)
			count += !!(selects[slot] & ENABLE);
	}
	globfree(&boxes);
	return count;
}

unsigned int counters_programmed(void)
{
	unsigned int count = enabled_in_pci_boxes();

	for (unsigned int cpu = 0; cpu < 8; cpu++) {
		uint64_t fixed = msr_read(cpu, MSR_FIXED_CONTROL);

		count += enabled_msrs(cpu, MSR_CORE_SELECT);
		for (; fixed; fixed >>= 4)
			count += !!(fixed & 3);
		if (cpu % 4 == 0)
			count += enabled_msrs(cpu, MSR_PCU_SELECT) +
				 enabled_msrs(cpu, MSR_CBO_SELECT(0)) +
				 enabled_msrs(cpu, MSR_CBO_SELECT(1));
	}
	return count;
}
