// SPDX-License-Identifier: GPL-2.0
/*
 * Makes room on a PMU whose counters are all in use: a sampler that takes over
 * borrows from the one that it replaces, and events take turns.
 *
 * Only the driver knows which event can go on which counter, so nothing is
 * worked out here. Events are pinned until it refuses one.
 */
#include "sampler/plan.h"

static bool holds(const struct pcm_subscription *sub,
		  const struct pcm_counter *counter)
{
	unsigned int i;

	for (i = 0; i < sub->nr_counters; i++)
		if (sub->counters[i] == counter)
			return true;
	return false;
}

static bool is_replaced(const struct pcm_plan *plan,
			const struct pcm_subscription *sub)
{
	const struct pcm_policy *policy = plan->sampler->policy;

	return policy->takes_over && pcm_sampler_of(sub)->policy == policy;
}

static bool is_still_needed(const struct pcm_plan *plan,
			    const struct pcm_counter *counter)
{
	const struct pcm_subscription *sub;
	const struct pcm_request *request;

	pcm_for_each_request(request, plan)
		if (!plan->dropped[request->quantity] &&
		    pcm_spec_equal(&request->spec, &counter->spec))
			return true;
	/* Samplers that only share follow the one that is replaced. */
	pcm_for_each_subscription(sub, counter->set)
		if (holds(sub, counter) && !is_replaced(plan, sub) &&
		    pcm_sampler_of(sub)->policy->may_claim)
			return true;
	return false;
}

/* A sampler that takes over may have the counters that only the old one needs. */
bool pcm_borrow_counters(const struct pcm_plan *plan, struct pcm_counter_set *set)
{
	struct pcm_counter *counter;
	bool any = false;

	if (!plan->sampler->policy->takes_over || plan->growing)
		return false;
	pcm_for_each_counter(counter, set) {
		if (!counter->event || is_still_needed(plan, counter))
			continue;
		pcm_counter_halt(counter, PCM_STATUS_TAKEN);
		counter->lent = true;
		any = true;
	}
	return any;
}

/*
 * The default groups stay exact, and a box's clock makes no room for others. A
 * misplaced event would get some of its turns on a counter that cannot count it.
 */
bool pcm_must_be_pinned(const struct pcm_request *request)
{
	return request->need & PCM_WANTED || request->counter->misplaced ||
	       (request->term && request->term->flags & PCM_TERM_FIXED &&
		request->counter->set->uncore);
}

/* Gives up the pinned counter of @request. The errors are pcm_counter_arm()'s. */
int pcm_take_turns(struct pcm_counter_set *set, struct pcm_request *request)
{
	pcm_counter_put(request->counter);
	request->spec.rotated = true;
	request->counter = pcm_counter_get(set, &request->spec);
	if (!request->counter)
		return -ENOMEM;
	pcm_prepare_counter(request);
	return pcm_counter_arm(request->counter);
}

/* Returns 0 if the pinned events leave a counter for each that takes turns. */
static int check_turns(struct pcm_counter_set *set, struct pcm_counter **starved)
{
	struct pcm_counter *counter;
	int err;

	pcm_for_each_counter(counter, set) {
		if (!counter->spec.rotated || !counter->event)
			continue;
		*starved = counter;
		err = pcm_counter_try_pinned(counter);
		if (err)
			return err;
	}
	return 0;
}

/* Whether neither a request nor another sampler relies on its being pinned */
static bool can_be_unpinned(const struct pcm_plan *plan,
			    const struct pcm_counter *counter)
{
	const struct pcm_subscription *sub;
	const struct pcm_request *request;

	if (!counter || !counter->event || counter->spec.rotated)
		return false;
	pcm_for_each_request(request, plan)
		if (request->counter == counter && pcm_must_be_pinned(request))
			return false;
	pcm_for_each_subscription(sub, counter->set)
		if (holds(sub, counter) && !is_replaced(plan, sub))
			return false;
	return true;
}

/* The least important, of those that compete with @starved if there are any */
static struct pcm_request *next_to_unpin(struct pcm_plan *plan,
					 const struct pcm_counter *starved)
{
	struct pcm_request *request, *any = NULL, *rival = NULL;

	pcm_for_each_request(request, plan) {
		if (!can_be_unpinned(plan, request->counter))
			continue;
		any = request;
		if (request->confined == !!starved->nr_slots)
			rival = request;
	}
	return rival ?: any;
}

static struct pcm_request *first_rotated(struct pcm_plan *plan)
{
	struct pcm_request *request;

	pcm_for_each_request(request, plan)
		if (request->counter && request->spec.rotated)
			return request;
	return NULL;
}

static int unpin(struct pcm_plan *plan, struct pcm_counter_set *set,
		 struct pcm_spec spec)
{
	struct pcm_request *request;
	int err = 0;

	pcm_for_each_request(request, plan)
		if (request->counter && pcm_spec_equal(&request->spec, &spec))
			err = err ?: pcm_take_turns(set, request);
	return err;
}

/**
 * pcm_keep_room_for_turns() - see that every rotated event of a set gets a turn
 * @plan: whose requests have their counters
 * @set: where those are; other samplers' events count too
 * @misfit: gets the request that does not fit, or NULL
 *
 * Return: 0 or -ENOMEM.
 */
int pcm_keep_room_for_turns(struct pcm_plan *plan, struct pcm_counter_set *set,
			    struct pcm_request **misfit)
{
	const struct pcm_box *box = set->instance->box;
	struct pcm_counter *starved;
	struct pcm_request *pinned;
	int err;

	*misfit = NULL;
	if (!plan->may_claim)
		return 0;
	/* Such events are on a PMU that other sets fill, and take what turns they get. */
	if (box && box->flags & PCM_BOX_ROTATED && !pcm_box_takes_raw_events(box))
		return 0;

	while ((err = check_turns(set, &starved)) == -EBUSY) {
		if (pcm_borrow_counters(plan, set))
			continue;
		pinned = starved->misplaced ? NULL : next_to_unpin(plan, starved);
		if (!pinned || !plan->settings->rotate) {
			*misfit = pinned ?: first_rotated(plan);
			return 0;
		}
		err = unpin(plan, set, pinned->spec);
		if (err)
			break;
	}
	/* The worker deals with a box that has moved or gone. */
	return err == -ENOMEM ? err : 0;
}
