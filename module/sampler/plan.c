// SPDX-License-Identifier: GPL-2.0
/* Plans the CPUs, cores and sockets, and notes what a sampler leaves out. */
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/slab.h>

#include "hw/cores.h"
#include "engine/split.h"
#include "hw/machine.h"
#include "sampler/plan.h"
#include "sampler/quota.h"
#include "sampler/splitting.h"

#define ALL_KINDS	(BIT(PCM_NR_KINDS) - 1)

static bool takes_general_counter(const struct pcm_plan *plan,
				  const struct pcm_request *request)
{
	return request->term && request->spec.source == PCM_SOURCE_EVENT &&
	       !(request->term->flags & PCM_TERM_FIXED) &&
	       !plan->dropped[request->quantity];
}

static unsigned int general_counters_taken(const struct pcm_plan *plan)
{
	const struct pcm_request *request, *first;
	unsigned int count = 0;

	pcm_for_each_request(request, plan) {
		if (request->need != PCM_WANTED ||
		    !takes_general_counter(plan, request))
			continue;
		pcm_for_each_request(first, plan)
			if (takes_general_counter(plan, first) &&
			    pcm_spec_equal(&first->spec, &request->spec))
				break;
		count += first == request;
	}
	return count;
}

/* The default groups leave perf one general counter beside the watchdog. */
static void leave_room_for_perf(struct pcm_plan *plan,
				const struct pcm_core_type *type)
{
	unsigned int reserved = 1 + type->watchdog_takes_general;
	unsigned int i = plan->nr_requests;

	while (i-- &&
	       general_counters_taken(plan) + reserved > type->general_counters) {
		const struct pcm_request *request = &plan->requests[i];

		if (request->need == PCM_WANTED &&
		    request->term->flags & PCM_TERM_DROPPABLE)
			pcm_drop_request(plan, request, PCM_REASON_LEFT_FOR_PERF);
	}
}

/* Whether the timer will have cycles from outside the PMU to judge it by */
static bool timer_can_judge_pmu(const struct pcm_plan *plan)
{
	bool instructions = false, cycles = false;
	const struct pcm_request *request;

	pcm_for_each_request(request, plan) {
		instructions |= request->quantity == PCM_Q_INSTRUCTIONS;
		cycles |= request->quantity == PCM_Q_CYCLES &&
			  request->spec.source != PCM_SOURCE_EVENT;
	}
	return instructions && cycles;
}

/* The test costs an event on each CPU, so it is left to the timer where it can be. */
static bool pmu_is_stuck(struct pcm_plan *plan, struct pcm_instance *cpu)
{
	if (!plan->may_claim)
		return false;
	if ((plan->some_pmu_counts || plan->growing) && timer_can_judge_pmu(plan))
		return false;
	if (pcm_core_pmu_is_stuck(cpu))
		return true;
	plan->some_pmu_counts = true;
	return false;
}

static int plan_cpu(struct pcm_plan *plan, struct pcm_instance *cpu)
{
	if (pcm_plan_target(plan, cpu))
		return 0;
	if (plan->may_claim && pcm_identify_core(cpu) == -ENOMEM)
		return -ENOMEM;

	pcm_requests_clear(plan);
	pcm_request_registers(plan, PCM_KIND_CPU);
	pcm_request_core_type(plan, cpu->core_type ?: pcm_model->cores[0]);
	pcm_request_events(plan, cpu->pmu);
	if (!plan->nr_requests)
		return 0;

	if (!cpu->core_type)
		pcm_drop_events(plan, PCM_REASON_NO_PMU);
	else if (pmu_is_stuck(plan, cpu))
		pcm_drop_events(plan, PCM_REASON_PMU_STUCK);
	else
		leave_room_for_perf(plan, cpu->core_type);
	return pcm_claim(plan, cpu);
}

/* Plans an instance that CPUs share, when the first of them has its turn. */
static int plan_registers(struct pcm_plan *plan, struct pcm_instance *instance)
{
	if (pcm_plan_target(plan, instance) ||
	    plan->cpu != pcm_first_online(instance->cpus, &plan->settings->cpus))
		return 0;
	pcm_requests_clear(plan);
	pcm_request_registers(plan, instance->kind);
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
		err = plan_registers(plan, pcm_package_instance(cpu)) ?:
		      plan_registers(plan, instance->parent) ?:
		      plan_cpu(plan, instance);
		if (err)
			return err;
	}
	return 0;
}

static u32 kinds_on_a_die(void)
{
	unsigned int kind;
	u32 kinds = 0;

	for (kind = 0; kind < PCM_NR_KINDS; kind++)
		if (pcm_kinds[kind].flags & PCM_KIND_ON_DIE)
			kinds |= BIT(kind);
	return kinds;
}

/*
 * Marks the sums that lack an instance because none of its CPUs is sampled. An
 * offline CPU or core is not missed, since it does nothing. A socket or a die
 * is, since its memory and links work on.
 */
static void note_exclusions(struct pcm_plan *plan)
{
	struct pcm_instance *instance;

	list_for_each_entry(instance, &pcm_instances, node) {
		if (pcm_plan_target(plan, instance) ||
		    pcm_first_online(instance->cpus, &plan->settings->cpus) <
		    nr_cpu_ids)
			continue;
		if (instance->kind == PCM_KIND_SOCKET)
			pcm_leave_out(plan, instance->parent, ALL_KINDS);
		else if (instance->kind == PCM_KIND_DIE)
			pcm_leave_out(plan, instance->parent, kinds_on_a_die());
		else if (cpumask_intersects(instance->cpus, cpu_online_mask))
			pcm_leave_out(plan, instance->parent, BIT(instance->kind));
	}
}

/* On a hybrid, an event for each type of core needs only one of the types. */
static bool placed_on_other_cores(const struct pcm_plan *plan,
				  const struct pcm_event *event)
{
	const struct pcm_event *events = plan->settings->events;
	unsigned int i;

	for (i = 0; i < plan->settings->nr_events; i++)
		if (plan->events_placed & BIT_ULL(i) &&
		    !strcmp(events[i].name, event->name) &&
		    pcm_pmu_is_core(events[i].pmu) && pcm_pmu_is_core(event->pmu))
			return pcm_pmu_find(event->pmu);
	return false;
}

static int check_events_placed(const struct pcm_plan *plan)
{
	const struct pcm_settings *settings = plan->settings;
	const struct pcm_pmu *pmu;
	unsigned int i;

	for (i = 0; i < settings->nr_events; i++) {
		const struct pcm_event *event = &settings->events[i];

		if (plan->events_placed & BIT_ULL(i) ||
		    placed_on_other_cores(plan, event))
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

static int alloc_rings(struct pcm_plan *plan)
{
	struct pcm_sampler *sampler = plan->sampler;
	struct pcm_target *target;
	int err = 0;

	list_for_each_entry(target, plan->targets, node)
		err = err ?: pcm_target_add_splitter(target);
	err = err ?: pcm_quota_size_rings(sampler, plan->targets, plan->error);
	list_for_each_entry(target, plan->targets, node) {
		err = err ?: pcm_subscription_alloc_ring(&target->sub,
							 sampler->ring_ticks,
							 sampler->policy->overwrites);
		if (!err && target->sub.splitter)
			err = pcm_splitter_alloc_ring(target->sub.splitter, sampler->ring_usages);
	}
	return err;
}

struct pcm_plan *pcm_plan_alloc(struct pcm_sampler *sampler,
				struct pcm_error *error)
{
	struct pcm_target *target;
	struct pcm_plan *plan;

	plan = kvzalloc(struct_size(plan, entries, pcm_nr_instances), GFP_KERNEL);
	if (!plan)
		return NULL;
	plan->sampler = sampler;
	plan->settings = &sampler->settings;
	plan->error = error;
	plan->may_claim = sampler->policy->may_claim;
	plan->growing = sampler->nr_targets;
	plan->nr_entries = pcm_nr_instances;
	pcm_for_each_target(target, sampler)
		plan->entries[target->instance->id].target = target;
	pcm_plan_needs(plan);
	return plan;
}

/**
 * pcm_plan_claim() - get counters and rings for every instance that lacks them
 * @plan: a new one
 * @targets: gets the new targets, parents first; it stays empty on failure
 *
 * Return: 0 or an error.
 */
int pcm_plan_claim(struct pcm_plan *plan, struct list_head *targets)
{
	struct pcm_target *target;
	int err;

	plan->targets = targets;
	err = pcm_claim_branch(plan, pcm_total_instance()) ?:
	      plan_cpus(plan) ?: pcm_plan_boxes(plan);
	if (!err && !plan->growing)
		err = check_events_placed(plan);
	note_exclusions(plan);
	if (err)
		pcm_leave_out(plan, pcm_total_instance(), ALL_KINDS);

	err = err ?: alloc_rings(plan);
	if (err) {
		list_for_each_entry(target, targets, node)
			pcm_leave_out(plan, target->instance->parent,
				      BIT(target->instance->kind));
		pcm_targets_free(targets);
	}
	return err;
}

/* The kinds of which some below @instance are not sampled; all if @plan is NULL */
u32 pcm_plan_left_out(const struct pcm_plan *plan,
		      const struct pcm_instance *instance)
{
	if (!plan)
		return ALL_KINDS;
	return instance->id < plan->nr_entries ?
	       plan->entries[instance->id].left_out : 0;
}
