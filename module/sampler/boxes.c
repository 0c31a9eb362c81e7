// SPDX-License-Identifier: GPL-2.0
/* Plans the uncore: finds the boxes that each PMU has, and numbers them. */
#include "hw/machine.h"
#include "sampler/plan.h"
#include "sampler/recovery.h"
#include "engine/set.h"

/* One of the instances that a PMU has in each domain */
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

/* One more than the highest N among its PMUs; 0 if it has none */
static unsigned int nr_pmus(const struct pcm_box *box)
{
	const struct pcm_pmu *pmu;
	unsigned int count = 0;

	pcm_for_each_pmu(pmu)
		if (is_pmu_of(box, pmu))
			count = pmu->number + 1;
	return count;
}

static bool is_in_use(const struct pcm_box *box)
{
	return !(box->flags & PCM_BOX_FALLBACK) || !nr_pmus(box - 1);
}

/* The row whose instances are the boxes of @pmu, and so take its raw events */
static const struct pcm_box *row_for_events(const struct pcm_pmu *pmu)
{
	const struct pcm_box *box;

	for_each_box(box)
		if (is_pmu_of(box, pmu) && is_in_use(box) &&
		    nr_parts(box) == 1 && !(box->flags & PCM_BOX_ROTATED))
			return box;
	return NULL;
}

static u8 kind_of(const struct site *site)
{
	return site->box ? site->box->kind : PCM_KIND_PMU;
}

static void wish_site(struct pcm_plan *plan, const struct site *site)
{
	pcm_wish_reset(plan);
	if (site->box)
		pcm_wish_box(plan, site->box, site->part);
	if (pcm_pmu_is_uncore(site->pmu->name) &&
	    site->box == row_for_events(site->pmu))
		pcm_wish_events(plan, site->pmu->name);
}

/* Numbers follow the hardware, and leave a hole where a box is absent. */
static unsigned int index_of(const struct site *site,
			     const struct pcm_domain *domain)
{
	const struct pcm_box *box = site->box;
	const struct pcm_instance *other;
	unsigned int rank, earlier = 0;

	if (!box)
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
	int reader;

	if (!find(site, domain)) {
		if (cpu >= nr_cpu_ids || !pcm_plan_may_claim(plan))
			return 0;
		reader = pcm_pmu_reader(site->pmu->name, &plan->wishes[0].spec,
					cpu);
		if (reader < 0)
			return reader == -ENOMEM ? reader : 0;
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

	wish_site(plan, site);
	if (instance)
		return instance->tap ? 0 : pcm_claim(plan, instance);

	if (sampled)
		pcm_wish_drop_events(plan, PCM_REASON_NO_DEVICE);
	if (!sampled || must_exist(site))
		pcm_leave_out(domain->package->instance, BIT(kind_of(site)));
	return 0;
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
			/* Without a row, only a die's first L3 has a name. */
			else if (part->scope == PCM_SCOPE_LLC && part->rank &&
				 !site->box && !strcmp(site->pmu->name, "amd_l3"))
				pcm_leave_out(package->instance,
					      BIT(PCM_KIND_PMU));
		}
	}
	return err;
}

static int plan_site(struct pcm_plan *plan, const struct pcm_pmu *pmu,
		     const struct pcm_box *box, u8 part)
{
	struct site site = { .pmu = pmu, .box = box, .part = part };

	wish_site(plan, &site);
	if (!plan->nr_wishes)
		return 0;
	return in_each_domain(plan, &site, discover) ?:
	       in_each_domain(plan, &site, claim);
}

static enum pcm_reason why_no_pmu(const struct pcm_box *box)
{
	const struct pcm_pmu *pmu;

	if (pcm_pmu_is_core(box->pmu))
		return PCM_REASON_NO_PMU;
	pcm_for_each_pmu(pmu)
		if (pcm_pmu_is_uncore(pmu->name))
			return PCM_REASON_NO_DEVICE;
	return pcm_is_virtual() ? PCM_REASON_HYPERVISOR : PCM_REASON_NO_DRIVER;
}

static int plan_row(struct pcm_plan *plan, const struct pcm_box *box)
{
	const struct pcm_pmu *pmu;
	unsigned int part;
	int err = 0;

	if (!nr_pmus(box) || pcm_boxes_held) {
		pcm_wish_reset(plan);
		pcm_wish_box(plan, box, 0);
		pcm_wish_drop_events(plan, why_no_pmu(box));
		return 0;
	}
	pcm_for_each_pmu(pmu)
		for (part = 0; part < nr_parts(box); part++)
			if (!err && is_pmu_of(box, pmu))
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
		if (!err && !pcm_boxes_held && !row_for_events(pmu))
			err = plan_site(plan, pmu, NULL, 0);
	return err;
}
