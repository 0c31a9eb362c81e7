// SPDX-License-Identifier: GPL-2.0
/* Warns of what was asked for and will not be in the output. */
#include <string.h>

#include "names.h"
#include "print.h"
#include "unused.h"

#define ALL_KINDS	(BIT(PCM_NR_KINDS) - 1)

/* On a hybrid, one event is in the list for each type of core. */
static bool repeats_a_name(const struct event_list *list, unsigned int index)
{
	unsigned int i;

	for (i = 0; i < index; i++)
		if (!strcmp(list->events[i].name, list->events[index].name))
			return true;
	return false;
}

static bool names_a_metric_of(const struct options *options, unsigned int group)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (groups_show(BIT_ULL(group), metric) && is_named(options, metric->name))
			return true;
	return false;
}

/* Of -g and -e, beside --show or the metric of watch */
static void warn_unnamed(const struct options *options)
{
	char name[METRIC_NAME_MAX];
	unsigned int i;

	for (i = 0; i < PCM_NR_GROUPS; i++)
		if (options->groups & BIT_ULL(i) && !names_a_metric_of(options, i))
			warnx("--groups %s has no effect: --show names none of its metrics",
			      pcm_group_names[i]);

	for (i = 0; i < options->events.count; i++) {
		snprintf(name, sizeof(name), "event_%s",
			 options->events.events[i].name);
		if (!is_named(options, name) && !repeats_a_name(&options->events, i))
			warnx("--event has no effect: %s is not among the metrics named",
			      name);
	}
}

static void warn_if_all_offline(const struct cpu_list *cpus)
{
	FILE *file = fopen("/sys/devices/system/cpu/online", "re");
	struct cpu_list online = {};
	struct pcm_error error;
	unsigned int i, any = 0;
	char text[4096];

	if (!file)
		return;
	if (fgets(text, sizeof(text), file) && !parse_cpus(text, &online, &error)) {
		for (i = 0; i < cpus->size; i++)
			any |= cpus->bits[i] & online.bits[i];
		if (!any)
			warnx("--cpus: none of those CPUs is online");
	}
	fclose(file);
}

/* What is known before there is a stream */
void warn_unused_options(const struct options *options)
{
	if (options->timestamps && options->format != &format_csv &&
	    options->format != &format_json)
		warnx("--timestamps has no effect on the format %s, only on csv and json",
		      options->format->name);
	if (options->shown.count)
		warn_unnamed(options);
	if (options->cpus.size)
		warn_if_all_offline(&options->cpus);
	for (unsigned int i = 0; i < options->events.count; i++)
		if (options->events.for_sampling[i] && !repeats_a_name(&options->events, i))
			warnx("%s is meant for sampling, and may count nothing",
			      options->events.labels[i].label);
}

/* For -o without --format */
void hint_format(const char *path)
{
	static const char *const hints[][2] = {
		{ "*.csv", "add --format csv" },
		{ "*.@(trace|trace.json)", "add --format trace" },
		{ "*.@(json|jsonl|ndjson)", "add --format json" },
		{ "*.prom", "add --format prometheus" },
		{ "*.pcm", "'pcmdump record' makes a recording" },
	};

	for (size_t i = 0; path && i < ARRAY_SIZE(hints); i++) {
		if (fnmatch(hints[i][0], path, FNM_EXTMATCH | FNM_CASEFOLD))
			continue;
		warnx("the output is a table, whatever the file's name; %s", hints[i][1]);
		return;
	}
}

static u32 kinds_with(const struct pcm_stream *stream,
		      const struct pcm_metric *metric)
{
	unsigned int i;
	u32 kinds = 0;

	for (i = 0; i < stream->nr_instances; i++) {
		const struct pcm_node *node = &stream->instances[i]->node;

		if (!(kinds & BIT(node->kind)) && pcm_metric_exists(metric, node))
			kinds |= BIT(node->kind);
	}
	return kinds;
}

static u32 kinds_with_group(const struct pcm_stream *stream, unsigned int group)
{
	const struct pcm_metric *metric;
	u32 kinds = 0;

	pcm_for_each_metric(metric)
		if (groups_show(BIT_ULL(group), metric))
			kinds |= kinds_with(stream, metric);
	return kinds;
}

/* The kinds of instance that have a metric that was asked for */
static u32 useful_kinds(const struct options *options,
			const struct pcm_stream *stream)
{
	u64 groups = options->shown.count ? 0 : default_groups(options, stream);
	const struct pcm_metric *metric;
	u32 kinds = 0;

	pcm_for_each_metric(metric)
		if (is_named(options, metric->name) || groups_show(groups, metric))
			kinds |= kinds_with(stream, metric);
	for (metric = stream->events; metric < stream->events + PCM_MAX_EVENTS;
	     metric++)
		if (metric->name &&
		    (!options->shown.count || is_named(options, metric->name)))
			kinds |= kinds_with(stream, metric);
	return kinds;
}

/* Whether any instance has a metric that was asked for */
bool offers_metrics(const struct options *options,
		    const struct pcm_stream *stream)
{
	return useful_kinds(options, stream);
}

/* Cgroups and processes have what CPUs have. */
static u32 selected_kinds(const struct options *options)
{
	return options->kinds | (options->by ? BIT(PCM_KIND_CPU) : 0) |
	       (options->by == PCM_BY_COMMAND && !options->kinds ? BIT(PCM_KIND_TOTAL) : 0);
}

static bool is_left_out(const struct options *options, u32 kinds)
{
	return kinds && !(kinds & selected_kinds(options));
}

static void warn_left_out(const struct options *options,
			  const struct pcm_stream *stream)
{
	unsigned int i;

	for (i = 0; i < PCM_NR_GROUPS; i++)
		if (options->groups & BIT_ULL(i) && !(options->by && i == PCM_GROUP_SOCKET) &&
		    is_left_out(options, kinds_with_group(stream, i)))
			warnx("--groups %s has no effect: no instance that --per selects has it",
			      pcm_group_names[i]);
	for (i = 0; options->events.count && i < PCM_MAX_EVENTS; i++)
		if (stream->events[i].name &&
		    is_left_out(options, kinds_with(stream, &stream->events[i])))
			warnx("--event has no effect: no instance that --per selects has %s",
			      stream->events[i].name);
}

/*
 * What only the stream's header tells. choose_metrics() explains a run with
 * nothing to show, and each metric of --show that no row has.
 */
void warn_unused_on_rows(const struct options *options,
			 const struct pcm_stream *stream)
{
	u32 useful = useful_kinds(options, stream);
	unsigned int kind;

	if (!(useful & selected_kinds(options)) || options->kinds == ALL_KINDS)
		return;
	for (kind = 0; kind < PCM_NR_KINDS; kind++)
		if (options->kinds & ~useful & BIT(kind))
			warnx("--per %s has no effect: no such instance has one of the metrics",
			      pcm_kinds[kind].name);
	if (!options->shown.count)
		warn_left_out(options, stream);
}
