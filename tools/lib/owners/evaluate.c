// SPDX-License-Identifier: GPL-2.0
/*
 * Makes owners into rows. To the formulas an owner is a socket, whose CPUs are its
 * parts, and whose own counters are its time, its switches and its energy.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "ledger.h"
#include "summary.h"

enum { RUN_TIME, SWITCHES, ENERGY, NR_OWN_COLUMNS };

struct tree {
	struct pcm_node root;
	struct pcm_column columns[NR_OWN_COLUMNS];
};

/* What all rows of one window have in common */
struct window {
	const struct pcm_rows *rows;
	struct pcm_ledger *ledger;
	u64 longest_ns;
	bool is_one_tick;
	bool is_partial;
};

static void add_child(struct pcm_node *root, struct layout *layout, const struct part *part)
{
	struct pcm_node *node = &layout->nodes[part && part->spoiled];

	for (unsigned int i = 0; i < layout->nr_columns; i++) {
		struct pcm_column *column = &node->columns[i];

		column->delta = part ? part->counts[i] : 0;
		column->status = part ? part->status[i] : PCM_STATUS_OK;
		/* Half of what the core's other thread did is in this too. */
		if (column->quantity == PCM_Q_SHARED_SLOTS)
			column->status = MAX(column->status, PCM_STATUS_ESTIMATED);
	}
	pcm_node_set_window(node, root->window_ns);
	node->sibling = root->child;
	root->child = node;
}

static void plant(struct tree *tree, const struct pcm_ledger *ledger, const struct owner *owner,
		  u64 window_ns)
{
	u64 seconds = pcm_divide((pcm_u128)owner->run_ns << PCM_FRACTION_BITS, PCM_NS_PER_SEC);

	*tree = (struct tree){
		.root = { .columns = tree->columns, .kind = PCM_KIND_SOCKET,
			  .nr_columns = ENERGY + ledger->has_energy },
		.columns = {
			[RUN_TIME] = { .quantity = PCM_Q_RUN_TIME, .scale = 1, .delta = seconds,
				       .status = ledger->time_status },
			[SWITCHES] = { .quantity = PCM_Q_SWITCHES, .scale = pcm_scale(1, 1),
				       .delta = owner->switches },
			[ENERGY] = { .quantity = PCM_Q_PACKAGE_ENERGY, .scale = 1,
				     .delta = owner->energy,
				     .status = MAX(ledger->energy_status, PCM_STATUS_ESTIMATED) },
		},
	};
	pcm_node_index(&tree->root);
	pcm_node_set_window(&tree->root, window_ns);
	for (const struct part *part = owner->parts; part; part = part->next)
		add_child(&tree->root, part->layout, part);
	if (!owner->parts && ledger->nr_layouts)
		add_child(&tree->root, ledger->layouts[0], NULL);
}

/* Returns 1 if some owner could have @metric, else 0. */
int pcm_owners_have(struct pcm_owners *owners, const struct pcm_stream *stream,
		    const struct pcm_metric *metric)
{
	struct tree tree;

	if (ledger_catch_up(owners, stream))
		return -1;
	plant(&tree, owners->ledger, &(struct owner){}, 0);
	for (unsigned int i = 1; i < owners->ledger->nr_layouts; i++)
		add_child(&tree.root, owners->ledger->layouts[i], NULL);
	return owners->ledger->nr_layouts && pcm_metric_exists(metric, &tree.root);
}

/* A frequency needs the rate of the clock while the owner ran, and not its share of it. */
static void time_clocks(const struct owner *owner, u64 window_ns)
{
	for (const struct part *part = owner->parts; part; part = part->next) {
		struct pcm_node *node = &part->layout->nodes[part->spoiled];
		struct pcm_column *clock;

		if (!node->first[PCM_Q_TSC])
			continue;
		clock = &node->columns[node->first[PCM_Q_TSC] - 1];
		clock->rate = pcm_per_second(clock->amount, window_ns ?: part->run_ns);
	}
}

/* The CPUs' samples of a tick differ in length, so it has the length of those it ran in. */
static u64 window_of(const struct window *window, const struct owner *owner)
{
	double ns = 0;

	if (window->is_one_tick && owner->busy > 0)
		ns = (double)owner->run_ns / owner->busy;
	return ns >= 1 && ns < (double)window->longest_ns ? (u64)(ns + 0.5) : window->longest_ns;
}

static int add_to_totals(const struct pcm_rows *rows, struct owner *owner, struct pcm_row *row)
{
	owner->totals = owner->totals ?: calloc(rows->nr_metrics, sizeof(*owner->totals));
	if (!owner->totals)
		return -1;
	for (unsigned int i = 0; i < rows->nr_metrics; i++) {
		if (pcm_is_formula(rows, i) || !pcm_metric_is_count(rows->metrics[i]))
			continue;
		owner->totals[i] += row->values[i].known ? row->values[i].value : 0;
		row->values[i].value = owner->totals[i];
	}
	return 0;
}

/* Takes @name over. */
static struct pcm_row *make_row(const struct window *window, struct owner *owner, char *name)
{
	const struct pcm_rows *rows = window->rows;
	struct pcm_row *row = pcm_row_new(rows, name);
	struct tree tree;

	if (!row)
		return NULL;
	row->window_ns = window_of(window, owner);
	row->end_ns = window->ledger->end_ns;
	plant(&tree, window->ledger, owner, row->window_ns);
	tree.root.incomplete = window->is_partial ? ~0U : 0;
	for (unsigned int i = 0; i < pcm_nr_values(rows); i++) {
		bool is_frequency = rows->metrics[i]->formula == PCM_RATIO_IN_MHZ;

		if (is_frequency)
			time_clocks(owner, 0);
		pcm_metric_eval(rows->metrics[i], &tree.root, &row->values[i]);
		if (is_frequency)
			time_clocks(owner, row->window_ns);
	}
	pcm_row_finish(rows, row);
	if (!rows->totals || !add_to_totals(rows, owner, row))
		return row;
	pcm_row_free(row);
	return NULL;
}

static char *name_of(enum pcm_grouping by, const struct owner *owner)
{
	char text[32] = "";

	if (by == PCM_BY_COMMAND)
		return strdup("own");
	if (by == PCM_BY_PROCESS) {
		snprintf(text, sizeof(text), "process:%u:", owner->key.pid);
		return pcm_escape(text, owner->name, "");
	}
	if (owner->key.serial)
		snprintf(text, sizeof(text), "...#%llu", owner->key.serial);
	return pcm_escape(PCM_CGROUP_PREFIX, owner->key.path, text);
}

struct entry {
	struct pcm_row *row;
	struct owner *owner;
};

static int compare_entries(const void *left, const void *right, void *rows)
{
	const struct entry *a = left, *b = right;

	return pcm_rows_compare(rows, a->row, b->row) ?:
	       (a->owner->run_ns < b->owner->run_ns) - (a->owner->run_ns > b->owner->run_ns) ?:
	       strverscmp(a->row->name, b->row->name);
}

/* Leaves in @owners every row that has been made, even if it fails. */
static int list_named(struct pcm_owners *owners, const struct window *window,
		      struct entry *entries)
{
	unsigned int count = 0;
	struct owner *owner;
	int ret = 0;

	for_each_owner(owner, window->ledger) {
		entries[count] = (struct entry){
			make_row(window, owner, name_of(owners->by, owner)), owner
		};
		if (entries[count].row)
			count++;
		else
			ret = -1;
	}
	qsort_r(entries, count, sizeof(*entries), compare_entries, (void *)window->rows);
	for (unsigned int i = 0; i < count; i++) {
		if (!owners->top || i < owners->top) {
			owners->rows[owners->nr_rows++] = entries[i].row;
			continue;
		}
		ret |= owner_add(&window->ledger->other, entries[i].owner);
		pcm_row_free(entries[i].row);
	}
	return ret;
}

static int list_fixed(struct pcm_owners *owners, const struct window *window,
		      struct owner *owner, const char *name)
{
	struct pcm_row *row = make_row(window, owner, strdup(name));

	if (!row)
		return -1;
	owners->rows[owners->nr_rows++] = row;
	return 0;
}

static int list(struct pcm_owners *owners, const struct window *window)
{
	struct pcm_ledger *ledger = window->ledger;
	struct entry *entries = calloc(ledger->nr_owners + 1, sizeof(*entries));
	int ret = -1;

	ledger_free_rows(owners);
	owners->rows = calloc(ledger->nr_owners + 2, sizeof(void *));
	if (entries && owners->rows)
		ret = list_named(owners, window, entries);
	free(entries);
	if (ret)
		return ret;
	if (owners->by == PCM_BY_COMMAND) {
		/* If it ran on no CPU that is sampled, an empty owner stands in. */
		owner_reset(&ledger->other);
		return owners->nr_rows ? 0 : list_fixed(owners, window, &ledger->other, "own");
	}
	return list_fixed(owners, window, &ledger->idle, "idle") ?:
	       list_fixed(owners, window, &ledger->other, "other");
}

/* Also begins the sources' next window. */
static struct window end_window(struct pcm_owners *owners, const struct pcm_rows *rows)
{
	struct pcm_ledger *ledger = owners->ledger;
	struct window window = {
		.rows = rows, .ledger = ledger, .is_one_tick = true,
		.is_partial = ledger->losses & ~PCM_OWNERS_CROWDED || pcm_owners_lag(owners) ||
			      rows->stream->instances[0]->node.incomplete & BIT(PCM_KIND_CPU),
	};

	for (struct source *cpu = ledger->sources; cpu < ledger->sources + ledger->nr_seen; cpu++) {
		window.longest_ns = MAX(window.longest_ns, cpu->window_ns);
		window.is_one_tick &= cpu->nr_samples <= 1;
		cpu->window_ns = 0;
		cpu->nr_samples = 0;
	}
	energy_share(ledger);
	return window;
}

/* As pcm_rows_take(). Returns the number of rows that are new. */
int pcm_owners_take(struct pcm_owners *owners, const struct pcm_rows *rows, u64 period,
		    bool last)
{
	struct pcm_ledger *ledger = owners->ledger;
	struct window window;
	int ret;

	for (unsigned int i = 0; i < owners->nr_rows; i++)
		owners->rows[i]->taken = false;
	if (last ? owners->silent || !ledger || !ledger->has_counts :
		   !pcm_owners_due(owners, period))
		return 0;

	window = end_window(owners, rows);
	ret = list(owners, &window);
	ledger_drop_owners(ledger, rows->totals ?
			   ledger->end_ns - MIN(ledger->end_ns, PCM_OWNER_KEPT_NS) : ~0ULL);
	owners->losses |= ledger->losses;
	ledger->period = period;
	memset(&ledger->has_counts, 0, sizeof(*ledger) - offsetof(struct pcm_ledger, has_counts));
	return ret ?: (int)owners->nr_rows;
}
