// SPDX-License-Identifier: GPL-2.0
/* pcmdump diff: what has changed between two results of -r, or two recordings. */
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "results.h"
#include "series.h"
#include "sheet.h"

/* The chance of any false alarm in the whole comparison, which Bonferroni's rule shares out */
#define FALSE_ALARMS	0.05
/* Below this share a change is never significant, since pcm itself is no better. */
#define LEAST_CHANGE	0.001

/*
 * Neighbouring windows are alike, and as samples they would make chance look like
 * change. So a recording is cut into 8 to 16 parts, whose means stand for runs.
 */
#define MAX_PARTS	16

struct parts {
	u64 length_ns;		/* of a whole one */
	unsigned int count;	/* of those; the next is being filled */
	double weighted[MAX_PARTS];
	double window_ns[MAX_PARTS];
};

static void join_neighbours(struct parts *parts)
{
	struct parts joined = { 2 * parts->length_ns, MAX_PARTS / 2 };

	for (int i = 0; i < MAX_PARTS; i++) {
		joined.weighted[i / 2] += parts->weighted[i];
		joined.window_ns[i / 2] += parts->window_ns[i];
	}
	*parts = joined;
}

static void add_value(struct printer *printer, struct series *series, double value, u64 window_ns)
{
	struct parts *parts = series->data ?: must(calloc(1, sizeof(*parts)));

	series->data = parts;
	parts->length_ns = parts->length_ns ?: window_ns;
	parts->weighted[parts->count] += value * (double)window_ns;
	parts->window_ns[parts->count] += (double)window_ns;
	if (parts->window_ns[parts->count] + (double)window_ns / 2 >= (double)parts->length_ns &&
	    ++parts->count == MAX_PARTS)
		join_neighbours(parts);
}

/* What is left over goes into the last whole part. */
static void add_result(struct series *series, void *results)
{
	struct result *result = results_get(results, series->instance, series->metric);
	struct parts *parts = series->data;
	double means[MAX_PARTS];

	result->status = series->status;
	if (!parts)
		return;
	parts->weighted[parts->count - 1] += parts->weighted[parts->count];
	parts->window_ns[parts->count - 1] += parts->window_ns[parts->count];
	for (unsigned int i = 0; i < parts->count; i++)
		means[i] = parts->weighted[i] / parts->window_ns[i];
	result->moments = pcm_moments_of_series(means, parts->count);
}

static void parts_begin(struct printer *printer)
{
	series_begin(printer, add_value);
}

static void parts_end(struct printer *printer)
{
	series_visit(printer, add_result, printer->results);
	series_end(printer);
}

static const struct format format_parts = {
	.terse = true, .begin = parts_begin, .print = series_take, .end = parts_end,
};

static int read_recording(struct results *results, const char *name, const struct options *options)
{
	struct printer printer = { .options = options, .results = results };
	enum pcm_step step;

	printer.rows.stream = open_recording(&name, options->output);
	results_note_machine(results, printer.rows.stream);
	if (choose_metrics(&printer))
		exit(EXIT_FAILURE);
	parts_begin(&printer);
	step = print_rows(&printer);
	print_finish(&printer, true);
	return close_recording(printer.rows.stream, name, step);
}

/* A pipe cannot be looked into, and is taken for a recording. */
static int read_side(struct results *results, const char *name, const struct options *options)
{
	int fd = strcmp(name, "-") ? open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
	char start[16] = "";

	if (fd >= 0 && pread(fd, start, sizeof(start) - 1, 0) > 0 &&
	    start[strspn(start, SPACES)] == '{') {
		if (!output_is_stdout(options->output) && is_same_file(fd, options->output))
			errx(EXIT_USAGE, "--output would overwrite %s", name);
		results_read(results, fd, name);
		return EXIT_SUCCESS;
	}
	return read_recording(results, name, options);
}

static void check_alike(const struct results *a, const struct results *b,
			const struct options *options)
{
	if (!a->nr_runs != !b->nr_runs)
		errx(EXIT_USAGE,
		     "diff takes two recordings or two results of -r, and not one of each");
	if (a->nr_runs && (options->kinds || options->groups || options->nr_formulas ||
			   options->from_ns || options->to_ns))
		errx(EXIT_USAGE,
		     "of the options that choose, only --show applies to results of -r");
	for (int i = 0; i < NR_FACTS; i++)
		if (strcmp(a->facts[i], b->facts[i]) != 0)
			warnx("the machines differ in their %s: '%s' and '%s'", fact_names[i],
			      a->facts[i], b->facts[i]);
}

static bool is_shown(const struct options *options, const struct results *results, const char *name)
{
	for (unsigned int i = 0; i < options->shown.count; i++)
		if (!fnmatch(options->shown.names[i], name, 0))
			return true;
	return !options->shown.count || !results->nr_runs;
}

/* The result of @b that the one at @index of @a is to be compared with, or NULL */
static const struct result *partner(const struct results *a, unsigned int index,
				    const struct results *b, const struct options *options)
{
	const struct result *result = a->list[index];
	const struct result *other = results_find(b, result->instance, result->metric);

	return other && result->moments.count && other->moments.count &&
	       is_shown(options, a, result->metric) ? other : NULL;
}

static double in_percent(const struct sheet *sheet, double change, double of)
{
	double percent = change ? 100 * change / fabs(of) : 0;

	return sheet->table ? round(100 * percent) / 100 : percent;
}

static const char *verdict(const struct result *a, const struct result *b, double margin)
{
	double change = fabs(b->moments.mean - a->moments.mean);

	/* A sum that lacks members changes with which ones those are. */
	if (!isfinite(margin) || (a->status ^ b->status) & BIT(PCM_STATUS_PARTIAL))
		return "unknown";
	return change > margin && change >= LEAST_CHANGE * fabs(a->moments.mean) ? "yes" : "no";
}

/* Returns whether the change is significant. */
static bool print_change(struct sheet *sheet, const struct result *a, const struct result *b,
			 double confidence)
{
	double margin = pcm_difference_margin(&a->moments, &b->moments, confidence);
	double before = a->moments.mean, change = b->moments.mean - before;
	const char *significant = verdict(a, b, margin);

	sheet_text(sheet, a->instance);
	sheet_text(sheet, a->metric);
	sheet_number(sheet, before);
	sheet_number(sheet, b->moments.mean);
	sheet_number(sheet, in_percent(sheet, change, before));
	sheet_number(sheet, in_percent(sheet, change - margin, before));
	sheet_number(sheet, in_percent(sheet, change + margin, before));
	sheet_text(sheet, sheet->table && *significant == 'n' ? "" : significant);
	return *significant == 'y';
}

static void print_changes(FILE *file, const struct results *a, const struct results *b,
			  const struct options *options, unsigned int count)
{
	struct sheet for_people = {
		{ "instance", "metric", "a", "b", "change%", "low%", "high%", "significant" },
		file, &format_table
	};
	struct sheet for_programs = {
		{ "instance", "metric", "a", "b", "change_percent", "low_percent", "high_percent",
		  "significant" }, file, options->sheet_format
	};
	struct sheet *sheet = options->sheet_format == &format_table ? &for_people : &for_programs;
	unsigned int nr_significant = 0;

	sheet_begin(sheet);
	for (unsigned int i = 0; i < a->count; i++)
		if (partner(a, i, b, options))
			nr_significant += print_change(sheet, a->list[i], partner(a, i, b, options),
						       1 - FALSE_ALARMS / count);
	sheet_end(sheet);
	if (sheet == &for_people)
		fprintf(file,
			"\n%u of %u changes are significant, with %.0f %% confidence for all together.\n",
			nr_significant, count, 100 * (1 - FALSE_ALARMS));
}

int cmd_diff(struct options *options)
{
	static struct results *a, *b;
	unsigned int count = 0;
	int status;
	FILE *file;

	if (options->nr_words != 2)
		errx(EXIT_USAGE, "diff needs two recordings, or two results of -r as JSON");
	if (options->by || options->phases)
		errx(EXIT_USAGE, "--per: diff has only the kinds of instance");
	sheet_check_format(options->format, "diff");
	options->sheet_format = options->format;
	options->format = &format_parts;
	a = must(calloc(1, sizeof(*a)));
	b = must(calloc(1, sizeof(*b)));
	status = read_side(a, options->words[0], options);
	status |= read_side(b, options->words[1], options);
	check_alike(a, b, options);

	for (unsigned int i = 0; i < a->count; i++)
		count += !!partner(a, i, b, options);
	if (!count)
		errx(EXIT_FAILURE, "the two have no value in common");
	file = output_open(options->output);
	output_truncate(file, options->output);
	print_changes(file, a, b, options, count);
	output_close(file, options->output);
	return status;
}
