// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses the metrics to show. They are chosen once, so the columns stay whatever
 * happens to the machine.
 */
#include <string.h>

#include "names.h"
#include "who.h"

/* An @instance of NULL stands for the cgroups or processes. */
static bool exists_on(const struct pcm_rows *rows, const struct pcm_metric *metric,
		      const struct pcm_instance *instance)
{
	int ret;

	if (instance)
		return pcm_metric_exists(metric, &instance->node);
	ret = rows->owners ? pcm_owners_have(rows->owners, rows->stream, metric) : 0;
	if (ret < 0)
		must(NULL);
	return ret;
}

/* They have the metrics of the total, but do not add to those of other rows. */
static bool has_only_phases(const struct pcm_rows *rows)
{
	return rows->phases && !rows->kinds && !rows->owners;
}

static bool exists_on_a_row(const struct pcm_rows *rows,
			    const struct pcm_metric *metric)
{
	const struct pcm_stream *stream = rows->stream;
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++)
		if (pcm_rows_select(rows, stream->instances[i]) &&
		    exists_on(rows, metric, stream->instances[i]))
			return true;
	return exists_on(rows, metric, NULL) ||
	       (has_only_phases(rows) && exists_on(rows, metric, stream->instances[0]));
}

static bool is_chosen(const struct pcm_rows *rows, const struct pcm_metric *metric)
{
	for (unsigned int i = 0; i < rows->nr_metrics; i++)
		if (rows->metrics[i] == metric)
			return true;
	return false;
}

static bool is_merged(const struct pcm_rows *rows)
{
	return rows->merge_ns > rows->stream->header.interval_ns;
}

static void choose_if_on_a_row(struct pcm_rows *rows, const struct pcm_metric *metric)
{
	if (!is_chosen(rows, metric) && exists_on_a_row(rows, metric))
		rows->metrics[rows->nr_metrics++] = metric;
}

/* A glob takes only what some row has. */
static void choose_matching(struct printer *printer, const char *pattern)
{
	const struct options *options = printer->options;
	struct pcm_rows *rows = &printer->rows;
	const struct pcm_metric *metric;
	bool found = false;

	pcm_for_each_tool_metric(metric)
		if (!fnmatch(pattern, metric->name, 0) &&
		    (is_merged(rows) || !(metric->flags & PCM_METRIC_LOWEST)))
			choose_if_on_a_row(rows, metric);
	for (metric = rows->stream->events; metric < rows->stream->events + PCM_MAX_EVENTS;
	     metric++)
		if (metric->name && !fnmatch(pattern, metric->name, 0))
			choose_if_on_a_row(rows, metric);

	for (unsigned int i = 0; i < rows->nr_metrics; i++)
		found |= !fnmatch(pattern, rows->metrics[i]->name, 0);
	for (unsigned int i = 0; i < options->nr_formulas; i++)
		found |= !fnmatch(pattern, options->formulas[i]->name, 0);
	if (!found && !printer->quiet)
		warnx("no metric that matches '%s' is on a row; see 'pcmdump list metrics'",
		      pattern);
}

static void warn_if_absent(const struct printer *printer, const struct pcm_metric *metric)
{
	if (!printer->quiet && !exists_on_a_row(&printer->rows, metric))
		warnx("no %s: %s", metric->name,
		      why_not_owned(&printer->rows, metric) ?:
		      why_absent(printer->rows.stream, metric));
}

/* A metric that was named keeps its column even if it stays empty. */
static void choose_named(struct printer *printer)
{
	const struct options *options = printer->options;
	struct pcm_rows *rows = &printer->rows;
	const struct pcm_metric *metric;
	struct pcm_error error;

	for (unsigned int i = 0; i < options->shown.count; i++) {
		const char *name = options->shown.names[i];

		if (is_glob(name)) {
			choose_matching(printer, name);
			continue;
		}
		if (find_formula(options, name, options->nr_formulas) >= 0)
			continue;
		metric = find_on_stream(rows->stream, name, false, &error);
		if (!metric)
			errx(EXIT_USAGE, "--show: %s", error.text);
		if (!is_chosen(rows, metric))
			rows->metrics[rows->nr_metrics++] = metric;
		warn_if_absent(printer, metric);
	}
}

/* The groups that are shown without --show. What only formulas need is not. */
u64 default_groups(const struct options *options, const struct pcm_stream *stream)
{
	return stream->header.groups & (options->groups ?: options->nr_formulas ? 0 : ~0ULL);
}

static bool is_default_event(const struct options *options, const struct pcm_metric *event)
{
	if (!options->nr_formulas || (options->groups && !options->events.count))
		return true;
	for (unsigned int i = 0; i < options->nr_asked_events; i++)
		if (!strcmp(event->name + strlen("event_"), options->events.events[i].name))
			return true;
	return false;
}

/* Returns NULL if the rows are not sorted, or by a formula. */
static const struct pcm_metric *sort_key(const struct printer *printer)
{
	const struct options *options = printer->options;
	const struct pcm_metric *metric;
	struct pcm_error error;

	if (!options->sort || find_formula(options, options->sort, options->nr_formulas) >= 0)
		return NULL;
	metric = find_on_stream(printer->rows.stream, options->sort, false, &error);
	if (!metric)
		errx(EXIT_USAGE, "--sort: %s", error.text);
	return metric;
}

static void choose_defaults(struct printer *printer)
{
	const struct options *options = printer->options;
	bool terse = options->format->terse && !is_summary(options);
	struct pcm_rows *rows = &printer->rows;
	const struct pcm_stream *stream = rows->stream;
	u64 groups = default_groups(options, stream);
	const struct pcm_metric *metric;
	unsigned int i, before;

	if (!printer->quiet && (options->groups || !options->nr_formulas))
		explain_missing(stream, options->groups);
	for (i = 0; i < PCM_NR_GROUPS; i++)
		if (options->groups & ~groups & BIT_ULL(i))
			warnx("the group %s was not collected",
			      pcm_group_names[i]);

	pcm_for_each_summary_metric(metric)
		if (pcm_is_owners_metric(metric) && !(terse && metric->flags & PCM_METRIC_HAS_RATE))
			choose_if_on_a_row(rows, metric);
	pcm_for_each_metric(metric)
		if (groups_show(groups, metric) &&
		    !(terse && metric->flags & PCM_METRIC_HAS_RATE))
			choose_if_on_a_row(rows, metric);
	for (metric = stream->events; metric < stream->events + PCM_MAX_EVENTS; metric++)
		if (metric->name && is_default_event(options, metric))
			choose_if_on_a_row(rows, metric);
	if (sort_key(printer))
		choose_if_on_a_row(rows, sort_key(printer));
	before = rows->nr_metrics;
	pcm_for_each_summary_metric(metric)
		if (metric->flags & PCM_METRIC_LOWEST && is_merged(rows) &&
		    groups & BIT_ULL(metric->group))
			choose_if_on_a_row(rows, metric);
	printer->nr_appended = rows->nr_metrics - before;

	if (!rows->nr_metrics && !options->nr_formulas)
		warnx("nothing to show; %s", options->kinds ?
		      "no instance that --per selects has a metric" :
		      "see 'pcmdump check'");
}

/* Never a column that is shown, since a format may change what that holds */
static unsigned int hidden_column(struct printer *printer, const struct pcm_metric *metric)
{
	struct pcm_rows *rows = &printer->rows;
	unsigned int column;

	for (column = rows->nr_metrics; column < pcm_nr_values(rows); column++)
		if (rows->metrics[column] == metric)
			return column;
	rows->metrics[column] = metric;
	rows->nr_hidden++;
	warn_if_absent(printer, metric);
	return column;
}

static void bind_operands(struct printer *printer, unsigned int index)
{
	struct pcm_rows *rows = &printer->rows;
	struct formula *formula = rows->formulas[index];
	const struct pcm_metric *metric;
	struct operand *operand;
	struct pcm_error error;

	for_each_operand(operand, formula) {
		int earlier = find_formula(printer->options, operand->text, index);

		if (operand->source != OPERAND_COLUMN)
			continue;
		if (earlier >= 0 && !operand->is_event) {
			operand->column = rows->nr_metrics - rows->nr_formulas + earlier;
			continue;
		}
		metric = find_on_stream(rows->stream, operand->text, operand->is_event, &error);
		if (!metric)
			refuse_operand(formula, operand, &error);
		operand->column = hidden_column(printer, metric);
	}
}

static void choose_formulas(struct printer *printer)
{
	const struct options *options = printer->options;
	struct pcm_rows *rows = &printer->rows;
	unsigned int i;

	rows->formulas = options->formulas;
	rows->nr_formulas = options->nr_formulas;
	printer->nr_appended += rows->nr_formulas;
	for (i = 0; i < rows->nr_formulas; i++)
		rows->metrics[rows->nr_metrics++] = &rows->formulas[i]->metric;
	for (i = 0; i < rows->nr_formulas; i++)
		bind_operands(printer, i);
}

/* Without --sort, owners go by their time, and --top takes the first column of others. */
static void choose_order(struct printer *printer)
{
	const struct options *options = printer->options;
	const struct pcm_metric *key = sort_key(printer);
	struct pcm_rows *rows = &printer->rows;

	rows->top = rows->owners ? 0 : options->top;
	rows->sorts = options->sort || (rows->top && rows->nr_metrics);
	if (key && !is_chosen(rows, key))
		rows->sort_column = hidden_column(printer, key);
	for (unsigned int i = 0; options->sort && i < rows->nr_metrics; i++)
		if (key ? rows->metrics[i] == key : !strcmp(rows->metrics[i]->name, options->sort))
			rows->sort_column = i;
}

/* Sets the entries of @has, which is by column. A formula needs all its operands. */
static void find_columns_of(const struct pcm_rows *rows,
			    const struct pcm_instance *instance, bool *has)
{
	unsigned int first = rows->nr_metrics - rows->nr_formulas, i;
	const struct operand *operand;

	for (i = 0; i < pcm_nr_values(rows); i++)
		has[i] = pcm_is_formula(rows, i) || exists_on(rows, rows->metrics[i], instance);
	for (i = 0; i < rows->nr_formulas; i++)
		for_each_operand(operand, rows->formulas[i])
			if (operand->source == OPERAND_COLUMN && !has[operand->column])
				has[first + i] = false;
}

bool column_exists_on(const struct pcm_rows *rows, unsigned int column,
		      const struct pcm_instance *instance)
{
	bool has[MAX_SHOWN + MAX_NAMED] = {};

	find_columns_of(rows, instance, has);
	return has[column];
}

static bool formula_is_on_a_row(const struct pcm_rows *rows, unsigned int column)
{
	for (unsigned int i = 0; i < rows->stream->nr_instances; i++)
		if (pcm_rows_select(rows, rows->stream->instances[i]) &&
		    column_exists_on(rows, column, rows->stream->instances[i]))
			return true;
	if (has_only_phases(rows))
		return column_exists_on(rows, column, rows->stream->instances[0]);
	return rows->owners && column_exists_on(rows, column, NULL);
}

static bool has_anything(const struct printer *printer)
{
	const struct pcm_rows *rows = &printer->rows;
	bool any = false;

	for (unsigned int i = 0; i < rows->nr_metrics; i++) {
		if (!pcm_is_formula(rows, i))
			any = any || exists_on_a_row(rows, rows->metrics[i]);
		else if (formula_is_on_a_row(rows, i))
			any = true;
		else if (!printer->quiet)
			warnx("no %s: no row has all of its operands", rows->metrics[i]->name);
	}
	return any;
}

/* If the machine has one socket, its row would only repeat the total. */
static bool total_is_one_socket(const struct pcm_stream *stream)
{
	const struct pcm_node *total = &stream->instances[0]->node;

	return total->child && !total->child->sibling &&
	       !(total->incomplete & BIT(PCM_KIND_SOCKET));
}

static u32 default_kinds(const struct options *options, const struct pcm_stream *stream)
{
	if (options->by)
		return options->by == PCM_BY_COMMAND ? BIT(PCM_KIND_TOTAL) : 0;
	if (options->format->kinds)
		return options->format->kinds;
	if (options->command || (options->format == &format_table && total_is_one_socket(stream)))
		return BIT(PCM_KIND_TOTAL);
	return BIT(PCM_KIND_TOTAL) | BIT(PCM_KIND_SOCKET);
}

/* Returns -1, having said why, if there is nothing to show. */
int choose_metrics(struct printer *printer)
{
	const struct options *options = printer->options;
	struct pcm_rows *rows = &printer->rows;

	rows->kinds = options->kinds ?: options->phases ? 0 : default_kinds(options, rows->stream);
	rows->metrics = printer->metrics;
	rows->totals = options->format->snapshot;
	for (unsigned int i = 0; i < rows->stream->nr_instances; i++)
		printer->hybrid |= !!pcm_core_type(rows->stream->instances[i]);
	printer->quiet |= options->quiet;
	attach_owners(printer);
	attach_marks(printer);
	if (options->shown.count)
		choose_named(printer);
	else
		choose_defaults(printer);
	choose_formulas(printer);
	choose_order(printer);
	return has_anything(printer) ? 0 : -1;
}
