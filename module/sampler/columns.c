// SPDX-License-Identifier: GPL-2.0
/* Lists the columns that one instance should have, from the CPU tables and the settings. */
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
	for (quantity = 0; quantity < PCM_NR_QUANTITIES; quantity++) {
		u32 kinds = metric->kinds;

		if (!used[quantity])
			continue;
		/* A socket sums the clocks of its CPUs, and needs none for them. */
		if (quantity == PCM_Q_TSC && kinds & BIT(PCM_KIND_CPU))
			kinds = BIT(PCM_KIND_CPU);
		for (kind = 0; kind < PCM_NR_KINDS; kind++)
			if (kinds & BIT(kind))
				plan->needs[kind][quantity] |= need;
	}
}

void pcm_plan_needs(struct pcm_plan *plan)
{
	const struct pcm_metric *metric;

	pcm_for_each_metric(metric)
		if (plan->settings->groups & BIT_ULL(metric->group))
			need_metric(plan, metric);
}

void pcm_requests_clear(struct pcm_plan *plan)
{
	plan->nr_requests = 0;
	memset(plan->dropped, 0, sizeof(plan->dropped));
}

static void note_reason(struct pcm_plan *plan, u16 quantity,
			enum pcm_reason reason)
{
	if (reason == PCM_REASON_NO_REGISTER && pcm_is_virtual())
		reason = PCM_REASON_HYPERVISOR;
	WRITE_ONCE(plan->sampler->reasons[quantity], reason);
}

/* The whole quantity goes: its other terms alone would be a wrong number. */
void pcm_drop_request(struct pcm_plan *plan, const struct pcm_request *request,
		      enum pcm_reason reason)
{
	plan->dropped[request->quantity] = true;
	note_reason(plan, request->quantity, reason);
}

void pcm_drop_events(struct pcm_plan *plan, enum pcm_reason reason)
{
	const struct pcm_request *request;

	pcm_for_each_request(request, plan)
		if (request->spec.source == PCM_SOURCE_EVENT)
			pcm_drop_request(plan, request, reason);
}

static struct pcm_request *add_request(struct pcm_plan *plan, u16 quantity, u8 need)
{
	struct pcm_request *request;

	if (WARN_ON_ONCE(plan->nr_requests == ARRAY_SIZE(plan->requests)))
		return NULL;
	request = &plan->requests[plan->nr_requests++];
	*request = (struct pcm_request){
		.quantity = quantity, .need = need, .mul = 1, .div = 1
	};
	return request;
}

static void request_term(struct pcm_plan *plan, const struct pcm_term *term,
			 u8 kind, bool rotated)
{
	u8 need = plan->needs[kind][term->quantity];
	struct pcm_request *request;

	if (need == PCM_UNWANTED)
		return;
	if (!pcm_condition_holds(term->condition, plan->cpu)) {
		if (term->source != PCM_SOURCE_EVENT)
			note_reason(plan, term->quantity,
				    PCM_REASON_NO_REGISTER);
		return;
	}
	if (term->flags & PCM_TERM_NO_ROOM) {
		note_reason(plan, term->quantity, PCM_REASON_BOX_FULL);
		return;
	}

	request = add_request(plan, term->quantity, need);
	if (!request)
		return;
	request->term = term;
	request->spec.config[0] = term->config;
	request->spec.config[1] = term->config1;
	request->spec.source = term->source;
	request->spec.rotated = rotated;
	request->mul = term->mul;
	request->div = term->div;
	if (term->flags & PCM_TERM_MODEL_UNIT &&
	    !pcm_model_unit(term->flags, &request->mul, &request->div))
		pcm_drop_request(plan, request, PCM_REASON_NO_REGISTER);
}

void pcm_request_registers(struct pcm_plan *plan, u8 kind)
{
	u8 listed_as = kind == PCM_KIND_DIE ? PCM_KIND_SOCKET : kind;
	const struct pcm_term *term;
	unsigned int i;

	for_each_term(term, i, pcm_model->registers)
		if (term->kind == listed_as)
			request_term(plan, term, kind, false);
}

void pcm_request_core_type(struct pcm_plan *plan, const struct pcm_core_type *type)
{
	struct pcm_request *request;
	const struct pcm_term *term;
	unsigned int i;

	if (type->for_old_kernels)
		for_each_term(term, i, pcm_model->cores[0]->terms)
			note_reason(plan, term->quantity, PCM_REASON_NO_DRIVER);
	for_each_term(term, i, type->terms)
		request_term(plan, term, PCM_KIND_CPU, false);
	/* Skylake has more counters without SMT, but every driver knows that part. */
	pcm_for_each_request(request, plan)
		request->confined = request->term->nr_slots &&
				    request->term->nr_slots < type->general_counters;
}

/* A box counts whatever its socket shows, be that a metric of its own or not. */
void pcm_request_box(struct pcm_plan *plan, const struct pcm_box *box, u8 part)
{
	const struct pcm_term *term;
	unsigned int i;

	for_each_term(term, i, box->terms)
		if (term->part == part)
			request_term(plan, term, PCM_KIND_SOCKET,
				     box->flags & PCM_BOX_ROTATED);
}

void pcm_request_events(struct pcm_plan *plan, const char *pmu)
{
	const struct pcm_settings *settings = plan->settings;
	struct pcm_request *request;
	unsigned int i;

	for (i = 0; i < settings->nr_events; i++) {
		const struct pcm_event *event = &settings->events[i];

		if (!pcm_pmu_matches(pmu, event->pmu))
			continue;
		request = add_request(plan, pcm_event_quantity(settings, i),
				      PCM_REQUIRED);
		if (!request)
			return;
		request->event = event;
		memcpy(request->spec.config, event->config, sizeof(event->config));
		request->spec.flags = event->flags;
		request->spec.source = PCM_SOURCE_EVENT;
	}
}
