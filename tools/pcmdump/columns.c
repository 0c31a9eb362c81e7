// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses the metrics to show, and says why others are missing. They are
 * chosen once, so the columns stay whatever happens to the machine.
 */
#include <string.h>

#include "print.h"

static bool exists_on_a_row(const struct pcm_rows *rows,
			    const struct pcm_metric *metric)
{
	const struct pcm_stream *stream = rows->stream;
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++)
		if (pcm_rows_select(rows, stream->instances[i]) &&
		    pcm_metric_exists(metric, &stream->instances[i]->node))
			return true;
	return false;
}

static bool group_exists(const struct pcm_stream *stream, unsigned int group)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (metric->group == group &&
		    pcm_metric_exists(metric, &stream->instances[0]->node))
			return true;
	return false;
}

/* No model has everything; that is news only if it is all of a wanted group. */
static bool worth_telling(const struct pcm_stream *stream,
			  const struct pcm_missing_record *missing, u64 groups)
{
	if (missing->group >= PCM_NR_GROUPS)
		return false;
	if (missing->reason != PCM_REASON_NOT_ON_MODEL)
		return !groups || groups & BIT_ULL(missing->group);
	return groups & BIT_ULL(missing->group) &&
	       !group_exists(stream, missing->group);
}

/* One line for each reason. @groups are those asked for by name, if any. */
void explain_missing(const struct pcm_stream *stream, u64 groups)
{
	bool told[PCM_MAX_MISSING] = {};
	unsigned int i, j, more;

	for (i = 0; i < stream->nr_missing; i++) {
		const struct pcm_missing_record *first = &stream->missing[i];

		if (told[i] || !worth_telling(stream, first, groups))
			continue;
		for (more = 0, j = i + 1; j < stream->nr_missing; j++) {
			if (strcmp(stream->missing[j].text, first->text) != 0)
				continue;
			told[j] = true;
			more++;
		}
		if (more)
			warnx("no %s and %u more: %s", first->metric, more,
			      first->text);
		else
			warnx("no %s: %s", first->metric, first->text);
	}
}

static const char *why_absent(const struct pcm_stream *stream,
			      const struct pcm_metric *metric)
{
	unsigned int i;

	for (i = 0; i < stream->nr_missing; i++)
		if (!strcmp(stream->missing[i].metric, metric->name))
			return stream->missing[i].text;
	if (pcm_metric_exists(metric, &stream->instances[0]->node))
		return "only other instances have it, such as the total";
	return "it was not collected";
}

static const struct pcm_metric *find_event(const struct pcm_stream *stream,
					   const char *name)
{
	struct suggestions near = { .typed = name };
	struct pcm_error error;
	unsigned int i;

	for (i = 0; i < PCM_MAX_EVENTS; i++) {
		if (!stream->events[i].name)
			continue;
		if (!strcmp(stream->events[i].name, name))
			return &stream->events[i];
		suggest(&near, stream->events[i].name);
	}
	fail_unknown(&near, "metric", "raw events are collected with -e",
		     &error);
	errx(EXIT_USAGE, "%s", error.text);
}

/* A metric that was named keeps its column even if it stays empty. */
static bool choose_named(struct printer *printer)
{
	const struct metric_names *shown = &printer->options->shown;
	struct pcm_rows *rows = &printer->rows;
	bool any = false;
	unsigned int i;

	for (i = 0; i < shown->count; i++) {
		const struct pcm_metric *metric = find_metric(shown->names[i]) ?:
			find_event(rows->stream, shown->names[i]);

		rows->metrics[rows->nr_metrics++] = metric;
		if (exists_on_a_row(rows, metric))
			any = true;
		else if (!printer->quiet)
			warnx("no %s: %s", metric->name,
			      why_absent(rows->stream, metric));
	}
	return any;
}

static bool choose_defaults(struct printer *printer)
{
	const struct options *options = printer->options;
	bool terse = options->format->terse && !options->command;
	struct pcm_rows *rows = &printer->rows;
	const struct pcm_stream *stream = rows->stream;
	u64 groups = stream->header.groups & (options->groups ?: ~0ULL);
	const struct pcm_metric *metric;
	unsigned int i;

	if (!printer->quiet)
		explain_missing(stream, options->groups);
	for (i = 0; i < PCM_NR_GROUPS; i++)
		if (options->groups & ~groups & BIT_ULL(i))
			warnx("the group %s was not collected",
			      pcm_group_names[i]);

	pcm_for_each_metric(metric)
		if (groups & BIT_ULL(metric->group) &&
		    !(terse && metric->flags & PCM_METRIC_HAS_RATE) &&
		    exists_on_a_row(rows, metric))
			rows->metrics[rows->nr_metrics++] = metric;
	for (i = 0; i < PCM_MAX_EVENTS; i++)
		if (stream->events[i].name &&
		    exists_on_a_row(rows, &stream->events[i]))
			rows->metrics[rows->nr_metrics++] = &stream->events[i];
	pcm_for_each_summary_metric(metric) {
		if (rows->merge_ns > stream->header.interval_ns &&
		    groups & BIT_ULL(metric->group) && exists_on_a_row(rows, metric)) {
			rows->metrics[rows->nr_metrics++] = metric;
			printer->nr_appended++;
		}
	}

	if (!rows->nr_metrics)
		warnx("nothing to show; %s", options->kinds ?
		      "no instance that --per selects has a metric" :
		      "see 'pcmdump check'");
	return rows->nr_metrics;
}

/* Returns -1, having said why, if there is nothing to show. */
int choose_metrics(struct printer *printer)
{
	const struct options *options = printer->options;
	struct pcm_rows *rows = &printer->rows;
	u32 kinds = BIT(PCM_KIND_TOTAL);

	if (!options->command)
		kinds |= BIT(PCM_KIND_SOCKET);
	rows->kinds = options->kinds ?: options->format->kinds ?: kinds;
	rows->metrics = printer->metrics;
	rows->totals = options->format->snapshot;
	if (options->shown.count)
		return choose_named(printer) ? 0 : -1;
	return choose_defaults(printer) ? 0 : -1;
}
