// SPDX-License-Identifier: GPL-2.0
/* The life of a target. */
#include <linux/ktime.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "sampler/target.h"

/* On success it takes over the reference to @set. The caller sets the columns. */
struct pcm_target *pcm_target_alloc(struct pcm_instance *instance,
				    struct pcm_counter_set *set,
				    unsigned int nr_columns, u64 interval_ns)
{
	struct pcm_target *target;
	size_t size = struct_size(target, columns, nr_columns);

	/* The subscription's pointers to its counters follow the columns. */
	target = kzalloc_node(L1_CACHE_ALIGN(size + nr_columns * sizeof(void *)),
			      GFP_KERNEL_ACCOUNT,
			      set ? cpu_to_node(set->cpu) : NUMA_NO_NODE);
	if (!target)
		return NULL;
	target->instance = instance;
	pcm_subscription_init(&target->sub, set, (void *)target + size,
			      nr_columns, interval_ns);
	return target;
}

/* Readies a new target of a sampler that is running. It starts with a gap. */
void pcm_target_join_late(struct pcm_target *target)
{
	struct pcm_subscription *sub = &target->sub;
	unsigned int i;

	target->joined_tick = ktime_get_ns() / sub->interval_ns + 1;
	if (!sub->set)
		return;
	pcm_subscription_pause(sub);
	pcm_subscription_mark_offline(sub);
	for (i = 0; i < sub->nr_counters; i++)
		target->columns[i].origin = sub->mark->readings[i].total;
	pcm_subscription_resume(sub);
}

/* None of them may be on a timer. */
void pcm_targets_free(struct list_head *targets)
{
	struct pcm_target *target, *next;

	list_for_each_entry_safe(target, next, targets, node) {
		pcm_subscription_destroy(&target->sub);
		kfree(target);
	}
	INIT_LIST_HEAD(targets);
}
