/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Metrics: formulas over deltas and measured time. sysfs and pcmdump both
 * describe a window as a tree of nodes and ask this code for the values.
 */
#ifndef PCM_METRICS_H
#define PCM_METRICS_H

#include "fixed.h"

#define PCM_NR_GROUPS		(PCM_GROUP_FLOPS + 1)
#define PCM_GROUPS_ALL		(BIT_ULL(PCM_NR_GROUPS) - 1)
#define PCM_NR_KINDS		(PCM_KIND_STACK + 1)
#define PCM_MAX_KINDS		32	/* the bits of a mask of kinds */
#define PCM_MAX_METRICS		960	/* rows of pcm_metrics[] */

/*
 * Built-in quantities have the numbers on both sides of those of raw events.
 * This is the size of the tables, and can be raised to PCM_OPERAND_QUANTITY.
 */
#define PCM_NR_QUANTITIES	256

/* What a metric's status can say beyond &enum pcm_status */
enum {
	PCM_STATUS_PARTIAL = PCM_STATUS_FAULTY + 1, /* members are left out */
	PCM_STATUS_IDLE,			/* a ratio of nothing */
	PCM_STATUS_PENDING,			/* a member's window is still open */
	PCM_NR_STATUSES
};

/* Whether a delta with this &enum pcm_status covers its whole window */
static inline bool pcm_status_has_value(unsigned int status)
{
	return status == PCM_STATUS_OK || status == PCM_STATUS_ESTIMATED;
}

/**
 * struct pcm_quantity_info - one row of the table of quantities
 * @name: in streams; NULL for a raw event, or a number that is not in use
 * @unit: in streams
 * @gauge: its values are readings, which are neither subtracted nor added up
 * @ownerless: a CPU counts it, but it is not the doing of the task that runs
 */
struct pcm_quantity_info {
	const char *name;
	const char *unit;
	bool gauge;
	bool ownerless;
};

static inline bool pcm_quantity_is_event(unsigned int quantity)
{
	return quantity >= PCM_Q_EVENT && quantity < PCM_Q_EVENT + PCM_MAX_EVENTS;
}

/* An uncore box: it is slow to read, and its driver chooses the CPU for that. */
#define PCM_KIND_BOX		BIT(0)
/* Its number is unique in the machine, so its name leaves the socket out. */
#define PCM_KIND_GLOBAL		BIT(1)
/* It belongs to one die, and is not sampled if none of that die's CPUs is. */
#define PCM_KIND_ON_DIE		BIT(2)
/* A sum is partial if one such instance adds nothing to it. */
#define PCM_KIND_ESSENTIAL	BIT(3)
/* Instances differ in what they count, so a sum need not cover them all. */
#define PCM_KIND_DIVERSE	BIT(4)

/**
 * struct pcm_kind_info - one row of the table of kinds
 * @name: in instances' names and in --per; NULL for a number that is not in use
 * @borrows_from: a mask of the kinds of parent whose counters it shows as well
 * @flags: PCM_KIND_BOX and so on
 * @order: the tools print instances from the lowest to the highest
 */
struct pcm_kind_info {
	const char *name;
	u32 borrows_from;
	u8 flags;
	u8 order;
};

extern const char *const pcm_group_names[PCM_NR_GROUPS];
extern const char *const pcm_status_names[PCM_NR_STATUSES];
extern const struct pcm_kind_info pcm_kinds[PCM_MAX_KINDS];
extern const struct pcm_quantity_info pcm_quantities[PCM_NR_QUANTITIES];

/* How the members of an instance combine */
enum pcm_formula {
	PCM_SUM,		/* of their deltas */
	PCM_MAXIMUM,		/* of their deltas */
	PCM_MINIMUM,		/* of their readings */
	PCM_HIGHEST,		/* of their readings */
	PCM_COMBINED,		/* the sum of their readings */
	PCM_RATE,		/* the sum of their rates */
	PCM_MEAN_RATE,		/* the mean of their rates */
	PCM_RATIO,		/* of the sums of their rates */
	PCM_RATIO_IN_MHZ,	/* that, times the mean rate of the clock */
	PCM_RATIO_IN_NS,	/* that, over the mean rate of the clock */
};

/* An operand is a quantity, with these bits. A list ends with 0. */
#define PCM_OPERAND_QUANTITY	0x0fff
#define PCM_OPERAND_MINUS	0x1000
#define PCM_OPERAND_OPTIONAL	0x2000	/* 0 on hardware that lacks it */

#define PCM_METRIC_CAPPED	BIT(0)	/* skew must not push it past 100 % */
#define PCM_METRIC_ESTIMATE	BIT(1)	/* never better than an estimate */
#define PCM_METRIC_SLOTS	BIT(2)	/* an estimate where threads share slots */
#define PCM_METRIC_STEPPED	BIT(3)	/* an estimate over a short window */
#define PCM_METRIC_HAS_RATE	BIT(4)	/* another metric gives it per second */
#define PCM_METRIC_LOWEST	BIT(5)	/* of all readings in a merged window */
#define PCM_METRIC_COARSE	BIT(6)	/* an estimate over few counts */
#define PCM_METRIC_WHOLE	BIT(7)	/* one member measures the whole machine */
#define PCM_METRIC_IN_USE	BIT(8)	/* of the members whose numerator is not 0 */

#define PCM_METRIC_MAY_ESTIMATE \
	(PCM_METRIC_ESTIMATE | PCM_METRIC_SLOTS | PCM_METRIC_STEPPED | PCM_METRIC_COARSE)

/* Energy registers advance about once a millisecond. */
#define PCM_STEPPED_WINDOW_NS	45000000
/* With fewer counts, one more or less makes over 1 %. */
#define PCM_COARSE_COUNTS	100

/**
 * struct pcm_metric - one row of the metric table
 * @name: in sysfs and in every format
 * @unit: of the value
 * @help: one line for people
 * @alternative: the formula for hardware that lacks this one's operands
 * @factor: multiplies a rate or a ratio
 * @kinds: a mask of the kinds of instance that show it
 * @numerator: operands
 * @denominator: operands, for ratios
 * @clock: one operand, for ratios in MHz or ns; others only need it to be valid
 * @flags: PCM_METRIC_*
 * @formula: &enum pcm_formula
 * @group: &enum pcm_group
 * @decimals: digits after the point
 */
struct pcm_metric {
	const char *name;
	const char *unit;
	const char *help;
	const struct pcm_metric *alternative;
	u32 factor;
	u32 kinds;
	u16 numerator[9];
	u16 denominator[3];
	u16 clock[2];
	u16 flags;
	u8 formula;
	u8 group;
	u8 decimals;
};

extern const struct pcm_metric pcm_metrics[];
extern const unsigned int pcm_nr_metrics;

#define pcm_for_each_metric(m) \
	for ((m) = pcm_metrics; (m) < pcm_metrics + pcm_nr_metrics; (m)++)

/* Counts are the metrics that have a running total. */
static inline bool pcm_metric_is_count(const struct pcm_metric *metric)
{
	return metric->formula == PCM_SUM || metric->formula == PCM_MAXIMUM;
}

/* "event_" and the name of a raw event */
#define PCM_EVENT_METRIC_NAME	(sizeof("event_") + PCM_MAX_EVENT_NAME)

void pcm_event_metric(struct pcm_metric *metric, const char *name,
		      unsigned int quantity);
void pcm_metric_quantities(const struct pcm_metric *metric,
			   bool used[PCM_NR_QUANTITIES]);

/**
 * struct pcm_column - one counter of a node
 * @amount: in a quantity's first column, the sum of its scaled deltas
 * @rate: there, that sum per second
 * @scale: from pcm_scale()
 * @delta: over the node's window; for a gauge, the reading
 * @total: the running total, for pcm_metric_total()
 * @quantity: &enum pcm_quantity
 * @statuses: in a quantity's first column, a bit for each one's status
 * @status: &enum pcm_status, or PCM_STATUS_PENDING
 * @next: the quantity's next column, counted from 1
 *
 * pcm_node_index() sets @next, and pcm_node_set_window() the sums.
 */
struct pcm_column {
	pcm_u128 amount;
	pcm_u128 rate;
	s64 scale;
	u64 delta;
	u64 total;
	u16 quantity;
	u16 statuses;
	u8 status;
	u8 next;
};

/**
 * struct pcm_node - an instance and its counters over one window
 * @parent: NULL for the total
 * @child: the first of its children
 * @sibling: the next child of its parent
 * @columns: its own counters
 * @window_ns: the measured time that the deltas in @columns cover
 * @incomplete: a mask of the kinds of which some below it are not sampled
 * @kind: &enum pcm_kind, below PCM_MAX_KINDS
 * @nr_columns: entries in @columns
 * @first: set by pcm_node_index()
 *
 * The members of a metric are the topmost nodes, at or below the one asked
 * for, that have its operands, or can borrow them.
 */
struct pcm_node {
	struct pcm_node *parent;
	struct pcm_node *child;
	struct pcm_node *sibling;
	struct pcm_column *columns;
	u64 window_ns;
	u32 incomplete;
	u8 kind;
	u8 nr_columns;
	u8 first[PCM_NR_QUANTITIES];
};

/* The node above whose counters @node shows too, as a CPU does its core's */
static inline struct pcm_node *pcm_node_lender(const struct pcm_node *node)
{
	u32 kinds = pcm_kinds[node->kind].borrows_from;

	return kinds && node->parent && kinds & BIT(node->parent->kind) ?
	       node->parent : NULL;
}

/* A borrower's window is its own: another CPU may time the lender's. */
static inline bool pcm_node_has_own_window(const struct pcm_node *node)
{
	return pcm_kinds[node->kind].borrows_from;
}

/**
 * struct pcm_result - the value of a metric
 * @value: in fixed point; PCM_FRACTION_BITS are after the point
 * @status: a bit for each status word that applies; 0 is "ok"
 * @known: false if there is no value, and @status says why
 */
struct pcm_result {
	pcm_u128 value;
	u32 status;
	bool known;
};

void pcm_node_index(struct pcm_node *node);
void pcm_node_set_window(struct pcm_node *node, u64 window_ns);

bool pcm_metric_exists(const struct pcm_metric *metric,
		       const struct pcm_node *node);
bool pcm_metric_eval(const struct pcm_metric *metric,
		     const struct pcm_node *node, struct pcm_result *result);
pcm_u128 pcm_metric_total(const struct pcm_metric *metric,
			  const struct pcm_node *node);

#endif /* PCM_METRICS_H */
