// SPDX-License-Identifier: GPL-2.0
/* Creates and shares counter sets. */
#include <linux/slab.h>

#include "base/lock.h"
#include "engine/set.h"

LIST_HEAD(pcm_counter_sets);

struct pcm_counter_set *pcm_counter_set_create(struct pcm_instance *instance,
					       int cpu)
{
	struct pcm_counter_set *set;

	lockdep_assert_held(&pcm_mutex);

	set = kzalloc_node(sizeof(*set), GFP_KERNEL, cpu_to_node(cpu));
	if (!set)
		return NULL;
	INIT_LIST_HEAD(&set->on_cpu);
	INIT_LIST_HEAD(&set->subscriptions);
	INIT_LIST_HEAD(&set->counters);
	set->uncore = pcm_instance_is_box(instance);
	set->cpu = cpu;
	set->instance = instance;
	set->users = 1;
	list_add_tail(&set->sibling, &instance->counter_sets);
	list_add_tail(&set->node, &pcm_counter_sets);
	return set;
}

/* Takes a reference to a set that a CPU in @allowed reads, if there is one. */
struct pcm_counter_set *pcm_counter_set_share(struct pcm_instance *instance,
					      const struct cpumask *allowed)
{
	struct pcm_counter_set *set;

	lockdep_assert_held(&pcm_mutex);

	list_for_each_entry(set, &instance->counter_sets, sibling) {
		if (set->cpu != PCM_NO_CPU && cpumask_test_cpu(set->cpu, allowed)) {
			set->users++;
			return set;
		}
	}
	return NULL;
}

void pcm_counter_set_put(struct pcm_counter_set *set)
{
	lockdep_assert_held(&pcm_mutex);

	if (--set->users)
		return;
	list_del(&set->sibling);
	list_del(&set->node);
	kfree(set);
}

/* Runs @func so that it excludes the set's timer: on its CPU, interrupts off. */
void pcm_counter_set_call(struct pcm_counter_set *set, smp_call_func_t func,
			  void *data)
{
	lockdep_assert_held(&pcm_mutex);

	if (set->cpu == PCM_NO_CPU)
		func(data);
	else
		WARN_ON_ONCE(smp_call_function_single(set->cpu, func, data, true));
}
