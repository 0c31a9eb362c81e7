// SPDX-License-Identifier: GPL-2.0
/* Orders rows by a metric, and makes one row of the instances that are cut off. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "owners.h"
#include "phases.h"
#include "share.h"

/* The highest first, and unknown values last; 0 if the rows are not sorted. */
int pcm_rows_compare(const struct pcm_rows *rows, const struct pcm_row *a,
		     const struct pcm_row *b)
{
	unsigned int column = rows->sort_column;
	double x, y;

	if (!rows->sorts)
		return 0;
	if (!a->values[column].known || !b->values[column].known)
		return b->values[column].known - a->values[column].known;
	if (!pcm_is_formula(rows, column))
		return (a->values[column].value < b->values[column].value) -
		       (a->values[column].value > b->values[column].value);
	x = *pcm_formula_result(rows, a, column);
	y = *pcm_formula_result(rows, b, column);
	return (x < y) - (x > y);
}

static int compare_in_kind(const void *left, const void *right, void *rows)
{
	const struct pcm_row *a = *(struct pcm_row **)left, *b = *(struct pcm_row **)right;

	return b->taken - a->taken ?: pcm_rows_compare(rows, a, b) ?: strverscmp(a->name, b->name);
}

/* Of a merged window, the nodes may by now hold other readings than the rows show. */
static void combine_readings(struct pcm_row *other, struct pcm_row **cut, unsigned int count,
			     unsigned int column, u8 formula)
{
	pcm_u128 *value = &other->values[column].value;
	bool first = true;

	for (unsigned int i = 0; i < count; i++) {
		const struct pcm_result *each = &cut[i]->values[column];

		if (!each->known)
			continue;
		if (first || (formula == PCM_MINIMUM && each->value < *value) ||
		    (formula == PCM_HIGHEST && each->value > *value))
			*value = each->value;
		else if (formula == PCM_COMBINED)
			*value += each->value;
		first = false;
	}
}

static void evaluate_other(const struct pcm_rows *rows, struct pcm_row *other,
			   const struct pcm_node *root, struct pcm_row **cut, unsigned int count)
{
	for (unsigned int column = 0; column < pcm_nr_values(rows); column++) {
		u8 formula = rows->metrics[column]->formula;
		bool exists = false;

		for (unsigned int i = 0; i < count; i++)
			exists |= pcm_result_exists(&cut[i]->values[column]);
		if (!exists || pcm_is_formula(rows, column))
			continue;
		pcm_metric_eval(rows->metrics[column], root, &other->values[column]);
		if (formula == PCM_MINIMUM || formula == PCM_HIGHEST || formula == PCM_COMBINED)
			combine_readings(other, cut, count, column, formula);
	}
	pcm_row_finish(rows, other);
}

/* The sum of rows that have just been taken, as a total with only them below it */
static struct pcm_row *make_other(const struct pcm_rows *rows, struct pcm_row **cut,
				  unsigned int count)
{
	struct pcm_node *copies = calloc(count, sizeof(*copies));
	struct pcm_node root = { .kind = PCM_KIND_TOTAL, .child = copies };
	struct pcm_row *other = copies ? pcm_row_new(rows, strdup("other")) : NULL;

	for (unsigned int i = 0; other && i < count; i++) {
		copies[i] = cut[i]->instance->node;
		copies[i].sibling = i + 1 < count ? &copies[i + 1] : NULL;
		root.incomplete |= copies[i].incomplete;
		other->window_ns += cut[i]->window_ns;
		other->end_ns = MAX(other->end_ns, cut[i]->end_ns);
	}
	if (other) {
		other->window_ns /= count;
		evaluate_other(rows, other, &root, cut, count);
	}
	free(copies);
	return other;
}

/* Begins the list with the rows of the owners. Returns -1 if out of memory. */
int pcm_rank_begin(struct pcm_rows *rows)
{
	const struct pcm_owners *owners;
	size_t count = rows->nr_rows + 1 + (rows->phases ? rows->phases->count : 0);
	struct pcm_row **grown;

	for (owners = rows->owners; owners; owners = owners->next)
		count += owners->nr_rows;
	pcm_row_free(rows->other);
	rows->other = NULL;
	rows->nr_listed = 0;
	grown = reallocarray(rows->listed, count, sizeof(void *));
	if (!grown)
		return -1;
	rows->listed = grown;
	for (owners = rows->owners; owners; owners = owners->next)
		for (unsigned int i = 0; i < owners->nr_rows; i++)
			rows->listed[rows->nr_listed++] = owners->rows[i];
	return 0;
}

/* Lists the @count rows from @first on, which are of one kind and have just been taken. */
int pcm_rank_kind(struct pcm_rows *rows, unsigned int first, unsigned int count)
{
	struct pcm_row **listed = &rows->listed[rows->nr_listed];
	unsigned int nr_taken = 0;

	memcpy(listed, &rows->rows[first], count * sizeof(void *));
	rows->nr_listed += count;
	if (rows->sorts)
		qsort_r(listed, count, sizeof(void *), compare_in_kind, rows);
	while (nr_taken < count && listed[nr_taken]->taken)
		nr_taken++;
	if (first || !rows->top || nr_taken <= rows->top)
		return 0;

	rows->other = make_other(rows, &listed[rows->top], nr_taken - rows->top);
	listed[rows->top] = rows->other;
	rows->nr_listed = rows->top + !!rows->other;
	return rows->other ? 0 : -1;
}
