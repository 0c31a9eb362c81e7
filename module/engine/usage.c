// SPDX-License-Identifier: GPL-2.0
/* A splitter's ring of usages, which is also the table of the open window. */
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/slab.h>

#include "engine/split.h"

/* Every window starts with these. */
enum { IDLE_USAGE, OTHER_USAGE, NR_FIXED_USAGES };

/* If they are all taken, an owner just gets a second usage. */
#define INDEX_TRIES	8
#define MAX_GENERATIONS	1024

/* It has room for all of @sub's counters, and splits none yet. */
struct pcm_splitter *pcm_splitter_alloc(struct pcm_subscription *sub)
{
	unsigned int count = sub->nr_counters;
	struct pcm_splitter *splitter;
	size_t size = struct_size(splitter, columns, count);

	splitter = kzalloc_node(size + count * (sizeof(*splitter->readings) + sizeof(void *)),
				GFP_KERNEL_ACCOUNT, cpu_to_node(sub->set->cpu));
	if (!splitter)
		return NULL;
	splitter->sub = sub;
	splitter->readings = (void *)splitter + size;
	splitter->counters = (void *)&splitter->readings[count];
	splitter->size = sizeof(struct pcm_usage);
	return splitter;
}

void pcm_splitter_add_column(struct pcm_splitter *splitter, unsigned int index)
{
	splitter->counters[splitter->nr_columns] = splitter->sub->counters[index];
	splitter->columns[splitter->nr_columns++].index = index;
	splitter->size += sizeof(u64);
}

size_t pcm_splitter_ring_bytes(const struct pcm_splitter *splitter, unsigned int nr_usages)
{
	return splitter ? pcm_allocated_bytes(nr_usages * (splitter->size + sizeof(u32))) : 0;
}

/* @nr_usages is a power of two. */
int pcm_splitter_alloc_ring(struct pcm_splitter *splitter, unsigned int nr_usages)
{
	splitter->ring = kvzalloc_node(pcm_splitter_ring_bytes(splitter, nr_usages),
				       GFP_KERNEL_ACCOUNT, cpu_to_node(splitter->sub->set->cpu));
	if (!splitter->ring)
		return -ENOMEM;
	splitter->index = splitter->ring + (size_t)nr_usages * splitter->size;
	splitter->mask = nr_usages - 1;
	return 0;
}

void pcm_splitter_free(struct pcm_splitter *splitter)
{
	if (!splitter)
		return;
	while (pcm_usage_peek(splitter))
		pcm_usage_consume(splitter);
	kvfree(splitter->ring);
	kfree(splitter);
}

static struct pcm_usage *usage_at(const struct pcm_splitter *splitter, u32 position)
{
	return splitter->ring + (size_t)(position & splitter->mask) * splitter->size;
}

static u32 nr_free(const struct pcm_splitter *splitter)
{
	/* Pairs with pcm_usage_consume(). */
	return splitter->mask + 1 - (splitter->head - smp_load_acquire(&splitter->tail));
}

/* Whether another window can be opened */
bool pcm_splitter_has_room(const struct pcm_splitter *splitter)
{
	return nr_free(splitter) >= NR_FIXED_USAGES;
}

static struct pcm_usage *append(struct pcm_splitter *splitter, enum pcm_owner owner)
{
	struct pcm_usage *usage = usage_at(splitter, splitter->head);
	unsigned int i;

	usage->cgroup = NULL;
	usage->record = (struct pcm_usage_record){
		.owner = owner, .nr_values = splitter->nr_columns
	};
	for (i = 0; i < splitter->nr_columns; i++)
		WRITE_ONCE(usage->record.values[i], 0);	/* memset() costs more */
	WRITE_ONCE(splitter->head, splitter->head + 1);
	return usage;
}

void pcm_usage_open_window(struct pcm_splitter *splitter)
{
	splitter->first = splitter->head;
	append(splitter, PCM_OWNER_IDLE);
	append(splitter, PCM_OWNER_OTHER);
}

/* @why is a PCM_USAGE_* flag, or 0. */
struct pcm_usage *pcm_usage_of_other(struct pcm_splitter *splitter, u8 why)
{
	struct pcm_usage *usage = usage_at(splitter, splitter->first + OTHER_USAGE);

	usage->record.flags |= why;
	return usage;
}

static bool descends_from_reader(const struct pcm_splitter *splitter,
				 const struct task_struct *leader)
{
	const struct task_struct *parent;
	unsigned int i;

	for (i = 0; i < MAX_GENERATIONS && leader && pid_alive(leader); i++) {
		if (leader->start_time < splitter->reader_since_ns)
			break;
		parent = rcu_dereference_sched(leader->real_parent);
		if (parent->tgid == splitter->reader)
			return true;
		leader = pcm_leader_of(parent);
	}
	return false;
}

/* Leaves room for the next window, so that this one can always be ended. */
static struct pcm_usage *add(struct pcm_splitter *splitter, const struct task_struct *leader,
			     u32 *entry)
{
	struct pcm_owner_key key = splitter->key;
	struct pcm_usage *usage;

	if (nr_free(splitter) <= NR_FIXED_USAGES || !cgroup_tryget(key.cgroup))
		return pcm_usage_of_other(splitter, PCM_USAGE_FULL);

	*entry = splitter->head;
	usage = append(splitter, key.pid ? PCM_OWNER_PROCESS : PCM_OWNER_CGROUP);
	usage->cgroup = key.cgroup;
	usage->record.pid = key.pid;
	if (leader) {
		usage->record.started_ns = leader->start_time;
		if (descends_from_reader(splitter, leader))
			usage->record.flags = PCM_USAGE_DESCENDANT;
	}
	return usage;
}

/* The usage of the splitter's key, which is that of @task, in the open window */
struct pcm_usage *pcm_usage_find(struct pcm_splitter *splitter, struct task_struct *task)
{
	struct pcm_owner_key key = splitter->key;
	const struct task_struct *leader = key.pid ? pcm_leader_of(task) : NULL;
	u32 start = splitter->first + NR_FIXED_USAGES, hash, *entry;
	struct pcm_usage *usage;
	unsigned int i;

	if (!key.cgroup)
		return usage_at(splitter, splitter->first + IDLE_USAGE);

	hash = hash_64((unsigned long)key.cgroup + key.pid, 32);
	for (i = 0; i < INDEX_TRIES; i++) {
		entry = &splitter->index[(hash + i) & splitter->mask];
		if (*entry - start >= splitter->head - start)
			break;
		usage = usage_at(splitter, *entry);
		if (usage->cgroup == key.cgroup && usage->record.pid == key.pid &&
		    (!leader || usage->record.started_ns == leader->start_time))
			return usage;
	}
	return add(splitter, leader, entry);
}

/*
 * The oldest that has not been consumed, if any. A window is complete once its
 * snapshot is in the subscription's ring, and the next one has been opened by then.
 */
const struct pcm_usage *pcm_usage_peek(const struct pcm_splitter *splitter)
{
	return splitter->tail == READ_ONCE(splitter->head) ? NULL :
	       usage_at(splitter, splitter->tail);
}

void pcm_usage_consume(struct pcm_splitter *splitter)
{
	struct cgroup *cgroup = usage_at(splitter, splitter->tail)->cgroup;

	if (cgroup)
		cgroup_put(cgroup);
	/* The usage is read before nr_free() offers it again. */
	smp_store_release(&splitter->tail, splitter->tail + 1);
}
