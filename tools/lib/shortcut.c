// SPDX-License-Identifier: GPL-2.0
/* A faster way to a metric of an instance that has all its operands itself. */
#include "shortcut.h"
#include "tally.h"

/* Takes a list whose first operand is added and whose others are subtracted. */
static bool find_columns(const u16 *operand, const struct pcm_node *node,
			 const struct pcm_column **columns, unsigned int room)
{
	unsigned int count = 0;

	if (!*operand)
		return true;
	for (; *operand; operand++) {
		unsigned int quantity = *operand & PCM_OPERAND_QUANTITY;
		const struct pcm_node *holder = holder_of(node, quantity);
		bool minus = *operand & PCM_OPERAND_MINUS;

		if (!holder && *operand & PCM_OPERAND_OPTIONAL)
			continue;
		if (!holder || count == room || minus != !!count)
			return false;
		columns[count++] = &holder->columns[holder->first[quantity] - 1];
	}
	return count;
}

/*
 * For a reader that evaluates the same metric of the same node at every tick:
 * looks the operands up once, if the node is its own only member.
 */
void pcm_shortcut_find(struct pcm_shortcut *shortcut,
		       const struct pcm_metric *metric,
		       const struct pcm_node *node)
{
	*shortcut = (struct pcm_shortcut){};
	if (metric->kinds & BIT(node->kind) &&
	    !(metric->flags & PCM_METRIC_MAY_ESTIMATE) &&
	    find_columns(metric->numerator, node, shortcut->numerator,
			 PCM_SHORTCUT_OPERANDS) &&
	    find_columns(metric->denominator, node, &shortcut->denominator, 1) &&
	    find_columns(metric->clock, node, &shortcut->clock, 1))
		shortcut->metric = metric;
}

static __always_inline bool take_shortcut(const struct pcm_shortcut *shortcut,
					  enum operand_view view,
					  pcm_u128 *value)
{
	const struct pcm_column *const *column = shortcut->numerator;
	struct tally tally = {
		.metric = shortcut->metric, .view = view, .nr_counted = 1,
		.numerator = view == RATES ? (*column)->rate : (*column)->amount,
	};
	u16 statuses = (*column)->statuses;

	while (*++column) {
		statuses |= (*column)->statuses;
		tally.numerator -= view == RATES ? (*column)->rate :
						   (*column)->amount;
	}
	if (view == RATES && shortcut->denominator) {
		statuses |= shortcut->denominator->statuses;
		tally.denominator = shortcut->denominator->rate;
	}
	if (view == RATES && shortcut->clock) {
		statuses |= shortcut->clock->statuses;
		tally.clock = shortcut->clock->rate;
	}
	return statuses == BIT(PCM_STATUS_OK) && finish(&tally, value);
}

/*
 * Gives what pcm_metric_eval() would, if that is a value with no status, and
 * otherwise returns false. Do not use it on a node with @incomplete set.
 */
bool pcm_shortcut_eval(const struct pcm_shortcut *shortcut,
		       struct pcm_result *result)
{
	if (!shortcut->metric)
		return false;
	result->status = 0;
	result->known = true;
	return view_of(shortcut->metric) == RATES ?
	       take_shortcut(shortcut, RATES, &result->value) :
	       take_shortcut(shortcut, DELTAS, &result->value);
}
