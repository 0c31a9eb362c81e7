/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The first and last steps of evaluating a metric: finding an operand, and
 * turning the sums of operands into a value. Only evaluators include this.
 */
#ifndef PCM_TALLY_H
#define PCM_TALLY_H

#include "metrics.h"

enum operand_view { DELTAS, RATES, TOTALS };

/* What the members of one metric have contributed so far */
struct tally {
	const struct pcm_metric *metric;
	enum operand_view view;
	pcm_u128 numerator;
	pcm_u128 denominator;
	pcm_u128 clock;
	unsigned int nr_counted;
	u32 counted_status;
	u32 left_out_status;
	u32 member_kinds;
	u32 barren_kinds;	/* of nodes with no member at or below them */
	bool lacks_essential;	/* one of those is PCM_KIND_ESSENTIAL */
};

/* What the formula's operands are read as */
static inline enum operand_view view_of(const struct pcm_metric *metric)
{
	return pcm_metric_is_count(metric) || metric->formula == PCM_MINIMUM ||
	       metric->formula == PCM_HIGHEST || metric->formula == PCM_COMBINED ?
	       DELTAS : RATES;
}

static __always_inline bool below_zero(pcm_u128 value)
{
	return (pcm_s128)value < 0;
}

/* The node whose columns @node shows for @quantity, if there are any */
static __always_inline const struct pcm_node *
holder_of(const struct pcm_node *node, unsigned int quantity)
{
	if (node->first[quantity])
		return node;
	node = pcm_node_lender(node);
	return node && node->first[quantity] ? node : NULL;
}

/* Counters are read one after another, so a remainder can undershoot. */
static inline pcm_u128 at_least_zero(pcm_u128 value)
{
	return below_zero(value) ? 0 : value;
}

/* Returns false for a ratio of nothing. */
static __always_inline bool finish(const struct tally *tally, pcm_u128 *value)
{
	const struct pcm_metric *metric = tally->metric;
	pcm_u128 numerator = at_least_zero(tally->numerator);
	u64 hertz;

	if (tally->view == DELTAS || !metric->denominator[0]) {
		*value = numerator * metric->factor;
		return true;
	}
	if (!at_least_zero(tally->denominator))
		return false;

	if (metric->flags & PCM_METRIC_CAPPED && numerator > tally->denominator)
		numerator = tally->denominator;
	*value = pcm_ratio(numerator, tally->denominator, metric->factor);
	if (metric->formula == PCM_RATIO)
		return true;

	hertz = (u64)(tally->clock >> PCM_FRACTION_BITS) / tally->nr_counted;
	if (metric->formula == PCM_RATIO_IN_MHZ)
		*value = pcm_divide(*value * hertz, 1000000);
	else if (hertz)
		*value = pcm_divide(*value * PCM_NS_PER_SEC, hertz);
	return hertz;
}

#endif /* PCM_TALLY_H */
