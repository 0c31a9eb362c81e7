// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the last window that all members of an instance have finished, in the
 * sysfs sampler's snapshots. The timers go on overwriting those meanwhile, so
 * each is checked after it has been read.
 */
#include <linux/ktime.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "sysfs/window.h"

/* Tries at a window that all members have in common */
#define ATTEMPTS	3

/* A timer can be this late, at any interval, with nothing amiss. */
#define LEAST_GRACE_NS	(10 * NSEC_PER_MSEC)

#define for_each_loaded(member, loader)					\
	for ((member) = (loader)->members;				\
	     (member) < (loader)->members + (loader)->nr_members; (member)++)

struct pcm_loader *pcm_loader_create(const struct pcm_sampler *sampler)
{
	struct pcm_tree *tree = pcm_tree_create(sampler);
	struct pcm_loader *loader;

	if (!tree)
		return NULL;
	loader = kvzalloc(struct_size(loader, members, tree->nr_nodes), GFP_KERNEL);
	if (!loader) {
		pcm_tree_free(tree);
		return NULL;
	}
	loader->tree = tree;
	return loader;
}

void pcm_loader_free(struct pcm_loader *loader)
{
	if (loader)
		pcm_tree_free(loader->tree);
	kvfree(loader);
}

static void add_member(struct pcm_loader *loader, struct pcm_node *node)
{
	struct pcm_tree_node *member = container_of(node, typeof(*member), node);

	if (node->nr_columns)
		loader->members[loader->nr_members++] = (struct pcm_member){
			.node = member, .sub = &member->target->sub,
		};
}

static void add_subtree(struct pcm_loader *loader, struct pcm_node *node)
{
	struct pcm_node *child;

	add_member(loader, node);
	for (child = node->child; child; child = child->sibling)
		add_subtree(loader, child);
}

/* Lists the nodes whose counters @top shows, @top itself first. */
static void gather_members(struct pcm_loader *loader, struct pcm_node *top)
{
	struct pcm_node *lender = pcm_node_lender(top);

	loader->nr_members = 0;
	add_subtree(loader, top);
	if (lender)
		add_member(loader, lender);
}

static void load_nothing(struct pcm_node *node, u8 status)
{
	unsigned int i;

	for (i = 0; i < node->nr_columns; i++)
		node->columns[i].status = status;
	pcm_node_set_window(node, 0);
}

static s64 tick_at(const struct pcm_member *member, u64 position)
{
	return READ_ONCE(pcm_ring_slot(&member->sub->ring, position)->tick);
}

/* Whether a box's last window is old, since the one after it has not ended on time */
static bool is_overdue(const struct pcm_member *member)
{
	u64 interval = member->sub->interval_ns;
	u64 end = tick_at(member, member->end) * interval;
	u64 length = end - tick_at(member, member->start) * interval;

	return ktime_get_ns() >
	       end + length + max3(interval, length / 4, (u64)LEAST_GRACE_NS);
}

static bool is_box(const struct pcm_member *member)
{
	return pcm_instance_is_box(member->node->target->instance);
}

/* Proposes the member's own last window. Returns false if it has none. */
static bool find_own_window(struct pcm_member *member)
{
	const struct pcm_subscription *sub = member->sub;
	bool paused = pcm_subscription_is_paused(sub);
	u64 resumed_at = READ_ONCE(sub->resumed_at);
	u64 head = pcm_ring_head(&sub->ring);

	if (paused || head < resumed_at + 2) {
		load_nothing(&member->node->node,
			     paused ? PCM_STATUS_OFFLINE : PCM_STATUS_GAP);
		return false;
	}
	member->oldest = head - min_t(u64, head - resumed_at, sub->ring.mask);
	member->start = head - 2;
	member->end = head - 1;
	if (is_box(member) && is_overdue(member)) {
		load_nothing(&member->node->node, PCM_STATUS_PENDING);
		return false;
	}
	return true;
}

static void drop_members_without_window(struct pcm_loader *loader)
{
	struct pcm_member *member;
	unsigned int kept = 0;

	for_each_loaded(member, loader)
		if (find_own_window(member))
			loader->members[kept++] = *member;
	loader->nr_members = kept;
}

/* Moves every start back to the latest tick, up to @tick, that all sampled. */
static bool rewind_to_common(struct pcm_loader *loader, s64 tick)
{
	struct pcm_member *member;
	bool agreed;

	do {
		agreed = true;
		for_each_loaded(member, loader) {
			s64 own;

			while ((own = tick_at(member, member->start)) > tick)
				if (member->start-- == member->oldest)
					return false;
			agreed &= own == tick;
			tick = own;
		}
	} while (!agreed);
	return true;
}

/* The last tick that all sampled is the end, and the one before that the start. */
static bool find_common_window(struct pcm_loader *loader)
{
	struct pcm_member *member, *first = loader->members;

	for_each_loaded(member, loader)
		member->start = member->end;
	if (!rewind_to_common(loader, tick_at(first, first->end)))
		return false;
	for_each_loaded(member, loader)
		member->end = member->start;
	return rewind_to_common(loader, tick_at(first, first->end) - 1);
}

/* Returns false if the timer overwrote the window while it was being read. */
static bool load_member(struct pcm_member *member, s64 *tick)
{
	const struct pcm_ring *ring = &member->sub->ring;
	const struct pcm_snapshot *start = pcm_ring_slot(ring, member->start);
	const struct pcm_snapshot *end = pcm_ring_slot(ring, member->end);
	struct pcm_node *node = &member->node->node;
	unsigned int i;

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
	return pcm_ring_still_holds(ring, member->start);
}

/* Returns false if the member has no window. */
static bool load_own_window(struct pcm_member *member, s64 *tick)
{
	while (find_own_window(member))
		if (load_member(member, tick))
			return true;
	return false;
}

static bool load_aligned(struct pcm_loader *loader, struct pcm_window *window)
{
	struct pcm_member *member;
	u64 sum = 0;

	if (!loader->nr_members || !find_common_window(loader))
		return false;
	for_each_loaded(member, loader) {
		if (!load_member(member, &window->tick))
			return false;
		sum += member->node->node.window_ns;
	}
	window->ns = sum / loader->nr_members;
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
static void load_unaligned(struct pcm_loader *loader, struct pcm_window *window)
{
	struct pcm_member *member;
	s64 tick;

	for_each_loaded(member, loader) {
		if (load_own_window(member, &tick) &&
		    member->node->node.window_ns >= window->ns) {
			window->ns = member->node->node.window_ns;
			window->tick = tick;
		}
	}
	for_each_loaded(member, loader)
		stretch(&member->node->node, window->ns);
}

static struct pcm_window load_members(struct pcm_loader *loader)
{
	struct pcm_window window = {};
	unsigned int attempt;

	for (attempt = 0; attempt < ATTEMPTS; attempt++) {
		drop_members_without_window(loader);
		if (load_aligned(loader, &window))
			return window;
	}
	load_unaligned(loader, &window);
	return window;
}

/*
 * Whether boxes have kept @window from being the others' latest. They are read
 * last, so being one tick behind is normal.
 */
static bool boxes_hold_up(const struct pcm_loader *loader,
			  const struct pcm_window *window)
{
	const struct pcm_member *member;
	bool boxes = false;
	s64 latest = S64_MAX;

	for_each_loaded(member, loader) {
		if (is_box(member))
			boxes = true;
		else
			latest = min(latest, tick_at(member,
						     pcm_ring_head(&member->sub->ring) - 1));
	}
	return boxes && latest != S64_MAX &&
	       (!window->aligned || window->tick + 1 < latest);
}

/* A slow box gives its own last window, scaled to the instance's, as an estimate. */
static void load_box_apart(struct pcm_member *member, u64 window_ns)
{
	struct pcm_node *node = &member->node->node;
	unsigned int i;
	s64 tick;

	if (!load_own_window(member, &tick))
		return;
	for (i = 0; i < node->nr_columns; i++)
		if (node->columns[i].status == PCM_STATUS_OK)
			node->columns[i].status = PCM_STATUS_ESTIMATED;
	stretch(node, window_ns);
}

static struct pcm_window load_without_boxes(struct pcm_loader *loader)
{
	struct pcm_member *member, *boxes = loader->members;
	struct pcm_member *end = loader->members + loader->nr_members;
	struct pcm_window window;

	for_each_loaded(member, loader) {
		if (!is_box(member)) {
			swap(*member, *boxes);
			boxes++;
		}
	}
	loader->nr_members = boxes - loader->members;
	window = load_members(loader);
	for (member = boxes; member < end; member++)
		load_box_apart(member, window.ns);
	return window;
}

/* Loads the deltas that @top shows into the tree. */
struct pcm_window pcm_load_window(struct pcm_loader *loader,
				  struct pcm_tree_node *top)
{
	struct pcm_window window;

	gather_members(loader, &top->node);
	window = load_members(loader);
	if (boxes_hold_up(loader, &window))
		window = load_without_boxes(loader);
	if (window.aligned && pcm_node_has_own_window(&top->node))
		window.ns = loader->members->node == top ? top->node.window_ns : 0;
	return window;
}

/* Loads the totals that @top shows: the latest, or those at the marks. */
void pcm_load_totals(struct pcm_loader *loader, struct pcm_tree_node *top,
		     bool at_mark)
{
	struct pcm_member *member;
	unsigned int i;

	gather_members(loader, &top->node);
	for_each_loaded(member, loader) {
		const struct pcm_subscription *sub = member->sub;
		const struct pcm_snapshot *latest;

		/* A total that is overwritten meanwhile is only newer. */
		latest = at_mark ? sub->mark :
			 pcm_ring_slot(&sub->ring, pcm_ring_head(&sub->ring) - 1);
		for (i = 0; i < sub->nr_counters; i++)
			member->node->node.columns[i].total =
				max_t(u64, READ_ONCE(latest->readings[i].total),
				      sub->mark->readings[i].total) -
				member->node->target->columns[i].origin;
	}
}
