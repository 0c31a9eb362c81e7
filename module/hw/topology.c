// SPDX-License-Identifier: GPL-2.0
/* The topology: every part of the machine that has been seen, and its name. */
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/topology.h>

#include "base/lock.h"
#include "compat/compat.h"
#include "hw/machine.h"
#include "hw/topology.h"

/* Where each die numbers its cores from 0, names are this far apart by die. */
#define CORES_PER_DIE	256

LIST_HEAD(pcm_instances);
LIST_HEAD(pcm_domains);
unsigned int pcm_nr_instances;

static DEFINE_PER_CPU(struct pcm_instance *, cpu_instances);

struct pcm_instance *pcm_total_instance(void)
{
	return list_first_entry(&pcm_instances, struct pcm_instance, node);
}

/* NULL for a CPU that no scan has found online */
struct pcm_instance *pcm_cpu_instance(unsigned int cpu)
{
	return per_cpu(cpu_instances, cpu);
}

/* The socket, or the die, whose package registers @cpu reads */
struct pcm_instance *pcm_package_instance(unsigned int cpu)
{
	const struct pcm_domain *core = pcm_cpu_instance(cpu)->domain;

	return core->die->instance ?: core->package->instance;
}

unsigned int pcm_instance_die(const struct pcm_instance *instance)
{
	const struct pcm_domain *domain = instance->domain;

	return domain && domain->die ? domain->die->rank : 0;
}

/* The first online CPU in both masks, or nr_cpu_ids */
unsigned int pcm_first_online(const struct cpumask *a, const struct cpumask *b)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, a, b)
		if (cpu_online(cpu))
			return cpu;
	return nr_cpu_ids;
}

static struct pcm_instance *add_instance(struct pcm_instance *parent, u8 kind,
					 unsigned int index,
					 struct pcm_domain *domain)
{
	struct pcm_instance *instance = kzalloc(sizeof(*instance), GFP_KERNEL);
	const char *word = pcm_kinds[kind].name;
	size_t size = sizeof(instance->name);

	if (!instance)
		return NULL;
	INIT_LIST_HEAD(&instance->children);
	INIT_LIST_HEAD(&instance->counter_sets);
	instance->id = pcm_nr_instances++;
	instance->parent = parent;
	instance->domain = domain;
	instance->cpus = domain ? domain->cpus : cpu_possible_mask;
	instance->kind = kind;
	instance->index = index;

	if (!parent)
		strscpy(instance->name, word, size);
	else if (pcm_kinds[kind].flags & PCM_KIND_GLOBAL)
		scnprintf(instance->name, size, "%s%u", word, index);
	else
		scnprintf(instance->name, size, "socket%d_%s%u",
			  domain->package->id, word, index);

	list_add_tail(&instance->node, &pcm_instances);
	if (parent)
		list_add_tail(&instance->sibling, &parent->children);
	return instance;
}

/* Finds or adds a domain, and puts @cpu in it. */
static struct pcm_domain *join_domain(struct pcm_domain *package,
				      struct pcm_domain *die, u8 scope, int id,
				      unsigned int cpu)
{
	struct list_head *list = package ? &package->parts : &pcm_domains;
	struct pcm_domain *domain;
	unsigned int rank = 0;

	list_for_each_entry(domain, list, node) {
		if (domain->scope != scope)
			continue;
		if (domain->id == id && (!die || domain->die == die))
			goto found;
		rank++;
	}

	domain = kzalloc(sizeof(*domain), GFP_KERNEL);
	if (!domain || !zalloc_cpumask_var(&domain->cpus, GFP_KERNEL)) {
		kfree(domain);
		return NULL;
	}
	INIT_LIST_HEAD(&domain->parts);
	domain->package = package ?: domain;
	domain->die = scope == PCM_SCOPE_DIE ? domain : die;
	domain->scope = scope;
	domain->id = id;
	domain->rank = rank;
	list_add_tail(&domain->node, list);
found:
	cpumask_set_cpu(cpu, domain->cpus);
	return domain;
}

static unsigned int core_index(const struct pcm_domain *core)
{
	const struct pcm_instance *other;

	list_for_each_entry(other, &core->package->instance->children, sibling)
		if (other->kind == PCM_KIND_CORE && other->index == core->id)
			return core->id + core->die->rank * CORES_PER_DIE;
	return core->id;
}

static int place_cpu(unsigned int cpu)
{
	struct pcm_domain *package, *die, *core;
	struct pcm_instance *instance;

	package = join_domain(NULL, NULL, PCM_SCOPE_PACKAGE,
			      topology_physical_package_id(cpu), cpu);
	if (package && !package->instance)
		package->instance = add_instance(pcm_total_instance(),
						 PCM_KIND_SOCKET, package->id,
						 package);
	if (!package || !package->instance)
		return -ENOMEM;

	die = join_domain(package, NULL, PCM_SCOPE_DIE, pcm_die_id(cpu), cpu);
	if (!die ||
	    !join_domain(package, die, PCM_SCOPE_LLC, pcm_llc_id(cpu), cpu))
		return -ENOMEM;

	core = join_domain(package, die, PCM_SCOPE_CORE, topology_core_id(cpu),
			   cpu);
	if (core && !core->instance)
		core->instance = add_instance(package->instance, PCM_KIND_CORE,
					      core_index(core), core);
	if (!core || !core->instance)
		return -ENOMEM;

	instance = add_instance(core->instance, PCM_KIND_CPU, cpu, core);
	if (!instance)
		return -ENOMEM;
	instance->cpus = cpumask_of(cpu);
	per_cpu(cpu_instances, cpu) = instance;
	return 0;
}

static bool has_several_dies(const struct pcm_domain *package)
{
	const struct pcm_domain *part;

	list_for_each_entry(part, &package->parts, node)
		if (part->scope == PCM_SCOPE_DIE && part->rank)
			return true;
	return false;
}

static int add_dies(struct pcm_domain *package)
{
	struct pcm_domain *die;

	if (!(pcm_model->flags & PCM_MODEL_PER_DIE) ||
	    !has_several_dies(package))
		return 0;
	list_for_each_entry(die, &package->parts, node) {
		if (die->scope != PCM_SCOPE_DIE || die->instance)
			continue;
		die->instance = add_instance(package->instance, PCM_KIND_DIE,
					     die->rank, die);
		if (!die->instance)
			return -ENOMEM;
	}
	return 0;
}

/* Adds the CPUs that are new. The kernel knows a CPU's place only while it is online. */
int pcm_topology_scan(void)
{
	struct pcm_domain *package;
	unsigned int cpu;
	int err;

	lockdep_assert_held(&pcm_mutex);

	for_each_online_cpu(cpu) {
		err = pcm_cpu_instance(cpu) ? 0 : place_cpu(cpu);
		if (err)
			return err;
	}
	list_for_each_entry(package, &pcm_domains, node) {
		err = add_dies(package);
		if (err)
			return err;
	}
	return 0;
}

struct pcm_instance *pcm_box_find(const struct pcm_domain *domain,
				  const char *pmu, u8 kind, u8 part)
{
	struct pcm_instance *box;

	list_for_each_entry(box, &domain->package->instance->children, sibling)
		if (box->domain == domain && box->kind == kind &&
		    box->part == part && !strcmp(box->pmu, pmu))
			return box;
	return NULL;
}

/* Unless @box, from the CPU tables, gives it a kind, the instance is named after @pmu. */
struct pcm_instance *pcm_box_add(struct pcm_domain *domain, const char *pmu,
				 const struct pcm_box *box, u8 part,
				 unsigned int index)
{
	struct pcm_instance *socket = domain->package->instance, *instance;

	instance = add_instance(socket, box ? box->kind : PCM_KIND_PMU, index,
				domain);
	if (!instance)
		return NULL;
	instance->box = box;
	instance->part = part;
	strscpy(instance->pmu, pmu, sizeof(instance->pmu));
	if (instance->kind != PCM_KIND_PMU)
		return instance;

	if (domain->die && has_several_dies(domain->package))
		scnprintf(instance->name, sizeof(instance->name), "%s_die%u_%s",
			  socket->name, domain->die->rank, pmu);
	else
		scnprintf(instance->name, sizeof(instance->name), "%s_%s",
			  socket->name, pmu);
	return instance;
}

static void free_domains(struct list_head *list)
{
	struct pcm_domain *domain, *next;

	list_for_each_entry_safe(domain, next, list, node) {
		free_domains(&domain->parts);
		free_cpumask_var(domain->cpus);
		kfree(domain);
	}
}

int pcm_topology_init(void)
{
	return add_instance(NULL, PCM_KIND_TOTAL, 0, NULL) ? 0 : -ENOMEM;
}

void pcm_topology_exit(void)
{
	struct pcm_instance *instance, *next;

	list_for_each_entry_safe(instance, next, &pcm_instances, node)
		kfree(instance);
	free_domains(&pcm_domains);
}
