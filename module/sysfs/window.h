/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SYSFS_WINDOW_H
#define PCM_SYSFS_WINDOW_H

#include "sampler/tree.h"

/**
 * struct pcm_member - a node whose counters go into the instance being loaded
 * @node: in the tree
 * @sub: its snapshots
 * @oldest: the first position in its ring that may be used
 * @start: the position of the window's first snapshot
 * @end: the position of its last
 */
struct pcm_member {
	struct pcm_tree_node *node;
	const struct pcm_subscription *sub;
	u64 oldest;
	u64 start;
	u64 end;
};

/**
 * struct pcm_loader - loads a sampler's snapshots into its metric tree
 * @tree: belongs to the loader
 * @nr_members: entries of @members that are in use
 * @members: has room for every node of @tree
 */
struct pcm_loader {
	struct pcm_tree *tree;
	unsigned int nr_members;
	struct pcm_member members[];
};

/**
 * struct pcm_window - the last finished window of an instance
 * @tick: at which it ended
 * @ns: its length; 0 if there is none
 * @aligned: all members sampled both its ends; if not, counts are estimates
 */
struct pcm_window {
	s64 tick;
	u64 ns;
	bool aligned;
};

struct pcm_loader *pcm_loader_create(const struct pcm_sampler *sampler);
void pcm_loader_free(struct pcm_loader *loader);

/* One call at a time for each loader */
struct pcm_window pcm_load_window(struct pcm_loader *loader,
				  struct pcm_tree_node *top);
void pcm_load_totals(struct pcm_loader *loader, struct pcm_tree_node *top,
		     bool at_mark);

#endif /* PCM_SYSFS_WINDOW_H */
