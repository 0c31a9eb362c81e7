/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ENGINE_SET_H
#define PCM_ENGINE_SET_H

#include <linux/cache.h>
#include <linux/list.h>
#include <linux/smp.h>

#include "hw/topology.h"

#define PCM_NO_CPU	(-1)

/**
 * struct pcm_counter_set - the counters of an instance, and the CPU that reads them
 * @on_cpu: in the list of that CPU's timer, while it has subscriptions
 * @subscriptions: &struct pcm_subscription
 * @wake_ns: the earliest that one of them needs the timer
 * @cost_ns: how long it took to serve the last time
 * @tick_ns: when the tick that is being served fell due; U64_MAX if it is no plain one
 * @full_cost_ns: how long it has lately taken with few reads left out
 * @full_cost_until_ns: when that will be too old to go by
 * @uncore: the instance is a box
 * @cpu: PCM_NO_CPU while the set is paused
 * @instance: what it measures
 * @counters: &struct pcm_counter
 * @sibling: in the instance's list
 * @node: in pcm_counter_sets
 * @users: subscriptions, on the timer or not
 *
 * An instance has a second set only if a sampler excludes the first one's CPU.
 * The fields up to @full_cost_until_ns belong to the timer of @cpu.
 */
struct pcm_counter_set {
	struct list_head on_cpu;
	struct list_head subscriptions;
	u64 wake_ns;
	u64 cost_ns;
	u64 tick_ns;
	u64 full_cost_ns;
	u64 full_cost_until_ns;
	bool uncore;
	int cpu;

	struct pcm_instance *instance;
	struct list_head counters;
	struct list_head sibling;
	struct list_head node;
	unsigned int users;
} ____cacheline_aligned;

/* What its next turn may take. The last may have been cheap only by reusing values. */
static inline u64 pcm_usual_cost_ns(const struct pcm_counter_set *set, u64 now)
{
	return now < set->full_cost_until_ns ? max(set->cost_ns, set->full_cost_ns) : set->cost_ns;
}

/* All of this needs pcm_mutex. */
extern struct list_head pcm_counter_sets;

#define pcm_for_each_counter_set(set) \
	list_for_each_entry(set, &pcm_counter_sets, node)

struct pcm_counter_set *pcm_counter_set_create(struct pcm_instance *instance,
					       int cpu);
struct pcm_counter_set *pcm_counter_set_share(struct pcm_instance *instance,
					      const struct cpumask *allowed);
void pcm_counter_set_put(struct pcm_counter_set *set);
void pcm_counter_set_call(struct pcm_counter_set *set, smp_call_func_t func,
			  void *data);

#endif /* PCM_ENGINE_SET_H */
