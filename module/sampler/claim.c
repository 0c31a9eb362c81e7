// SPDX-License-Identifier: GPL-2.0
/* Turns the wishes for one instance into counters and a tap, or says why not. */
#include "hw/machine.h"
#include "sampler/plan.h"
#include "sampler/recovery.h"
#include "engine/set.h"

static unsigned int events_of(const struct pcm_tap *tap)
{
	unsigned int i, j, count = 0;

	for (i = 0; i < tap->nr_columns; i++) {
		for (j = 0; tap->counters[j] != tap->counters[i]; j++)
			;
		count += j == i && tap->counters[i]->event;
	}
	return count;
}

static void list_holders(char *buf, size_t size, const struct pcm_unit *unit)
{
	const struct pcm_tap *tap;
	size_t length = 0;

	*buf = '\0';
	list_for_each_entry(tap, &unit->taps, on_unit)
		if (events_of(tap))
			length += scnprintf(buf + length, size - length,
					    "pcm's %s sampler (%u events), ",
					    tap->sampler->owner, events_of(tap));
}

/* A box has one filter register for all its counters. */
static bool filters_differ(u64 *filter, const struct pcm_spec *spec)
{
	if (*filter && spec->config[1] && spec->config[1] != *filter)
		return true;
	*filter = *filter ?: spec->config[1];
	return false;
}

static bool needs_two_filters(const struct pcm_plan *plan,
			      const struct pcm_unit *unit)
{
	const struct pcm_counter *counter;
	const struct pcm_wish *wish;
	u64 filter = 0;

	pcm_for_each_wish(wish, plan)
		if (filters_differ(&filter, &wish->spec))
			return true;
	list_for_each_entry(counter, &unit->counters, node)
		if (filter && counter->event &&
		    filters_differ(&filter, &counter->spec))
			return true;
	return false;
}

static int refuse(struct pcm_plan *plan, const struct pcm_unit *unit,
		  const struct pcm_wish *wish, int err)
{
	const char *name = wish->event ? wish->event->name :
					 pcm_quantities[wish->quantity].name;
	const struct pcm_instance *instance = unit->instance;
	char holders[96];

	if (err != -EBUSY)
		return pcm_refuse(plan->error, -EINVAL,
				  "PMU %s refuses event '%s' (%#llx) on %s with error %d",
				  instance->pmu, name, wish->spec.config[0],
				  instance->name, err);

	list_holders(holders, sizeof(holders), unit);
	if (unit->slow && needs_two_filters(plan, unit))
		return pcm_refuse(plan->error, -EBUSY,
				  "event '%s' does not fit on PMU %s of %s: the box has one filter, and %sthis request would need two different filters in it; collect one profile at a time",
				  name, instance->pmu, instance->name, holders);
	return pcm_refuse(plan->error, -EBUSY,
			  "event '%s' does not fit on PMU %s of %s: its counters are held by %sthe rest of this request, and any pinned perf events%s; ask for fewer events or groups, or stop the others (write 0 to pcm's enable%s)",
			  name, instance->pmu, instance->name, holders,
			  unit->slow ? "" : " such as the NMI watchdog",
			  unit->slow ? "" : " or to kernel.nmi_watchdog");
}

static bool is_still_needed(const struct pcm_plan *plan,
			    const struct pcm_counter *counter)
{
	const struct pcm_wish *wish;
	const struct pcm_tap *tap;
	unsigned int i;

	pcm_for_each_wish(wish, plan)
		if (!plan->dropped[wish->quantity] &&
		    pcm_spec_equal(&wish->spec, &counter->spec))
			return true;
	list_for_each_entry(tap, &counter->unit->taps, on_unit)
		for (i = 0; i < tap->nr_columns; i++)
			if (tap->counters[i] == counter &&
			    tap->sampler->role == PCM_ROLE_DEVICE)
				return true;
	return false;
}

/* New sysfs settings may have the slots that only the old ones need. */
static bool borrow_slots(const struct pcm_plan *plan, struct pcm_unit *unit)
{
	struct pcm_counter *counter;
	bool any = false;

	if (plan->sampler->role != PCM_ROLE_SYSFS || plan->growing)
		return false;
	list_for_each_entry(counter, &unit->counters, node) {
		if (!counter->event || is_still_needed(plan, counter))
			continue;
		pcm_counter_halt(counter, PCM_STATUS_TAKEN);
		counter->lent = true;
		any = true;
	}
	return any;
}

static int claim_event(struct pcm_plan *plan, struct pcm_unit *unit,
		       struct pcm_wish *wish)
{
	const struct pcm_box *box = unit->instance->box;
	bool required = wish->need == PCM_REQUIRED && !plan->growing;
	int err;

	if (wish->term && box && box->max_per_us && wish->counter->users == 1)
		wish->counter->max_per_us = box->max_per_us;
	if (wish->term)
		wish->counter->nr_slots = wish->term->nr_slots;

	err = pcm_counter_arm(wish->counter);
	if (err == -EBUSY && borrow_slots(plan, unit))
		err = pcm_counter_arm(wish->counter);
	if (!err || err == -ENOMEM)
		return err;
	if (required && (err == -EBUSY || wish->event))
		return refuse(plan, unit, wish, err);

	if (err == -EBUSY)
		pcm_repair_counters();
	else
		pcm_wish_drop(plan, wish, unit->slow ? PCM_REASON_NO_DEVICE :
						       PCM_REASON_NO_PMU);
	return 0;
}

static bool can_count(const struct pcm_plan *plan, struct pcm_unit *unit,
		      const struct pcm_wish *wish)
{
	if (pcm_counter_find(unit, &wish->spec))
		return true;
	if (!pcm_plan_may_claim(plan))
		return false;
	if (wish->spec.source == PCM_SOURCE_EVENT ||
	    wish->spec.source == PCM_SOURCE_CLOCK)
		return true;
	return pcm_msr_works(wish->spec.config[0],
			     wish->term->flags & PCM_TERM_NONZERO, unit->cpu);
}

static int claim_wish(struct pcm_plan *plan, struct pcm_unit *unit,
		      struct pcm_wish *wish)
{
	if (plan->dropped[wish->quantity])
		return 0;
	if (!can_count(plan, unit, wish)) {
		pcm_wish_drop(plan, wish, PCM_REASON_NO_REGISTER);
		return 0;
	}
	wish->counter = pcm_counter_get(unit, &wish->spec);
	if (!wish->counter)
		return -ENOMEM;
	if (pcm_counter_is_event(wish->counter) && pcm_plan_may_claim(plan))
		return claim_event(plan, unit, wish);
	return 0;
}

/* Releases the counters of dropped quantities, or all. Returns how many stay. */
static unsigned int release_wishes(struct pcm_plan *plan, bool all)
{
	struct pcm_wish *wish;
	unsigned int kept = 0;

	pcm_for_each_wish(wish, plan) {
		if (wish->counter && (all || plan->dropped[wish->quantity])) {
			pcm_counter_put(wish->counter);
			wish->counter = NULL;
		}
		kept += !!wish->counter;
	}
	return kept;
}

static struct pcm_tap *add_tap(struct pcm_plan *plan,
			       struct pcm_instance *instance,
			       struct pcm_unit *unit, unsigned int nr_columns)
{
	struct pcm_instance *parent = instance->parent;
	struct pcm_tap *tap;

	if (parent && pcm_claim_branch(plan, parent))
		return NULL;
	tap = pcm_tap_alloc(instance, unit, nr_columns);
	if (!tap)
		return NULL;
	tap->parent = parent ? parent->tap : NULL;
	instance->tap = tap;
	list_add_tail(&tap->node, plan->taps);
	return tap;
}

/* Makes sure that the instance has a tap, if only to hold others below it. */
int pcm_claim_branch(struct pcm_plan *plan, struct pcm_instance *instance)
{
	return instance->tap || add_tap(plan, instance, NULL, 0) ? 0 : -ENOMEM;
}

static void fill_columns(struct pcm_plan *plan, struct pcm_tap *tap)
{
	const struct pcm_wish *wish;
	unsigned int i = 0;

	pcm_for_each_wish(wish, plan) {
		if (!wish->counter)
			continue;
		tap->counters[i] = wish->counter;
		tap->columns[i++] = (struct pcm_tap_column){
			.epoch = wish->counter->epoch,
			.config = wish->spec.config[0],
			.mul = wish->mul,
			.div = wish->div,
			.quantity = wish->quantity,
		};
		if (pcm_quantities[wish->quantity].gauge)
			tap->gauge = i;
		if (wish->event)
			plan->events_placed |=
				BIT_ULL(wish->event - plan->settings->events);
	}
}

static struct pcm_unit *get_unit(const struct pcm_plan *plan,
				 struct pcm_instance *instance)
{
	const struct cpumask *allowed = &plan->settings->cpus;
	struct pcm_unit *unit = pcm_unit_share(instance, allowed);

	if (unit)
		return unit;
	if (!pcm_plan_may_claim(plan))
		return ERR_PTR(-EXDEV);
	return pcm_unit_create(instance, allowed, &plan->wishes[0].spec);
}

/* Gives @instance a tap with as many of the wishes as can be had, if any. */
int pcm_claim(struct pcm_plan *plan, struct pcm_instance *instance)
{
	struct pcm_tap *tap = NULL;
	unsigned int nr_columns;
	struct pcm_wish *wish;
	struct pcm_unit *unit;
	int err = 0;

	if (!plan->nr_wishes)
		return 0;
	unit = get_unit(plan, instance);
	if (unit == ERR_PTR(-ENOMEM))
		return -ENOMEM;
	if (IS_ERR(unit)) {
		pcm_for_each_wish(wish, plan)
			pcm_wish_drop(plan, wish, unit == ERR_PTR(-EXDEV) ?
				      PCM_REASON_CPU_EXCLUDED :
				      PCM_REASON_NO_DEVICE);
		pcm_leave_out(instance->parent, BIT(instance->kind));
		return 0;
	}

	pcm_for_each_wish(wish, plan)
		err = err ?: claim_wish(plan, unit, wish);
	nr_columns = release_wishes(plan, err);
	if (nr_columns) {
		tap = add_tap(plan, instance, unit, nr_columns);
		err = tap ? 0 : -ENOMEM;
	}
	if (tap) {
		fill_columns(plan, tap);
		return 0;
	}

	release_wishes(plan, true);
	pcm_unit_put(unit);
	if (pcm_instance_is_box(instance))
		pcm_leave_out(instance->parent, BIT(instance->kind));
	return err;
}
