// SPDX-License-Identifier: GPL-2.0
/* pcmdump record: copy the stream to a file, or to a flight recorder, a batch at a time. */
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "child.h"
#include "clock.h"
#include "device.h"
#include "flight.h"
#include "marks.h"
#include "names.h"
#include "sink.h"
#include "triggers.h"
#include "unused.h"
#include "who.h"

#define PROGRESS_NS	250000000

struct recorder {
	struct options *options;
	struct pcm_stream *stream;
	struct flight *flight;	/* takes the records, if there is one */
	FILE *file;		/* else this, once there is something to write */
	struct sink sink;
	size_t done;		/* bytes of the stream's buffer that have been copied */
	size_t tick_end;	/* where its latest TICK ends, or 0 */
	u64 tick_end_ns;
	bool on_terminal;
	u64 progress_ns;	/* when the progress line was last drawn */
	u64 start_cpu_ns;
	unsigned int losses;	/* as in &struct pcm_owners */
};

static void print_counts(const struct recorder *recorder)
{
	const struct pcm_stream *stream = recorder->stream;

	fprintf(stderr, "%s%llu samples in %.2f s, %llu skipped ticks, %.2f MB",
		recorder->on_terminal ? "\r\033[K" : "", stream->nr_ticks,
		(double)pcm_stream_elapsed_ns(stream) / 1e9,
		pcm_stream_skipped(stream),
		(double)recorder->sink.nr_bytes / 1e6);
}

static void print_summary(const struct recorder *recorder)
{
	const struct pcm_stream *stream = recorder->stream;
	u64 own_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - recorder->start_cpu_ns;
	/* The costs run on to the end of the batch, past the last sample kept. */
	u64 run_ns = kernel_monotonic_ns() - stream->header.monotonic_ns;

	print_counts(recorder);
	fputc('\n', stderr);
	if (stream->nr_ticks)
		fprintf(stderr,
			"cost: %.2f %% of one CPU to read the counters, %.2f %% to record them\n",
			100 * (double)stream->cost_ns / (double)run_ns,
			100 * (double)own_ns / (double)run_ns);
}

/* Cuts a plain file back to whole records, so that it opens without complaint. */
static _Noreturn void write_failed(struct recorder *recorder, int code)
{
	const struct sink *sink = &recorder->sink;
	/* When appending, the position is 0 until a write succeeds. */
	off_t end = lseek(sink->fd, 0, sink->nr_bytes ? SEEK_CUR : SEEK_END);

	if (recorder->on_terminal)
		fputc('\n', stderr);
	if (end >= 0 && !ftruncate(sink->fd, end - (off_t)sink->torn))
		warnx("keeping the %llu bytes that fit", sink->nr_bytes - sink->torn);
	errno = code;
	output_failed(recorder->options->output);
}

static void check_write(struct recorder *recorder, int code)
{
	if (code)
		write_failed(recorder, code);
}

/* A wrong name for the file runs no command, and one for the command empties no file. */
static void open_file(struct recorder *recorder)
{
	const struct options *options = recorder->options;

	recorder->file = output_open(options->output);
	if (options->command)
		child_start(options->command);
	output_truncate(recorder->file, options->output);
	sink_open(&recorder->sink, fileno(recorder->file), options->output);
}

static void write_records(struct recorder *recorder, const void *records, size_t size)
{
	if (recorder->flight) {
		flight_add(recorder->flight, records, size);
		return;
	}
	if (!recorder->file)
		open_file(recorder);
	check_write(recorder, sink_write(&recorder->sink, records, size));
}

static void write_mark(const struct pcm_mark_record *mark, void *recorder)
{
	write_records(recorder, mark, sizeof(*mark));
}

/* Copies the stream's buffer up to @end. The labels follow its first record. */
static void copy_until(struct recorder *recorder, size_t end)
{
	const struct pcm_stream *stream = recorder->stream;
	const char *records = stream->source.buffer;

	if (end <= recorder->done)
		return;
	if (!stream->source.offset && !recorder->done) {
		recorder->done = ((const struct pcm_record *)records)->size;
		write_records(recorder, records, recorder->done);
		write_records(recorder, stream->labels,
			      stream->nr_labels * sizeof(*stream->labels));
	}
	write_records(recorder, records + recorder->done, end - recorder->done);
	recorder->done = end;
}

static void end_header(struct recorder *recorder)
{
	struct pcm_stream *stream = recorder->stream;

	recorder->start_cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
	explain_missing(stream, recorder->options->groups);
	if (!offers_metrics(recorder->options, stream))
		errx(EXIT_FAILURE, "nothing to record; see 'pcmdump check'");
	copy_until(recorder, stream->source.used - sizeof(struct pcm_record));
	write_records(recorder, stream->devices, stream->nr_devices * sizeof(*stream->devices));
	copy_until(recorder, stream->source.used);
	if (!recorder->options->command)
		return;
	stream->on_mark = write_mark;
	stream->mark_data = recorder;
	stream->after_read = marks_deliver;
}

static void end_batch(struct recorder *recorder)
{
	const struct pcm_stream *stream = recorder->stream;

	if (recorder->flight && recorder->tick_end) {
		copy_until(recorder, recorder->tick_end);
		flight_end_ticks(recorder->flight, recorder->tick_end_ns);
	}
	copy_until(recorder, stream->source.used);
	recorder->done = 0;
	recorder->tick_end = 0;
	if (recorder->file)
		check_write(recorder, sink_flush(&recorder->sink));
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

/* Returns false after the last that was asked for. */
static bool end_tick(struct recorder *recorder)
{
	struct pcm_stream *stream = recorder->stream;
	u64 count = recorder->options->count ?: ~0ULL;
	bool is_last = stream->nr_ticks >= count;

	if (!is_last && !recorder->options->nr_triggers)
		pcm_stream_skim(stream, count - stream->nr_ticks - 1);
	recorder->tick_end = stream->nr_ticks ? stream->source.used : 0;
	recorder->tick_end_ns = stream->end_ns;
	if (is_last)
		end_batch(recorder);
	return !is_last;
}

static enum pcm_step copy_stream(struct recorder *recorder)
{
	for (;;) {
		enum pcm_step step = recorder->flight ? flight_next(recorder->flight) :
							pcm_stream_next(recorder->stream);

		switch (step) {
		case PCM_STEP_HEADER:
			end_header(recorder);
			break;
		case PCM_STEP_TICK:
			if (!end_tick(recorder))
				return step;
			break;
		case PCM_STEP_USAGE:
			recorder->losses |= recorder->stream->usage->flags;
			break;
		case PCM_STEP_DRAINED:
			end_batch(recorder);
			break;
		case PCM_STEP_END:
		case PCM_STEP_ERROR:
			return step;
		default:
			break;
		}
	}
}

static void check_options(const struct options *options)
{
	if (!options->output)
		errx(EXIT_USAGE, "record needs -o FILE");
	if (options->kinds)
		errx(EXIT_USAGE, "--per does not apply to record, but for cgroup and process");
	if (!options->keep_ns && (options->nr_triggers || options->has_after ||
				  options->has_holdoff || options->max_files || options->keep_size))
		errx(EXIT_USAGE,
		     "--trigger, --after, --holdoff, --max-files and --keep-size need --keep");
	if (options->command && (options->keep_ns || options->duration_ns || options->count))
		errx(EXIT_USAGE,
		     "a command is recorded from its start to its exit, with no --keep, -d or -n");
	if (isatty(output_descriptor(options->output)))
		errx(EXIT_USAGE, "a recording is binary; send it to a file or a pipe");
}

/* The rules' metrics are collected beside the usual groups, and not in their place. */
static void collect_for_triggers(struct options *options)
{
	bool has_choice = options->groups || options->events.count;

	name_triggers(options);
	collect_names(options);
	if (options->nr_triggers && !has_choice && needed_groups(options))
		options->groups = PCM_GROUPS_DEFAULT;
}

static int end_recording(struct recorder *recorder, enum pcm_step step)
{
	const struct options *options = recorder->options;
	int status = EXIT_SUCCESS;

	if (recorder->flight) {
		status = flight_end(recorder->flight);
	} else if (recorder->file) {
		check_write(recorder, sink_close(&recorder->sink));
		output_close(recorder->file, options->output);
	}
	if (options->command && recorder->stream->in_body)
		status = child_wait();
	if (!recorder->flight)
		print_summary(recorder);
	warn_of_losses(recorder->losses);
	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH, recorder->stream->error.text);
	return status ?: step == PCM_STEP_END ? device_check_end(recorder->stream) : EXIT_SUCCESS;
}

int cmd_record(struct options *options)
{
	struct recorder recorder = {
		.options = options,
		.on_terminal = isatty(STDERR_FILENO) && !options->keep_ns && !options->command,
	};

	check_options(options);
	warn_unused_options(options);
	collect_for_triggers(options);
	check_who_live(options);
	if (options->keep_ns)
		recorder.flight = flight_new(options);
	if (options->command)
		marks_listen();

	/* No one waits for a file, so wake only as often as progress shows. */
	if (output_descriptor(options->output) < 0 && !options->by)
		options->batch_us = PROGRESS_NS / 1000;
	recorder.stream = device_sample(options, 0);
	if (recorder.flight)
		flight_begin(recorder.flight, recorder.stream);
	if (options->duration_ns)
		stop_after(options->duration_ns);
	return end_recording(&recorder, copy_stream(&recorder));
}
