// SPDX-License-Identifier: GPL-2.0
/* Evaluates a metric over a tree of nodes. */
#include "tally.h"

#define USABLE	(BIT(PCM_STATUS_OK) | BIT(PCM_STATUS_ESTIMATED))

/* Chains the columns of each quantity together. Call it once they are set. */
void pcm_node_index(struct pcm_node *node)
{
	unsigned int i;

	memset(node->first, 0, sizeof(node->first));
	for (i = node->nr_columns; i; i--) {
		struct pcm_column *column = &node->columns[i - 1];

		if (column->quantity >= PCM_NR_QUANTITIES)
			continue;
		column->next = node->first[column->quantity];
		node->first[column->quantity] = i;
	}
}

/* Unsigned, so that the numbers of a corrupt recording merely wrap */
static __always_inline pcm_u128 scaled(const struct pcm_column *column,
				       u64 count)
{
	return (pcm_u128)(pcm_s128)column->scale * count;
}

static __always_inline u16 status_bit(u8 status)
{
	if (status <= PCM_STATUS_FAULTY)
		return BIT(status);
	return status == PCM_STATUS_PENDING ? BIT(PCM_STATUS_PENDING) :
					      BIT(PCM_STATUS_FAULTY);
}

static noinline void sum_column(const struct pcm_node *node, struct pcm_column *column)
{
	u16 no_window = node->window_ns ? 0 : BIT(PCM_STATUS_GAP);
	pcm_u128 amount = scaled(column, column->delta);
	u16 statuses = status_bit(column->status);

	if (column->next) {
		amount += node->columns[column->next - 1].amount;
		statuses |= node->columns[column->next - 1].statuses;
	}
	column->amount = amount;
	column->statuses = statuses & ~USABLE ? statuses : statuses | no_window;
	column->rate = below_zero(amount) ? -pcm_per_second(-amount, node->window_ns) :
					    pcm_per_second(amount, node->window_ns);
}

/* Call it whenever the deltas or their statuses have changed. */
void pcm_node_set_window(struct pcm_node *node, u64 window_ns)
{
	struct pcm_column *column = node->columns + node->nr_columns;

	node->window_ns = window_ns;
	while (column-- > node->columns) {
		if (column->next || column->status != PCM_STATUS_OK || column->scale < 0 ||
		    !window_ns) {
			sum_column(node, column);
			continue;
		}
		/* The usual case, which needs no sum and has no sign */
		column->amount = (pcm_u128)(u64)column->scale * column->delta;
		column->statuses = BIT(PCM_STATUS_OK);
		column->rate = pcm_per_second(column->amount, window_ns);
	}
}

static pcm_u128 total_of(const struct pcm_node *node, unsigned int quantity)
{
	const struct pcm_column *column;
	pcm_u128 total = 0;
	unsigned int i;

	for (i = node->first[quantity]; i; i = column->next) {
		column = &node->columns[i - 1];
		total += scaled(column, column->total);
	}
	return total;
}

/* Adds up a list of operands. Returns false if @node lacks them. */
static __always_inline bool sum_operands(const u16 *operand,
					 const struct pcm_node *node,
					 enum operand_view view, pcm_u128 *sum,
					 u32 *status)
{
	bool found = false;

	do {
		unsigned int quantity = *operand & PCM_OPERAND_QUANTITY;
		const struct pcm_node *holder = holder_of(node, quantity);
		const struct pcm_column *column;
		pcm_u128 value;

		if (!holder) {
			if (*operand & PCM_OPERAND_OPTIONAL)
				continue;
			return false;
		}
		column = &holder->columns[holder->first[quantity] - 1];
		if (view == TOTALS)
			value = total_of(holder, quantity);
		else
			value = view == RATES ? column->rate : column->amount;
		if (*operand & PCM_OPERAND_MINUS)
			*sum -= value;
		else
			*sum += value;
		*status |= column->statuses;
		found = true;
	} while (*++operand);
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
	case PCM_HIGHEST:
		if (value > tally->numerator)
			tally->numerator = value;
		break;
	default:
		tally->numerator += value;
	}
}

static bool has_sibling_sharing_slots(const struct pcm_node *cpu)
{
	const struct pcm_node *sibling;

	for (sibling = cpu->parent->child; sibling; sibling = sibling->sibling)
		if (sibling->first[PCM_Q_SHARED_SLOTS])
			return true;
	return false;
}

static bool has_few_counts(const struct pcm_metric *metric,
			   const struct pcm_node *member)
{
	unsigned int first = member->first[metric->numerator[0]];

	return first && member->columns[first - 1].delta < PCM_COARSE_COUNTS;
}

static bool is_estimate(const struct pcm_metric *metric,
			const struct pcm_node *member, bool alone)
{
	if (metric->flags & PCM_METRIC_COARSE && has_few_counts(metric, member))
		return true;
	if (metric->flags & PCM_METRIC_STEPPED)
		return member->window_ns < PCM_STEPPED_WINDOW_NS;
	if (!(metric->flags & PCM_METRIC_SLOTS))
		return metric->flags & PCM_METRIC_ESTIMATE;
	/* Shares add up to the core's, unless one thread came online later. */
	if (member->first[PCM_Q_SHARED_SLOTS])
		return alone;
	return member->parent && has_sibling_sharing_slots(member);
}

/* A member with one bad operand is left out of both sides of a ratio. */
static bool add_member(struct tally *tally, const struct pcm_node *node,
		       bool alone)
{
	const struct pcm_metric *metric = tally->metric;
	pcm_u128 numerator = 0, denominator = 0, clock = 0;
	u32 status = 0;

	if (!sum_operands(metric->numerator, node, tally->view, &numerator,
			  &status))
		return false;
	if (tally->view != DELTAS && metric->denominator[0] &&
	    !sum_operands(metric->denominator, node, RATES, &denominator,
			  &status))
		return false;
	if (tally->view != DELTAS && metric->clock[0] &&
	    !sum_operands(metric->clock, node, RATES, &clock, &status))
		return false;

	tally->member_kinds |= BIT(node->kind);
	if (status & ~USABLE && tally->view != TOTALS) {
		tally->left_out_status |= status & ~USABLE;
		return true;
	}
	if (metric->flags & PCM_METRIC_IN_USE && !numerator && !alone)
		return true;
	if (metric->flags & PCM_METRIC_MAY_ESTIMATE &&
	    is_estimate(metric, node, alone))
		status |= BIT(PCM_STATUS_ESTIMATED);

	combine(tally, numerator);
	tally->denominator += denominator;
	tally->clock += clock;
	tally->counted_status |= status;
	tally->nr_counted++;
	return true;
}

/* No member is at or below @node. That matters if its like have members. */
static void note_barren(struct tally *tally, const struct pcm_node *node)
{
	u8 flags = pcm_kinds[node->kind].flags;

	if (flags & PCM_KIND_ESSENTIAL)
		tally->lacks_essential = true;
	if (!(flags & PCM_KIND_DIVERSE))
		tally->barren_kinds |= BIT(node->kind);
}

/* The tree is four levels deep. */
static bool add_members(struct tally *tally, const struct pcm_node *node,
			bool alone)
{
	const struct pcm_node *child;
	bool found = false;

	if (add_member(tally, node, alone))
		return true;
	for (child = node->child; child; child = child->sibling)
		found |= add_members(tally, child, false);
	if (!found)
		note_barren(tally, node);
	return found;
}

static bool take_tally(struct tally *tally, const struct pcm_metric *metric,
		       const struct pcm_node *node, enum operand_view view)
{
	if (!(metric->kinds & BIT(node->kind)))
		return false;
	for (; metric; metric = metric->alternative) {
		*tally = (struct tally){ .metric = metric, .view = view };
		if (add_members(tally, node, true))
			return true;
	}
	return false;
}

static bool is_partial(const struct tally *tally, const struct pcm_node *node)
{
	if (tally->metric->flags & PCM_METRIC_WHOLE)
		return false;
	return tally->left_out_status || tally->lacks_essential ||
	       tally->member_kinds & (tally->barren_kinds | node->incomplete);
}

static pcm_u128 mean_rate(const struct tally *tally, pcm_u128 sum)
{
	pcm_u128 whole = (pcm_u128)tally->metric->factor << PCM_FRACTION_BITS;
	pcm_u128 mean = pcm_divide(sum, tally->nr_counted);

	return tally->metric->flags & PCM_METRIC_CAPPED && mean > whole ? whole : mean;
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
	if (!take_tally(&tally, metric, node, view_of(metric)))
		return false;

	/* A sum without a late member would be short of what comes later. */
	if (tally.left_out_status & BIT(PCM_STATUS_PENDING)) {
		result->status = BIT(PCM_STATUS_PENDING);
		return true;
	}
	if (!tally.nr_counted) {
		result->status = tally.left_out_status ?: BIT(PCM_STATUS_IDLE);
		return true;
	}
	result->known = finish(&tally, &result->value);
	if (tally.metric->formula == PCM_MEAN_RATE)
		result->value = mean_rate(&tally, result->value);
	result->status = result->known ?
			 tally.counted_status & BIT(PCM_STATUS_ESTIMATED) :
			 BIT(PCM_STATUS_IDLE);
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
