// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "rows.h"

/* What one member has counted since one row was last taken */
struct pcm_share {
	struct pcm_row *row;
	struct pcm_instance *member;
	struct pcm_share *next_of_row;
	struct pcm_share *next_of_member;
	u64 nr_samples;
	u64 window_ns;
	u8 *status;	/* follows @deltas, as in a sample */
	u64 deltas[];
};

static int add_share(struct pcm_row *row, struct pcm_instance *member)
{
	unsigned int nr_counters = member->node.nr_columns;
	struct pcm_share *share;

	if (!row || !nr_counters)
		return 0;
	share = calloc(1, sizeof(*share) +
		       nr_counters * (sizeof(u64) + sizeof(u8)));
	if (!share)
		return -1;
	share->status = (u8 *)&share->deltas[nr_counters];
	share->row = row;
	share->member = member;
	share->next_of_row = row->shares;
	share->next_of_member = member->shares;
	row->shares = share;
	member->shares = share;
	row->nr_members++;
	return 0;
}

bool pcm_rows_select(const struct pcm_rows *rows,
		     const struct pcm_instance *instance)
{
	if (rows->only)
		return instance == rows->only;
	return rows->kinds & BIT(instance->node.kind);
}

/* CPUs are most of the rows. */
static int add_shortcuts(const struct pcm_rows *rows, struct pcm_row *row)
{
	unsigned int i;

	row->shortcuts = calloc(rows->nr_metrics, sizeof(*row->shortcuts));
	for (i = 0; row->shortcuts && i < rows->nr_metrics; i++)
		pcm_shortcut_find(&row->shortcuts[i], rows->metrics[i],
				  &row->instance->node);
	return row->shortcuts ? 0 : -1;
}

static int add_instance(struct pcm_rows *rows, struct pcm_instance *instance)
{
	struct pcm_instance *above;
	struct pcm_row *row;

	if (pcm_rows_select(rows, instance)) {
		row = calloc(1, sizeof(*row) +
			     rows->nr_metrics * sizeof(*row->values));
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
	    add_share(instance->row, instance->parent))
		return -1;
	for (above = instance; above; above = above->parent)
		if (add_share(above->row, instance))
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

static int add_new_instances(struct pcm_rows *rows)
{
	struct pcm_stream *stream = rows->stream;
	struct pcm_row **grown;

	grown = reallocarray(rows->rows, stream->nr_instances, sizeof(void *));
	if (!grown)
		return -1;
	rows->rows = grown;
	while (rows->nr_seen < stream->nr_instances)
		if (add_instance(rows, stream->instances[rows->nr_seen++]))
			return -1;
	qsort(rows->rows, rows->nr_rows, sizeof(void *), compare_rows);
	return 0;
}

static void add_to_share(struct pcm_share *share,
			 const struct pcm_sample_record *sample)
{
	const u8 *status = pcm_sample_status(sample);
	unsigned int nr_values = sample->nr_values, i;

	if (!share->nr_samples++) {
		share->window_ns = sample->end_ns - sample->start_ns;
		memcpy(share->deltas, sample->values,
		       nr_values * (sizeof(u64) + sizeof(u8)));
		return;
	}
	share->window_ns += sample->end_ns - sample->start_ns;
	for (i = 0; i < nr_values; i++) {
		bool gauge = share->member->gauge[i];

		share->deltas[i] = sample->values[i] + (gauge ? 0 : share->deltas[i]);
		if (gauge || status[i] > share->status[i])
			share->status[i] = status[i];
	}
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

		add_to_share(share, sample);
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

/* As pcm_stream_next(), but it deals with the samples and totals itself. */
enum pcm_step pcm_rows_next(struct pcm_rows *rows)
{
	struct pcm_stream *stream = rows->stream;

	for (;;) {
		enum pcm_step step = pcm_stream_next(stream);

		if (step != PCM_STEP_SAMPLE && step != PCM_STEP_TOTALS)
			return step;
		if (rows->nr_seen < stream->nr_instances &&
		    add_new_instances(rows)) {
			pcm_set_error(&stream->error, "out of memory");
			return PCM_STEP_ERROR;
		}
		if (step == PCM_STEP_SAMPLE)
			add_sample(rows);
		else if (rows->merge_ns != PCM_MERGE_ALL)
			set_totals(stream);
	}
}

/* Rows mostly agree on a member's window, and then share the divisions. */
static void load_share(const struct pcm_share *share)
{
	struct pcm_instance *member = share->member;
	size_t nr_columns = member->node.nr_columns, i;
	const u8 *status = share->status;

	if (member->loaded == share->nr_samples)
		return;
	member->loaded = share->nr_samples;
	for (i = 0; i < nr_columns; i++) {
		member->columns[i].delta = share->deltas[i];
		member->columns[i].status = status[i];
	}
	pcm_node_set_window(&member->node, share->window_ns);
}

static bool has_values(const struct pcm_share *share)
{
	for (unsigned int i = 0; i < share->member->node.nr_columns; i++)
		if (pcm_status_has_value(share->status[i]))
			return true;
	return false;
}

/* A member that has just appeared has no values, and a shorter window. */
static bool set_mean_window(struct pcm_row *row, bool only_with_values)
{
	pcm_u128 windows = 0, ends = 0;
	const struct pcm_share *share;
	unsigned int count = 0;

	for (share = row->shares; share; share = share->next_of_row) {
		if (only_with_values && !has_values(share))
			continue;
		windows += share->window_ns;
		ends += share->member->end_ns;
		count++;
	}
	if (!count)
		return false;
	row->window_ns = pcm_divide(windows, count);
	row->end_ns = pcm_divide(ends, count);
	return true;
}

static void load_row(struct pcm_row *row)
{
	const struct pcm_instance *instance = row->instance;
	struct pcm_share *share;

	for (share = row->shares; share; share = share->next_of_row) {
		load_share(share);
		share->nr_samples = 0;
	}
	row->nr_arrived = 0;
	if (pcm_node_has_own_window(&instance->node) && instance->node.nr_columns) {
		row->window_ns = instance->node.window_ns;
		row->end_ns = instance->end_ns;
	} else if (!set_mean_window(row, true)) {
		set_mean_window(row, false);
	}
}

/* Out of line, so that the loop over the shortcuts keeps its registers */
static noinline bool eval_in_full(const struct pcm_rows *rows,
				  struct pcm_row *row, struct pcm_result *value)
{
	bool exists = pcm_metric_eval(rows->metrics[value - row->values],
				      &row->instance->node, value);

	row->ok &= !value->status;
	return exists;
}

/* Returns false if the instance has none of the metrics. */
static noinline bool take_row(const struct pcm_rows *rows, struct pcm_row *row)
{
	struct pcm_result *value = row->values, *end = value + rows->nr_metrics;
	const struct pcm_shortcut *shortcut = row->shortcuts;
	unsigned int nr_absent = 0;

	load_row(row);
	row->ok = true;
	if (row->instance->node.incomplete)
		shortcut = NULL;
	for (; value < end; value++)
		if (!shortcut || !pcm_shortcut_eval(shortcut++, value))
			nr_absent += !eval_in_full(rows, row, value);
	return nr_absent < rows->nr_metrics;
}

static bool all_have_samples(const struct pcm_row *row)
{
	const struct pcm_share *share;

	for (share = row->shares; share; share = share->next_of_row)
		if (!share->nr_samples)
			return false;
	return true;
}

/* Some members stop short of the others. Rates and ratios allow for that. */
static void mark_counts_partial(const struct pcm_rows *rows, struct pcm_row *row)
{
	unsigned int i;

	for (i = 0; i < rows->nr_metrics; i++) {
		if (pcm_metric_is_count(rows->metrics[i]) && row->values[i].known) {
			row->values[i].status |= BIT(PCM_STATUS_PARTIAL);
			row->ok = false;
		}
	}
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

/**
 * pcm_rows_take() - evaluate the rows that are due
 * @rows: after PCM_STEP_TICK, or when the stream is over
 * @last: take every row whose members all have samples, though its merged
 *	window has not ended, or the last tick lacks some of them
 *
 * Return: the number of rows that are now marked as taken.
 */
unsigned int pcm_rows_take(struct pcm_rows *rows, bool last)
{
	u64 period = current_period(rows);
	unsigned int nr_taken = 0;
	struct pcm_row *row;

	pcm_for_each_row(row, rows) {
		bool complete = row->nr_arrived == row->nr_members;

		row->taken = false;
		if (!row->nr_members ||
		    !(last ? all_have_samples(row) : complete && period != row->period))
			continue;
		row->period = period;
		row->taken = take_row(rows, row);
		if (!complete && !pcm_node_has_own_window(&row->instance->node))
			mark_counts_partial(rows, row);
		nr_taken += row->taken;
	}
	return nr_taken;
}

/*
 * The stream must still exist. Rows can then be built on it again, with other
 * metrics or kinds; they start at the next sample.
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
		free(row->shortcuts);
		free(row);
	}
	free(rows->rows);
	rows->rows = NULL;
	rows->nr_rows = 0;
	rows->nr_seen = 0;
}
