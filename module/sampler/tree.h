/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_TREE_H
#define PCM_SAMPLER_TREE_H

#include "sampler/sampler.h"

#define PCM_NR_REASONS	(PCM_REASON_NOT_FITTED + 1)

/**
 * struct pcm_tree_node - one target, as the metric code sees it
 * @node: holds whatever the consumer last loaded into it
 * @target: its source
 */
struct pcm_tree_node {
	struct pcm_node node;
	const struct pcm_target *target;
};

struct pcm_tree_event {
	struct pcm_metric metric;
	char name[PCM_EVENT_METRIC_NAME];
};

/**
 * struct pcm_tree - a metric tree: a sampler's metrics, and the nodes that they
 *	are evaluated over
 * @sampler: outlives the tree
 * @generation: the sampler's when the tree was made
 * @nr_metrics: entries in @metrics
 * @nr_nodes: entries in @nodes
 * @metrics: those of its groups, then its raw events
 * @events: the memory of the raw events' metrics
 * @nodes: by the ids of the targets, so the total is first
 */
struct pcm_tree {
	const struct pcm_sampler *sampler;
	unsigned int generation;
	unsigned int nr_metrics;
	unsigned int nr_nodes;
	const struct pcm_metric **metrics;
	struct pcm_tree_event *events;
	struct pcm_tree_node nodes[];
};

/* tree.c */
struct pcm_tree *pcm_tree_create(const struct pcm_sampler *sampler);
void pcm_tree_free(struct pcm_tree *tree);

/* missing.c */
int pcm_tree_missing(const struct pcm_tree *tree,
		     const struct pcm_metric *metric);
const char *pcm_reason_text(enum pcm_reason reason);

#endif /* PCM_SAMPLER_TREE_H */
