// SPDX-License-Identifier: GPL-2.0
/* Readies a sampler that splits its CPUs' counts among cgroups or processes. */
#include <linux/ktime.h>

#include "engine/probes.h"
#include "engine/split.h"
#include "engine/timer.h"
#include "sampler/splitting.h"

/* An event that takes turns is an estimate over time, and not a count of one task's. */
static bool can_be_split(const struct pcm_target *target, u16 quantity)
{
	unsigned int i;

	if (pcm_quantities[quantity].gauge || pcm_quantities[quantity].ownerless)
		return false;
	for (i = 0; i < target->sub.nr_counters; i++)
		if (target->columns[i].quantity == quantity &&
		    target->sub.counters[i]->spec.rotated)
			return false;
	return true;
}

/* Does nothing if the target is not to have one. The splitter has no ring yet. */
int pcm_target_add_splitter(struct pcm_target *target)
{
	const struct pcm_sampler *sampler = target->sampler;
	struct pcm_subscription *sub = &target->sub;
	unsigned int i;

	if (!sampler->settings.split || target->instance->kind != PCM_KIND_CPU)
		return 0;
	for (i = 0; i < sub->nr_counters; i++) {
		if (!can_be_split(target, target->columns[i].quantity))
			continue;
		sub->splitter = sub->splitter ?: pcm_splitter_alloc(sub);
		if (!sub->splitter)
			return -ENOMEM;
		pcm_splitter_add_column(sub->splitter, i);
		target->columns[i].split = true;
	}
	if (!sub->splitter)
		return 0;
	sub->splitter->pid_mask = sampler->settings.split == PCM_SPLIT_PROCESSES ? -1 : 0;
	sub->splitter->reader = sampler->reader;
	sub->splitter->reader_since_ns = sampler->reader_since_ns;
	sub->splitter->throttle = pcm_timer_throttle(target->instance->index);
	return 0;
}

/* Before the start, in the process that reads */
int pcm_sampler_hold_probes(struct pcm_sampler *sampler, struct pcm_error *error)
{
	int err;

	if (!sampler->settings.split)
		return 0;
	err = pcm_probes_get();
	if (err)
		return pcm_refuse(error, err,
				  "cannot follow task switches (error %d); the kernel needs CONFIG_TRACEPOINTS and CONFIG_CGROUPS",
				  err);
	sampler->holds_probes = true;
	sampler->reader = current->tgid;
	sampler->reader_since_ns = ktime_get_ns();
	return 0;
}

void pcm_sampler_drop_probes(struct pcm_sampler *sampler)
{
	if (sampler->holds_probes)
		pcm_probes_put();
	sampler->holds_probes = false;
}
