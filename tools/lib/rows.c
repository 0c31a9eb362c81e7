// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "owners.h"
#include "phases.h"
#include "share.h"

#define for_each_owners(each, rows) \
	for ((each) = (rows)->owners; (each); (each) = (each)->next)

/* Takes over @name, which is NULL if there was no memory for it. */
struct pcm_row *pcm_row_new(const struct pcm_rows *rows, char *name)
{
	size_t size = sizeof(struct pcm_row) + pcm_nr_values(rows) * sizeof(struct pcm_result);
	struct pcm_row *row = name ? calloc(1, size + rows->nr_formulas * sizeof(double)) : NULL;

	if (!row) {
		free(name);
		return NULL;
	}
	row->name = name;
	row->results = (void *)row + size;
	return row;
}

void pcm_row_free(struct pcm_row *row)
{
	if (!row)
		return;
	free(row->name);
	free(row->shortcuts);
	free(row);
}

static int add_share(struct pcm_rows *rows, struct pcm_row *row,
		     struct pcm_instance *member)
{
	struct pcm_share *share;

	if (!row || !member->node.nr_columns)
		return 0;
	share = pcm_share_new(row, member);
	if (share && pcm_is_box(member))
		share->quantity = pcm_late_note_box(rows, member);
	return share ? 0 : -1;
}

bool pcm_rows_select(const struct pcm_rows *rows,
		     const struct pcm_instance *instance)
{
	for (unsigned int i = 0; i < rows->nr_only; i++)
		if (instance == rows->only[i])
			return true;
	return !rows->only && rows->kinds & BIT(instance->node.kind);
}

/* CPUs are most of the rows. */
static int add_shortcuts(const struct pcm_rows *rows, struct pcm_row *row)
{
	unsigned int i;

	row->shortcuts = calloc(pcm_nr_values(rows), sizeof(*row->shortcuts));
	for (i = 0; row->shortcuts && i < pcm_nr_values(rows); i++)
		pcm_shortcut_find(&row->shortcuts[i], rows->metrics[i],
				  &row->instance->node);
	return row->shortcuts ? 0 : -1;
}

static int add_instance(struct pcm_rows *rows, struct pcm_instance *instance)
{
	struct pcm_instance *above;
	struct pcm_row *row;

	if (pcm_rows_select(rows, instance)) {
		row = pcm_row_new(rows, strdup(instance->about.name));
		if (!row)
			return -1;
		row->instance = instance;
		instance->row = row;
		rows->rows[rows->nr_rows++] = row;
		if (instance->node.kind == PCM_KIND_CPU &&
		    add_shortcuts(rows, row))
			return -1;
	}
	if (pcm_node_lender(&instance->node) &&
	    add_share(rows, instance->row, instance->parent))
		return -1;
	for (above = instance; above; above = above->parent)
		if (add_share(rows, above->row, instance))
			return -1;
	return 0;
}

static int compare_rows(const void *left, const void *right)
{
	const struct pcm_instance *a = (*(struct pcm_row **)left)->instance;
	const struct pcm_instance *b = (*(struct pcm_row **)right)->instance;

	return pcm_kinds[a->node.kind].order - pcm_kinds[b->node.kind].order ?:
	       strverscmp(a->about.name, b->about.name);
}

static void note_metrics(struct pcm_rows *rows)
{
	rows->wants_lowest = false;
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++)
		if (rows->metrics[i]->flags & PCM_METRIC_LOWEST)
			rows->wants_lowest = true;
	pcm_late_note_metrics(rows);
}

static int add_new_instances(struct pcm_rows *rows)
{
	struct pcm_stream *stream = rows->stream;
	struct pcm_row **grown;

	grown = reallocarray(rows->rows, stream->nr_instances, sizeof(void *));
	if (!grown)
		return -1;
	rows->rows = grown;
	if (!rows->nr_seen)
		note_metrics(rows);
	while (rows->nr_seen < stream->nr_instances)
		if (add_instance(rows, stream->instances[rows->nr_seen++]))
			return -1;
	qsort(rows->rows, rows->nr_rows, sizeof(void *), compare_rows);
	return 0;
}

static void add_sample(const struct pcm_rows *rows)
{
	const struct pcm_stream *stream = rows->stream;
	const struct pcm_sample_record *sample = stream->sample;
	struct pcm_instance *member = stream->instance;
	struct pcm_share *share;
	unsigned int i;

	for (i = 0; rows->totals && i < sample->nr_values; i++)
		member->columns[i].total += sample->values[i];
	member->loaded = 0;

	for (share = member->shares; share; share = share->next_of_member) {
		struct pcm_row *row = share->row;

		pcm_share_add(share, sample);
		if (row->serial != stream->serial) {
			row->serial = stream->serial;
			row->nr_arrived = 0;
		}
		row->nr_arrived++;
	}
}

static void set_totals(struct pcm_stream *stream)
{
	unsigned int i;

	for (i = 0; i < stream->sample->nr_values; i++)
		stream->instance->columns[i].total = stream->sample->values[i];
}

static noinline int tell_owners(const struct pcm_rows *rows, enum pcm_step step)
{
	struct pcm_owners *owners;

	if (step != PCM_STEP_SAMPLE && step != PCM_STEP_USAGE && step != PCM_STEP_TICK)
		return 0;
	for_each_owners(owners, rows)
		if (pcm_owners_step(owners, rows->stream, step))
			return -1;
	return 0;
}

static enum pcm_step out_of_memory(struct pcm_stream *stream)
{
	pcm_set_error(&stream->error, "out of memory");
	return PCM_STEP_ERROR;
}

/* As pcm_stream_next(), but it deals with the samples, usages and totals itself. */
enum pcm_step pcm_rows_next(struct pcm_rows *rows)
{
	struct pcm_stream *stream = rows->stream;

	for (;;) {
		enum pcm_step step = pcm_stream_next(stream);

		if ((rows->owners && tell_owners(rows, step)) ||
		    (rows->phases && pcm_phases_step(rows->phases, stream, step)))
			return out_of_memory(stream);
		if (step == PCM_STEP_USAGE)
			continue;
		if (step != PCM_STEP_SAMPLE && step != PCM_STEP_TOTALS)
			return rows->failed ? out_of_memory(stream) : step;
		if (rows->nr_seen < stream->nr_instances && add_new_instances(rows))
			return out_of_memory(stream);
		if (step == PCM_STEP_SAMPLE)
			add_sample(rows);
		else if (rows->merge_ns != PCM_MERGE_ALL)
			set_totals(stream);
	}
}

static bool has_own_window(const struct pcm_row *row)
{
	const struct pcm_node *node = &row->instance->node;

	return pcm_node_has_own_window(node) && node->nr_columns;
}

static void set_own_window(struct pcm_row *row)
{
	row->window_ns = row->instance->node.window_ns;
	row->end_ns = row->instance->end_ns;
}

/* For a row whose members all cover the same ticks */
static void load_row(struct pcm_row *row)
{
	bool own = has_own_window(row);
	struct pcm_share *share;

	if (!own)
		pcm_row_set_mean_window(row);
	pcm_for_each_share(share, row) {
		pcm_share_load(share);
		share->nr_samples = 0;
	}
	if (own)
		set_own_window(row);
}

static void set_ok(const struct pcm_rows *rows, struct pcm_row *row)
{
	row->ok = true;
	for (unsigned int i = 0; i < rows->nr_metrics; i++)
		row->ok &= !row->values[i].status;
}

/* Once it has the values of the metrics */
void pcm_row_finish(const struct pcm_rows *rows, struct pcm_row *row)
{
	pcm_derive_formulas(rows, row);
	set_ok(rows, row);
	row->taken = true;
}

/* The steps of a register are too small to matter in a long running total. */
static bool is_shown_as_total(const struct pcm_rows *rows, size_t column)
{
	return rows->totals && rows->merge_ns != PCM_MERGE_ALL &&
	       column < rows->nr_metrics && pcm_metric_is_count(rows->metrics[column]);
}

/* Out of line, so that the loop over the shortcuts keeps its registers */
static noinline bool eval_in_full(const struct pcm_rows *rows,
				  struct pcm_row *row, struct pcm_result *value)
{
	const struct pcm_metric *metric = rows->metrics[value - row->values];
	struct pcm_metric smooth;
	bool exists;

	if (metric->flags & PCM_METRIC_STEPPED &&
	    is_shown_as_total(rows, value - row->values)) {
		smooth = *metric;
		smooth.flags &= ~PCM_METRIC_STEPPED;
		metric = &smooth;
	}
	exists = pcm_metric_eval(metric, &row->instance->node, value);
	row->ok &= !value->status;
	return exists;
}

/* Returns false if the instance has none of the metrics. */
static noinline bool take_row(const struct pcm_rows *rows, struct pcm_row *row)
{
	struct pcm_result *value = row->values, *end = value + pcm_nr_values(rows);
	const struct pcm_shortcut *shortcut = row->shortcuts;
	unsigned int nr_absent = 0;

	load_row(row);
	row->ok = true;
	if (row->instance->node.incomplete)
		shortcut = NULL;
	for (; value < end; value++)
		if (!shortcut || !pcm_shortcut_eval(shortcut++, value))
			nr_absent += !eval_in_full(rows, row, value);
	return nr_absent < pcm_nr_values(rows);
}

static noinline bool take_uneven_row(const struct pcm_rows *rows,
				     struct pcm_row *row, bool last)
{
	bool exists = false;

	pcm_late_load(rows, row, last);
	if (has_own_window(row))
		set_own_window(row);
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++) {
		struct pcm_result *value = &row->values[i], before = *value;

		exists |= eval_in_full(rows, row, value);
		if (!last)
			continue;
		pcm_late_mark_last(row, rows->metrics[i], value);
		/* A snapshot shows the latest of everything. */
		if (rows->totals && before.known &&
		    value->status == BIT(PCM_STATUS_PENDING))
			*value = before;
	}
	set_ok(rows, row);
	return exists;
}

/* Without a new value, the reason that it has been given holds. */
static void improve(const struct pcm_metric *metric, const struct pcm_row *row,
		    struct pcm_result *value)
{
	struct pcm_result result;

	if (pcm_metric_eval(metric, &row->instance->node, &result) && result.known)
		*value = result;
}

/* So far, such metrics have been given the latest readings like any other. */
static void take_lowest(const struct pcm_rows *rows, struct pcm_row *row)
{
	const struct pcm_share *share;

	pcm_for_each_share(share, row)
		pcm_share_load_lowest(share);
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++)
		if (rows->metrics[i]->flags & PCM_METRIC_LOWEST)
			improve(rows->metrics[i], row, &row->values[i]);
}

static noinline void take_extras(const struct pcm_rows *rows, struct pcm_row *row)
{
	if (rows->wants_lowest)
		take_lowest(rows, row);
	if (rows->nr_formulas)
		row->taken = pcm_derive_formulas(rows, row);
	set_ok(rows, row);
}

/* Whether it has counts that no row has shown. A borrower's must be its own. */
static bool has_rest(const struct pcm_row *row)
{
	const struct pcm_share *share;

	pcm_for_each_share(share, row)
		if (share->nr_samples && pcm_share_matters(share) &&
		    (share->member == row->instance || !has_own_window(row)))
			return true;
	return false;
}

static bool is_due(const struct pcm_row *row, u64 period)
{
	return row->nr_arrived && period != row->period &&
	       (row->nr_arrived == row->nr_members || pcm_late_only_boxes(row));
}

/* How many merged windows have ended by the latest tick */
static u64 current_period(const struct pcm_rows *rows)
{
	const struct pcm_stream *stream = rows->stream;
	u64 ticks = stream->tick - stream->first_tick + 1;

	if (!rows->merge_ns)
		return stream->serial;
	return pcm_divide((pcm_u128)ticks * stream->header.interval_ns,
			  rows->merge_ns);
}

/* After PCM_STEP_TICK: whether pcm_rows_take() would find a row due */
bool pcm_rows_due(const struct pcm_rows *rows)
{
	u64 period = current_period(rows);
	const struct pcm_owners *owners;
	const struct pcm_row *row;

	for_each_owners(owners, rows)
		if (pcm_owners_due(owners, period))
			return true;
	pcm_for_each_row(row, rows)
		if (is_due(row, period))
			return true;
	return false;
}

/* After PCM_STEP_TICK: whether rows taken now would lack some member's counts */
bool pcm_rows_lag(const struct pcm_rows *rows)
{
	const struct pcm_share *share;
	const struct pcm_owners *owners;
	const struct pcm_row *row;

	for_each_owners(owners, rows)
		if (pcm_owners_lag(owners))
			return true;
	pcm_for_each_row(row, rows)
		pcm_for_each_share(share, row)
			if (share->member->serial != rows->stream->sampled_serial &&
			    pcm_share_matters(share))
				return true;
	return false;
}

static unsigned int take_range(struct pcm_rows *rows, unsigned int first, unsigned int end,
			       bool last)
{
	u64 period = current_period(rows);
	unsigned int nr_taken = 0;

	for (; first < end; first++) {
		struct pcm_row *row = rows->rows[first];

		row->taken = false;
		if (!(last ? has_rest(row) : is_due(row, period)))
			continue;
		row->period = period;
		row->caught_up = row->behind;
		if (row->nr_arrived == row->nr_members && !row->behind)
			row->taken = take_row(rows, row);
		else
			row->taken = take_uneven_row(rows, row, last);
		if (rows->wants_lowest || rows->nr_formulas)
			take_extras(rows, row);
		row->nr_arrived = 0;
		nr_taken += row->taken;
	}
	return nr_taken;
}

static unsigned int take_phases(struct pcm_rows *rows)
{
	int count = pcm_phases_take(rows->phases, rows);

	rows->failed |= count < 0;
	for (unsigned int i = 0; i < rows->phases->nr_rows; i++)
		rows->listed[rows->nr_listed++] = rows->phases->rows[i];
	return count < 0 ? 0 : count;
}

/* A kind is ranked before the next is taken, while its nodes still hold its windows. */
static noinline unsigned int take_and_list(struct pcm_rows *rows, bool last)
{
	unsigned int nr_taken = 0, first, end;
	struct pcm_owners *owners;

	for_each_owners(owners, rows) {
		int count = pcm_owners_take(owners, rows, current_period(rows), last);

		rows->failed |= count < 0;
		nr_taken += count < 0 ? 0 : count;
	}
	rows->failed |= pcm_rank_begin(rows) < 0;
	for (first = 0; first < rows->nr_rows && !rows->failed; first = end) {
		u8 kind = rows->rows[first]->instance->node.kind;

		for (end = first; end < rows->nr_rows; end++)
			if (rows->rows[end]->instance->node.kind != kind)
				break;
		nr_taken += take_range(rows, first, end, last);
		rows->failed |= pcm_rank_kind(rows, first, end - first) < 0;
	}
	return nr_taken + (last && rows->phases && !rows->failed ? take_phases(rows) : 0);
}

/**
 * pcm_rows_take() - evaluate the rows that are due
 * @rows: after PCM_STEP_TICK, or when the stream is over
 * @last: take every row that has counts to show, though its merged window has
 *	not ended, or some members have not caught up
 *
 * Return: the number of rows that are now marked as taken.
 */
unsigned int pcm_rows_take(struct pcm_rows *rows, bool last)
{
	if (rows->owners || rows->phases || rows->sorts)
		return take_and_list(rows, last);
	return take_range(rows, 0, rows->nr_rows, last);
}

/*
 * The stream must still exist. Rows can then be built on it again, with other
 * metrics or kinds; they start at the next sample. The owners stay as they are.
 */
void pcm_rows_free(struct pcm_rows *rows)
{
	struct pcm_share *share;
	struct pcm_row *row;

	pcm_for_each_row(row, rows) {
		while ((share = row->shares)) {
			row->shares = share->next_of_row;
			share->member->shares = NULL;
			free(share);
		}
		row->instance->row = NULL;
		pcm_row_free(row);
	}
	pcm_row_free(rows->other);
	rows->other = NULL;
	free(rows->listed);
	rows->listed = NULL;
	free(rows->rows);
	rows->rows = NULL;
	rows->nr_rows = 0;
	rows->nr_seen = 0;
}
