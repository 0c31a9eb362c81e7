// SPDX-License-Identifier: GPL-2.0
#include "names.h"
#include "triggers.h"

#define for_each_trigger(trigger, options)			\
	for ((trigger) = (options)->triggers;			\
	     (trigger) < (options)->triggers + (options)->nr_triggers; (trigger)++)

/* Their metrics are the rows' columns, and so are collected as those of --show are. */
void name_triggers(struct options *options)
{
	const struct pcm_trigger *trigger;
	struct pcm_error error;

	for_each_trigger(trigger, options)
		if (add_name(&options->shown, trigger->metric, &error) < 0)
			errx(EXIT_USAGE, "--trigger: %s", error.text);
}

static u32 kinds_of(const struct pcm_trigger *trigger, const struct pcm_stream *stream)
{
	struct suggestions near = { .typed = trigger->instances };
	struct pcm_error error;
	u32 kinds = 0;

	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		if (pcm_trigger_is_about(trigger, stream->instances[i]))
			kinds |= BIT(stream->instances[i]->node.kind);
		suggest(&near, stream->instances[i]->about.name);
	}
	if (kinds)
		return kinds;
	fail_unknown(&near, "instance", "try total, socket0 or cpu*", &error);
	errx(EXIT_USAGE, "--trigger: %s", error.text);
}

static unsigned int column_of(const struct printer *printer, const char *name)
{
	const struct options *options = printer->options;
	int formula = find_formula(options, name, options->nr_formulas);
	const struct pcm_metric *metric;
	struct pcm_error error;
	unsigned int column = 0;

	metric = formula >= 0 ? &options->formulas[formula]->metric :
				find_on_stream(printer->rows.stream, name, false, &error);
	while (printer->metrics[column] != metric)
		column++;
	return column;
}

/* A rule that could never fire would look like a quiet machine. */
static void check_it_can_fire(const struct printer *printer, const struct pcm_trigger *trigger)
{
	const struct pcm_metric *metric = printer->metrics[trigger->column];
	const struct pcm_stream *stream = printer->rows.stream;

	if (metric->flags & PCM_METRIC_STEPPED && !printer->rows.merge_ns &&
	    stream->header.interval_ns < PCM_STEPPED_WINDOW_NS)
		warnx("--trigger: %s moves in steps of 1 ms, and so swings widely; add a 'for'",
		      metric->name);
	for (unsigned int i = 0; i < stream->nr_instances; i++)
		if (pcm_trigger_is_about(trigger, stream->instances[i]) &&
		    column_exists_on(&printer->rows, trigger->column, stream->instances[i]))
			return;
	errx(EXIT_FAILURE, "--trigger: %s has no %s: %s", trigger->instances, metric->name,
	     why_absent(stream, metric));
}

/* In place of choose_metrics() */
void bind_triggers(struct printer *printer, struct options *options)
{
	struct pcm_trigger *trigger;

	for_each_trigger(trigger, options)
		options->kinds |= kinds_of(trigger, printer->rows.stream);
	printer->quiet = true;
	choose_metrics(printer);
	for_each_trigger(trigger, options) {
		trigger->column = column_of(printer, trigger->metric);
		check_it_can_fire(printer, trigger);
	}
}

/* When rows have been taken */
void test_triggers(struct printer *printer,
		   void (*fire)(const struct pcm_firing *firing, void *data), void *data)
{
	struct pcm_trigger *trigger;

	for_each_trigger(trigger, printer->options)
		if (pcm_trigger_test(trigger, &printer->rows, fire, data))
			must(NULL);
}

void describe_firing(char text[FIRING_MAX], const struct pcm_rows *rows,
		     const struct pcm_firing *firing)
{
	char value[PCM_NUMBER_MAX];

	put_value(value, rows, firing->row, firing->trigger->column);
	snprintf(text, FIRING_MAX, "%s/%s was %s (%s)", firing->row->name,
		 rows->metrics[firing->trigger->column]->name, value, firing->trigger->text);
}
