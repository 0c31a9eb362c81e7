// SPDX-License-Identifier: GPL-2.0
/* Builds the tree over which a sampler's metrics are evaluated. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "sampler/tree.h"

static int add_metrics(struct pcm_tree *tree)
{
	const struct pcm_settings *settings = &tree->sampler->settings;
	const struct pcm_metric *metric;
	unsigned int i;

	tree->metrics = kcalloc(pcm_nr_metrics + settings->nr_events,
				sizeof(*tree->metrics), GFP_KERNEL);
	tree->events = kcalloc(settings->nr_events, sizeof(*tree->events),
			       GFP_KERNEL);
	if (!tree->metrics || !tree->events)
		return -ENOMEM;

	pcm_for_each_metric(metric)
		if (settings->groups & BIT_ULL(metric->group))
			tree->metrics[tree->nr_metrics++] = metric;

	for (i = 0; i < settings->nr_events; i++) {
		struct pcm_tree_event *event = &tree->events[i];

		if (pcm_event_quantity(settings, i) != PCM_Q_EVENT + i)
			continue;
		scnprintf(event->name, sizeof(event->name), "event_%s",
			  settings->events[i].name);
		pcm_event_metric(&event->metric, event->name, PCM_Q_EVENT + i);
		tree->metrics[tree->nr_metrics++] = &event->metric;
	}
	return 0;
}

static int add_node(struct pcm_tree *tree, const struct pcm_target *target)
{
	struct pcm_node *node = &tree->nodes[target->id].node;
	unsigned int i;

	tree->nodes[target->id].target = target;
	node->kind = target->instance->kind;
	node->incomplete = READ_ONCE(target->incomplete);
	if (target->parent) {
		node->parent = &tree->nodes[target->parent->id].node;
		node->sibling = node->parent->child;
		node->parent->child = node;
	}

	node->columns = kcalloc(target->sub.nr_counters, sizeof(*node->columns),
				GFP_KERNEL);
	if (!node->columns)
		return -ENOMEM;
	node->nr_columns = target->sub.nr_counters;
	for (i = 0; i < target->sub.nr_counters; i++) {
		const struct pcm_target_column *column = &target->columns[i];

		node->columns[i].quantity = column->quantity;
		node->columns[i].scale = pcm_scale(column->mul, column->div);
	}
	pcm_node_index(node);
	return 0;
}

/* Needs no lock: targets that are added meanwhile are left for the next tree. */
struct pcm_tree *pcm_tree_create(const struct pcm_sampler *sampler)
{
	unsigned int generation = pcm_sampler_generation(sampler), count = 0;
	const struct pcm_target *target;
	struct pcm_tree *tree;
	int err;

	pcm_for_each_target(target, sampler)
		count++;
	tree = kvzalloc(struct_size(tree, nodes, count), GFP_KERNEL);
	if (!tree)
		return NULL;
	tree->sampler = sampler;
	tree->generation = generation;
	tree->nr_nodes = count;

	err = add_metrics(tree);
	pcm_for_each_target(target, sampler)
		if (!err && target->id < count)
			err = add_node(tree, target);
	if (err) {
		pcm_tree_free(tree);
		return NULL;
	}
	return tree;
}

void pcm_tree_free(struct pcm_tree *tree)
{
	unsigned int i;

	if (!tree)
		return;
	for (i = 0; i < tree->nr_nodes; i++)
		kfree(tree->nodes[i].node.columns);
	kfree(tree->metrics);
	kfree(tree->events);
	kvfree(tree);
}
