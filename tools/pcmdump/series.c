// SPDX-License-Identifier: GPL-2.0
#include "series.h"

struct series_column {
	struct pcm_metric rate;
	char name[METRIC_NAME_MAX + sizeof("_per_sec")];
};

/* @of has the series of each instance, one for each metric. */
struct all_series {
	series_add_t *add;
	struct series *of[PCM_MAX_INSTANCES];
	struct series_column columns[];
};

void series_begin(struct printer *printer, series_add_t *add)
{
	struct pcm_rows *rows = &printer->rows;
	struct all_series *all;

	all = must(calloc(1, sizeof(*all) + rows->nr_metrics * sizeof(*all->columns)));
	all->add = add;
	for (unsigned int i = 0; i < rows->nr_metrics; i++) {
		struct series_column *column = &all->columns[i];
		bool is_count = !pcm_is_formula(rows, i) && pcm_metric_is_count(rows->metrics[i]);

		snprintf(column->name, sizeof(column->name), "%s%s", rows->metrics[i]->name,
			 is_count ? "_per_sec" : "");
		column->rate = *rows->metrics[i];
		if (is_count && column->rate.formula == PCM_SUM) {
			column->rate.formula = PCM_RATE;
			rows->metrics[i] = &column->rate;
		}
	}
	printer->state = all;
}

static void give(struct printer *printer, struct series *series)
{
	const struct all_series *all = printer->state;

	all->add(printer, series, series->weighted / (double)series->window_ns, series->window_ns);
	series->has_values = true;
	series->weighted = 0;
	series->window_ns = 0;
}

static void take_value(struct printer *printer, struct series *series, const struct pcm_row *row)
{
	const struct pcm_metric *metric = printer->metrics[series->column];
	const struct pcm_result *result = &row->values[series->column];
	bool stepped = metric->flags & PCM_METRIC_STEPPED;
	u64 window_ns = row->window_ns + series->pending_ns;
	double value;

	series->pending_ns = result->status == BIT(PCM_STATUS_PENDING) ? window_ns : 0;
	series->status |= result->status & ~(stepped ? BIT(PCM_STATUS_ESTIMATED) : 0);
	if (!result->known) {
		series->weighted = 0;
		series->window_ns = 0;
		return;
	}
	value = pcm_value_of(&printer->rows, row, series->column);
	if (metric->formula == PCM_MAXIMUM)
		value *= PCM_NS_PER_SEC / (double)row->window_ns;
	series->weighted += value * (double)window_ns;
	series->window_ns += window_ns;
	if (!stepped || series->window_ns >= PCM_STEPPED_WINDOW_NS)
		give(printer, series);
}

static struct series *series_of(struct printer *printer, const struct pcm_row *row)
{
	struct all_series *all = printer->state;
	struct series **list = &all->of[row->instance->about.head.instance];

	if (*list)
		return *list;
	*list = must(calloc(printer->rows.nr_metrics ?: 1, sizeof(**list)));
	for (unsigned int i = 0; i < printer->rows.nr_metrics; i++)
		(*list)[i] = (struct series){ row->name, all->columns[i].name, i };
	return *list;
}

/* A stream seldom ends on the grid, and its last moment would say little. */
static bool is_sliver(const struct printer *printer, const struct pcm_row *row)
{
	return !row->window_ns ||
	       (printer->nr_printed && printer->rows.stream->closing &&
		row->window_ns < printer->rows.stream->header.interval_ns / 2);
}

void series_take(struct printer *printer)
{
	const struct pcm_row *row;

	pcm_for_each_row(row, &printer->rows) {
		struct series *list;

		if (!row->taken || is_sliver(printer, row))
			continue;
		list = series_of(printer, row);
		for (unsigned int i = 0; i < printer->rows.nr_metrics; i++)
			if (pcm_result_exists(&row->values[i]))
				take_value(printer, &list[i], row);
	}
}

/* At the end, in the order of the rows. Less than one grain is given only if that is all. */
void series_visit(struct printer *printer, void (*visit)(struct series *series, void *data),
		  void *data)
{
	const struct all_series *all = printer->state;
	const struct pcm_row *row;

	pcm_for_each_row(row, &printer->rows) {
		struct series *list = all->of[row->instance->about.head.instance];

		for (unsigned int i = 0; list && i < printer->rows.nr_metrics; i++) {
			if (!list[i].has_values && list[i].window_ns) {
				list[i].status |= BIT(PCM_STATUS_ESTIMATED);
				give(printer, &list[i]);
			}
			if (list[i].has_values || list[i].status)
				visit(&list[i], data);
		}
	}
}

void series_end(struct printer *printer)
{
	struct all_series *all = printer->state;

	for (unsigned int id = 0; id < printer->rows.stream->nr_instances; id++) {
		for (unsigned int i = 0; all->of[id] && i < printer->rows.nr_metrics; i++)
			free(all->of[id][i].data);
		free(all->of[id]);
	}
}
