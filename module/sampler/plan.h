/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Planning turns a sampler's settings into taps. plan.c and boxes.c go through
 * the instances, wish.c lists what each should count, and claim.c gets it.
 */
#ifndef PCM_PLAN_H
#define PCM_PLAN_H

#include "hw/topology.h"
#include "sampler/sampler.h"

enum pcm_need {
	PCM_UNWANTED,
	PCM_WANTED,	/* by a default group: count it when possible */
	PCM_REQUIRED,	/* the request fails if it does not fit */
};

/**
 * struct pcm_wish - one column that an instance should have
 * @spec: what to count
 * @term: where the CPU tables ask for it; NULL for a raw event
 * @event: the raw event, else NULL
 * @counter: once it has been claimed
 * @mul: its scale
 * @div: its scale
 * @quantity: &enum pcm_quantity
 * @need: &enum pcm_need
 */
struct pcm_wish {
	struct pcm_spec spec;
	const struct pcm_term *term;
	const struct pcm_event *event;
	struct pcm_counter *counter;
	s32 mul;
	u32 div;
	u8 quantity;
	u8 need;
};

/**
 * struct pcm_plan - the state of one call of pcm_plan()
 * @sampler: whose
 * @settings: the sampler's
 * @taps: the new ones
 * @error: why it failed
 * @growing: the sampler runs already, so nothing is refused
 * @pmu_checked: @pmu_stuck is known
 * @pmu_stuck: the core PMU does not count
 * @events_placed: a bit for each raw event that some instance has
 * @needs: &enum pcm_need for each kind of instance and each quantity
 * @cpu: the CPU that was planned last, or is being
 * @dropped: the quantities that the present instance will do without
 * @nr_wishes: of the present instance
 * @wishes: in order of importance
 */
struct pcm_plan {
	struct pcm_sampler *sampler;
	const struct pcm_settings *settings;
	struct list_head *taps;
	struct pcm_error *error;
	bool growing;
	bool pmu_checked;
	bool pmu_stuck;
	u64 events_placed;
	u8 needs[PCM_NR_KINDS][PCM_NR_QUANTITIES];

	unsigned int cpu;
	bool dropped[PCM_NR_QUANTITIES];
	unsigned int nr_wishes;
	struct pcm_wish wishes[PCM_MAX_COUNTERS];
};

#define pcm_for_each_wish(wish, plan)					\
	for ((wish) = (plan)->wishes;					\
	     (wish) < (plan)->wishes + (plan)->nr_wishes; (wish)++)

/* A restricted reader only shares what the sysfs sampler has claimed. */
static inline bool pcm_plan_may_claim(const struct pcm_plan *plan)
{
	return plan->sampler->role != PCM_ROLE_RESTRICTED;
}

/* plan.c */
int pcm_plan(struct pcm_sampler *sampler, struct list_head *taps,
	     struct pcm_error *error);
void pcm_leave_out(struct pcm_instance *parent, u32 kinds);

/* boxes.c */
int pcm_plan_boxes(struct pcm_plan *plan);

/* wish.c */
void pcm_wish_needs(struct pcm_plan *plan);
void pcm_wish_reset(struct pcm_plan *plan);
void pcm_wish_msrs(struct pcm_plan *plan, u8 kind);
void pcm_wish_core_type(struct pcm_plan *plan,
			const struct pcm_core_type *type);
void pcm_wish_box(struct pcm_plan *plan, const struct pcm_box *box, u8 part);
void pcm_wish_events(struct pcm_plan *plan, const char *pmu);
void pcm_wish_drop(struct pcm_plan *plan, const struct pcm_wish *wish,
		   enum pcm_reason reason);
void pcm_wish_drop_events(struct pcm_plan *plan, enum pcm_reason reason);

/* claim.c */
int pcm_claim(struct pcm_plan *plan, struct pcm_instance *instance);
int pcm_claim_branch(struct pcm_plan *plan, struct pcm_instance *instance);

#endif /* PCM_PLAN_H */
