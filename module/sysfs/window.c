// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the last window that all members of an instance have finished, in the
 * sysfs sampler's snapshots. The timers go on overwriting those meanwhile, so
 * each is checked after it has been read.
 */
#include "sampler/tree.h"

#define ATTEMPTS	3

#define for_each_in_view(member, view, count)				\
	for ((member) = (view)->members;				\
	     (member) < (view)->members + (count); (member)++)

static struct pcm_view_node *view_node(struct pcm_node *node)
{
	return container_of(node, struct pcm_view_node, node);
}

static unsigned int gather(struct pcm_view *view, struct pcm_node *node,
			   unsigned int count)
{
	struct pcm_node *child;

	if (node->nr_columns)
		view->members[count++] = view_node(node);
	for (child = node->child; child; child = child->sibling)
		count = gather(view, child, count);
	return count;
}

/* Lists the nodes whose counters @top shows, and returns how many. */
static unsigned int gather_members(struct pcm_view *view, struct pcm_node *top)
{
	struct pcm_node *lender = pcm_node_lender(top);
	unsigned int count = gather(view, top, 0);

	if (lender && lender->nr_columns)
		view->members[count++] = view_node(lender);
	return count;
}

static void load_nothing(struct pcm_node *node, enum pcm_status status)
{
	unsigned int i;

	for (i = 0; i < node->nr_columns; i++)
		node->columns[i].status = status;
	pcm_node_set_window(node, 0);
}

/* Proposes the member's own last window. Returns false if it has none. */
static bool find_own_window(struct pcm_view_node *member)
{
	const struct pcm_tap *tap = member->tap;
	bool paused = pcm_tap_is_paused(tap);
	u64 resumed_at = READ_ONCE(tap->resumed_at);
	u64 head = pcm_tap_head(tap);

	if (paused || head < resumed_at + 2) {
		load_nothing(&member->node, paused ? PCM_STATUS_OFFLINE :
						     PCM_STATUS_GAP);
		return false;
	}
	member->oldest = head - min_t(u64, head - resumed_at, tap->ring_mask);
	member->start = head - 2;
	member->end = head - 1;
	return true;
}

/* Moves the members that have a window to the front, and returns how many. */
static unsigned int keep_live(struct pcm_view *view, unsigned int count)
{
	struct pcm_view_node **member;
	unsigned int live = 0;

	for_each_in_view(member, view, count)
		if (find_own_window(*member))
			view->members[live++] = *member;
	return live;
}

static s64 tick_at(const struct pcm_view_node *member, u64 position)
{
	return READ_ONCE(pcm_tap_slot(member->tap, position)->tick);
}

/* Moves every start back to the latest tick, up to @tick, that all sampled. */
static bool rewind_to_common(struct pcm_view *view, unsigned int count,
			     s64 tick)
{
	struct pcm_view_node **entry, *member;
	bool agreed;

	do {
		agreed = true;
		for_each_in_view(entry, view, count) {
			s64 own;

			member = *entry;
			while ((own = tick_at(member, member->start)) > tick)
				if (member->start-- == member->oldest)
					return false;
			agreed &= own == tick;
			tick = own;
		}
	} while (!agreed);
	return true;
}

static bool find_common_window(struct pcm_view *view, unsigned int count)
{
	struct pcm_view_node **member, *first = view->members[0];

	for_each_in_view(member, view, count)
		(*member)->start = (*member)->end;
	if (!rewind_to_common(view, count, tick_at(first, first->end)))
		return false;
	for_each_in_view(member, view, count)
		(*member)->end = (*member)->start;
	return rewind_to_common(view, count, tick_at(first, first->end) - 1);
}

static bool is_intact(const struct pcm_view_node *member)
{
	/* The snapshots before the index; pairs with pcm_tap_publish(). */
	smp_rmb();
	return pcm_tap_head(member->tap) - member->start <=
	       member->tap->ring_mask;
}

/* Returns false if the timer overwrote the window while it was being read. */
static bool load_member(struct pcm_view_node *member, s64 *tick)
{
	const struct pcm_snapshot *start, *end;
	struct pcm_node *node = &member->node;
	unsigned int i;

	start = pcm_tap_slot(member->tap, member->start);
	end = pcm_tap_slot(member->tap, member->end);
	for (i = 0; i < node->nr_columns; i++) {
		const struct pcm_reading *before = &start->readings[i];
		const struct pcm_reading *after = &end->readings[i];
		struct pcm_column *column = &node->columns[i];

		column->delta = after->total;
		if (!pcm_quantities[column->quantity].gauge)
			column->delta -= before->total;
		column->status = pcm_window_status(before, after);
	}
	*tick = end->tick;
	pcm_node_set_window(node, end->ns - start->ns);
	return is_intact(member);
}

static bool load_aligned(struct pcm_view *view, unsigned int count,
			 struct pcm_window *window)
{
	struct pcm_view_node **member;
	u64 sum = 0;

	if (!count || !find_common_window(view, count))
		return false;
	for_each_in_view(member, view, count) {
		if (!load_member(*member, &window->tick))
			return false;
		sum += (*member)->node.window_ns;
	}
	window->ns = sum / count;
	window->aligned = true;
	return true;
}

/* Scales the deltas to a longer window, at the same rates. */
static void stretch(struct pcm_node *node, u64 window_ns)
{
	struct pcm_column *column = node->columns;

	for (; column < node->columns + node->nr_columns; column++)
		if (!pcm_quantities[column->quantity].gauge)
			column->delta = pcm_divide((pcm_u128)column->delta *
						   window_ns,
						   node->window_ns ?: 1);
	if (node->window_ns)
		pcm_node_set_window(node, window_ns);
}

/* Members have skipped different ticks: each gives its own last window. */
static void load_unaligned(struct pcm_view *view, unsigned int count,
			   struct pcm_window *window)
{
	struct pcm_view_node **member;
	bool live;
	s64 tick;

	for_each_in_view(member, view, count) {
		do {
			live = find_own_window(*member);
		} while (live && !load_member(*member, &tick));

		if (live && (*member)->node.window_ns >= window->ns) {
			window->ns = (*member)->node.window_ns;
			window->tick = tick;
		}
	}
	for_each_in_view(member, view, count)
		stretch(&(*member)->node, window->ns);
}

/* Loads the deltas that @top shows into the tree. */
struct pcm_window pcm_view_load_window(struct pcm_view *view,
				       struct pcm_view_node *top)
{
	unsigned int attempt, count = gather_members(view, &top->node);
	struct pcm_window window = {};

	for (attempt = 0; attempt < ATTEMPTS; attempt++) {
		count = keep_live(view, count);
		if (load_aligned(view, count, &window))
			break;
	}
	if (window.aligned && pcm_node_has_own_window(&top->node))
		window.ns = view->members[0] == top ? top->node.window_ns : 0;
	if (!window.aligned)
		load_unaligned(view, count, &window);
	return window;
}

/* Loads the totals that @top shows: the latest, or those of the last request. */
void pcm_view_load_totals(struct pcm_view *view, struct pcm_view_node *top,
			  bool at_mark)
{
	unsigned int i, count = gather_members(view, &top->node);
	struct pcm_view_node **member;

	for_each_in_view(member, view, count) {
		const struct pcm_tap *tap = (*member)->tap;
		const struct pcm_snapshot *latest;

		/* A total that is overwritten meanwhile is only newer. */
		latest = at_mark ? tap->mark :
				   pcm_tap_slot(tap, pcm_tap_head(tap) - 1);
		for (i = 0; i < tap->nr_columns; i++)
			(*member)->node.columns[i].total =
				max_t(u64, READ_ONCE(latest->readings[i].total),
				      tap->mark->readings[i].total) -
				tap->seen->readings[i].total;
	}
}
