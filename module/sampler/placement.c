// SPDX-License-Identifier: GPL-2.0
/* Chooses the CPU that reads each instance, and changes it when that goes. */
#include <linux/slab.h>

#include "base/lock.h"
#include "sampler/sampler.h"
#include "engine/timer.h"
#include "engine/set.h"

LIST_HEAD(pcm_units);

/* The first online CPU in both masks, or nr_cpu_ids */
unsigned int pcm_first_online(const struct cpumask *a, const struct cpumask *b)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, a, b)
		if (cpu_online(cpu))
			return cpu;
	return nr_cpu_ids;
}

/* Runs @func where the unit's timer cannot be running. */
void pcm_unit_call(struct pcm_unit *unit, smp_call_func_t func, void *data)
{
	lockdep_assert_held(&pcm_mutex);

	if (unit->cpu == PCM_NO_CPU)
		func(data);
	else
		WARN_ON_ONCE(smp_call_function_single(unit->cpu, func, data,
						      true));
}

/* The reader when @cpu offers itself: a box's driver has the last word. */
static int choose_reader(const struct pcm_instance *instance,
			 const struct pcm_spec *probe, unsigned int cpu)
{
	int reader;

	if (cpu >= nr_cpu_ids)
		return -EXDEV;
	if (!pcm_instance_is_box(instance))
		return cpu;

	reader = pcm_pmu_reader(instance->pmu, probe, cpu);
	/* Then the kernel has one box where the hardware has several. */
	if (reader >= 0 && !cpumask_test_cpu(reader, instance->cpus))
		return -ENODEV;
	return reader;
}

/* Takes a reference to a unit that a CPU in @allowed reads, if there is one. */
struct pcm_unit *pcm_unit_share(struct pcm_instance *instance,
				const struct cpumask *allowed)
{
	struct pcm_unit *unit;

	list_for_each_entry(unit, &instance->units, sibling) {
		if (unit->cpu != PCM_NO_CPU &&
		    cpumask_test_cpu(unit->cpu, allowed)) {
			unit->users++;
			return unit;
		}
	}
	return NULL;
}

/**
 * pcm_unit_create() - add a unit to an instance
 * @instance: what to measure
 * @allowed: the CPUs that may read it
 * @probe: for a box, one of the events that it will count
 *
 * Return: the unit; -EXDEV if its reader would not be in @allowed; or perf's
 * error.
 */
struct pcm_unit *pcm_unit_create(struct pcm_instance *instance,
				 const struct cpumask *allowed,
				 const struct pcm_spec *probe)
{
	struct pcm_unit *unit;
	int cpu;

	cpu = choose_reader(instance, probe,
			    pcm_first_online(instance->cpus, allowed));
	if (cpu < 0)
		return ERR_PTR(cpu);
	if (!cpumask_test_cpu(cpu, allowed))
		return ERR_PTR(-EXDEV);

	unit = kzalloc_node(sizeof(*unit), GFP_KERNEL, cpu_to_node(cpu));
	if (!unit)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&unit->on_cpu);
	INIT_LIST_HEAD(&unit->taps);
	INIT_LIST_HEAD(&unit->counters);
	unit->slow = pcm_instance_is_box(instance);
	unit->cpu = cpu;
	unit->instance = instance;
	unit->users = 1;
	list_add_tail(&unit->sibling, &instance->units);
	list_add_tail(&unit->node, &pcm_units);
	return unit;
}

void pcm_unit_put(struct pcm_unit *unit)
{
	lockdep_assert_held(&pcm_mutex);

	if (--unit->users)
		return;
	list_del(&unit->sibling);
	list_del(&unit->node);
	kfree(unit);
}

static bool allows(const struct pcm_tap *tap, int cpu)
{
	return cpu != PCM_NO_CPU &&
	       cpumask_test_cpu(cpu, &tap->sampler->settings.cpus);
}

static unsigned int nr_allowing(const struct pcm_unit *unit, int cpu)
{
	const struct pcm_tap *tap;
	unsigned int count = 0;

	list_for_each_entry(tap, &unit->taps, on_unit)
		count += allows(tap, cpu) * (tap->keeps_latest ?
					     PCM_MAX_SAMPLERS + 1 : 1);
	return count;
}

/* Of the other CPUs, the one that sysfs and then most readers allow, if any */
static unsigned int successor(const struct pcm_unit *unit)
{
	unsigned int cpu, count, best = nr_cpu_ids, most = 0;

	for_each_cpu_and(cpu, unit->instance->cpus, cpu_online_mask) {
		count = cpu == unit->cpu ? 0 : nr_allowing(unit, cpu);
		if (count > most) {
			most = count;
			best = cpu;
		}
	}
	return best;
}

/* Samplers that do not allow the new CPU show the unit as offline. */
static void move_to(struct pcm_unit *unit, int cpu)
{
	struct pcm_tap *tap;

	unit->cpu = cpu;
	list_for_each_entry(tap, &unit->taps, on_unit) {
		if (!allows(tap, cpu))
			pcm_tap_pause(tap);
		else if (pcm_tap_is_paused(tap))
			pcm_tap_resume(tap);
	}
	if (cpu != PCM_NO_CPU)
		pcm_tick_add_unit(unit);
}

/* Releases the unit's hardware. */
void pcm_unit_pause(struct pcm_unit *unit)
{
	struct pcm_counter *counter;

	if (unit->cpu == PCM_NO_CPU)
		return;
	pcm_tick_remove_unit(unit);
	list_for_each_entry(counter, &unit->counters, node)
		pcm_counter_halt(counter, PCM_STATUS_OFFLINE);
	move_to(unit, PCM_NO_CPU);
}

/*
 * The unit's CPU is going offline. Shared MSRs pass to a neighbour without a
 * gap; a box must wait until its driver has chosen another CPU.
 */
void pcm_unit_leave_cpu(struct pcm_unit *unit)
{
	unsigned int cpu = successor(unit);

	if (unit->slow || cpu >= nr_cpu_ids) {
		pcm_unit_pause(unit);
		return;
	}
	pcm_tick_remove_unit(unit);
	move_to(unit, cpu);
}

bool pcm_unit_has_paused_taps(const struct pcm_unit *unit)
{
	const struct pcm_tap *tap;

	list_for_each_entry(tap, &unit->taps, on_unit)
		if (pcm_tap_is_paused(tap))
			return true;
	return false;
}

/* Leaves a CPU that no sampler allows, or that serves fewer than another. */
void pcm_unit_review(struct pcm_unit *unit)
{
	unsigned int cpu = unit->slow ? nr_cpu_ids : successor(unit);
	unsigned int served = nr_allowing(unit, unit->cpu);

	if (!served || (cpu < nr_cpu_ids && nr_allowing(unit, cpu) > served))
		pcm_unit_leave_cpu(unit);
}

/* Puts a paused unit back to work if it can. Its events are left unarmed. */
int pcm_unit_resume(struct pcm_unit *unit)
{
	const struct pcm_counter *first;
	int cpu;

	first = list_first_entry(&unit->counters, struct pcm_counter, node);
	cpu = choose_reader(unit->instance, &first->spec, successor(unit));
	if (cpu < 0)
		return cpu;
	if (!nr_allowing(unit, cpu))
		return -EXDEV;
	move_to(unit, cpu);
	return 0;
}
