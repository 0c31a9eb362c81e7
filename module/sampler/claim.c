// SPDX-License-Identifier: GPL-2.0
/* Turns the column requests of one instance into counters and a target, or says why not. */
#include "base/worker.h"
#include "hw/machine.h"
#include "hw/polled.h"
#include "sampler/placement.h"
#include "sampler/plan.h"

/* With the longest names, one more would not fit in &pcm_config.error. */
#define NAMED_HOLDERS	2

/* How many hardware counters it holds; two columns may share one. */
static unsigned int events_of(const struct pcm_subscription *sub)
{
	unsigned int i, j, count = 0;

	for (i = 0; i < sub->nr_counters; i++) {
		for (j = 0; sub->counters[j] != sub->counters[i]; j++)
			;
		count += j == i && sub->counters[i]->event;
	}
	return count;
}

/* Names the first holders and counts the rest, so that the message has an end. */
static void list_holders(char *buf, size_t size,
			 const struct pcm_counter_set *set)
{
	const struct pcm_subscription *sub;
	unsigned int count = 0;
	size_t length = 0;

	*buf = '\0';
	pcm_for_each_subscription(sub, set)
		if (events_of(sub) && ++count <= NAMED_HOLDERS)
			length += scnprintf(buf + length, size - length,
					    "pcm's %s sampler (%u events), ",
					    pcm_sampler_of(sub)->owner,
					    events_of(sub));
	if (count > NAMED_HOLDERS)
		scnprintf(buf + length, size - length, "%u more, ",
			  count - NAMED_HOLDERS);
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
			      const struct pcm_counter_set *set)
{
	const struct pcm_counter *counter;
	const struct pcm_request *request;
	u64 filter = 0;

	pcm_for_each_request(request, plan)
		if (filters_differ(&filter, &request->spec))
			return true;
	pcm_for_each_counter(counter, set)
		if (filter && counter->event &&
		    filters_differ(&filter, &counter->spec))
			return true;
	return false;
}

static int refuse(struct pcm_plan *plan, const struct pcm_counter_set *set,
		  const struct pcm_request *request, int err)
{
	const char *name = request->event ? request->event->name :
					    pcm_quantities[request->quantity].name;
	const struct pcm_instance *instance = set->instance;
	char holders[96];

	if (err != -EBUSY && request->spec.flags & PCM_EVENT_HW_CACHE)
		return pcm_refuse(plan->error, -EINVAL,
				  "PMU %s refuses event '%s': it lacks that generic cache event; see 'pcmdump list events'",
				  instance->pmu, name);
	if (err != -EBUSY)
		return pcm_refuse(plan->error, -EINVAL,
				  "PMU %s refuses event '%s' (%#llx) on %s with error %d",
				  instance->pmu, name, request->spec.config[0],
				  instance->name, err);

	list_holders(holders, sizeof(holders), set);
	if (set->uncore && needs_two_filters(plan, set))
		return pcm_refuse(plan->error, -EBUSY,
				  "event '%s' does not fit on PMU %s of %s: the box has one filter, and %sthis request would need two different filters in it; collect one profile at a time",
				  name, instance->pmu, instance->name, holders);
	return pcm_refuse(plan->error, -EBUSY,
			  "event '%s' does not fit on PMU %s of %s: its counters are held by %sthe rest of this request, and any pinned perf events%s; ask for fewer events or groups, let them rotate, or stop the others (write 0 to pcm's enable%s)",
			  name, instance->pmu, instance->name, holders,
			  set->uncore ? "" : " such as the NMI watchdog",
			  set->uncore ? "" : " or to kernel.nmi_watchdog");
}

/* A raw event is its user's business, and counts whatever it would for perf. */
static bool drop_if_altered(struct pcm_plan *plan,
			    const struct pcm_request *request)
{
	if (!request->term || !request->counter->altered)
		return false;
	pcm_drop_request(plan, request, PCM_REASON_NO_DRIVER);
	return true;
}

/* Tells a counter what the CPU tables know of it, before it is armed. */
void pcm_prepare_counter(const struct pcm_request *request)
{
	struct pcm_counter *counter = request->counter;
	const struct pcm_box *box = counter->set->instance->box;
	const struct pcm_term *term = request->term;

	if (!term)
		return;
	if (box && box->max_per_us && !(term->flags & PCM_TERM_CLOCKS) && counter->users == 1)
		counter->max_per_us = box->max_per_us;
	WRITE_ONCE(counter->nr_slots, term->nr_slots);
	if (pcm_is_virtual())
		pcm_counter_demand_proof(counter);
}

static bool may_trim(const struct pcm_plan *plan, const struct pcm_request *request)
{
	return plan->settings->trim && request->counter->set->uncore && request->term &&
	       !(request->need & PCM_WANTED);
}

static int claim_event(struct pcm_plan *plan, struct pcm_counter_set *set,
		       struct pcm_request *request)
{
	bool required = request->need & PCM_REQUIRED && !plan->growing;
	int err;

	pcm_prepare_counter(request);
	err = pcm_counter_arm(request->counter);
	if (drop_if_altered(plan, request))
		return 0;
	if (err == -EBUSY && pcm_borrow_counters(plan, set))
		err = pcm_counter_arm(request->counter);
	if (err == -EBUSY && may_trim(plan, request)) {
		pcm_drop_request(plan, request, PCM_REASON_BOX_FULL);
		return 0;
	}
	if (err == -EBUSY && plan->settings->rotate && !pcm_must_be_pinned(request))
		err = pcm_take_turns(set, request);
	if (!err || err == -ENOMEM)
		return err;
	if (required && (err == -EBUSY || request->event))
		return refuse(plan, set, request, err);

	if (err == -EBUSY)
		pcm_worker_wake();
	else
		pcm_drop_request(plan, request, set->uncore ?
				 PCM_REASON_NO_DEVICE : PCM_REASON_NO_PMU);
	return 0;
}

static bool can_count(const struct pcm_plan *plan, struct pcm_counter_set *set,
		      const struct pcm_request *request)
{
	if (pcm_counter_find(set, &request->spec))
		return true;
	if (!plan->may_claim)
		return false;
	if (request->spec.source == PCM_SOURCE_EVENT ||
	    request->spec.source == PCM_SOURCE_CLOCK)
		return true;
	if (request->spec.source == PCM_SOURCE_POLLED_TEMPERATURE)
		return pcm_polled_probe(set->cpu);
	return pcm_register_works(request->spec.config[0],
				  request->term->flags & PCM_TERM_NONZERO, set->cpu);
}

/* The kernel reaches a polled sensor only on the parts that it knows. */
static enum pcm_reason why_not_counted(const struct pcm_request *request)
{
	return request->spec.source == PCM_SOURCE_POLLED_TEMPERATURE && !pcm_is_virtual() ?
	       PCM_REASON_NO_DRIVER : PCM_REASON_NO_REGISTER;
}

static bool exists_only_rotated(struct pcm_counter_set *set, struct pcm_spec spec)
{
	if (pcm_counter_find(set, &spec))
		return false;
	spec.rotated = true;
	return pcm_counter_find(set, &spec);
}

static int claim_request(struct pcm_plan *plan, struct pcm_counter_set *set,
			 struct pcm_request *request)
{
	if (plan->dropped[request->quantity])
		return 0;
	if (!plan->may_claim && exists_only_rotated(set, request->spec)) {
		if (!plan->settings->rotate && !plan->growing)
			return refuse(plan, set, request, -EBUSY);
		request->spec.rotated = true;
	}
	if (!can_count(plan, set, request)) {
		pcm_drop_request(plan, request, why_not_counted(request));
		return 0;
	}
	request->counter = pcm_counter_get(set, &request->spec);
	if (!request->counter)
		return -ENOMEM;
	if (pcm_counter_is_event(request->counter) && plan->may_claim)
		return claim_event(plan, set, request);
	drop_if_altered(plan, request);
	return 0;
}

/* A driver that does not know which counters an event needs hands them out in order. */
static bool goes_first(const struct pcm_request *request)
{
	return request->need & PCM_WANTED || request->confined;
}

static int claim_requests(struct pcm_plan *plan, struct pcm_counter_set *set)
{
	struct pcm_request *request, *misfit;
	int err = 0;

	pcm_for_each_request(request, plan)
		if (goes_first(request))
			err = err ?: claim_request(plan, set, request);
	pcm_for_each_request(request, plan)
		if (!goes_first(request))
			err = err ?: claim_request(plan, set, request);

	err = err ?: pcm_keep_room_for_turns(plan, set, &misfit);
	if (!err && misfit && !plan->growing)
		return refuse(plan, set, misfit, -EBUSY);
	return err;
}

/* Releases the counters of dropped quantities, or all. Returns how many stay. */
static unsigned int release_requests(struct pcm_plan *plan, bool all)
{
	struct pcm_request *request;
	unsigned int kept = 0;

	pcm_for_each_request(request, plan) {
		if (request->counter && (all || plan->dropped[request->quantity])) {
			pcm_counter_put(request->counter);
			request->counter = NULL;
		}
		kept += !!request->counter;
	}
	return kept;
}

static struct pcm_target *add_target(struct pcm_plan *plan,
				     struct pcm_instance *instance,
				     struct pcm_counter_set *set, unsigned int nr_columns)
{
	struct pcm_instance *parent = instance->parent;
	struct pcm_target *target;

	if (parent && pcm_claim_branch(plan, parent))
		return NULL;
	target = pcm_target_alloc(instance, set, nr_columns,
				  plan->settings->interval_ns);
	if (!target)
		return NULL;
	target->sampler = plan->sampler;
	target->sub.budget = plan->settings->budget;
	target->parent = parent ? pcm_plan_target(plan, parent) : NULL;
	if (instance->id < plan->nr_entries)
		plan->entries[instance->id].target = target;
	list_add_tail(&target->node, plan->targets);
	return target;
}

/* Makes sure that the instance has a target, if only to hold others below it. */
int pcm_claim_branch(struct pcm_plan *plan, struct pcm_instance *instance)
{
	return pcm_plan_target(plan, instance) ||
	       add_target(plan, instance, NULL, 0) ? 0 : -ENOMEM;
}

static void fill_columns(struct pcm_plan *plan, struct pcm_target *target)
{
	const struct pcm_request *request;
	unsigned int i = 0;

	pcm_for_each_request(request, plan) {
		if (!request->counter)
			continue;
		target->sub.counters[i] = request->counter;
		if (request->quantity == PCM_Q_INSTRUCTIONS)
			target->sub.instructions = i + 1;
		if (request->quantity == PCM_Q_CYCLES)
			target->sub.cycles = i + 1;
		target->columns[i++] = (struct pcm_target_column){
			.epoch = request->counter->epoch,
			.config = request->spec.config[0],
			.mul = request->mul,
			.div = request->div,
			.quantity = request->quantity,
		};
		if (request->event)
			plan->events_placed |=
				BIT_ULL(request->event - plan->settings->events);
	}
	if (!target->sub.instructions)
		target->sub.cycles = 0;
}

static struct pcm_counter_set *get_counter_set(const struct pcm_plan *plan,
					       struct pcm_instance *instance)
{
	const struct cpumask *allowed = &plan->settings->cpus;
	struct pcm_counter_set *set = pcm_counter_set_share(instance, allowed);

	if (set)
		return set;
	if (!plan->may_claim)
		return ERR_PTR(-EXDEV);
	return pcm_counter_set_place(instance, allowed, &plan->requests[0].spec);
}

/* Gives @instance a target with as many of the requests as can be had, if any. */
int pcm_claim(struct pcm_plan *plan, struct pcm_instance *instance)
{
	struct pcm_target *target = NULL;
	unsigned int nr_columns;
	struct pcm_request *request;
	struct pcm_counter_set *set;
	int err;

	if (!plan->nr_requests)
		return 0;
	set = get_counter_set(plan, instance);
	if (set == ERR_PTR(-ENOMEM))
		return -ENOMEM;
	if (IS_ERR(set)) {
		pcm_for_each_request(request, plan)
			pcm_drop_request(plan, request, set == ERR_PTR(-EXDEV) ?
					 PCM_REASON_CPU_EXCLUDED :
					 PCM_REASON_NO_DEVICE);
		pcm_leave_out(plan, instance->parent, BIT(instance->kind));
		return 0;
	}

	err = claim_requests(plan, set);
	nr_columns = release_requests(plan, err);
	if (nr_columns) {
		target = add_target(plan, instance, set, nr_columns);
		err = target ? 0 : -ENOMEM;
	}
	if (target) {
		fill_columns(plan, target);
		return 0;
	}

	release_requests(plan, true);
	pcm_counter_set_put(set);
	pcm_leave_out(plan, instance->parent, BIT(instance->kind));
	return err;
}
