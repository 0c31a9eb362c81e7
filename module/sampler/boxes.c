// SPDX-License-Identifier: GPL-2.0
/* Plans the uncore: finds the boxes that each PMU has, and numbers them. */
#include "hw/machine.h"
#include "sampler/placement.h"
#include "sampler/plan.h"

/* A box, or one part of it, which may be in each die, package or cache */
struct site {
	const struct pcm_pmu *pmu;
	const struct pcm_box *box;	/* NULL if the CPU tables lack it */
	u8 part;
	bool exists;			/* in some domain */
};

#define for_each_box(box) \
	for ((box) = pcm_model->boxes; (box) && (box)->pmu; (box)++)

static unsigned int nr_parts(const struct pcm_box *box)
{
	return box->nr_parts ?: 1;
}

static bool is_pmu_of(const struct pcm_box *box, const struct pcm_pmu *pmu)
{
	if (box->flags & PCM_BOX_EXACT_NAME)
		return !strcmp(pmu->name, box->pmu);
	return pcm_pmu_matches(pmu->name, box->pmu);
}

/* One more than the highest N among the box's PMUs; 0 if it has none */
static unsigned int nr_pmus(const struct pcm_box *box)
{
	const struct pcm_pmu *pmu;
	unsigned int count = 0;

	pcm_for_each_pmu(pmu)
		if (is_pmu_of(box, pmu))
			count = pmu->number + 1;
	return count;
}

static bool is_phantom(const struct pcm_box *box, const struct pcm_pmu *pmu)
{
	return box->phantoms && nr_pmus(box) == box->nr_with_phantoms &&
	       box->phantoms & BIT(pmu->number);
}

static bool is_in_use(const struct pcm_box *box)
{
	const struct pcm_pmu *pmu;

	if (box->stands_in_for)
		pcm_for_each_pmu(pmu)
			if (pcm_pmu_matches(pmu->name, box->stands_in_for))
				return false;
	return true;
}

/* The row whose instances are the boxes of @pmu, and so take its raw events */
static const struct pcm_box *row_for_events(const struct pcm_pmu *pmu)
{
	const struct pcm_box *box;

	for_each_box(box)
		if (is_pmu_of(box, pmu) && is_in_use(box) && pcm_box_takes_raw_events(box))
			return box;
	return NULL;
}

static u8 kind_of(const struct site *site)
{
	return site->box ? site->box->kind : PCM_KIND_PMU;
}

/* Whether both a group and raw events want @pmu, each for an instance of its own */
static bool is_contested(struct pcm_plan *plan, const struct pcm_pmu *pmu)
{
	const struct pcm_box *box;
	unsigned int nr_terms;

	pcm_requests_clear(plan);
	for_each_box(box)
		if (box->flags & PCM_BOX_NO_RAW_EVENTS && is_pmu_of(box, pmu))
			pcm_request_box(plan, box, 0);
	nr_terms = plan->nr_requests;
	pcm_request_events(plan, pmu->name);
	return nr_terms && plan->nr_requests > nr_terms;
}

static void request_site(struct pcm_plan *plan, const struct site *site)
{
	/* One instance cannot make room for the other, so both take turns. */
	bool rotated = plan->settings->rotate && is_contested(plan, site->pmu);
	struct pcm_request *request;

	pcm_requests_clear(plan);
	if (site->box)
		pcm_request_box(plan, site->box, site->part);
	if (pcm_pmu_is_uncore(site->pmu->name) &&
	    site->box == row_for_events(site->pmu))
		pcm_request_events(plan, site->pmu->name);
	pcm_for_each_request(request, plan)
		request->spec.rotated |= rotated;
}

/* Numbers follow the hardware, and leave a hole where a box is absent. */
static unsigned int index_of(const struct site *site,
			     const struct pcm_domain *domain)
{
	const struct pcm_box *box = site->box;
	const struct pcm_instance *other;
	unsigned int rank, earlier = 0;

	if (kind_of(site) == PCM_KIND_PMU)
		return site->pmu->number;
	if (box->flags & PCM_BOX_NUMBERED_ACROSS) {
		list_for_each_entry(other, &domain->package->instance->children,
				    sibling)
			earlier += other->box == box;
		return earlier;
	}
	rank = domain->scope == PCM_SCOPE_PACKAGE ? 0 : domain->rank;
	return (rank * nr_pmus(box) + site->pmu->number) * nr_parts(box) +
	       site->part;
}

static struct pcm_instance *find(const struct site *site,
				 const struct pcm_domain *domain)
{
	return pcm_box_find(domain, site->pmu->name, kind_of(site), site->part);
}

static int discover(struct pcm_plan *plan, struct site *site,
		    struct pcm_domain *domain)
{
	unsigned int cpu = pcm_first_online(domain->cpus, &plan->settings->cpus);
	int ret;

	if (cpu < nr_cpu_ids && plan->may_claim)
		pcm_pmu_check_binding(site->pmu->name, cpu, &plan->settings->cpus);
	if (pcm_pmu_may_be_misbound(site->pmu->name, site->pmu->number)) {
		pcm_leave_out(plan, domain->package->instance, BIT(kind_of(site)));
		return 0;
	}

	if (!find(site, domain)) {
		if (cpu >= nr_cpu_ids || !plan->may_claim)
			return 0;
		ret = pcm_pmu_event_cpu(site->pmu->name, &plan->requests[0].spec,
					cpu);
		if (ret < 0)
			return ret == -ENOMEM ? ret : 0;
		if (!pcm_box_add(domain, site->pmu->name, site->box, site->part,
				 index_of(site, domain)))
			return -ENOMEM;
	}
	site->exists = true;
	return 0;
}

/* Sockets may differ in their slices and links, but not in their channels. */
static bool must_exist(const struct site *site)
{
	return site->exists && kind_of(site) == PCM_KIND_CHANNEL &&
	       !(site->box->flags & PCM_BOX_NUMBERED_ACROSS);
}

static int claim(struct pcm_plan *plan, struct site *site,
		 struct pcm_domain *domain)
{
	struct pcm_instance *instance = find(site, domain);
	bool sampled = pcm_first_online(domain->cpus, &plan->settings->cpus) <
		       nr_cpu_ids;

	request_site(plan, site);
	if (instance)
		return pcm_plan_target(plan, instance) ? 0 :
		       pcm_claim(plan, instance);

	if (sampled)
		pcm_drop_events(plan, PCM_REASON_NO_DEVICE);
	if (!sampled || must_exist(site))
		pcm_leave_out(plan, domain->package->instance, BIT(kind_of(site)));
	return 0;
}

/* A PMU that the CPU tables lack gets one instance a die, even if it has more. */
static bool is_unnamed_cache(const struct site *site,
			     const struct pcm_domain *domain)
{
	return !site->box && domain->scope == PCM_SCOPE_LLC && domain->rank &&
	       pcm_pmu_traits(site->pmu->name) & PCM_PMU_PER_LLC;
}

static int in_each_domain(struct pcm_plan *plan, struct site *site,
			  int (*step)(struct pcm_plan *, struct site *,
				      struct pcm_domain *))
{
	u8 scope = site->box ? site->box->scope : PCM_SCOPE_DIE;
	struct pcm_domain *package, *part;
	int err = 0;

	list_for_each_entry(package, &pcm_domains, node) {
		if (scope == PCM_SCOPE_PACKAGE)
			err = err ?: step(plan, site, package);
		list_for_each_entry(part, &package->parts, node) {
			if (part->scope == scope)
				err = err ?: step(plan, site, part);
			else if (is_unnamed_cache(site, part))
				pcm_leave_out(plan, package->instance,
					      BIT(PCM_KIND_PMU));
		}
	}
	return err;
}

static int plan_site(struct pcm_plan *plan, const struct pcm_pmu *pmu,
		     const struct pcm_box *box, u8 part)
{
	struct site site = { .pmu = pmu, .box = box, .part = part };

	request_site(plan, &site);
	if (!plan->nr_requests)
		return 0;
	return in_each_domain(plan, &site, discover) ?:
	       in_each_domain(plan, &site, claim);
}

static bool driver_knows_machine(void)
{
	const struct pcm_pmu *pmu;

	pcm_for_each_pmu(pmu)
		if (pcm_pmu_is_uncore(pmu->name) &&
		    !(pcm_pmu_traits(pmu->name) & PCM_PMU_UNNAMED))
			return true;
	return false;
}

static enum pcm_reason why_no_pmu(const struct pcm_box *box)
{
	/* Firmware can hide a device, but not a box in the CPU's own registers. */
	bool can_be_hidden = !(box->flags & PCM_BOX_READBACK);

	if (pcm_pmu_is_core(box->pmu))
		return PCM_REASON_NO_PMU;
	if (box->flags & PCM_BOX_OPTIONAL && !pcm_uncore_removals && driver_knows_machine())
		return PCM_REASON_NOT_FITTED;
	if (pcm_uncore_removals || (can_be_hidden && driver_knows_machine()))
		return PCM_REASON_NO_DEVICE;
	return pcm_is_virtual() ? PCM_REASON_HYPERVISOR : PCM_REASON_NO_DRIVER;
}

static int plan_row(struct pcm_plan *plan, const struct pcm_box *box)
{
	const struct pcm_pmu *pmu;
	unsigned int part;
	int err = 0;

	if (!nr_pmus(box) || pcm_uncore_removals) {
		pcm_requests_clear(plan);
		pcm_request_box(plan, box, 0);
		pcm_drop_events(plan, why_no_pmu(box));
		return 0;
	}
	pcm_for_each_pmu(pmu)
		for (part = 0; part < nr_parts(box); part++)
			if (!err && is_pmu_of(box, pmu) && !is_phantom(box, pmu))
				err = plan_site(plan, pmu, box, part);
	return err;
}

int pcm_plan_boxes(struct pcm_plan *plan)
{
	const struct pcm_box *box;
	const struct pcm_pmu *pmu;
	int err = 0;

	for_each_box(box)
		if (!err && is_in_use(box))
			err = plan_row(plan, box);
	pcm_for_each_pmu(pmu)
		if (!err && !pcm_uncore_removals && !row_for_events(pmu))
			err = plan_site(plan, pmu, NULL, 0);
	return err;
}
