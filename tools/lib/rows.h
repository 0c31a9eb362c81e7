/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns samples into rows. The members of an instance's row are the instances
 * with counters at or below it, and the one that it borrows from. Any of them
 * may skip a tick. A row waits for all but the boxes among them, and covers
 * everything since it was last taken.
 */
#ifndef PCM_ROWS_H
#define PCM_ROWS_H

#include "formula.h"
#include "shortcut.h"
#include "stream.h"

/**
 * struct pcm_row - something that is reported
 * @instance: what; NULL for an owner, and for the "other" of instances
 * @name: printable
 * @shares: one for each member
 * @shortcuts: for a CPU, one for each metric
 * @results: one for each formula, whose entry in @values has all but the number
 * @nr_members: their number
 * @nr_arrived: members sampled in the tick @serial
 * @serial: the latest tick in which any member was sampled
 * @period: the merged window in which it was last taken
 * @end_ns: the mean end of the members' windows, when it was last taken
 * @window_ns: their mean length; for a CPU, this and @end_ns are its own
 * @taken: the latest pcm_rows_take() gave it new values
 * @behind: when it was last taken, it left some counts for later
 * @caught_up: it then showed some that had been left
 * @ok: no value has a status
 * @values: one for each metric; neither known nor with a status if the
 *	instance does not have that metric
 */
struct pcm_row {
	struct pcm_instance *instance;
	char *name;
	struct pcm_share *shares;
	struct pcm_shortcut *shortcuts;
	double *results;
	unsigned int nr_members;
	unsigned int nr_arrived;
	u64 serial;
	u64 period;
	u64 end_ns;
	u64 window_ns;
	bool taken;
	bool behind;
	bool caught_up;
	bool ok;
	struct pcm_result values[];
};

/* One summary of the stream, whose totals start from 0 */
#define PCM_MERGE_ALL	(~0ULL)

/**
 * struct pcm_rows - the rows of a stream; the caller sets the fields up to @totals
 * @stream: past its header
 * @metrics: what to evaluate
 * @nr_metrics: entries in @metrics that are shown
 * @nr_hidden: entries after those, which only formulas use
 * @formulas: those for which the last entries that are shown stand
 * @nr_formulas: entries in @formulas
 * @kinds: a mask of the kinds of instance to report
 * @only: if not NULL, the instances to report
 * @nr_only: entries in @only
 * @merge_ns: if not 0, rows are taken only this often
 * @owners: a list; see owners.h
 * @phases: or NULL; see phases.h
 * @sorts: the rows of each kind are listed by their values in @sort_column
 * @sort_column: shown or hidden
 * @top: if not 0, so many of the first kind are listed; not with owners
 * @totals: keep the running totals, for pcm_metric_total(); a row without an instance
 *	has them in place of the counts that are shown
 * @rows: those of instances: CPUs first, the total last
 * @nr_rows: entries in @rows
 * @listed: if there are owners, phases or an order: all rows as they are to be shown
 * @nr_listed: entries in @listed
 * @other: the sum of the instances that @top has cut off, if any
 * @failed: pcm_rows_take() has run out of memory
 * @nr_seen: instances of @stream that have been looked at
 * @wants_lowest: one of @metrics has PCM_METRIC_LOWEST
 * @family: for each quantity, a number that those which are pending together share
 */
struct pcm_rows {
	struct pcm_stream *stream;
	const struct pcm_metric **metrics;
	unsigned int nr_metrics;
	unsigned int nr_hidden;
	struct formula *const *formulas;
	unsigned int nr_formulas;
	u32 kinds;
	const struct pcm_instance *const *only;
	unsigned int nr_only;
	u64 merge_ns;
	struct pcm_owners *owners;
	struct pcm_phases *phases;
	bool sorts;
	unsigned int sort_column;
	u64 top;
	bool totals;
	struct pcm_row **rows;
	unsigned int nr_rows;
	struct pcm_row **listed;
	unsigned int nr_listed;
	struct pcm_row *other;
	bool failed;
	unsigned int nr_seen;
	bool wants_lowest;
	u16 family[PCM_NR_QUANTITIES];
};

static inline struct pcm_row *pcm_row_at(const struct pcm_rows *rows,
					 unsigned int i)
{
	return i < rows->nr_rows ? rows->rows[i] : NULL;
}

#define pcm_for_each_row(row, rows) \
	for (unsigned int _i = 0; ((row) = pcm_row_at(rows, _i)); _i++)

static inline struct pcm_row *pcm_listed_at(const struct pcm_rows *rows, unsigned int i)
{
	if (!rows->listed)
		return pcm_row_at(rows, i);
	return i < rows->nr_listed ? rows->listed[i] : NULL;
}

#define pcm_for_each_listed(row, rows) \
	for (unsigned int _i = 0; ((row) = pcm_listed_at(rows, _i)); _i++)

static inline bool pcm_result_exists(const struct pcm_result *result)
{
	return result->known || result->status;
}

static inline unsigned int pcm_nr_values(const struct pcm_rows *rows)
{
	return rows->nr_metrics + rows->nr_hidden;
}

static inline bool pcm_is_formula(const struct pcm_rows *rows, unsigned int column)
{
	return column < rows->nr_metrics && column + rows->nr_formulas >= rows->nr_metrics;
}

static inline const double *pcm_formula_result(const struct pcm_rows *rows,
					       const struct pcm_row *row,
					       unsigned int column)
{
	return &row->results[column + rows->nr_formulas - rows->nr_metrics];
}

static inline double pcm_to_double(pcm_u128 value)
{
	return (double)value / (double)BIT_ULL(PCM_FRACTION_BITS);
}

/* Of a value that is known */
static inline double pcm_value_of(const struct pcm_rows *rows, const struct pcm_row *row,
				  unsigned int column)
{
	return pcm_is_formula(rows, column) ? *pcm_formula_result(rows, row, column) :
					      pcm_to_double(row->values[column].value);
}

bool pcm_rows_select(const struct pcm_rows *rows,
		     const struct pcm_instance *instance);
enum pcm_step pcm_rows_next(struct pcm_rows *rows);
bool pcm_rows_due(const struct pcm_rows *rows);
bool pcm_rows_lag(const struct pcm_rows *rows);
unsigned int pcm_rows_take(struct pcm_rows *rows, bool last);
void pcm_rows_free(struct pcm_rows *rows);

/* For the rows that have no instance */
struct pcm_row *pcm_row_new(const struct pcm_rows *rows, char *name);
void pcm_row_finish(const struct pcm_rows *rows, struct pcm_row *row);
void pcm_row_free(struct pcm_row *row);
int pcm_rows_compare(const struct pcm_rows *rows, const struct pcm_row *a,
		     const struct pcm_row *b);

#endif /* PCM_ROWS_H */
