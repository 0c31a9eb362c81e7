// SPDX-License-Identifier: GPL-2.0
/* pcmdump watch: one value, as lines of name,count,seconds,value. */
#include <string.h>
#include <sys/param.h>

#include "device.h"
#include "print.h"
#include "unused.h"

#define DEFAULT_INTERVAL_NS	500000000
#define TOLERANCE_PERCENT	5

struct watch {
	u64 first_ns;
	u64 window_ns;
	u32 status;
};

static void watch_begin(struct printer *printer)
{
	printer->state = must(calloc(1, sizeof(struct watch)));
}

/*
 * A count grows with its window, so each odd one is named. Any other value is
 * just a mean over more time, which is news when it begins.
 */
static bool window_is_odd(const struct printer *printer, u64 window_ns)
{
	u64 interval_ns = printer->rows.stream->header.interval_ns;
	u64 slack_ns = interval_ns * TOLERANCE_PERCENT / 100;
	const struct watch *watch = printer->state;

	if (pcm_metric_is_count(printer->metrics[0]))
		return window_ns > interval_ns + slack_ns ||
		       window_ns < interval_ns - slack_ns;
	return window_ns > MAX(watch->window_ns, interval_ns) * 7 / 4;
}

/* The line's fields are fixed, so this goes to standard error. */
static void note_window(struct printer *printer, const struct pcm_row *row)
{
	char window[PCM_NUMBER_MAX], interval[PCM_NUMBER_MAX];
	struct watch *watch = printer->state;

	if (row->values->known && window_is_odd(printer, row->window_ns)) {
		put_seconds(window, row->window_ns);
		put_seconds(interval, printer->rows.stream->header.interval_ns);
		warnx("sample %llu covers %s s, not %s s",
		      printer->nr_printed + 1, window, interval);
	}
	watch->window_ns = row->window_ns;
}

static void watch_print(struct printer *printer)
{
	char seconds[PCM_NUMBER_MAX], value[PCM_NUMBER_MAX];
	const struct pcm_row *row = printer->rows.rows[0];
	const struct pcm_metric *metric = printer->metrics[0];
	const char *instance = row->instance->about.name;
	struct watch *watch = printer->state;
	static char status[STATUS_MAX];

	/* The lines do not say how long a window was, so drop a partial one. */
	if (printer->rows.stream->closing)
		return;
	if (!printer->nr_printed)
		watch->first_ns = row->end_ns;
	if (row->values->status != watch->status) {
		watch->status = row->values->status;
		put_status(status, &printer->rows, row);
		warnx("%s from sample %llu: %s", instance,
		      printer->nr_printed + 1, status);
	}
	note_window(printer, row);
	put_seconds(seconds, row->end_ns - watch->first_ns);
	put_value(value, metric, row->values);
	fprintf(printer->file, "%s/%s,%llu,%s,%s\n", instance, metric->name,
		printer->nr_printed + 1, seconds, value);
}

static const struct format format_watch = {
	.begin = watch_begin,
	.print = watch_print,
};

/* Only instances of a kind that shows @metric count. NULL is a raw event. */
static const struct pcm_instance *find_instance(const struct pcm_stream *stream,
						const char *name,
						const struct pcm_metric *metric)
{
	u32 kinds = metric ? metric->kinds : BIT(PCM_NR_KINDS) - 1;
	struct suggestions near = { .typed = name };
	struct pcm_error error;
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *instance = stream->instances[i];

		if (!(kinds & BIT(instance->node.kind)))
			continue;
		if (!strcmp(instance->about.name, name))
			return instance;
		suggest(&near, instance->about.name);
	}
	fail_unknown(&near, "instance", "try total or socket0", &error);
	errx(EXIT_USAGE, "for %s, %s", metric ? metric->name : "this event",
	     error.text);
}

int cmd_watch(struct options *options)
{
	struct printer printer = { .options = options };
	char *name = options->operand, *instance = strsep(&name, "/");
	struct pcm_error error;

	if (name && parse_metrics(name, &options->shown, &error))
		errx(EXIT_USAGE, "%s", error.text);
	if (options->shown.count != 1)
		errx(EXIT_USAGE,
		     "watch needs one INSTANCE/METRIC, such as socket0/package_watts");
	options->format = &format_watch;
	warn_unnamed(options);

	printer.rows.stream = device_sample(options, DEFAULT_INTERVAL_NS);
	read_header(printer.rows.stream, DEVICE_PATH);
	printer.rows.only = find_instance(printer.rows.stream, tidy(instance),
					  find_metric(options->shown.names[0]));
	return print_live(&printer);
}
