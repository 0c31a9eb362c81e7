// SPDX-License-Identifier: GPL-2.0
/* Builds the tree over which a sampler's metrics are evaluated. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "hw/topology.h"
#include "sampler/tree.h"

static int add_metrics(struct pcm_view *view)
{
	const struct pcm_settings *settings = &view->sampler->settings;
	const struct pcm_metric *metric;
	unsigned int i;

	view->metrics = kcalloc(pcm_nr_metrics + settings->nr_events,
				sizeof(*view->metrics), GFP_KERNEL);
	view->events = kcalloc(settings->nr_events, sizeof(*view->events),
			       GFP_KERNEL);
	if (!view->metrics || !view->events)
		return -ENOMEM;

	pcm_for_each_metric(metric)
		if (settings->groups & BIT_ULL(metric->group))
			view->metrics[view->nr_metrics++] = metric;

	for (i = 0; i < settings->nr_events; i++) {
		struct pcm_view_event *event = &view->events[i];

		if (pcm_event_quantity(settings, i) != PCM_Q_EVENT + i)
			continue;
		scnprintf(event->name, sizeof(event->name), "event_%s",
			  settings->events[i].name);
		pcm_event_metric(&event->metric, event->name, PCM_Q_EVENT + i);
		view->metrics[view->nr_metrics++] = &event->metric;
	}
	return 0;
}

static int add_node(struct pcm_view *view, const struct pcm_tap *tap)
{
	struct pcm_node *node = &view->nodes[tap->id].node;
	unsigned int i;

	view->nodes[tap->id].tap = tap;
	node->kind = tap->instance->kind;
	node->incomplete = READ_ONCE(tap->incomplete);
	if (tap->parent) {
		node->parent = &view->nodes[tap->parent->id].node;
		node->sibling = node->parent->child;
		node->parent->child = node;
	}

	node->columns = kcalloc(tap->nr_columns, sizeof(*node->columns),
				GFP_KERNEL);
	if (!node->columns)
		return -ENOMEM;
	node->nr_columns = tap->nr_columns;
	for (i = 0; i < tap->nr_columns; i++) {
		const struct pcm_tap_column *column = &tap->columns[i];

		node->columns[i].quantity = column->quantity;
		node->columns[i].scale = pcm_scale(column->mul, column->div);
	}
	pcm_node_index(node);
	return 0;
}

/* Needs no lock: taps that are added meanwhile are left for the next view. */
struct pcm_view *pcm_view_create(const struct pcm_sampler *sampler)
{
	unsigned int generation = pcm_sampler_generation(sampler), count = 0;
	const struct pcm_tap *tap;
	struct pcm_view *view;
	int err;

	pcm_for_each_tap(tap, sampler)
		count++;
	view = kvzalloc(struct_size(view, nodes, count), GFP_KERNEL);
	if (!view)
		return NULL;
	view->sampler = sampler;
	view->generation = generation;
	view->nr_nodes = count;
	view->members = kvcalloc(count, sizeof(*view->members), GFP_KERNEL);

	err = view->members ? add_metrics(view) : -ENOMEM;
	pcm_for_each_tap(tap, sampler)
		if (!err && tap->id < count)
			err = add_node(view, tap);
	if (err) {
		pcm_view_free(view);
		return NULL;
	}
	return view;
}

void pcm_view_free(struct pcm_view *view)
{
	unsigned int i;

	if (!view)
		return;
	for (i = 0; i < view->nr_nodes; i++)
		kfree(view->nodes[i].node.columns);
	kvfree(view->members);
	kfree(view->metrics);
	kfree(view->events);
	kvfree(view);
}
