// SPDX-License-Identifier: GPL-2.0
/* pcmdump watch: single values, as lines of name,count,seconds,value. */
#include <string.h>
#include <sys/param.h>

#include "device.h"
#include "names.h"
#include "print.h"
#include "unused.h"

#define DEFAULT_INTERVAL_NS	500000000
#define TOLERANCE_PERCENT	5
#define MAX_WATCHED		256

/* One INSTANCE/METRIC as typed; the metric may be a glob. */
struct request {
	const char *instance;
	const char *metric;
};

/* One value, and what has been said of it */
struct watched {
	const struct pcm_instance *instance;
	unsigned int column;
	u64 count;
	u64 window_ns;
	u32 status;
};

static struct {
	struct request requests[MAX_WATCHED];
	const struct pcm_instance *instances[MAX_WATCHED];
	unsigned int nr_requests;
	struct watched values[MAX_WATCHED];
	unsigned int nr_values;
	u64 first_ns;
} watch;

static void add_value(const struct pcm_instance *instance, unsigned int column)
{
	struct watched *value = watch.values;

	for (; value < watch.values + watch.nr_values; value++)
		if (value->instance == instance && value->column == column)
			return;
	if (watch.nr_values++ == MAX_WATCHED)
		errx(EXIT_USAGE, "watch takes at most %u values", MAX_WATCHED);
	*value = (struct watched){ .instance = instance, .column = column };
}

static void watch_begin(struct printer *printer)
{
	for (unsigned int i = 0; i < watch.nr_requests; i++) {
		const struct pcm_instance *instance = watch.instances[i];
		const char *pattern = watch.requests[i].metric;

		for (unsigned int column = 0; column < printer->rows.nr_metrics; column++) {
			if (fnmatch(pattern, printer->metrics[column]->name, 0))
				continue;
			if (column_exists_on(&printer->rows, column, instance))
				add_value(instance, column);
			else if (!is_glob(pattern))
				warnx("%s has no %s", instance->about.name, pattern);
		}
	}
}

/*
 * A count grows with its window, so each odd one is named. Any other value is
 * just a mean over more time, which is news when it begins.
 */
static bool window_is_odd(const struct printer *printer, const struct watched *value,
			  u64 window_ns)
{
	u64 interval_ns = printer->rows.stream->header.interval_ns;
	u64 slack_ns = interval_ns * TOLERANCE_PERCENT / 100;

	if (pcm_metric_is_count(printer->metrics[value->column]))
		return window_ns > interval_ns + slack_ns ||
		       window_ns < interval_ns - slack_ns;
	return window_ns > MAX(value->window_ns, interval_ns) * 7 / 4;
}

/* The line's fields are fixed, so this goes to standard error. */
static void note_window(const struct printer *printer, struct watched *value,
			const struct pcm_row *row)
{
	char window[PCM_NUMBER_MAX], interval[PCM_NUMBER_MAX];
	static u64 noted_end_ns;

	if (row->values[value->column].known && row->end_ns != noted_end_ns &&
	    window_is_odd(printer, value, row->window_ns)) {
		put_seconds(window, row->window_ns);
		put_seconds(interval, printer->rows.stream->header.interval_ns);
		warnx("sample %llu covers %s s, not %s s", value->count, window, interval);
		noted_end_ns = row->end_ns;
	}
	value->window_ns = row->window_ns;
}

static void note_status(const struct printer *printer, struct watched *value,
			const struct pcm_row *row)
{
	char words[COLUMN_STATUS_MAX] = "ok";

	if (row->values[value->column].status == value->status)
		return;
	value->status = row->values[value->column].status;
	put_column_status(words, printer->metrics[value->column], value->status);
	warnx("%s from sample %llu: %s%s%s", row->instance->about.name, value->count,
	      value->status || watch.nr_values == 1 ? "" : printer->metrics[value->column]->name,
	      value->status || watch.nr_values == 1 ? "" : ":", words);
}

static void print_value(struct printer *printer, struct watched *value,
			const struct pcm_row *row)
{
	char seconds[PCM_NUMBER_MAX], number[PCM_NUMBER_MAX];

	watch.first_ns = watch.first_ns ?: row->end_ns;
	value->count++;
	note_status(printer, value, row);
	note_window(printer, value, row);
	put_seconds(seconds, value->count > 1 ? row->end_ns - watch.first_ns : 0);
	put_value(number, &printer->rows, row, value->column);
	fprintf(printer->file, "%s/%s,%llu,%s,%s\n", row->instance->about.name,
		printer->metrics[value->column]->name, value->count, seconds, number);
}

static void watch_print(struct printer *printer)
{
	/* The lines do not say how long a window was, so drop a partial one. */
	if (printer->rows.stream->closing)
		return;
	for (struct watched *value = watch.values; value < watch.values + watch.nr_values;
	     value++)
		if (value->instance->row && value->instance->row->taken)
			print_value(printer, value, value->instance->row);
}

static const struct format format_watch = {
	.begin = watch_begin,
	.print = watch_print,
};

/* Only instances of a kind that shows the metric count. */
static const struct pcm_instance *find_instance(const struct pcm_stream *stream,
						const struct request *request)
{
	const struct pcm_metric *metric = find_metric(request->metric);
	u32 kinds = metric ? metric->kinds : BIT(PCM_NR_KINDS) - 1;
	struct suggestions near = { .typed = request->instance };
	struct pcm_error error;
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *instance = stream->instances[i];

		if (!(kinds & BIT(instance->node.kind)))
			continue;
		if (!strcmp(instance->about.name, request->instance))
			return instance;
		suggest(&near, instance->about.name);
	}
	fail_unknown(&near, "instance", "try total or socket0", &error);
	errx(EXIT_USAGE, "for %s, %s", request->metric, error.text);
}

static _Noreturn void fail_usage(void)
{
	errx(EXIT_USAGE, "watch needs INSTANCE/METRIC, such as socket0/package_watts");
}

/* A metric with no instance before it has that of the one before. */
static void add_request(struct options *options, char *text)
{
	struct request *request = &watch.requests[watch.nr_requests];
	char *metric = strchr(text, '/');
	struct pcm_error error;
	int index;

	if (watch.nr_requests == MAX_WATCHED)
		errx(EXIT_USAGE, "watch takes at most %u values", MAX_WATCHED);
	if (!metric && !watch.nr_requests)
		fail_usage();
	request->instance = metric ? tidy(strsep(&text, "/")) : request[-1].instance;
	if (!*tidy(text))
		fail_usage();
	index = add_name(&options->shown, tidy(text), &error);
	if (index < 0)
		errx(EXIT_USAGE, "%s", error.text);
	request->metric = options->shown.names[index];
	watch.nr_requests++;
}

int cmd_watch(struct options *options)
{
	struct printer printer = { .options = options };
	char *text, *item;
	unsigned int i;

	for (i = 0; i < options->nr_words; i++)
		for (text = options->words[i]; (item = strsep(&text, ","));)
			if (*trim(item))
				add_request(options, item);
	if (!watch.nr_requests)
		fail_usage();
	options->format = &format_watch;
	collect_names(options);
	warn_unused_options(options);

	printer.rows.stream = device_sample(options, DEFAULT_INTERVAL_NS);
	read_header(printer.rows.stream, DEVICE_PATH);
	for (i = 0; i < watch.nr_requests; i++)
		watch.instances[i] = find_instance(printer.rows.stream, &watch.requests[i]);
	printer.rows.only = watch.instances;
	printer.rows.nr_only = watch.nr_requests;
	return print_live(&printer);
}
