/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_TOPOLOGY_H
#define PCM_TOPOLOGY_H

#include <linux/cpumask.h>
#include <linux/list.h>

#include "hw/model.h"
#include "hw/pmu.h"
#include "metrics/metrics.h"

/**
 * struct pcm_domain - the CPUs of one package, die, L3 or core
 * @node: in pcm_domains, for a package; else in its package's @parts
 * @parts: of a package
 * @package: the package that holds it, or itself
 * @instance: the socket or core that it is, or its die if that has a name
 * @cpus: those that have ever been seen online
 * @id: the kernel's
 * @die: of a core
 * @rank: among the package's domains of the same scope, from 0
 * @scope: &enum pcm_scope
 */
struct pcm_domain {
	struct list_head node;
	struct list_head parts;
	struct pcm_domain *package;
	struct pcm_instance *instance;
	cpumask_var_t cpus;
	int id;
	struct pcm_domain *die;
	unsigned int rank;
	u8 scope;
};

/**
 * struct pcm_instance - a named part of the machine; it lasts until unloading
 * @node: in pcm_instances, parents first
 * @sibling: in its parent's @children
 * @children: instances
 * @counter_sets: a list for the engine to keep them in
 * @parent: NULL for the total
 * @domain: where it is; NULL for the total
 * @cpus: those that can read its counters
 * @core_type: of a CPU, once that is known
 * @box: the row of the CPU tables that made it, if any
 * @id: counts up from 0, so that other layers can keep data for each instance
 * @index: the number in its name
 * @part: which of the instances that its PMU serves
 * @kind: &enum pcm_kind
 * @seen_to_count: of a CPU, its PMU has passed pcm_core_pmu_is_stuck()
 * @name: in sysfs and in streams
 * @pmu: empty if it has none
 */
struct pcm_instance {
	struct list_head node;
	struct list_head sibling;
	struct list_head children;
	struct list_head counter_sets;
	struct pcm_instance *parent;
	struct pcm_domain *domain;
	const struct cpumask *cpus;
	const struct pcm_core_type *core_type;
	const struct pcm_box *box;
	unsigned int id;
	unsigned int index;
	u8 part;
	u8 kind;
	bool seen_to_count;
	char name[sizeof_field(struct pcm_instance_record, name)];
	char pmu[PCM_PMU_NAME_SIZE];
};

/* Under pcm_mutex */
extern struct list_head pcm_instances;
extern unsigned int pcm_nr_instances;
extern struct list_head pcm_domains;

int pcm_topology_init(void);
int pcm_topology_scan(void);
void pcm_topology_exit(void);

struct pcm_instance *pcm_total_instance(void);
struct pcm_instance *pcm_cpu_instance(unsigned int cpu);
struct pcm_instance *pcm_package_instance(unsigned int cpu);
unsigned int pcm_instance_die(const struct pcm_instance *instance);
unsigned int pcm_first_online(const struct cpumask *a, const struct cpumask *b);

struct pcm_instance *pcm_box_find(const struct pcm_domain *domain,
				  const char *pmu, u8 kind, u8 part);
struct pcm_instance *pcm_box_add(struct pcm_domain *domain, const char *pmu,
				 const struct pcm_box *box, u8 part,
				 unsigned int index);

static inline bool pcm_instance_is_box(const struct pcm_instance *instance)
{
	return pcm_kinds[instance->kind].flags & PCM_KIND_BOX;
}

#endif /* PCM_TOPOLOGY_H */
