/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_TARGET_H
#define PCM_SAMPLER_TARGET_H

#include <linux/rculist.h>

#include "engine/subscription.h"

/**
 * struct pcm_target_column - what one of a target's counters means
 * @epoch: the counter's
 * @config: the counter's
 * @origin: if the target joined late, what the counter had counted for other
 *	samplers by then; else 0
 * @mul: as in &struct pcm_counter_record
 * @div: likewise
 * @quantity: likewise
 * @split: the subscription's splitter has it
 */
struct pcm_target_column {
	u64 epoch;
	u64 config;
	u64 origin;
	s32 mul;
	u32 div;
	u16 quantity;
	bool split;
};

/**
 * struct pcm_target - an instance that a sampler measures
 * @sub: reads its counters; it has none if it only stands above other targets
 * @node: in the sampler's list
 * @sampler: its owner
 * @parent: the target of the instance's parent
 * @instance: what it measures
 * @joined_tick: its first on the grid, if it was added while the sampler ran
 * @incomplete: as in &struct pcm_instance_record; consumers read it unlocked
 * @id: its place in the sampler's list
 * @columns: one for each counter of @sub
 */
struct pcm_target {
	struct pcm_subscription sub;
	struct list_head node;
	struct pcm_sampler *sampler;
	struct pcm_target *parent;
	struct pcm_instance *instance;
	s64 joined_tick;
	u32 incomplete;
	unsigned int id;
	struct pcm_target_column columns[];
};

static inline struct pcm_sampler *pcm_sampler_of(const struct pcm_subscription *sub)
{
	return container_of(sub, struct pcm_target, sub)->sampler;
}

struct pcm_target *pcm_target_alloc(struct pcm_instance *instance,
				    struct pcm_counter_set *set,
				    unsigned int nr_columns, u64 interval_ns);
void pcm_target_join_late(struct pcm_target *target);
void pcm_targets_free(struct list_head *targets);

#endif /* PCM_SAMPLER_TARGET_H */
