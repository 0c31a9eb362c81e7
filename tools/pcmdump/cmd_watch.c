// SPDX-License-Identifier: GPL-2.0
/* pcmdump watch: one value, as lines of name,count,seconds,value. */
#include <string.h>

#include "device.h"
#include "print.h"

#define DEFAULT_INTERVAL_NS	500000000

struct watch {
	u64 first_ns;
	u32 status;
};

static void watch_begin(struct printer *printer)
{
	printer->state = must(calloc(1, sizeof(struct watch)));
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
	put_seconds(seconds, row->end_ns - watch->first_ns);
	put_value(value, metric, row->values);
	fprintf(printer->file, "%s/%s,%llu,%s,%s\n", instance, metric->name,
		printer->nr_printed + 1, seconds, value);
}

static const struct format format_watch = {
	.begin = watch_begin,
	.print = watch_print,
};

static const struct pcm_instance *find_instance(const struct pcm_stream *stream,
						const char *name)
{
	struct suggestions near = { .typed = name };
	struct pcm_error error;
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *instance = stream->instances[i];

		if (instance->node.kind == PCM_KIND_UNKNOWN)
			continue;
		if (!strcmp(instance->about.name, name))
			return instance;
		suggest(&near, instance->about.name);
	}
	fail_unknown(&near, "instance", "try total, socket0 or cpu0", &error);
	errx(EXIT_USAGE, "%s", error.text);
}

int cmd_watch(struct options *options)
{
	struct printer printer = { .options = options };
	char *name = options->operand, *instance = strsep(&name, "/");
	const struct pcm_metric *metric;
	struct pcm_error error;

	if (name && parse_metrics(name, &options->shown, &error))
		errx(EXIT_USAGE, "%s", error.text);
	if (options->shown.count != 1)
		errx(EXIT_USAGE,
		     "watch needs one INSTANCE/METRIC, such as socket0/package_watts");
	options->format = &format_watch;

	printer.rows.stream = device_sample(options, DEFAULT_INTERVAL_NS);
	read_header(printer.rows.stream, DEVICE_PATH);
	printer.rows.only = find_instance(printer.rows.stream, tidy(instance));
	metric = find_metric(options->shown.names[0]);
	if (metric && !(metric->kinds & BIT(printer.rows.only->node.kind)))
		errx(EXIT_USAGE, "a %s has no %s; did you mean total/%s?",
		     pcm_kind_names[printer.rows.only->node.kind], metric->name,
		     metric->name);
	return print_live(&printer);
}
