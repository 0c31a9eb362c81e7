// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include "reader.h"
#include "truth.h"

struct reader *reader_adopt(int fd)
{
	struct reader *reader = calloc(1, sizeof(*reader));
	struct pcm_stream *stream = pcm_stream_new(fd);
	const struct pcm_metric *metric, **metrics;
	unsigned int count = 0;

	metrics = calloc(pcm_nr_metrics + PCM_MAX_EVENTS, sizeof(void *));
	if (fd < 0 || !reader || !stream || !metrics)
		err(1, "cannot open the stream");
	if (pcm_stream_read_header(stream))
		errx(1, "the stream's header: %s", stream->error.text);

	pcm_for_each_metric(metric)
		if (stream->header.groups & BIT_ULL(metric->group))
			metrics[count++] = metric;
	for (int i = 0; i < PCM_MAX_EVENTS; i++)
		if (stream->events[i].name)
			metrics[count++] = &stream->events[i];
	reader->fd = fd;
	reader->stream = stream;
	reader->rows = (struct pcm_rows){
		.stream = stream, .metrics = metrics, .nr_metrics = count, .kinds = ~0U,
	};
	return reader;
}

struct reader *reader_start(struct pcm_config *config)
{
	int fd = open("/dev/pcm", O_RDONLY | O_CLOEXEC), error;

	if (fd < 0)
		return NULL;
	if (!ioctl(fd, PCM_IOC_START, config))
		return reader_adopt(fd);
	error = errno;
	close(fd);
	errno = error;
	return NULL;
}

struct reader *reader_open(u64 interval_ns, u64 groups)
{
	struct pcm_config config = { interval_ns, groups };
	struct reader *reader = reader_start(&config);

	if (!reader)
		err(1, "cannot start a sampler (%s)", config.error);
	return reader;
}

void reader_stop(struct reader *reader)
{
	if (ioctl(reader->fd, PCM_IOC_STOP))
		err(1, "cannot stop a sampler");
}

void reader_close(struct reader *reader)
{
	close(reader->fd);
	pcm_rows_free(&reader->rows);
	free(reader->rows.metrics);
	pcm_stream_free(reader->stream);
	free(reader);
}

static bool is_news(const struct reader *reader, enum pcm_step step)
{
	if (step == PCM_STEP_ERROR)
		errx(1, "the stream: %s", reader->stream->error.text);
	return step == PCM_STEP_END || step >= PCM_STEP_TOTALS;
}

enum pcm_step reader_record(struct reader *reader)
{
	for (;;) {
		enum pcm_step step = pcm_stream_next(reader->stream);

		if (is_news(reader, step))
			return step;
	}
}

bool reader_tick(struct reader *reader)
{
	for (;;) {
		enum pcm_step step = pcm_rows_next(&reader->rows);
		bool last = step == PCM_STEP_END;

		if (!is_news(reader, step))
			continue;
		if (pcm_rows_take(&reader->rows, last))
			return true;
		if (last)
			return false;
	}
}

const struct pcm_row *reader_row(const struct reader *reader,
				 const char *instance)
{
	const struct pcm_row *row;

	pcm_for_each_row(row, &reader->rows)
		if (row->taken && !strcmp(row->instance->about.name, instance))
			return row;
	return NULL;
}

const struct pcm_result *reader_result(const struct reader *reader,
				       const char *instance, const char *metric)
{
	const struct pcm_row *row = reader_row(reader, instance);

	for (unsigned int i = 0; row && i < reader->rows.nr_metrics; i++)
		if (!strcmp(reader->rows.metrics[i]->name, metric) &&
		    pcm_result_exists(&row->values[i]))
			return &row->values[i];
	return NULL;
}

double reader_value(const struct reader *reader, const char *instance,
		    const char *metric)
{
	const struct pcm_result *result;

	result = reader_result(reader, instance, metric);
	return result && result->known ? ldexp((double)result->value, -32) : NAN;
}

bool reader_is_true(const struct reader *reader, const char *instance,
		    const char *metric)
{
	const struct pcm_row *row = reader_row(reader, instance);

	if (!row) {
		printf("# this tick has no row for %s\n", instance);
		return false;
	}
	return is_true(instance, metric, reader_value(reader, instance, metric),
		       (int64_t)(row->end_ns - row->window_ns),
		       (int64_t)row->end_ns);
}
