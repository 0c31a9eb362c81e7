// SPDX-License-Identifier: GPL-2.0
/* What counters tell each other, so that they can leave reads out. */
#include <linux/topology.h>

#include "engine/reuse.h"

DEFINE_PER_CPU(struct pcm_idle_time, pcm_idle_time);
static DEFINE_PER_CPU_ALIGNED(struct pcm_broadcast, broadcasts);

/* Any CPUs may share one. Those of a package do, since they share a cache. */
struct pcm_broadcast *pcm_broadcast_of(unsigned int cpu)
{
	return per_cpu_ptr(&broadcasts, min(cpumask_first(topology_core_cpumask(cpu)), cpu));
}

/* After a read of the register. One that shows nothing certain counts as @changed. */
void pcm_note_broadcast(struct pcm_counter *counter, bool changed, u64 now)
{
	struct pcm_broadcast *broadcast = counter->reuse.broadcast;
	u64 tick_ns = counter->set->tick_ns;

	if (changed)
		atomic_inc(&broadcast->changes);
	/* Once is enough for a tick, and each write takes the line from all the others. */
	if (tick_ns == U64_MAX || READ_ONCE(broadcast->checked_ns) >= tick_ns)
		return;
	/* Whoever sees the time must see the change. */
	smp_store_release(&broadcast->checked_ns, now);
}
