// SPDX-License-Identifier: GPL-2.0
/*
 * Which window a file should hold is told by the clock and not by the module,
 * so that a stale one shows.
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include "expect.h"
#include "module.h"

struct files {
	int value, window;
	double total;
	int64_t total_time;
};

struct survey {
	struct expectation *all;
	struct files *files;	/* by cell */
	int64_t interval, skew;
};

static int open_file(const char *instance, const char *name)
{
	char path[256];

	snprintf(path, sizeof(path), PCM_SYSFS "/%s/%s", instance, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static double read_number(int fd)
{
	char text[64];
	ssize_t length = pread(fd, text, sizeof(text) - 1, 0);

	if (length < 2)
		return NAN;
	text[length] = '\0';
	if (strcmp(text + strspn(text, "0123456789."), "\n") != 0)
		return NAN;
	return strtod(text, NULL);
}

/* Waits until every CPU has taken the latest tick, and says when it was due. */
static int64_t settle(const struct survey *survey)
{
	int64_t now = rig_now(), phase = now % survey->interval;

	if (phase < survey->skew)
		rig_sleep(survey->skew - phase);
	return now - phase;
}

static bool still(const struct survey *survey, int64_t tick)
{
	return rig_now() < tick + survey->interval;
}

static void read_window(struct survey *survey, struct cell *cell)
{
	const struct files *files = &survey->files[cell - survey->all->cells];
	double value, window;
	int64_t tick;

	do {
		tick = settle(survey);
		value = read_number(files->value);
		window = read_number(files->window);
	} while (!still(survey, tick));

	if (!(fabs(window - (double)survey->interval) <= (double)survey->skew))
		expect_fault(survey->all, "%s/window_ns is %.0f",
			     cell->instance, window);
	else
		judge_window(survey->all, cell, value, &(struct span) {
			tick - (int64_t)window, tick, 0, survey->skew
		}, survey->interval);
}

static void read_total(struct survey *survey, const struct cell *cell)
{
	struct files *files = &survey->files[cell - survey->all->cells];
	char name[64];
	double total;
	int64_t tick;

	snprintf(name, sizeof(name), "%s_total", cell->metric);
	do {
		tick = settle(survey);
		total = sysfs_value(cell->instance, name);
	} while (!still(survey, tick));

	if (files->total_time)
		judge_span(survey->all, cell, total - files->total,
			   &(struct span){ files->total_time, tick });
	files->total = total;
	files->total_time = tick;
}

static void read_totals_and_status(struct survey *survey)
{
	const char *instance = NULL;

	for_each_cell(cell, survey->all) {
		if (cell->flags & CELL_COUNT)
			read_total(survey, cell);
		if (cell->instance == instance)
			continue;
		instance = cell->instance;
		judge_status(survey->all, instance,
			     sysfs_text(instance, "status"), survey->interval);
	}
}

static void next_window(const struct survey *survey)
{
	rig_sleep(survey->interval - rig_now() % survey->interval +
		  survey->skew);
}

unsigned int sysfs_untrue(struct expectation *all, int64_t interval,
			  unsigned int windows)
{
	struct files *files = calloc(all->nr_cells, sizeof(*files));
	struct survey survey = { all, files, interval, expect_skew() };
	bool short_windows = interval < SEC;

	if (!files || setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 65536, 65536 }))
		err(1, "too many files");
	for_each_cell(cell, all)
		files[cell - all->cells] = (struct files) {
			open_file(cell->instance, cell->metric),
			open_file(cell->instance, "window_ns"),
		};

	read_totals_and_status(&survey);
	for (unsigned int i = 0; i < windows; i++) {
		next_window(&survey);
		for_each_cell(cell, all)
			if (!short_windows || !(cell->flags & CELL_COARSE))
				read_window(&survey, cell);
	}
	/* The steps cancel out only over windows that follow one another. */
	for (int64_t time = 0; short_windows && time < SEC; time += interval) {
		next_window(&survey);
		for_each_cell(cell, all)
			if (cell->flags & CELL_COARSE)
				read_window(&survey, cell);
	}
	read_totals_and_status(&survey);

	for_each_cell(cell, all) {
		close(files[cell - all->cells].value);
		close(files[cell - all->cells].window);
	}
	free(files);
	return judge_verdict(all, "sysfs", interval, windows);
}

static bool belongs(struct expectation *all, const char *instance, char *name)
{
	char *suffix = strstr(name, "_total");
	const struct cell *cell;

	/* An instance that has counters only for others has no metrics. */
	if (!strcmp(instance, "power") || !strcmp(instance, "subsystem") ||
	    !strcmp(name, "window_ns") || !strcmp(name, "sequence") ||
	    !strcmp(name, "status"))
		return true;
	if (suffix)
		*suffix = '\0';
	cell = expect_find(all, instance, name);
	return cell && (!suffix || cell->flags & CELL_COUNT);
}

unsigned int sysfs_misfiled(struct expectation *all)
{
	unsigned int faults;
	char name[64];
	glob_t found;

	for_each_cell(cell, all) {
		snprintf(name, sizeof(name), "%s_total", cell->metric);
		if (!sysfs_has(cell->instance, cell->metric) ||
		    (cell->flags & CELL_COUNT &&
		     !sysfs_has(cell->instance, name)))
			expect_fault(all, "%s/%s is missing", cell->instance,
				     cell->metric);
	}
	glob(PCM_SYSFS "/*/*", GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *file = found.gl_pathv[i] + sizeof(PCM_SYSFS);
		const char *instance = strsep(&file, "/");

		if (!belongs(all, instance, file))
			expect_fault(all, "%s/%s is not expected", instance,
				     file);
	}
	globfree(&found);
	faults = all->faults;
	all->faults = 0;
	return faults;
}
