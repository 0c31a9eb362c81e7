/* SPDX-License-Identifier: GPL-2.0 */
/* All of this needs pcm_mutex, and choosing a CPU needs the hotplug lock too. */
#ifndef PCM_SAMPLER_PLACEMENT_H
#define PCM_SAMPLER_PLACEMENT_H

#include "engine/set.h"

/* No counter may be claimed while the machine is suspending or resuming. */
extern bool pcm_suspended;
/* Uncore devices that are being removed. No box may be claimed meanwhile. */
extern unsigned int pcm_uncore_removals;

struct pcm_counter_set *pcm_counter_set_place(struct pcm_instance *instance,
					      const struct cpumask *allowed,
					      const struct pcm_spec *probe);
void pcm_counter_set_pause(struct pcm_counter_set *set);
void pcm_counter_set_leave_cpu(struct pcm_counter_set *set);
bool pcm_counter_set_has_paused(const struct pcm_counter_set *set);
int pcm_rescan(void);

#endif /* PCM_SAMPLER_PLACEMENT_H */
