// SPDX-License-Identifier: GPL-2.0
/* Reads sysfs and the stream for the watch. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "reader.h"
#include "watch-cells.h"

#define MAX_DIRECTORIES	128
#define MAX_METRICS	16
#define RING_TICKS	1024
#define PAGE		4096
/* By this long after a grid point, every CPU has sampled. */
#define SETTLE		(2 * MSEC)
#define SLOW_RECOVERY	(1600 * MSEC)

/* The files stay open, since opening them would cost more than all the rest. */
struct directory {
	char name[32];
	int sequence, status, window;
	int values[MAX_METRICS], totals[MAX_METRICS];
};

int64_t watch_interval, watch_loaded, watch_looked;
static struct reader *reader;
static struct directory directories[MAX_DIRECTORIES];

static void add_word(struct sight *sight, const char *text)
{
	size_t used = strlen(sight->words);

	snprintf(sight->words + used, sizeof(sight->words) - used, " %.*s",
		 (int)strcspn(text, "\n "), text);
}

static void judge_row(const struct pcm_row *row)
{
	for (unsigned int i = 0; i < reader->rows.nr_metrics; i++) {
		const struct pcm_result *result = &row->values[i];
		struct sight sight = {
			STREAM, row->instance->about.name, &watched_metrics[i],
			(int64_t)(row->end_ns - row->window_ns),
			(int64_t)row->end_ns, true, NAN, NAN,
		};
		pcm_u128 total;

		if (!pcm_result_exists(result))
			continue;
		if (result->known)
			sight.value = (double)result->value / 0x1p32;
		if (sight.metric->has_total) {
			total = pcm_metric_total(reader->rows.metrics[i],
						 &row->instance->node);
			sight.total = (double)total / 0x1p32;
		}
		for (int word = 1; word < PCM_NR_STATUSES; word++)
			if (result->status & BIT(word))
				add_word(&sight, pcm_status_names[word]);
		watch_judge(&sight);
	}
}

/* Returns false once the stream would have to read again. */
static bool judge_tick(void)
{
	enum pcm_step step = pcm_rows_next(&reader->rows);
	const struct pcm_row *row;

	if (step == PCM_STEP_ERROR || step == PCM_STEP_END)
		errx(1, "the stream ended: %s", reader->stream->error.text);
	if (step == PCM_STEP_TICK && pcm_rows_take(&reader->rows, false))
		pcm_for_each_row(row, &reader->rows)
			if (row->taken)
				judge_row(row);
	return step != PCM_STEP_DRAINED;
}

void watch_stream(void)
{
	struct pollfd ready = { reader->fd, POLLIN };

	while (!reader->stream->drained || poll(&ready, 1, 0) > 0)
		while (judge_tick())
			;
}

static int open_file(const char *instance, const char *name, const char *suffix)
{
	char path[160];

	snprintf(path, sizeof(path), PCM_SYSFS "/%s/%s%s", instance, name,
		 suffix);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static struct directory *open_directory(const char *name)
{
	struct directory *dir = directories;

	while (*dir->name && strcmp(dir->name, name) != 0)
		if (++dir == directories + MAX_DIRECTORIES)
			errx(1, "too many instances to watch");
	if (!*dir->name) {
		const char *status = sysfs_text(name, "status");

		/* A new directory is made before it has anything to show. */
		if (!*status || !strcmp(status, "disabled"))
			return NULL;
		memset(dir, -1, sizeof(*dir));
		snprintf(dir->name, sizeof(dir->name), "%s", name);
		dir->sequence = open_file(name, "sequence", "");
		dir->status = open_file(name, "status", "");
		dir->window = open_file(name, "window_ns", "");
	} else if (strchr(name, '_') || *name == 'c') {
		/* Only sums gain metrics, when a driver or a socket arrives. */
		return dir;
	}
	for (int i = 0; watched_metrics[i].name; i++) {
		const char *metric = watched_metrics[i].name;

		if (dir->values[i] < 0)
			dir->values[i] = open_file(name, metric, "");
		if (dir->values[i] >= 0 && dir->totals[i] < 0)
			dir->totals[i] = open_file(name, metric, "_total");
	}
	return dir;
}

static bool read_text(int fd, char *text, size_t size)
{
	ssize_t length = pread(fd, text, size - 1, 0);

	if (length < 0 && errno != ENODATA)
		err(1, "cannot read a file of sysfs");
	text[length < 0 ? 0 : length] = '\0';
	return length > 0;
}

static double read_number(int fd)
{
	char text[64];

	return fd >= 0 && read_text(fd, text, sizeof(text)) ?
	       strtod(text, NULL) : NAN;
}

static void find_words(struct sight *sight, const char *status)
{
	char key[64];
	int length = snprintf(key, sizeof(key), " %s:", sight->metric->name);

	while ((status = strstr(status, key))) {
		status += length;
		add_word(sight, status);
	}
}

/* The end of the window that sysfs shows, once no tick is about to change it */
static int64_t settled_end(void)
{
	int64_t margin = SETTLE * kernel_slowness();
	int64_t end = (rig_now() + margin) / watch_interval * watch_interval;

	if (watch_interval < 2 * margin)
		return rig_now() / watch_interval * watch_interval;
	if (rig_now() < end + SETTLE)
		rig_sleep(end + SETTLE - rig_now());
	return end;
}

/* Returns false if the window or its status changed meanwhile. */
static bool read_directory(const struct directory *dir, struct sight *sights)
{
	int64_t end = settled_end(), length;
	double sequence = read_number(dir->sequence), window;
	char status[PAGE] = " ", again[PAGE];

	read_text(dir->status, status + 1, sizeof(status) - 1);
	window = read_number(dir->window);
	length = isnan(window) ? watch_interval : (int64_t)window;
	for (int i = 0; watched_metrics[i].name; i++) {
		sights[i] = (struct sight){
			SYSFS, dir->name, &watched_metrics[i], end - length, end,
			llabs(length - watch_interval) < watch_interval / 100 &&
			rig_now() < end + watch_interval,
			read_number(dir->values[i]), read_number(dir->totals[i]),
		};
		find_words(&sights[i], status);
	}
	if (sequence != read_number(dir->sequence))
		return false;
	return !strcmp(status, " ok\n") ||
	       (read_text(dir->status, again, sizeof(again)) &&
		!strcmp(status + 1, again));
}

/* In the order of their names, which puts the total last */
static void judge_sysfs(void)
{
	struct sight sights[MAX_METRICS];
	glob_t found;

	if (glob(PCM_SYSFS "/{cpu[0-9]*,socket*,total}", GLOB_BRACE, NULL, &found))
		errx(1, "sysfs has no instances");
	for (char **path = found.gl_pathv; *path; path++) {
		const struct directory *dir = open_directory(basename(*path));

		if (!dir)
			continue;
		while (!read_directory(dir, sights))
			;
		for (int i = 0; watched_metrics[i].name; i++)
			if (dir->values[i] >= 0)
				watch_judge(&sights[i]);
	}
	globfree(&found);
}

void watch_for(int64_t ns)
{
	int64_t now = rig_now();
	int64_t until = (now + ns) / watch_interval * watch_interval + SETTLE;

	rig_sleep(until - now);
	watch_looked = rig_now();
	judge_sysfs();
	watch_stream();
}

void watch_windows(unsigned int count)
{
	while (count--)
		watch_for(watch_interval);
}

void watch_recovery(unsigned int count)
{
	watch_windows(kernel_claims_slowly() ? SLOW_RECOVERY / watch_interval :
					       count);
}

static const struct pcm_metric *metric_named(const char *name)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (!strcmp(metric->name, name))
			return metric;
	errx(1, "pcm has no metric %s", name);
}

void watch_start(int64_t interval, const char *parameters)
{
	struct pcm_config config = { .ring_ticks = RING_TICKS };
	unsigned int count;
	int64_t first;

	watch_interval = interval;
	watch_loaded = rig_now();
	module_reload("interval_us=%lld %s", interval / USEC, parameters);
	reader = reader_start(&config);
	if (!reader)
		err(1, "cannot start a sampler (%s)", config.error);
	for (count = 0; watched_metrics[count].name; count++)
		reader->rows.metrics[count] =
			metric_named(watched_metrics[count].name);
	reader->rows.nr_metrics = count;
	reader->rows.totals = true;

	/* The first window on the grid is at least half an interval long. */
	first = interval / 2 + interval;
	watch_for(first < 30 * MSEC ? 30 * MSEC : first);
}

bool watch_end(void)
{
	watch_stream();
	reader_close(reader);
	return !watch_wrong_numbers();
}

bool explains(const char *metric, const char *regex)
{
	const struct pcm_stream *stream = reader->stream;
	char line[256];

	snprintf(line, sizeof(line), "pcm: no.* %s[ :].*%s", metric, regex);
	for (unsigned int i = 0; i < stream->nr_missing; i++) {
		if (strcmp(stream->missing[i].metric, metric) != 0)
			continue;
		printf("# no %s: %s\n", metric, stream->missing[i].text);
		return lines_matching(stream->missing[i].text, regex) &&
		       klog_count(line) == 1;
	}
	return false;
}

uint64_t watch_skipped(const char *instance)
{
	const struct pcm_stream *stream = reader->stream;

	for (unsigned int i = 0; i < stream->nr_instances; i++)
		if (!strcmp(stream->instances[i]->about.name, instance))
			return stream->instances[i]->skipped;
	errx(1, "the stream has no %s", instance);
}
