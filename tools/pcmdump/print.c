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

/* After the last step of @stream, which it frees. Returns the exit status. */
int close_recording(struct pcm_stream *stream, const char *name, enum pcm_step step)
{
	if (step == PCM_STEP_ERROR)
		warnx("%s: %s; everything before that is shown", name, stream->error.text);
	pcm_stream_free(stream);
	return step == PCM_STEP_ERROR ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* For -i on the recording @name */
void set_merging(struct printer *printer, const char *name)
{
	u64 recorded_ns = printer->rows.stream->header.interval_ns;

	printer->rows.merge_ns = printer->options->interval_ns;
	if (printer->rows.merge_ns && printer->rows.merge_ns < recorded_ns)
		errx(EXIT_USAGE,
		     "--interval: %s was recorded every %.10gus; windows can be merged but not split",
		     name, (double)recorded_ns / 1000);
}

static void take_mark(const struct pcm_mark_record *mark, void *data)
{
	struct printer *printer = data;

	if (printer->rows.phases && pcm_phases_mark(&printer->phases, mark))
		must(NULL);
	if (!printer->options->format->shows_marks)
		return;
	printer->marks = printer->marks ?: must(calloc(PCM_MAX_SPANS, sizeof(*mark)));
	if (printer->nr_marks < PCM_MAX_SPANS)
		printer->marks[printer->nr_marks++] = *mark;
	else
		printer->phases.nr_lost++;
}

/* Before the metrics are chosen */
void attach_marks(struct printer *printer)
{
	if (printer->options->phases || printer->options->command)
		printer->rows.phases = &printer->phases;
	printer->rows.stream->on_mark = take_mark;
	printer->rows.stream->mark_data = printer;
}

static void warn_of_marks(const struct printer *printer)
{
	const struct pcm_phases *phases = &printer->phases;

	if (phases->nr_lost)
		warnx("%llu marks are left out: the limits are %d names, and %d marks at a time",
		      phases->nr_lost, PCM_MAX_PHASES, PCM_MAX_SPANS);
	if (phases->nr_unmatched)
		warnx("%llu marks end a phase that had not begun", phases->nr_unmatched);
	if (printer->options->phases && !phases->count)
		warnx("--per phase: no phase was marked");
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

	if (printer->file || !options->format->snapshot) {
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
	if (printer->options->format->add)
		printer->options->format->add(printer);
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

/* For --to. A tick is a little late, and the start is off the grid. */
bool has_reached(const struct pcm_stream *stream, u64 elapsed_ns)
{
	return elapsed_ns && stream->nr_ticks &&
	       pcm_stream_elapsed_ns(stream) + stream->header.interval_ns / 8 >= elapsed_ns;
}

static bool is_last_tick(const struct printer *printer)
{
	const struct options *options = printer->options;

	if (options->count == printer->nr_printed + 1 &&
	    pcm_rows_due(&printer->rows))
		return true;
	return has_lasted(printer->rows.stream, options->duration_ns) ||
	       has_reached(printer->rows.stream, options->to_ns);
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

/* Returns PCM_STEP_END, PCM_STEP_ERROR, or PCM_STEP_TICK if -n, -d or --to is met. */
enum pcm_step print_rows(struct printer *printer)
{
	struct pcm_stream *stream = printer->rows.stream;
	enum pcm_step step = pcm_stream_pass(stream, printer->options->from_ns);

	if (step == PCM_STEP_END)
		warnx("--from: the recording ends at %.6f s",
		      (double)pcm_stream_elapsed_ns(stream) / 1e9);
	if (step != PCM_STEP_TICK)
		return step;
	for (;;) {
		step = pcm_rows_next(&printer->rows);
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

/* The stream stays. */
void printer_free(struct printer *printer)
{
	printer->rows.stream->on_mark = NULL;
	free(printer->state);
	free(printer->marks);
	pcm_rows_free(&printer->rows);
	pcm_owners_clear(&printer->owners);
	pcm_phases_free(&printer->phases);
}

/* @take_rest: also print what has been counted since the last rows. */
void print_finish(struct printer *printer, bool take_rest)
{
	const struct options *options = printer->options;

	if (take_rest)
		take_rows(printer, true);
	if (prints_at_end(printer) && printer->nr_printed)
		print_taken(printer);
	if (options->format->end)
		options->format->end(printer);
	warn_of_marks(printer);
	printer_free(printer);
}

/* The same after print_begin(). It closes the output. */
void print_end(struct printer *printer, bool take_rest)
{
	print_finish(printer, take_rest);
	if (printer->file)
		output_close(printer->file, printer->options->output);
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
