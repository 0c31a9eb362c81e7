// SPDX-License-Identifier: GPL-2.0
/*
 * Adds rows up, and settles the figures. Means are built from windows, and not
 * taken from one merged row, so that a gap costs only the window that it is in.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "figures.h"

static_assert(FIRST_DERIVED <= PCM_FINDINGS_METRICS, "callers make room for that many");

/* Of the time observed: the least that makes a figure, and that makes it exact */
#define ENOUGH_TIME	0.5
#define ALL_THE_TIME	0.95

#define for_each_metric_figure(id) for (unsigned int (id) = 1; (id) < FIRST_DERIVED; (id)++)

static const struct pcm_metric *metric_of(unsigned int id)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (!strcmp(metric->name, figure_table[id].name))
			return metric;
	abort();
}

static u32 subject_kinds(void)
{
	u32 kinds = 0;

	for_each_metric_figure(id)
		kinds |= figure_table[id].kinds;
	return kinds;
}

u64 pcm_findings_groups(void)
{
	u64 groups = 0;

	for_each_metric_figure(id)
		groups |= BIT_ULL(metric_of(id)->group);
	return groups;
}

static int column_of(const struct pcm_rows *rows, const struct pcm_metric *metric)
{
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++)
		if (rows->metrics[i] == metric)
			return (int)i;
	return -1;
}

void pcm_findings_prepare(struct pcm_findings *findings, struct pcm_rows *rows)
{
	if (pcm_stream_splits(rows->stream, PCM_CONFIG_CGROUPS)) {
		findings->cgroups = (struct pcm_owners){
			.by = PCM_BY_CGROUP, .silent = true, .next = rows->owners
		};
		rows->owners = &findings->cgroups;
	}
	rows->kinds |= subject_kinds();
	for_each_metric_figure(id) {
		const struct pcm_metric *metric = metric_of(id);

		if (column_of(rows, metric) < 0)
			rows->metrics[rows->nr_metrics + rows->nr_hidden++] = metric;
	}
}

static void link_subject(const struct pcm_observed *observed, struct subject *subject)
{
	const struct pcm_instance *above = subject->instance->parent;

	if (!above)
		return;
	while (above->parent && above->node.kind != PCM_KIND_SOCKET)
		above = above->parent;
	subject->above = observed->subjects[above->about.head.instance];
	subject->next = subject->above->first_below;
	subject->above->first_below = subject;
}

static int add_subjects(struct pcm_observed *observed, const struct pcm_stream *stream)
{
	u32 kinds = subject_kinds();
	struct subject **grown;

	grown = reallocarray(observed->subjects, stream->nr_instances, sizeof(void *));
	if (!grown)
		return -1;
	observed->subjects = grown;
	for (; observed->nr_instances < stream->nr_instances; observed->nr_instances++) {
		const struct pcm_instance *instance = stream->instances[observed->nr_instances];
		struct subject *subject = NULL;

		if (kinds & BIT(instance->node.kind)) {
			subject = calloc(1, sizeof(*subject));
			if (!subject)
				return -1;
			subject->instance = instance;
			link_subject(observed, subject);
		}
		grown[observed->nr_instances] = subject;
	}
	return 0;
}

/* Gives every instance that rules can be about its subject. */
static int catch_up(struct pcm_findings *findings, const struct pcm_stream *stream)
{
	struct pcm_observed *observed = findings->observed;

	if (!observed) {
		observed = calloc(1, sizeof(*observed));
		if (!observed)
			return -1;
		findings->observed = observed;
		observed->stream = stream;
		for_each_metric_figure(id)
			observed->metrics[id] = metric_of(id);
	}
	return observed->nr_instances < stream->nr_instances ?
	       add_subjects(observed, stream) : 0;
}

static bool is_usable(const struct pcm_result *result, unsigned int id)
{
	u8 flags = figure_table[id].flags;

	if (result->status & BIT(PCM_STATUS_PARTIAL) && !(flags & FIGURE_PARTIAL_OK))
		return false;
	return result->known ||
	       (result->status == BIT(PCM_STATUS_IDLE) && !(flags & FIGURE_NEVER_IDLE));
}

/* A ratio of nothing counts as 0: no traffic is a measurement too. */
static double number_of(const struct pcm_result *result, unsigned int id, u64 window_ns)
{
	double value = result->known ? pcm_to_double(result->value) : 0;

	return figure_table[id].flags & FIGURE_PER_SECOND ?
	       value * PCM_NS_PER_SEC / (double)window_ns : value;
}

static void add_window(struct subject *subject, const struct pcm_row *row,
		       const int *columns, unsigned int id)
{
	const struct pcm_result *result = &row->values[columns[id]];
	unsigned int by = figure_table[id].weighted_by;
	struct figure *figure = &subject->figures[id];
	struct sum *sum = &subject->sums[id];
	u64 window_ns = row->window_ns + sum->pending_ns;
	double value, weight = (double)window_ns;

	if (!pcm_result_exists(result))
		return;
	figure->state = FIGURE_UNKNOWN;
	sum->pending_ns = result->status == BIT(PCM_STATUS_PENDING) ? window_ns : 0;
	if (!is_usable(result, id)) {
		figure->status |= result->status;
		return;
	}
	if (by && columns[by] >= 0 && pcm_result_exists(&row->values[columns[by]])) {
		const struct pcm_result *activity = &row->values[columns[by]];

		if (!activity->known) {
			figure->status |= activity->status;
			return;
		}
		weight *= number_of(activity, by, row->window_ns);
	}

	value = number_of(result, id, window_ns);
	figure->varied |= sum->known_ns && value != sum->latest;
	sum->weighted += figure_table[id].flags & FIGURE_SUMMED ? value : value * weight;
	sum->weight += result->known || !by ? weight : 0;
	sum->latest = value;
	sum->known_ns += window_ns;
	sum->exact_ns += result->status & BIT(PCM_STATUS_ESTIMATED) ? 0 : window_ns;
}

int pcm_findings_observe(struct pcm_findings *findings, const struct pcm_rows *rows)
{
	int columns[FIRST_DERIVED];
	const struct pcm_row *row;

	if (catch_up(findings, rows->stream))
		return -1;
	for_each_metric_figure(id)
		columns[id] = column_of(rows, findings->observed->metrics[id]);

	pcm_for_each_row(row, rows) {
		struct subject *subject;

		subject = findings->observed->subjects[row->instance->about.head.instance];
		if (!subject || !row->taken || !row->window_ns)
			continue;
		subject->observed_ns += row->window_ns;
		for_each_metric_figure(id)
			if (has_figure(subject, id) && columns[id] >= 0)
				add_window(subject, row, columns, id);
	}
	return 0;
}

static void settle_metric(const struct pcm_observed *observed, struct subject *subject,
			  unsigned int id)
{
	double whole_ns = (double)observed->subjects[0]->observed_ns;
	struct figure *figure = &subject->figures[id];
	const struct sum *sum = &subject->sums[id];

	/* A slow box may have had no row yet. */
	if (!subject->observed_ns &&
	    pcm_metric_exists(observed->metrics[id], &subject->instance->node)) {
		figure->state = FIGURE_UNKNOWN;
		figure->status = BIT(PCM_STATUS_PENDING);
	}
	if (!sum->known_ns || (double)sum->known_ns < whole_ns * ENOUGH_TIME)
		return;
	figure->state = FIGURE_KNOWN;
	figure->estimated = (double)sum->exact_ns < whole_ns * ALL_THE_TIME;
	figure->weight = sum->weight;
	if (figure_table[id].flags & FIGURE_SUMMED)
		figure->value = sum->weighted;
	else if (sum->weight > 0)
		figure->value = sum->weighted / sum->weight;
}

static int find_culprits(struct pcm_findings *findings)
{
	struct pcm_observed *observed = findings->observed;
	struct subject *socket;
	int ret = 0;

	if (findings->cgroups.by)
		ret = pcm_owners_have(&findings->cgroups, observed->stream,
				      observed->metrics[L3_MISSES]);
	observed->splits_misses = ret > 0;
	for_each_below(socket, observed->subjects[0], PCM_KIND_SOCKET)
		if (ret > 0 && pcm_owners_blame(&findings->cgroups, socket->instance,
						CULPRIT_SHARE / 100.0, &socket->culprit))
			ret = -1;
	pcm_owners_clear(&findings->cgroups);
	return ret < 0 ? -1 : 0;
}

int figures_settle(struct pcm_findings *findings, const struct pcm_stream *stream)
{
	const struct pcm_observed *observed;

	if (catch_up(findings, stream) || find_culprits(findings))
		return -1;
	observed = findings->observed;
	findings->window_ns = observed->subjects[0]->observed_ns;
	for (unsigned int id = 1; id < NR_FIGURES; id++) {
		const struct figure_info *info = &figure_table[id];

		for (unsigned int i = 0; i < observed->nr_instances; i++) {
			struct subject *subject = observed->subjects[i];

			if (!subject || !has_figure(subject, id))
				continue;
			if (info->derive)
				subject->figures[id] = info->derive(observed, subject,
								    subject->figures[info->source]);
			else
				settle_metric(observed, subject, id);
		}
	}
	return 0;
}

void figures_forget(struct pcm_observed *observed)
{
	for (unsigned int i = 0; i < observed->nr_instances; i++) {
		struct subject *subject = observed->subjects[i];

		if (!subject)
			continue;
		free(subject->culprit.name);
		*subject = (struct subject){
			.instance = subject->instance, .above = subject->above,
			.first_below = subject->first_below, .next = subject->next,
		};
	}
}

void figures_free(struct pcm_observed *observed)
{
	if (!observed)
		return;
	figures_forget(observed);
	while (observed->nr_instances)
		free(observed->subjects[--observed->nr_instances]);
	free(observed->subjects);
	free(observed);
}
