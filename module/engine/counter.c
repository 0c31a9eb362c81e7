// SPDX-License-Identifier: GPL-2.0
/* Claims, shares and releases counters. */
#include <linux/ktime.h>
#include <linux/slab.h>

#include "base/lock.h"
#include "engine/event.h"
#include "engine/reuse.h"
#include "hw/polled.h"

/* Several times what any hardware does */
#define MAX_EVENTS_PER_US	1000000
#define MAX_CLOCKS_PER_US	32000
#define MAX_REG32_PER_US	256	/* 3.9 kW at 2^-16 J */

/*
 * After a torn read the driver takes the next, lower value for a wrap, and adds
 * the counter's whole range. The narrowest uncore counters have 44 bits, so a
 * delta of that width is right all the same.
 */
#define UNCORE_DELTA_MASK	GENMASK_ULL(43, 0)

struct halt {
	struct pcm_counter *counter;
	enum pcm_status status;
};

struct replacement {
	struct pcm_counter *counter;
	struct perf_event *event;
};

bool pcm_spec_equal(const struct pcm_spec *a, const struct pcm_spec *b)
{
	return !memcmp(a->config, b->config, sizeof(a->config)) &&
	       a->flags == b->flags && a->source == b->source &&
	       a->rotated == b->rotated;
}

struct pcm_counter *pcm_counter_find(struct pcm_counter_set *set,
				     const struct pcm_spec *spec)
{
	struct pcm_counter *counter;

	lockdep_assert_held(&pcm_mutex);

	pcm_for_each_counter(counter, set)
		if (pcm_spec_equal(&counter->spec, spec))
			return counter;
	return NULL;
}

static void narrow_to_32_bits(struct pcm_counter *counter)
{
	counter->mask = U32_MAX;
	counter->max_per_us = MAX_REG32_PER_US;
}

static void choose_method(struct pcm_counter *counter)
{
	const struct pcm_instance *instance = counter->set->instance;

	counter->mask = U64_MAX;
	counter->max_per_us = MAX_CLOCKS_PER_US;

	switch (counter->spec.source) {
	case PCM_SOURCE_CLOCK:
		counter->method = PCM_READ_CLOCK;
		break;
	case PCM_SOURCE_REG64:
		counter->method = PCM_READ_REGISTER;
		break;
	case PCM_SOURCE_BUSY_CLOCK:
		counter->method = PCM_READ_BUSY_CLOCK;
		break;
	case PCM_SOURCE_RESIDENCY:
		counter->method = PCM_READ_RESIDENCY;
		break;
	case PCM_SOURCE_STEPPED:
		counter->method = PCM_READ_STEPPED;
		narrow_to_32_bits(counter);
		break;
	case PCM_SOURCE_BROADCAST:
		counter->method = PCM_READ_BROADCAST;
		counter->reuse.broadcast = pcm_broadcast_of(counter->set->cpu);
		narrow_to_32_bits(counter);
		break;
	case PCM_SOURCE_CORE_SENSOR:
	case PCM_SOURCE_PKG_SENSOR:
		counter->method = PCM_READ_SENSOR;
		break;
	case PCM_SOURCE_CORE_TEMPERATURE:
	case PCM_SOURCE_PKG_TEMPERATURE:
	case PCM_SOURCE_POLLED_TEMPERATURE:
	case PCM_SOURCE_LIMIT:
		counter->method = PCM_READ_LEVEL;
		break;
	case PCM_SOURCE_FLAGS:
		counter->method = PCM_READ_FLAGS;
		break;
	default:
		counter->max_per_us = MAX_EVENTS_PER_US;
		counter->saturates = pcm_pmu_traits(instance->pmu) & PCM_PMU_SATURATES;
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
struct pcm_counter *pcm_counter_get(struct pcm_counter_set *set,
				    const struct pcm_spec *spec)
{
	struct pcm_counter *counter = pcm_counter_find(set, spec);

	if (counter) {
		counter->users++;
		return counter;
	}

	counter = kzalloc_node(sizeof(*counter), GFP_KERNEL,
			       cpu_to_node(set->cpu));
	if (!counter)
		return NULL;
	counter->spec = *spec;
	counter->set = set;
	counter->users = 1;
	counter->epoch = ktime_get_real_ns();
	counter->reading.status = PCM_STATUS_OFFLINE;
	choose_method(counter);
	if (spec->source == PCM_SOURCE_POLLED_TEMPERATURE)
		pcm_polled_get();
	list_add_tail(&counter->node, &set->counters);
	return counter;
}

/* Before the last reference goes, its subscription must have left the timer. */
void pcm_counter_put(struct pcm_counter *counter)
{
	lockdep_assert_held(&pcm_mutex);

	if (--counter->users)
		return;
	if (counter->event)
		perf_event_release_kernel(counter->event);
	if (counter->spec.source == PCM_SOURCE_POLLED_TEMPERATURE)
		pcm_polled_put();
	list_del(&counter->node);
	kfree(counter);
}

/* Keeps what it has counted since the last tick. */
static void read_once_more(struct pcm_counter *counter)
{
	struct pcm_reading unused;

	counter->reuse.until_ns = 0;
	if (pcm_status_has_value(counter->reading.status))
		pcm_counters_read(&counter, 1, ktime_get_ns(), &unused);
}

static void halt_locally(void *data)
{
	const struct halt *halt = data;
	struct pcm_counter *counter = halt->counter;

	read_once_more(counter);
	pcm_counter_break(counter, halt->status);
	counter->event = NULL;
	counter->lost = false;
	counter->filling_up = false;
	counter->standing = false;
	counter->afresh = false;
}

/*
 * Releases the hardware, and keeps the total. A register starts again when it
 * is next read, an event when it is next armed.
 */
void pcm_counter_halt(struct pcm_counter *counter, enum pcm_status status)
{
	struct halt halt = { counter, status };
	struct perf_event *event = counter->event;

	pcm_counter_set_call(counter->set, halt_locally, &halt);
	if (event)
		perf_event_release_kernel(event);
}

/* Starts an event for @counter. The errors are those of pcm_counter_arm(). */
static struct perf_event *open_event(struct pcm_counter *counter)
{
	const struct pcm_counter_set *set = counter->set;
	struct perf_event *event;
	int err = 0;

	event = pcm_pmu_open(set->instance->pmu, &counter->spec, set->cpu,
			     &counter->altered);
	if (IS_ERR(event))
		return event;
	counter->misplaced = !pcm_event_slot_fits(counter, event);
	if (counter->misplaced)
		err = -EBUSY;
	else if (event->cpu != set->cpu)
		err = -EXDEV;
	if (!err)
		return event;
	perf_event_release_kernel(event);
	return ERR_PTR(err);
}

/* Perf takes any rotated event, so only a pinned copy tells if it can ever run. */
int pcm_counter_try_pinned(struct pcm_counter *counter)
{
	const struct pcm_counter_set *set = counter->set;
	struct pcm_spec spec = counter->spec;
	struct perf_event *event;

	spec.rotated = false;
	event = pcm_pmu_open(set->instance->pmu, &spec, set->cpu, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	counter->misplaced = !pcm_event_slot_fits(counter, event);
	perf_event_release_kernel(event);
	return counter->misplaced ? -EBUSY : 0;
}

/* Exchanges the counter's event for another, or for none, with no break. */
static void swap_locally(void *data)
{
	struct replacement *other = data;
	struct pcm_counter *counter = other->counter;

	read_once_more(counter);
	swap(counter->event, other->event);
	counter->filling_up = false;
	counter->hardware = 0;
	counter->afresh = counter->event && counter->standing;
	if (!counter->event)
		return;
	counter->standing = false;
	/* If it does not run, the next tick finds it lost. */
	if (pcm_event_runs_here(counter->event))
		counter->raw = pcm_event_read(counter->event);
}

/*
 * A new event starts its hardware counter from 0. It takes over with no gap if a
 * spare counter lets the two overlap; if not, the counter is left unarmed.
 */
static void replace_event(struct pcm_counter *counter)
{
	struct replacement other = { counter, open_event(counter) };

	if (IS_ERR(other.event)) {
		pcm_counter_halt(counter, PCM_STATUS_GAP);
		return;
	}
	pcm_counter_set_call(counter->set, swap_locally, &other);
	perf_event_release_kernel(other.event);
}

/*
 * Has the driver program the box again. The counter is not moving, so it can do
 * without an event meanwhile, and an idle box gets no gap from this.
 */
static void claim_afresh(struct pcm_counter *counter)
{
	struct replacement other = { counter };

	pcm_counter_set_call(counter->set, swap_locally, &other);
	perf_event_release_kernel(other.event);
	other.event = open_event(counter);
	if (IS_ERR(other.event))
		pcm_counter_halt(counter, PCM_STATUS_TAKEN);
	else
		pcm_counter_set_call(counter->set, swap_locally, &other);
}

/* Until a core event has counted something, it is faulty and not 0. */
void pcm_counter_demand_proof(struct pcm_counter *counter)
{
	if (READ_ONCE(counter->method) == PCM_READ_CORE &&
	    !READ_ONCE(counter->reading.total))
		WRITE_ONCE(counter->method, PCM_READ_UNPROVEN);
}

/**
 * pcm_counter_arm() - make sure that an event is counting
 * @counter: on a set that has a CPU
 *
 * Return: 0; -EBUSY if no hardware counter is free; -EXDEV if the driver has
 * moved the box to another CPU; or perf's error.
 */
int pcm_counter_arm(struct pcm_counter *counter)
{
	const struct pcm_counter_set *set = counter->set;
	struct perf_event *event;

	lockdep_assert_held(&pcm_mutex);

	counter->lent = false;
	if (READ_ONCE(counter->lost))
		pcm_counter_halt(counter, PCM_STATUS_TAKEN);
	else if (READ_ONCE(counter->filling_up))
		replace_event(counter);
	else if (READ_ONCE(counter->standing))
		claim_afresh(counter);
	if (counter->event || !pcm_counter_is_event(counter))
		return 0;

	event = open_event(counter);
	if (IS_ERR(event)) {
		if (event != ERR_PTR(-EXDEV) &&
		    READ_ONCE(counter->reading.status) != PCM_STATUS_TAKEN)
			pcm_counter_halt(counter, PCM_STATUS_TAKEN);
		return PTR_ERR(event);
	}

	/* The timer looks at none of these until it sees the event. */
	counter->moved_ns = ktime_get_ns();
	counter->rotation = (struct pcm_rotation){ .armed_ns = counter->moved_ns };
	counter->audit_ns = pcm_readback_init(&counter->readback, set->instance,
					      event) ? 0 : U64_MAX;
	/* Pairs with pcm_counter_event(). */
	smp_store_release(&counter->event, event);
	return 0;
}
