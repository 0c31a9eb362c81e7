// SPDX-License-Identifier: GPL-2.0
/* pcmdump explain: what stands out in a few seconds, or in a recording. */
#include "device.h"
#include "explanation.h"
#include "print.h"
#include "unused.h"

#define DURATION_NS	(5ULL * PCM_NS_PER_SEC)
/* On clients, the reasons for a limit are bits that only sampling sees. */
#define INTERVAL_NS	50000000ULL
/* What a gap costs, and how often gauges are looked at */
#define WINDOW_NS	250000000ULL

static struct pcm_stream *start_sampling(const struct options *options)
{
	struct pcm_stream *stream;

	stream = device_sample_what_fits(options, pcm_findings_groups(), INTERVAL_NS);
	read_header(stream, DEVICE_PATH);
	if (stream->header.interval_ns > options->duration_ns)
		warnx("waiting for a whole interval of %.10g s",
		      (double)stream->header.interval_ns / 1e9);
	return stream;
}

static void take_rows(struct pcm_findings *findings, struct pcm_rows *rows, bool last)
{
	if (pcm_rows_take(rows, last) && pcm_findings_observe(findings, rows))
		must(NULL);
}

/* Returns PCM_STEP_END, PCM_STEP_ERROR, or PCM_STEP_TICK if an option cut it short. */
static enum pcm_step observe(struct pcm_findings *findings, struct pcm_stream *stream,
			     const struct options *options)
{
	const struct pcm_metric *metrics[PCM_FINDINGS_METRICS];
	struct pcm_rows rows = { .stream = stream, .metrics = metrics, .merge_ns = WINDOW_NS };
	enum pcm_step step = pcm_stream_pass(stream, options->from_ns);

	if (step != PCM_STEP_TICK)
		return step;
	pcm_findings_prepare(findings, &rows);
	while ((step = pcm_rows_next(&rows)) != PCM_STEP_END && step != PCM_STEP_ERROR) {
		if (step != PCM_STEP_TICK)
			continue;
		if (!has_lasted(stream, options->duration_ns) &&
		    !has_reached(stream, options->to_ns)) {
			take_rows(findings, &rows, false);
			continue;
		}
		if (options->nr_words)
			break;
		/* The stream then ends with a sample of every box, however slow. */
		device_stop();
	}
	take_rows(findings, &rows, true);
	pcm_rows_free(&rows);
	return step;
}

static void check_options(const struct options *options)
{
	if (options->format != &format_table && options->format != &format_json)
		errx(EXIT_USAGE, "--format: explain has only table and json");
	if (options->nr_words && (options->interval_ns || options->cpus.size))
		errx(EXIT_USAGE, "--%s does not apply to explaining a recording",
		     options->interval_ns ? "interval" : "cpus");
	if (!options->nr_words && (options->from_ns || options->to_ns))
		errx(EXIT_USAGE, "--from and --to apply only to a recording");
	warn_unused_options(options);
}

int cmd_explain(struct options *options)
{
	const char *name = options->nr_words ? options->words[0] : DEVICE_PATH;
	struct pcm_findings findings = {};
	struct pcm_stream *stream;
	enum pcm_step step;
	int status;
	FILE *file;

	check_options(options);
	if (options->nr_words) {
		stream = open_recording(&name, options->output);
	} else {
		options->duration_ns = options->duration_ns ?: DURATION_NS;
		stream = start_sampling(options);
	}
	file = output_open(options->output);
	step = observe(&findings, stream, options);
	if (pcm_findings_judge(&findings, stream))
		must(NULL);

	status = findings.nr_applied && step != PCM_STEP_ERROR ? EXIT_SUCCESS : EXIT_FAILURE;
	output_closed_status = status;
	output_truncate(file, options->output);
	if (options->format == &format_json)
		explanation_json(file, &findings, stream);
	else
		explanation_text(file, &findings, stream);
	output_close(file, options->output);

	if (step == PCM_STEP_ERROR)
		warnx("%s: %s; everything before that is explained", name, stream->error.text);
	else if (!options->nr_words && device_check_end(stream))
		status = EXIT_FAILURE;
	pcm_findings_free(&findings);
	pcm_stream_free(stream);
	return status;
}
