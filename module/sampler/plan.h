/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Planning turns a sampler's settings into targets. plan.c and boxes.c go through
 * the instances, columns.c lists the columns that each should have, and claim.c
 * gets the counters for them, with help from room.c if they are scarce.
 */
#ifndef PCM_PLAN_H
#define PCM_PLAN_H

#include "sampler/sampler.h"

/* Both bits can be set. */
enum pcm_need {
	PCM_UNWANTED,
	PCM_WANTED	= BIT(0),	/* by a default group: exact, when possible */
	PCM_REQUIRED	= BIT(1),	/* the request fails if it does not fit */
};

/**
 * struct pcm_request - asks for one column of an instance
 * @spec: what to count
 * @term: where the CPU tables ask for it; NULL for a raw event
 * @event: the raw event, else NULL
 * @counter: once it has been claimed
 * @mul: its scale
 * @div: its scale
 * @quantity: &enum pcm_quantity
 * @need: &enum pcm_need
 * @confined: some of the CPU's counters cannot count it, and the driver may not know
 */
struct pcm_request {
	struct pcm_spec spec;
	const struct pcm_term *term;
	const struct pcm_event *event;
	struct pcm_counter *counter;
	s32 mul;
	u32 div;
	u16 quantity;
	u8 need;
	bool confined;
};

/**
 * struct pcm_plan_entry - what a plan knows of one instance
 * @target: the sampler's, old or new, if it has one
 * @left_out: becomes &pcm_target.incomplete
 */
struct pcm_plan_entry {
	struct pcm_target *target;
	u32 left_out;
};

/**
 * struct pcm_plan - one pass over the machine for a sampler, under pcm_lock()
 * @sampler: whose
 * @settings: the sampler's
 * @targets: the new ones
 * @error: why it failed
 * @may_claim: as in the sampler's policy
 * @growing: the sampler runs already, so nothing is refused
 * @some_pmu_counts: that of a CPU planned so far does
 * @events_placed: a bit for each raw event that some instance has
 * @needs: &enum pcm_need for each kind of instance and each quantity
 * @cpu: the CPU that was planned last, or is being
 * @dropped: the quantities that the present instance will do without
 * @nr_requests: of the present instance
 * @requests: in order of importance
 * @nr_entries: in @entries. Boxes that this plan discovers have none, and need
 *	none: each is visited once, and has no instance below it.
 * @entries: by the ids of the instances
 */
struct pcm_plan {
	struct pcm_sampler *sampler;
	const struct pcm_settings *settings;
	struct list_head *targets;
	struct pcm_error *error;
	bool may_claim;
	bool growing;
	bool some_pmu_counts;
	u64 events_placed;
	u8 needs[PCM_NR_KINDS][PCM_NR_QUANTITIES];

	unsigned int cpu;
	bool dropped[PCM_NR_QUANTITIES];
	unsigned int nr_requests;
	struct pcm_request requests[PCM_MAX_COUNTERS];

	unsigned int nr_entries;
	struct pcm_plan_entry entries[];
};

#define pcm_for_each_request(request, plan)				\
	for ((request) = (plan)->requests;				\
	     (request) < (plan)->requests + (plan)->nr_requests; (request)++)

static inline struct pcm_target *pcm_plan_target(const struct pcm_plan *plan,
						 const struct pcm_instance *instance)
{
	return instance->id < plan->nr_entries ?
	       plan->entries[instance->id].target : NULL;
}

/* Marks the sums at and above @parent that are over @kinds as partial. */
static inline void pcm_leave_out(struct pcm_plan *plan,
				 const struct pcm_instance *parent, u32 kinds)
{
	for (; parent; parent = parent->parent)
		plan->entries[parent->id].left_out |= kinds;
}

/* plan.c; free a plan with kvfree() */
struct pcm_plan *pcm_plan_alloc(struct pcm_sampler *sampler,
				struct pcm_error *error);
int pcm_plan_claim(struct pcm_plan *plan, struct list_head *targets);
u32 pcm_plan_left_out(const struct pcm_plan *plan,
		      const struct pcm_instance *instance);

/* boxes.c */
int pcm_plan_boxes(struct pcm_plan *plan);

/* columns.c */
void pcm_plan_needs(struct pcm_plan *plan);
void pcm_requests_clear(struct pcm_plan *plan);
void pcm_request_registers(struct pcm_plan *plan, u8 kind);
void pcm_request_core_type(struct pcm_plan *plan,
			   const struct pcm_core_type *type);
void pcm_request_box(struct pcm_plan *plan, const struct pcm_box *box, u8 part);
void pcm_request_events(struct pcm_plan *plan, const char *pmu);
void pcm_drop_request(struct pcm_plan *plan, const struct pcm_request *request,
		      enum pcm_reason reason);
void pcm_drop_events(struct pcm_plan *plan, enum pcm_reason reason);

/* claim.c */
void pcm_prepare_counter(const struct pcm_request *request);
int pcm_claim(struct pcm_plan *plan, struct pcm_instance *instance);
int pcm_claim_branch(struct pcm_plan *plan, struct pcm_instance *instance);

/* room.c */
bool pcm_borrow_counters(const struct pcm_plan *plan, struct pcm_counter_set *set);
bool pcm_must_be_pinned(const struct pcm_request *request);
int pcm_take_turns(struct pcm_counter_set *set, struct pcm_request *request);
int pcm_keep_room_for_turns(struct pcm_plan *plan, struct pcm_counter_set *set,
			    struct pcm_request **misfit);

#endif /* PCM_PLAN_H */
