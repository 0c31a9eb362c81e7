// SPDX-License-Identifier: GPL-2.0
/* pcmdump record: copy the stream to a file, a batch at a time. */
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "device.h"
#include "names.h"
#include "print.h"
#include "unused.h"
#include "who.h"

#define PROGRESS_NS	250000000

struct recorder {
	struct pcm_stream *stream;
	const char *path;
	FILE *file;		/* opened when there is something to write */
	bool on_terminal;
	u64 nr_bytes;		/* in it */
	const char *header_end;	/* that record, if the batch has it */
	u64 progress_ns;	/* when the progress line was last drawn */
	u64 start_cpu_ns;
	unsigned int losses;	/* as in &struct pcm_owners */
};

static u64 clock_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * PCM_NS_PER_SEC + time.tv_nsec;
}

static void print_counts(const struct recorder *recorder)
{
	const struct pcm_stream *stream = recorder->stream;

	fprintf(stderr, "%s%llu samples in %.2f s, %llu skipped ticks, %.2f MB",
		recorder->on_terminal ? "\r\033[K" : "", stream->nr_ticks,
		(double)pcm_stream_elapsed_ns(stream) / 1e9,
		pcm_stream_skipped(stream),
		(double)recorder->nr_bytes / 1e6);
}

static void print_summary(const struct recorder *recorder)
{
	const struct pcm_stream *stream = recorder->stream;
	u64 own_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - recorder->start_cpu_ns;
	/* The costs run on to the end of the batch, past the last sample kept. */
	u64 run_ns = clock_ns(CLOCK_MONOTONIC) - stream->header.monotonic_ns;

	print_counts(recorder);
	fputc('\n', stderr);
	if (stream->nr_ticks)
		fprintf(stderr,
			"cost: %.2f %% of one CPU to read the counters, %.2f %% to record them\n",
			100 * (double)stream->cost_ns / (double)run_ns,
			100 * (double)own_ns / (double)run_ns);
}

static size_t record_size(const void *record)
{
	return ((const struct pcm_record *)record)->size;
}

/* Cuts the file back to whole records, so that it opens without complaint. */
static _Noreturn void write_failed(struct recorder *recorder, const char *records,
				   size_t written, int code)
{
	int fd = fileno(recorder->file);
	/* When appending, the position is 0 until a write succeeds. */
	off_t end = lseek(fd, 0, written ? SEEK_CUR : SEEK_END);
	size_t whole = 0;

	while (whole + record_size(records + whole) <= written)
		whole += record_size(records + whole);
	if (recorder->on_terminal)
		fputc('\n', stderr);
	if (end >= 0 && !ftruncate(fd, end - (off_t)(written - whole)))
		warnx("keeping the %llu bytes that fit", recorder->nr_bytes + whole);
	errno = code;
	output_failed(recorder->path);
}

static void write_records(struct recorder *recorder, const char *records, size_t size)
{
	size_t written = 0;
	ssize_t ret;

	while (written < size) {
		ret = write(fileno(recorder->file), records + written, size - written);
		if (ret < 0)
			write_failed(recorder, records, written, errno);
		written += ret;
	}
	recorder->nr_bytes += size;
}

static void write_batch(struct recorder *recorder)
{
	struct pcm_stream *stream = recorder->stream;
	const char *records = stream->source.buffer;
	size_t done = 0;

	if (!recorder->file && stream->source.used) {
		recorder->file = output_open(recorder->path);
		output_truncate(recorder->file, recorder->path);
		done = record_size(records);
		write_records(recorder, records, done);
		write_records(recorder, (const char *)stream->labels,
			      stream->nr_labels * sizeof(*stream->labels));
	}
	if (recorder->header_end) {
		write_records(recorder, records + done, recorder->header_end - records - done);
		write_records(recorder, (const char *)stream->devices,
			      stream->nr_devices * sizeof(*stream->devices));
		done = recorder->header_end - records;
		recorder->header_end = NULL;
	}
	write_records(recorder, records + done, stream->source.used - done);
	if (recorder->on_terminal && stream->nr_ticks &&
	    stream->end_ns - recorder->progress_ns >= PROGRESS_NS / 2) {
		recorder->progress_ns = stream->end_ns;
		print_counts(recorder);
	}
}

static void stop_after(u64 duration_ns)
{
	u64 us = (duration_ns + 999) / 1000;
	struct itimerval timer = {
		.it_value = { (time_t)(us / 1000000), (long)(us % 1000000) }
	};

	device_stop_on(SIGALRM);
	setitimer(ITIMER_REAL, &timer, NULL);
}

static enum pcm_step copy_stream(struct recorder *recorder,
				 const struct options *options)
{
	struct pcm_stream *stream = recorder->stream;
	u64 count = options->count ?: ~0ULL;

	for (;;) {
		enum pcm_step step = pcm_stream_next(stream);

		switch (step) {
		case PCM_STEP_HEADER:
			recorder->header_end = stream->source.buffer + stream->source.used -
					       sizeof(struct pcm_record);
			recorder->start_cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
			explain_missing(stream, options->groups);
			if (!offers_metrics(options, stream))
				errx(EXIT_FAILURE,
				     "nothing to record; see 'pcmdump check'");
			break;
		case PCM_STEP_TICK:
			if (stream->nr_ticks >= count) {
				write_batch(recorder);
				return step;
			}
			pcm_stream_skim(stream, count - stream->nr_ticks - 1);
			break;
		case PCM_STEP_USAGE:
			recorder->losses |= stream->usage->flags;
			break;
		case PCM_STEP_DRAINED:
			write_batch(recorder);
			break;
		case PCM_STEP_END:
		case PCM_STEP_ERROR:
			return step;
		default:
			break;
		}
	}
}

int cmd_record(struct options *options)
{
	struct recorder recorder = {
		.path = options->output, .on_terminal = isatty(STDERR_FILENO)
	};
	enum pcm_step step;

	if (!options->output)
		errx(EXIT_USAGE, "record needs -o FILE");
	if (options->kinds)
		errx(EXIT_USAGE, "--per does not apply to record, but for cgroup and process");
	if (isatty(output_descriptor(options->output)))
		errx(EXIT_USAGE, "a recording is binary; send it to a file or a pipe");

	collect_names(options);
	warn_unused_options(options);
	check_who_live(options);

	/* No one waits for a file, so wake only as often as progress shows. */
	if (output_descriptor(options->output) < 0 && !options->by)
		options->batch_us = PROGRESS_NS / 1000;
	recorder.stream = device_sample(options, 0);
	if (options->duration_ns)
		stop_after(options->duration_ns);

	step = copy_stream(&recorder, options);
	if (recorder.file)
		output_close(recorder.file, options->output);
	print_summary(&recorder);
	warn_of_losses(recorder.losses);
	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH,
		     recorder.stream->error.text);
	return step == PCM_STEP_END ? device_check_end(recorder.stream) :
				      EXIT_SUCCESS;
}
