// SPDX-License-Identifier: GPL-2.0
/* Evaluates a metric over a tree of nodes. */
#include "metrics.h"

#define USABLE	(BIT(PCM_STATUS_OK) | BIT(PCM_STATUS_ESTIMATED))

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
};

/* Chains the columns of each quantity together. Call it once they are set. */
void pcm_node_index(struct pcm_node *node)
{
	unsigned int i;

	for (i = 0; i < PCM_NR_QUANTITIES; i++)
		node->first[i] = 0;
	for (i = node->nr_columns; i; i--) {
		struct pcm_column *column = &node->columns[i - 1];

		if (column->quantity >= PCM_NR_QUANTITIES)
			continue;
		column->next = node->first[column->quantity];
		node->first[column->quantity] = i;
	}
}

/* Call it whenever the deltas have changed. */
void pcm_node_set_window(struct pcm_node *node, u64 window_ns)
{
	unsigned int i;

	node->window_ns = window_ns;
	for (i = 0; i < node->nr_columns; i++) {
		struct pcm_column *column = &node->columns[i];
		bool negative = column->scale < 0;
		u64 scale = negative ? -(u64)column->scale : column->scale;
		pcm_u128 rate;

		rate = pcm_per_second((pcm_u128)column->delta * scale,
				      window_ns);
		column->rate = (pcm_s128)(negative ? -rate : rate);
	}
}

static const struct pcm_node *holder_of(const struct pcm_node *node,
					unsigned int quantity)
{
	if (node->first[quantity])
		return node;
	if (node->kind == PCM_KIND_CPU && node->parent &&
	    node->parent->kind == PCM_KIND_CORE &&
	    node->parent->first[quantity])
		return node->parent;
	return NULL;
}

/* Unsigned, so that the numbers of a corrupt recording merely wrap */
static pcm_u128 column_value(const struct pcm_column *column,
			     enum operand_view view)
{
	if (view == RATES)
		return column->rate;
	return (pcm_u128)(pcm_s128)column->scale *
	       (view == DELTAS ? column->delta : column->total);
}

/* Adds up a list of operands. Returns false if @node lacks them. */
static bool sum_operands(const u16 *operand, const struct pcm_node *node,
			 enum operand_view view, pcm_u128 *result, u32 *status)
{
	bool found = false;
	pcm_u128 sum = 0;

	for (; *operand; operand++) {
		unsigned int quantity = *operand & PCM_OPERAND_QUANTITY;
		const struct pcm_node *holder = holder_of(node, quantity);
		const struct pcm_column *column;
		unsigned int i;

		if (!holder) {
			if (*operand & PCM_OPERAND_OPTIONAL)
				continue;
			return false;
		}
		for (i = holder->first[quantity]; i; i = column->next) {
			column = &holder->columns[i - 1];
			if (*operand & PCM_OPERAND_MINUS)
				sum -= column_value(column, view);
			else
				sum += column_value(column, view);
			*status |= BIT(column->status <= PCM_STATUS_FAULTY ?
				       column->status : PCM_STATUS_FAULTY);
		}
		found = true;
	}
	*result = sum;
	return found;
}

static void combine(struct tally *tally, pcm_u128 value)
{
	switch (tally->metric->formula) {
	case PCM_MINIMUM:
		if (!tally->nr_counted || value < tally->numerator)
			tally->numerator = value;
		break;
	case PCM_MAXIMUM:
		if (value > tally->numerator)
			tally->numerator = value;
		break;
	default:
		tally->numerator += value;
	}
}

/* Its sibling came online later, and the two count their slots differently. */
static bool has_stale_slots(const struct pcm_node *cpu)
{
	const struct pcm_node *sibling;

	if (cpu->kind != PCM_KIND_CPU || !cpu->first[PCM_Q_SLOTS] || !cpu->parent)
		return false;
	for (sibling = cpu->parent->child; sibling; sibling = sibling->sibling)
		if (sibling->first[PCM_Q_SHARED_SLOTS])
			return true;
	return false;
}

/* A member with one bad operand is left out of both sides of a ratio. */
static bool add_member(struct tally *tally, const struct pcm_node *node)
{
	const struct pcm_metric *metric = tally->metric;
	pcm_u128 numerator, denominator = 0, clock = 0;
	u32 status = 0;

	if (!sum_operands(metric->numerator, node, tally->view, &numerator,
			  &status))
		return false;
	if (metric->denominator[0] &&
	    !sum_operands(metric->denominator, node, RATES, &denominator,
			  &status))
		return false;
	if (metric->clock[0] &&
	    !sum_operands(metric->clock, node, RATES, &clock, &status))
		return false;

	tally->member_kinds |= BIT(node->kind);
	if (!node->window_ns && !(status & ~USABLE))
		status |= BIT(PCM_STATUS_GAP);
	if (status & ~USABLE && tally->view != TOTALS) {
		tally->left_out_status |= status & ~USABLE;
		return true;
	}
	if ((metric->flags & PCM_METRIC_STEPPED &&
	     node->window_ns < PCM_STEPPED_WINDOW_NS) ||
	    (metric->group == PCM_GROUP_TOPDOWN && has_stale_slots(node)))
		status |= BIT(PCM_STATUS_ESTIMATED);

	combine(tally, numerator);
	tally->denominator += denominator;
	tally->clock += clock;
	tally->counted_status |= status;
	tally->nr_counted++;
	return true;
}

/* The tree is four levels deep. */
static bool add_members(struct tally *tally, const struct pcm_node *node)
{
	const struct pcm_node *child;
	bool found = false;

	if (add_member(tally, node))
		return true;
	for (child = node->child; child; child = child->sibling)
		found |= add_members(tally, child);
	if (!found)
		tally->barren_kinds |= BIT(node->kind);
	return found;
}

static bool take_tally(struct tally *tally, const struct pcm_metric *metric,
		       const struct pcm_node *node, enum operand_view view)
{
	if (!(metric->kinds & BIT(node->kind)))
		return false;
	for (; metric; metric = metric->alternative) {
		*tally = (struct tally){ .metric = metric, .view = view };
		if (add_members(tally, node))
			return true;
	}
	return false;
}

static bool is_partial(const struct tally *tally, const struct pcm_node *node)
{
	/* Boxes of kind PMU are not alike, so none stands in for another. */
	u32 barren = tally->barren_kinds & ~BIT(PCM_KIND_PMU);

	return tally->left_out_status || barren & BIT(PCM_KIND_SOCKET) ||
	       tally->member_kinds & (barren | node->incomplete);
}

/* Counters are read one after another, so a remainder can undershoot. */
static pcm_u128 at_least_zero(pcm_u128 value)
{
	return (pcm_s128)value < 0 ? 0 : value;
}

static bool is_estimate(const struct tally *tally, const struct pcm_node *node)
{
	const struct pcm_metric *metric = tally->metric;

	if (metric->group == PCM_GROUP_TOPDOWN && node->kind == PCM_KIND_CPU &&
	    node->first[PCM_Q_SHARED_SLOTS])
		return true;
	return tally->counted_status & BIT(PCM_STATUS_ESTIMATED) ||
	       metric->flags & PCM_METRIC_ESTIMATE;
}

/* Returns false for a ratio of nothing. */
static bool finish(const struct tally *tally, pcm_u128 *value)
{
	const struct pcm_metric *metric = tally->metric;
	pcm_u128 numerator = at_least_zero(tally->numerator);
	pcm_u128 limit = (pcm_u128)metric->factor << PCM_FRACTION_BITS;
	u64 hertz;

	if (!metric->denominator[0]) {
		*value = numerator * metric->factor;
		return true;
	}
	if (!at_least_zero(tally->denominator))
		return false;

	*value = pcm_ratio(numerator, tally->denominator, metric->factor);
	if (metric->flags & PCM_METRIC_CAPPED && *value > limit)
		*value = limit;
	if (metric->formula == PCM_RATIO)
		return true;

	hertz = (u64)(tally->clock >> PCM_FRACTION_BITS) / tally->nr_counted;
	if (metric->formula == PCM_RATIO_IN_MHZ)
		*value = pcm_divide(*value * hertz, 1000000);
	else if (hertz)
		*value = pcm_divide(*value * PCM_NS_PER_SEC, hertz);
	return hertz;
}

/* Whether @node shows @metric. The answer does not depend on the window. */
bool pcm_metric_exists(const struct pcm_metric *metric,
		       const struct pcm_node *node)
{
	struct tally tally;

	return take_tally(&tally, metric, node, TOTALS);
}

/**
 * pcm_metric_eval() - the value of a metric for the windows now in the tree
 * @metric: a row of pcm_metrics[], or one from pcm_event_metric()
 * @node: the instance; for counts, the windows below it must span the same ticks
 * @result: filled in
 *
 * Return: as pcm_metric_exists().
 */
bool pcm_metric_eval(const struct pcm_metric *metric,
		     const struct pcm_node *node, struct pcm_result *result)
{
	struct tally tally;

	*result = (struct pcm_result){};
	if (!take_tally(&tally, metric, node,
			metric->formula >= PCM_RATE ? RATES : DELTAS))
		return false;

	if (!tally.nr_counted) {
		result->status = tally.left_out_status;
		return true;
	}
	result->known = finish(&tally, &result->value);
	if (!result->known)
		result->status = BIT(PCM_STATUS_IDLE);
	else if (is_estimate(&tally, node))
		result->status = BIT(PCM_STATUS_ESTIMATED);
	if (is_partial(&tally, node))
		result->status |= BIT(PCM_STATUS_PARTIAL);
	return true;
}

/* The running total of a count: all that its members have ever counted */
pcm_u128 pcm_metric_total(const struct pcm_metric *metric,
			  const struct pcm_node *node)
{
	struct tally tally;

	if (!take_tally(&tally, metric, node, TOTALS))
		return 0;
	return at_least_zero(tally.numerator);
}

static void mark_operands(const u16 *operand, bool *used)
{
	for (; *operand; operand++)
		used[*operand & PCM_OPERAND_QUANTITY] = true;
}

/* Sets the entries of @used for the quantities that @metric can draw on. */
void pcm_metric_quantities(const struct pcm_metric *metric,
			   bool used[PCM_NR_QUANTITIES])
{
	for (; metric; metric = metric->alternative) {
		mark_operands(metric->numerator, used);
		mark_operands(metric->denominator, used);
		mark_operands(metric->clock, used);
	}
}
