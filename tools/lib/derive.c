// SPDX-License-Identifier: GPL-2.0
/* Gives a row the values of the user's formulas, from its other values. */
#include "share.h"

/*
 * The count of a late box holds all that was pending, and so covers more than
 * the row's window. Beside other operands, only the window's part of it is right.
 */
static double column_value(const struct pcm_rows *rows, const struct pcm_row *row,
			   unsigned int column)
{
	const struct pcm_result *result = &row->values[column];
	struct pcm_metric rate = *rows->metrics[column];
	struct pcm_result per_second;

	if (pcm_is_formula(rows, column))
		return *pcm_formula_result(rows, row, column);
	if (!row->caught_up || rate.formula != PCM_SUM ||
	    !(result->status & BIT(PCM_STATUS_ESTIMATED)))
		return pcm_to_double(result->value);
	rate.formula = PCM_RATE;
	pcm_metric_eval(&rate, &row->instance->node, &per_second);
	return pcm_to_double(per_second.known ? per_second.value * row->window_ns /
			     PCM_NS_PER_SEC : result->value);
}

static struct pcm_result derive(const struct pcm_rows *rows, const struct pcm_row *row,
				struct formula *formula, double *number)
{
	u32 status = 0, why_unknown = 0;
	struct operand *operand;

	for_each_operand(operand, formula) {
		const struct pcm_result *value = &row->values[operand->column];

		if (operand->source != OPERAND_COLUMN) {
			operand->value = (double)row->window_ns /
				(operand->source == OPERAND_WINDOW_S ? 1e9 : 1);
		} else if (value->known) {
			operand->value = column_value(rows, row, operand->column);
			status |= value->status;
		} else if (value->status) {
			why_unknown |= value->status;
		} else {
			return (struct pcm_result){};
		}
	}
	if (why_unknown & BIT(PCM_STATUS_PENDING))
		why_unknown = BIT(PCM_STATUS_PENDING);
	if (why_unknown)
		return (struct pcm_result){ .status = why_unknown };
	if (formula_eval(formula, number))
		return (struct pcm_result){ .status = status, .known = true };
	return (struct pcm_result){
		.status = BIT(PCM_STATUS_IDLE) | (status & BIT(PCM_STATUS_PARTIAL))
	};
}

/* Returns false if the row then has nothing to show. */
bool pcm_derive_formulas(const struct pcm_rows *rows, struct pcm_row *row)
{
	unsigned int first = rows->nr_metrics - rows->nr_formulas, i;
	bool exists = false;

	for (i = 0; i < rows->nr_formulas; i++)
		row->values[first + i] = derive(rows, row, rows->formulas[i], &row->results[i]);
	for (i = 0; i < rows->nr_metrics; i++)
		exists |= pcm_result_exists(&row->values[i]);
	return exists;
}
