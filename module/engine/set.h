/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_UNIT_H
#define PCM_UNIT_H

#include <linux/cache.h>
#include <linux/list.h>
#include <linux/smp.h>

#include "hw/topology.h"

#define PCM_NO_CPU	(-1)

/**
 * struct pcm_unit - the counters of an instance, and the CPU that reads them
 * @on_cpu: in that CPU's list, while it has taps
 * @taps: the samplers that it serves
 * @wake_ns: the earliest that one of them needs the timer
 * @cost_ns: how long it took to serve the last time
 * @slow: a box; these are thinned first
 * @cpu: the reader, or PCM_NO_CPU while the unit is paused
 * @instance: what it measures
 * @counters: &struct pcm_counter
 * @sibling: in the instance's list
 * @node: in pcm_units
 * @users: taps, started or not
 *
 * An instance has a second unit only if a sampler excludes the first one's CPU.
 * The fields up to @cost_ns belong to the timer of @cpu.
 */
struct pcm_unit {
	struct list_head on_cpu;
	struct list_head taps;
	u64 wake_ns;
	u64 cost_ns;
	bool slow;
	int cpu;

	struct pcm_instance *instance;
	struct list_head counters;
	struct list_head sibling;
	struct list_head node;
	unsigned int users;
} ____cacheline_aligned;

extern struct list_head pcm_units;

unsigned int pcm_first_online(const struct cpumask *a, const struct cpumask *b);

struct pcm_unit *pcm_unit_share(struct pcm_instance *instance,
				const struct cpumask *allowed);
struct pcm_unit *pcm_unit_create(struct pcm_instance *instance,
				 const struct cpumask *allowed,
				 const struct pcm_spec *probe);
void pcm_unit_put(struct pcm_unit *unit);
void pcm_unit_call(struct pcm_unit *unit, smp_call_func_t func, void *data);

void pcm_unit_pause(struct pcm_unit *unit);
void pcm_unit_leave_cpu(struct pcm_unit *unit);
bool pcm_unit_has_paused_taps(const struct pcm_unit *unit);
void pcm_unit_review(struct pcm_unit *unit);
int pcm_unit_resume(struct pcm_unit *unit);

#endif /* PCM_UNIT_H */
