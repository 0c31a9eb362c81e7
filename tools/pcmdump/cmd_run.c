// SPDX-License-Identifier: GPL-2.0
/* pcmdump -- COMMAND: one row for each instance, over the command's run. */
#include "child.h"
#include "device.h"
#include "marks.h"
#include "names.h"
#include "results.h"
#include "scope.h"
#include "sheet.h"
#include "unused.h"
#include "who.h"

/*
 * Finds what would go wrong before the command has run, not after. Returns the
 * interval to sample it at, or 0 if this machine counts nothing of what was
 * asked for.
 */
static u64 rehearse(const struct options *options)
{
	struct printer printer = { .options = options };
	struct pcm_stream *stream = device_sample(options, 0);
	bool measurable;
	u64 interval_ns;

	read_header(stream, DEVICE_PATH);
	interval_ns = stream->header.interval_ns;
	if (stream->header.flags & PCM_HEADER_RESTRICTED)
		errx(EXIT_FAILURE,
		     "measuring a command needs partial windows, which need CAP_PERFMON; run as root");
	printer.rows.stream = stream;
	measurable = offers_metrics(options, stream);
	if (choose_metrics(&printer) && measurable)
		exit(EXIT_FAILURE);
	warn_unused_on_rows(options, stream);
	printer_free(&printer);
	pcm_stream_free(stream);
	device_close();
	if (!measurable)
		return 0;
	return interval_ns < SUMMARY_INTERVAL_NS ? interval_ns : SUMMARY_INTERVAL_NS;
}

/* The file is emptied, so that no earlier summary passes for this run's. */
static int run_unmeasured(const struct options *options, FILE *file)
{
	warnx("running %s%s without measuring it", *options->command,
	      options->nr_runs ? " once," : "");
	output_truncate(file, options->output);
	child_start(options->command);
	return child_wait();
}

/* Runs the command once, and leaves its counts in the rows. */
static void measure(struct printer *printer, u64 interval_ns)
{
	struct pcm_stream *stream = device_sample(printer->options, interval_ns);
	enum pcm_step step;

	child_start(printer->options->command);
	read_header(stream, DEVICE_PATH);
	printer->rows.stream = stream;
	printer->rows.merge_ns = PCM_MERGE_ALL;
	printer->quiet = true;
	choose_metrics(printer);
	stream->after_read = marks_deliver;
	marks_deliver(stream);
	step = print_rows(printer);
	printer->exit_status = child_wait();
	output_closed_status = printer->exit_status;
	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH, stream->error.text);
}

static int run_once(struct options *options, FILE *file, u64 interval_ns)
{
	struct printer printer = { .options = options, .file = file };

	measure(&printer, interval_ns);
	if (options->format != &format_table && options->format != &format_json)
		scope_warn(printer.rows.stream, options->selection.descendants);
	print_begin(&printer);
	print_end(&printer, true);
	return printer.exit_status;
}

static void add_result(struct printer *printer, const char *instance, const char *metric,
		       const struct pcm_result *result, double value)
{
	struct result *sum = results_get(printer->results, instance, metric);

	sum->status |= result->status;
	if (result->known)
		pcm_moments_add(&sum->moments, value);
}

static void add_run(struct printer *printer)
{
	const struct pcm_result measured = { .known = true };
	const struct pcm_rows *rows = &printer->rows;
	const struct pcm_row *row;

	add_result(printer, "total", "elapsed_s", &measured,
		   (double)pcm_stream_elapsed_ns(rows->stream) / 1e9);
	pcm_for_each_listed(row, rows) {
		if (matches("phase:*", row->name))
			add_result(printer, row->name, "elapsed_s", &measured,
				   (double)row->window_ns / 1e9);
		for (unsigned int i = 0; row->taken && i < rows->nr_metrics; i++)
			if (pcm_result_exists(&row->values[i]))
				add_result(printer, row->name, rows->metrics[i]->name,
					   &row->values[i], pcm_value_of(rows, row, i));
	}
}

static const struct format format_runs = { .print = add_run };

/* A run that fails is the last, and is left out of the results. */
static int run_repeatedly(struct options *options, FILE *file, u64 interval_ns)
{
	static struct results *results;
	int status = EXIT_SUCCESS;

	results = must(calloc(1, sizeof(*results)));
	options->sheet_format = options->format;
	options->format = &format_runs;
	while (results->nr_runs < options->nr_runs && !status && !child_was_signalled()) {
		struct printer printer = { .options = options, .results = results };

		measure(&printer, interval_ns);
		status = printer.exit_status;
		results_note_machine(results, printer.rows.stream);
		print_finish(&printer, !status);
		pcm_stream_free(printer.rows.stream);
		device_close();
		device_forget_stop();
		results->nr_runs += !status;
	}
	if (status)
		warnx("run %llu of %llu failed with status %d", results->nr_runs + 1,
		      options->nr_runs, status);
	output_truncate(file, options->output);
	if (results->nr_runs)
		results_print(results, file, options);
	output_close(file, options->output);
	return status;
}

static void check_repeating(const struct options *options)
{
	sheet_check_format(options->format, "--repeat");
	if (options->nr_runs > MAX_RUNS)
		errx(EXIT_USAGE, "--repeat: over the limit of %d runs", MAX_RUNS);
	if (options->by == PCM_BY_PROCESS || options->top || options->sort || options->timestamps)
		errx(EXIT_USAGE,
		     "--repeat needs the same rows in each run, so it takes no --per process, --sort, --top or --timestamps");
}

int cmd_run(struct options *options)
{
	/* Standard output is the command's own. */
	FILE *file = stderr;
	u64 interval_ns;

	if (!*options->command)
		errx(EXIT_USAGE, "a command must follow --");
	if (options->nr_runs)
		check_repeating(options);
	collect_names(options);
	warn_unused_options(options);
	check_who_live(options);
	interval_ns = rehearse(options);
	if (options->output)
		file = output_open(options->output);
	if (!interval_ns)
		return run_unmeasured(options, file);

	if (options->selection.descendants)
		child_adopt_orphans();
	marks_listen();
	return (options->nr_runs ? run_repeatedly : run_once)(options, file, interval_ns);
}
