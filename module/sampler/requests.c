// SPDX-License-Identifier: GPL-2.0
/* Lists what one instance should count, from the CPU tables and the settings. */
#include "hw/machine.h"
#include "sampler/plan.h"

#define for_each_term(term, i, lists)					\
	for ((i) = 0; (i) < PCM_MAX_LISTS; (i)++)			\
		for ((term) = (lists)[i]; (term) && (term)->quantity; (term)++)

static void need_metric(struct pcm_plan *plan, const struct pcm_metric *metric)
{
	u8 need = BIT_ULL(metric->group) & PCM_GROUPS_DEFAULT ? PCM_WANTED :
								PCM_REQUIRED;
	bool used[PCM_NR_QUANTITIES] = {};
	unsigned int kind, quantity;

	pcm_metric_quantities(metric, used);
	for (kind = PCM_NR_KINDS; kind--;) {
		u8 *needs = plan->needs[kind];

		/* A socket sums the TSCs of its CPUs, and needs none for them. */
		if (kind < PCM_KIND_CPU && metric->kinds & BIT(PCM_KIND_CPU))
			used[PCM_Q_TSC] = false;
		for (quantity = 0; quantity < PCM_NR_QUANTITIES; quantity++)
			if (used[quantity] && metric->kinds & BIT(kind))
				needs[quantity] = max(needs[quantity], need);
	}
}

void pcm_wish_needs(struct pcm_plan *plan)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (plan->settings->groups & BIT_ULL(metric->group))
			need_metric(plan, metric);
}

void pcm_wish_reset(struct pcm_plan *plan)
{
	plan->nr_wishes = 0;
	memset(plan->dropped, 0, sizeof(plan->dropped));
}

static void note_reason(struct pcm_plan *plan, u8 quantity,
			enum pcm_reason reason)
{
	if (reason == PCM_REASON_NO_REGISTER && pcm_is_virtual())
		reason = PCM_REASON_HYPERVISOR;
	if (quantity < PCM_NR_QUANTITIES)
		WRITE_ONCE(plan->sampler->reasons[quantity], reason);
}

/* The whole quantity goes: its other terms alone would be a wrong number. */
void pcm_wish_drop(struct pcm_plan *plan, const struct pcm_wish *wish,
		   enum pcm_reason reason)
{
	plan->dropped[wish->quantity] = true;
	note_reason(plan, wish->quantity, reason);
}

void pcm_wish_drop_events(struct pcm_plan *plan, enum pcm_reason reason)
{
	const struct pcm_wish *wish;

	pcm_for_each_wish(wish, plan)
		if (wish->spec.source == PCM_SOURCE_EVENT)
			pcm_wish_drop(plan, wish, reason);
}

static struct pcm_wish *add_wish(struct pcm_plan *plan, u8 quantity, u8 need)
{
	struct pcm_wish *wish;

	if (WARN_ON_ONCE(plan->nr_wishes == ARRAY_SIZE(plan->wishes)))
		return NULL;
	wish = &plan->wishes[plan->nr_wishes++];
	*wish = (struct pcm_wish){
		.quantity = quantity, .need = need, .mul = 1, .div = 1
	};
	return wish;
}

static void wish_term(struct pcm_plan *plan, const struct pcm_term *term,
		      u8 kind, bool rotated)
{
	u8 need = plan->needs[kind][term->quantity];
	struct pcm_wish *wish;

	if (need == PCM_UNWANTED)
		return;
	if (!pcm_condition_holds(term->condition, plan->cpu)) {
		if (term->source != PCM_SOURCE_EVENT)
			note_reason(plan, term->quantity,
				    PCM_REASON_NO_REGISTER);
		return;
	}

	wish = add_wish(plan, term->quantity, need);
	if (!wish)
		return;
	wish->term = term;
	wish->spec.config[0] = term->config;
	wish->spec.config[1] = term->config1;
	wish->spec.source = term->source;
	wish->spec.rotated = rotated;
	wish->mul = term->mul;
	wish->div = term->div;
	if (term->flags & PCM_TERM_ENERGY_UNIT &&
	    !pcm_energy_unit(&wish->mul, &wish->div))
		pcm_wish_drop(plan, wish, PCM_REASON_NO_REGISTER);
}

void pcm_wish_msrs(struct pcm_plan *plan, u8 kind)
{
	u8 listed_as = kind == PCM_KIND_DIE ? PCM_KIND_SOCKET : kind;
	const struct pcm_term *term;
	unsigned int i;

	for_each_term(term, i, pcm_model->registers)
		if (term->kind == listed_as)
			wish_term(plan, term, kind, false);
}

void pcm_wish_core_type(struct pcm_plan *plan, const struct pcm_core_type *type)
{
	const struct pcm_term *term;
	unsigned int i;

	for_each_term(term, i, type->terms)
		wish_term(plan, term, PCM_KIND_CPU, false);
}

void pcm_wish_box(struct pcm_plan *plan, const struct pcm_box *box, u8 part)
{
	const struct pcm_term *term;
	unsigned int i;

	for_each_term(term, i, box->terms)
		if (term->part == part)
			wish_term(plan, term, box->kind,
				  box->flags & PCM_BOX_ROTATED);
}

void pcm_wish_events(struct pcm_plan *plan, const char *pmu)
{
	const struct pcm_settings *settings = plan->settings;
	struct pcm_wish *wish;
	unsigned int i;

	for (i = 0; i < settings->nr_events; i++) {
		const struct pcm_event *event = &settings->events[i];

		if (!pcm_pmu_matches(pmu, event->pmu))
			continue;
		wish = add_wish(plan, pcm_event_quantity(settings, i),
				PCM_REQUIRED);
		if (!wish)
			return;
		wish->event = event;
		memcpy(wish->spec.config, event->config, sizeof(event->config));
		wish->spec.flags = event->flags;
		wish->spec.source = PCM_SOURCE_EVENT;
	}
}
