// SPDX-License-Identifier: GPL-2.0
/* Claims, shares and releases counters. */
#include <linux/ktime.h>
#include <linux/slab.h>

#include "hw/readback.h"
#include "engine/counter.h"
#include "base/lock.h"
#include "engine/set.h"

/* Several times what any hardware does */
#define MAX_EVENTS_PER_US	1000000
#define MAX_CLOCKS_PER_US	32000
#define MAX_MSR32_PER_US	256	/* 3.9 kW at 2^-16 J */

/*
 * The narrowest uncore counters have 44 bits. A torn read makes the driver's
 * count jump by a whole wrap, which a delta of this width does not see.
 */
#define UNCORE_DELTA_MASK	GENMASK_ULL(43, 0)

struct halt {
	struct pcm_counter *counter;
	enum pcm_status status;
};

bool pcm_spec_equal(const struct pcm_spec *a, const struct pcm_spec *b)
{
	return !memcmp(a->config, b->config, sizeof(a->config)) &&
	       a->flags == b->flags && a->source == b->source &&
	       a->rotated == b->rotated;
}

struct pcm_counter *pcm_counter_find(struct pcm_unit *unit,
				     const struct pcm_spec *spec)
{
	struct pcm_counter *counter;

	lockdep_assert_held(&pcm_mutex);

	list_for_each_entry(counter, &unit->counters, node)
		if (pcm_spec_equal(&counter->spec, spec))
			return counter;
	return NULL;
}

static void choose_method(struct pcm_counter *counter)
{
	const struct pcm_instance *instance = counter->unit->instance;

	counter->mask = U64_MAX;
	counter->max_per_us = MAX_CLOCKS_PER_US;

	switch (counter->spec.source) {
	case PCM_SOURCE_CLOCK:
		counter->method = PCM_READ_TSC;
		break;
	case PCM_SOURCE_REG32:
		counter->mask = U32_MAX;
		counter->max_per_us = MAX_MSR32_PER_US;
		fallthrough;
	case PCM_SOURCE_REG64:
		counter->method = PCM_READ_MSR;
		break;
	case PCM_SOURCE_CORE_SENSOR:
	case PCM_SOURCE_PKG_SENSOR:
		counter->method = PCM_READ_SENSOR;
		break;
	default:
		counter->max_per_us = MAX_EVENTS_PER_US;
		if (counter->spec.rotated) {
			counter->method = PCM_READ_ROTATED;
		} else if (pcm_pmu_is_core(instance->pmu)) {
			counter->method = PCM_READ_CORE;
		} else {
			counter->method = PCM_READ_UNCORE;
			counter->mask = UNCORE_DELTA_MASK;
		}
	}
}

/* A new event counts nothing until it is armed. */
struct pcm_counter *pcm_counter_get(struct pcm_unit *unit,
				    const struct pcm_spec *spec)
{
	struct pcm_counter *counter = pcm_counter_find(unit, spec);

	if (counter) {
		counter->users++;
		return counter;
	}

	counter = kzalloc_node(sizeof(*counter), GFP_KERNEL,
			       cpu_to_node(unit->cpu));
	if (!counter)
		return NULL;
	counter->spec = *spec;
	counter->unit = unit;
	counter->users = 1;
	counter->epoch = ktime_get_real_ns();
	counter->reading.status = PCM_STATUS_OFFLINE;
	choose_method(counter);
	list_add_tail(&counter->node, &unit->counters);
	return counter;
}

/* No tap that the timer serves may refer to it any more, if this is the last. */
void pcm_counter_put(struct pcm_counter *counter)
{
	lockdep_assert_held(&pcm_mutex);

	if (--counter->users)
		return;
	if (counter->event)
		perf_event_release_kernel(counter->event);
	list_del(&counter->node);
	kfree(counter);
}

static void halt_locally(void *data)
{
	const struct halt *halt = data;
	struct pcm_counter *counter = halt->counter;
	struct pcm_reading last;

	/* Keep what it has counted since the last tick. */
	if (counter->reading.status <= PCM_STATUS_ESTIMATED)
		pcm_counters_read(&counter, 1, ktime_get_ns(), &last);
	pcm_counter_break(counter, halt->status);
	counter->event = NULL;
	counter->lost = false;
}

/*
 * Releases the hardware, and keeps the total. An MSR starts again when it is
 * next read, an event when it is next armed.
 */
void pcm_counter_halt(struct pcm_counter *counter, enum pcm_status status)
{
	struct halt halt = { counter, status };
	struct perf_event *event = counter->event;

	pcm_unit_call(counter->unit, halt_locally, &halt);
	if (event)
		perf_event_release_kernel(event);
}

/**
 * pcm_counter_arm() - make sure that an event is counting
 * @counter: on a unit that has a CPU
 *
 * Return: 0; -EBUSY if no hardware counter is free; -EXDEV if the driver has
 * moved the box to another CPU; or perf's error.
 */
int pcm_counter_arm(struct pcm_counter *counter)
{
	const struct pcm_unit *unit = counter->unit;
	struct perf_event *event;

	lockdep_assert_held(&pcm_mutex);

	counter->lent = false;
	if (READ_ONCE(counter->lost))
		pcm_counter_halt(counter, PCM_STATUS_TAKEN);
	if (counter->event || !pcm_counter_is_event(counter))
		return 0;

	event = pcm_pmu_open(unit->instance->pmu, &counter->spec, unit->cpu);
	if (!IS_ERR(event) && counter->nr_slots &&
	    READ_ONCE(event->hw.idx) >= counter->nr_slots) {
		perf_event_release_kernel(event);
		event = ERR_PTR(-EBUSY);
	}
	if (IS_ERR(event)) {
		if (READ_ONCE(counter->reading.status) != PCM_STATUS_TAKEN)
			pcm_counter_halt(counter, PCM_STATUS_TAKEN);
		return PTR_ERR(event);
	}
	if (event->cpu != unit->cpu) {
		perf_event_release_kernel(event);
		return -EXDEV;
	}

	/* The timer looks at none of these until it sees the event. */
	counter->rotation = (struct pcm_rotation){ .armed_ns = ktime_get_ns() };
	counter->audit_ns = pcm_control_is_msr(unit->instance, event) ?
			    0 : U64_MAX;
	counter->seen_enabled = pcm_pmu_is_core(unit->instance->pmu);
	/* Pairs with running_event() and read_rotated(). */
	smp_store_release(&counter->event, event);
	return 0;
}
