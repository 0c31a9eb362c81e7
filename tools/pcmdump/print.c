// SPDX-License-Identifier: GPL-2.0
/* The loop that every printing command shares. */
#include <fcntl.h>
#include <unistd.h>

#include "device.h"
#include "who.h"

void read_header(struct pcm_stream *stream, const char *name)
{
	if (pcm_stream_read_header(stream))
		errx(EXIT_FAILURE, "%s: %s", name, stream->error.text);
}

/* Reads its header, or exits. @name, which may be "-", becomes one for messages. */
struct pcm_stream *open_recording(const char **name, const char *output)
{
	struct pcm_stream *stream;
	int fd = STDIN_FILENO;

	if (!strcmp(*name, "-"))
		*name = "standard input";
	else
		fd = open(*name, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		err(EXIT_FAILURE, "%s", *name);
	if (!output_is_stdout(output) && is_same_file(fd, output))
		errx(EXIT_USAGE, "--output would overwrite the recording");
	stream = must(pcm_stream_new(fd));
	read_header(stream, *name);
	return stream;
}

static bool replaces_file(const struct printer *printer)
{
	return printer->options->format->snapshot &&
	       !printer->file && output_can_replace(printer->options->output);
}

/* Call it after choose_metrics(). It opens the output if that is not open. */
void print_begin(struct printer *printer)
{
	const struct options *options = printer->options;

	if (replaces_file(printer))
		return;
	if (!printer->file)
		printer->file = output_open(options->output);
	output_truncate(printer->file, options->output);
	if (options->format->begin)
		options->format->begin(printer);
}

static void print_taken(struct printer *printer)
{
	const struct options *options = printer->options;
	size_t size;
	char *text;

	if (printer->file) {
		options->format->print(printer);
		return;
	}
	printer->file = must(open_memstream(&text, &size));
	options->format->print(printer);
	output_close(printer->file, options->output);
	printer->file = NULL;
	output_replace(options->output, text, size);
	free(text);
}

/* Of a recording's snapshots only the last is wanted. */
static bool prints_at_end(const struct printer *printer)
{
	return printer->options->format->snapshot && !printer->live;
}

static void take_rows(struct printer *printer, bool last)
{
	unsigned int nr_taken = pcm_rows_take(&printer->rows, last);

	if (printer->rows.failed)
		must(NULL);
	if (!nr_taken)
		return;
	if (printer->owners.losses)
		warn_of_losses(printer->owners.losses);
	if (!prints_at_end(printer))
		print_taken(printer);
	printer->nr_printed++;
}

/* -d counts whole intervals, so that no run ends with a sliver of a window. */
bool has_lasted(const struct pcm_stream *stream, u64 duration_ns)
{
	return duration_ns && stream->nr_ticks &&
	       stream->tick - stream->first_tick >=
	       (duration_ns - 1) / stream->header.interval_ns;
}

static bool is_last_tick(const struct printer *printer)
{
	const struct options *options = printer->options;

	if (options->count == printer->nr_printed + 1 &&
	    pcm_rows_due(&printer->rows))
		return true;
	return has_lasted(printer->rows.stream, options->duration_ns);
}

/*
 * No later row could take a late member's counts, so the last rows wait for it.
 * Stopping the device has every member read at once.
 */
static enum pcm_step take_last_rows(struct printer *printer)
{
	struct pcm_rows *rows = &printer->rows;
	bool closing = rows->stream->closing;
	enum pcm_step step = PCM_STEP_TICK;

	if (printer->live && pcm_rows_lag(rows))
		device_stop();
	while (step == PCM_STEP_DRAINED ||
	       (step == PCM_STEP_TICK && pcm_rows_lag(rows)))
		step = pcm_rows_next(rows);
	/* This stop has made the window longer, and not cut it short. */
	rows->stream->closing = closing;
	take_rows(printer, true);
	return step;
}

/* Returns PCM_STEP_END, PCM_STEP_ERROR, or PCM_STEP_TICK if -n or -d is met. */
enum pcm_step print_rows(struct printer *printer)
{
	for (;;) {
		enum pcm_step step = pcm_rows_next(&printer->rows);

		if (step == PCM_STEP_TICK) {
			if (is_last_tick(printer))
				return take_last_rows(printer);
			take_rows(printer, false);
		} else if (step != PCM_STEP_DRAINED) {
			return step;
		} else if (printer->file) {
			output_flush(printer->file, printer->options->output);
		}
	}
}

/* @take_rest: also print what has been counted since the last rows. */
void print_end(struct printer *printer, bool take_rest)
{
	const struct options *options = printer->options;

	if (take_rest)
		take_rows(printer, true);
	if (prints_at_end(printer) && printer->nr_printed)
		print_taken(printer);
	if (options->format->end)
		options->format->end(printer);
	if (printer->file)
		output_close(printer->file, options->output);
	free(printer->state);
	pcm_rows_free(&printer->rows);
	pcm_owners_clear(&printer->owners);
}

/* Prints the device's stream from its header on. Returns the exit status. */
int print_live(struct printer *printer)
{
	struct pcm_stream *stream = printer->rows.stream;
	enum pcm_step step;

	printer->live = true;
	if (choose_metrics(printer))
		return EXIT_FAILURE;
	print_begin(printer);
	step = print_rows(printer);
	print_end(printer, true);
	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH, stream->error.text);
	return step == PCM_STEP_END ? device_check_end(stream) : EXIT_SUCCESS;
}
