// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses the CPU that reads each counter set, and another when that one goes.
 * A sampler that does not allow the chosen CPU shows the instance as offline.
 */
#include "base/worker.h"
#include "engine/command.h"
#include "engine/timer.h"
#include "sampler/placement.h"
#include "sampler/sampler.h"

bool pcm_suspended;
unsigned int pcm_uncore_removals;

/* The CPU that would read @instance if we asked for @cpu; a box's driver decides. */
static int resolve_cpu(const struct pcm_instance *instance,
		       const struct pcm_spec *probe, unsigned int cpu)
{
	int chosen;

	if (cpu >= nr_cpu_ids)
		return -EXDEV;
	if (!pcm_instance_is_box(instance))
		return cpu;

	chosen = pcm_pmu_event_cpu(instance->pmu, probe, cpu);
	/* Then the kernel has one box where the hardware has several. */
	if (chosen >= 0 && !cpumask_test_cpu(chosen, instance->cpus))
		return -ENODEV;
	return chosen;
}

/**
 * pcm_counter_set_place() - add a counter set to an instance
 * @instance: what to measure
 * @allowed: the CPUs that may read it
 * @probe: for a box, one of the events that it will count
 *
 * Return: the set; -EXDEV if its CPU would not be in @allowed; or another error.
 */
struct pcm_counter_set *pcm_counter_set_place(struct pcm_instance *instance,
					      const struct cpumask *allowed,
					      const struct pcm_spec *probe)
{
	int cpu = resolve_cpu(instance, probe,
			      pcm_first_online(instance->cpus, allowed));

	if (cpu < 0)
		return ERR_PTR(cpu);
	if (!cpumask_test_cpu(cpu, allowed))
		return ERR_PTR(-EXDEV);
	return pcm_counter_set_create(instance, cpu) ?: ERR_PTR(-ENOMEM);
}

static bool allows(const struct pcm_subscription *sub, int cpu)
{
	return cpu != PCM_NO_CPU &&
	       cpumask_test_cpu(cpu, &pcm_sampler_of(sub)->settings.cpus);
}

/* The weight of the set's samplers that allow @cpu */
static unsigned int support_for(const struct pcm_counter_set *set, int cpu)
{
	const struct pcm_subscription *sub;
	unsigned int weight = 0;

	pcm_for_each_subscription(sub, set)
		if (allows(sub, cpu))
			weight += pcm_sampler_of(sub)->policy->weight;
	return weight;
}

/* Of the instance's other CPUs, the one with most support; or nr_cpu_ids */
static unsigned int best_other_cpu(const struct pcm_counter_set *set)
{
	unsigned int cpu, support, best = nr_cpu_ids, most = 0;

	for_each_cpu_and(cpu, set->instance->cpus, cpu_online_mask) {
		support = cpu == set->cpu ? 0 : support_for(set, cpu);
		if (support > most) {
			most = support;
			best = cpu;
		}
	}
	return best;
}

/* The set is on no timer when this is called. */
static void move_to(struct pcm_counter_set *set, int cpu)
{
	struct pcm_subscription *sub;

	set->cpu = cpu;
	pcm_for_each_subscription(sub, set) {
		if (!allows(sub, cpu)) {
			pcm_subscription_pause(sub);
			pcm_command_abandon(sub);
		} else if (pcm_subscription_is_paused(sub)) {
			pcm_subscription_resume(sub);
		}
	}
	if (cpu != PCM_NO_CPU)
		pcm_timer_add_set(set);
}

/* Releases the set's hardware, until pcm_rescan() finds it a CPU again. */
void pcm_counter_set_pause(struct pcm_counter_set *set)
{
	struct pcm_counter *counter;

	if (set->cpu == PCM_NO_CPU)
		return;
	pcm_timer_remove_set(set);
	pcm_for_each_counter(counter, set)
		pcm_counter_halt(counter, PCM_STATUS_OFFLINE);
	move_to(set, PCM_NO_CPU);
}

/*
 * Registers that CPUs share pass to a neighbour without a gap. A box must wait
 * until its driver has chosen another CPU.
 */
void pcm_counter_set_leave_cpu(struct pcm_counter_set *set)
{
	unsigned int cpu = best_other_cpu(set);

	if (set->uncore || cpu >= nr_cpu_ids) {
		pcm_counter_set_pause(set);
		return;
	}
	pcm_timer_remove_set(set);
	move_to(set, cpu);
}

/* Whether some sampler is waiting for the set to get a CPU that it allows */
bool pcm_counter_set_has_paused(const struct pcm_counter_set *set)
{
	const struct pcm_subscription *sub;

	pcm_for_each_subscription(sub, set)
		if (pcm_subscription_is_paused(sub))
			return true;
	return false;
}

static bool is_misplaced(const struct pcm_counter_set *set)
{
	unsigned int other = set->uncore ? nr_cpu_ids : best_other_cpu(set);
	unsigned int support = support_for(set, set->cpu);

	return !support || (other < nr_cpu_ids && support_for(set, other) > support);
}

/* Gives a paused set a CPU if it can. Its events are left for the worker to arm. */
static int resume(struct pcm_counter_set *set)
{
	const struct pcm_counter *first;
	int cpu;

	if (pcm_suspended || (set->uncore && pcm_uncore_removals))
		return -EBUSY;
	first = list_first_entry(&set->counters, struct pcm_counter, node);
	cpu = resolve_cpu(set->instance, &first->spec, best_other_cpu(set));
	if (cpu < 0)
		return cpu;
	if (!support_for(set, cpu))
		return -EXDEV;
	move_to(set, cpu);
	pcm_worker_wake();
	return 0;
}

/* Takes stock of the PMUs and CPUs, and puts each counter set where it belongs. */
int pcm_rescan(void)
{
	struct pcm_counter_set *set;
	int err;

	err = pcm_pmu_scan() ?: pcm_topology_scan();
	if (err)
		return err;
	pcm_for_each_counter_set(set) {
		if (set->cpu != PCM_NO_CPU && is_misplaced(set))
			pcm_counter_set_leave_cpu(set);
		if (set->cpu == PCM_NO_CPU && resume(set) == -ENOMEM)
			return -ENOMEM;
	}
	return 0;
}
