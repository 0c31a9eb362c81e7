// SPDX-License-Identifier: GPL-2.0
/* Plans the CPUs, cores and sockets, and notes what a sampler leaves out. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "hw/machine.h"
#include "sampler/plan.h"
#include "engine/set.h"

#define DIE_KINDS	(BIT(PCM_KIND_DIE) | BIT(PCM_KIND_CHANNEL) | \
			 BIT(PCM_KIND_LINK) | BIT(PCM_KIND_SLICE) | \
			 BIT(PCM_KIND_PMU))
#define ALL_KINDS	(BIT(PCM_NR_KINDS) - 1)

/* Marks the sums at and above @parent that are over @kinds as partial. */
void pcm_leave_out(struct pcm_instance *parent, u32 kinds)
{
	for (; parent; parent = parent->parent)
		parent->left_out |= kinds;
}

static bool takes_general_counter(const struct pcm_plan *plan,
				  const struct pcm_wish *wish)
{
	return wish->term && wish->spec.source == PCM_SOURCE_EVENT &&
	       !(wish->term->flags & PCM_TERM_FIXED) &&
	       !plan->dropped[wish->quantity];
}

static unsigned int general_counters_taken(const struct pcm_plan *plan)
{
	const struct pcm_wish *wish, *first;
	unsigned int count = 0;

	pcm_for_each_wish(wish, plan) {
		if (wish->need != PCM_WANTED ||
		    !takes_general_counter(plan, wish))
			continue;
		pcm_for_each_wish(first, plan)
			if (takes_general_counter(plan, first) &&
			    pcm_spec_equal(&first->spec, &wish->spec))
				break;
		count += first == wish;
	}
	return count;
}

/* The default groups leave perf one general counter beside the watchdog. */
static void leave_room_for_perf(struct pcm_plan *plan,
				const struct pcm_core_type *type)
{
	unsigned int reserved = 1 + type->watchdog_takes_general;
	unsigned int i = plan->nr_wishes;

	while (i-- &&
	       general_counters_taken(plan) + reserved > type->general_counters) {
		const struct pcm_wish *wish = &plan->wishes[i];

		if (wish->need == PCM_WANTED &&
		    wish->term->flags & PCM_TERM_DROPPABLE)
			pcm_wish_drop(plan, wish, PCM_REASON_LEFT_FOR_PERF);
	}
}

static bool pmu_is_stuck(struct pcm_plan *plan, const struct pcm_instance *cpu)
{
	if (!plan->pmu_checked && pcm_plan_may_claim(plan)) {
		plan->pmu_stuck = pcm_core_pmu_is_stuck(cpu);
		plan->pmu_checked = true;
	}
	return plan->pmu_stuck;
}

static int plan_cpu(struct pcm_plan *plan, struct pcm_instance *cpu)
{
	if (cpu->tap)
		return 0;
	if (pcm_plan_may_claim(plan) && pcm_identify_core(cpu) == -ENOMEM)
		return -ENOMEM;

	pcm_wish_reset(plan);
	pcm_wish_msrs(plan, PCM_KIND_CPU);
	pcm_wish_core_type(plan, cpu->core_type ?: pcm_model->cores[0]);
	pcm_wish_events(plan, cpu->pmu);
	if (!plan->nr_wishes)
		return 0;

	if (!cpu->core_type)
		pcm_wish_drop_events(plan, PCM_REASON_NO_PMU);
	else if (pmu_is_stuck(plan, cpu))
		pcm_wish_drop_events(plan, PCM_REASON_PMU_STUCK);
	else
		leave_room_for_perf(plan, cpu->core_type);
	return pcm_claim(plan, cpu);
}

/* Only the instance's first sampled CPU tries, so that a failure is not repeated. */
static int plan_msrs(struct pcm_plan *plan, struct pcm_instance *instance)
{
	if (instance->tap ||
	    plan->cpu != pcm_first_online(instance->cpus, &plan->settings->cpus))
		return 0;
	pcm_wish_reset(plan);
	pcm_wish_msrs(plan, instance->kind);
	return pcm_claim(plan, instance);
}

static int plan_cpus(struct pcm_plan *plan)
{
	struct pcm_instance *instance;
	unsigned int cpu;
	int err;

	for_each_cpu_and(cpu, &plan->settings->cpus, cpu_online_mask) {
		instance = pcm_cpu_instance(cpu);
		if (!instance)
			continue;
		plan->cpu = cpu;
		err = plan_msrs(plan, pcm_msr_package_instance(cpu)) ?:
		      plan_msrs(plan, instance->parent) ?:
		      plan_cpu(plan, instance);
		if (err)
			return err;
	}
	return 0;
}

/* An offline CPU runs nothing, but an offline socket still has its memory. */
static void note_exclusions(const struct pcm_plan *plan)
{
	struct pcm_instance *instance;

	list_for_each_entry(instance, &pcm_instances, node) {
		if (instance->tap ||
		    pcm_first_online(instance->cpus, &plan->settings->cpus) <
		    nr_cpu_ids)
			continue;
		if (instance->kind == PCM_KIND_SOCKET)
			pcm_leave_out(instance->parent, ALL_KINDS);
		else if (instance->kind == PCM_KIND_DIE)
			pcm_leave_out(instance->parent, DIE_KINDS);
		else if (cpumask_intersects(instance->cpus, cpu_online_mask))
			pcm_leave_out(instance->parent, BIT(instance->kind));
	}
}

static int check_events_placed(const struct pcm_plan *plan)
{
	const struct pcm_settings *settings = plan->settings;
	const struct pcm_pmu *pmu;
	unsigned int i;

	for (i = 0; i < settings->nr_events; i++) {
		const struct pcm_event *event = &settings->events[i];

		if (plan->events_placed & BIT_ULL(i))
			continue;
		pcm_for_each_pmu(pmu)
			if (pcm_pmu_matches(pmu->name, event->pmu))
				return pcm_refuse(plan->error, -EINVAL,
						  "event '%s': PMU %s does not count it on any of CPUs %*pbl",
						  event->name, event->pmu,
						  cpumask_pr_args(&settings->cpus));
		return pcm_refuse(plan->error, -ENODEV,
				  "event '%s': there is no PMU %s in /sys/bus/event_source/devices",
				  event->name, event->pmu);
	}
	return 0;
}

/**
 * pcm_plan() - claim counters for every instance that a sampler lacks
 * @sampler: not changed, but for its reasons
 * @taps: gets the new taps, parents first, also on failure
 * @error: why it failed
 *
 * Return: 0 or an error. Each instance's left_out is valid until the next call.
 */
int pcm_plan(struct pcm_sampler *sampler, struct list_head *taps,
	     struct pcm_error *error)
{
	struct pcm_plan *plan = kvzalloc(sizeof(*plan), GFP_KERNEL);
	struct pcm_instance *instance;
	struct pcm_tap *tap;
	int err;

	list_for_each_entry(instance, &pcm_instances, node) {
		instance->tap = NULL;
		instance->left_out = plan ? 0 : ALL_KINDS;
	}
	pcm_for_each_tap(tap, sampler)
		tap->instance->tap = tap;
	if (!plan)
		return -ENOMEM;

	plan->sampler = sampler;
	plan->settings = &sampler->settings;
	plan->taps = taps;
	plan->error = error;
	plan->growing = sampler->nr_taps;
	pcm_wish_needs(plan);

	err = pcm_claim_branch(plan, pcm_total_instance()) ?:
	      plan_cpus(plan) ?: pcm_plan_boxes(plan);
	if (!err && !plan->growing)
		err = check_events_placed(plan);
	note_exclusions(plan);
	if (err)
		pcm_leave_out(pcm_total_instance(), ALL_KINDS);
	kvfree(plan);
	return err;
}
