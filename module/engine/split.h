/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Splits a CPU's counts among their owners: cgroups or processes, idle, and
 * "other" for what cannot be told apart. Each change of owner reads the counters,
 * and a snapshot ends the window with its own readings, so the parts add up.
 */
#ifndef PCM_ENGINE_SPLIT_H
#define PCM_ENGINE_SPLIT_H

#include <linux/percpu.h>

#include "compat/cgroup.h"
#include "engine/throttle.h"

/**
 * struct pcm_usage - what one owner has counted in one window
 * @cgroup: a reference, so that it can be named after its removal; or NULL
 * @record: all but the head and the cgroup's slot
 */
struct pcm_usage {
	struct cgroup *cgroup;
	struct pcm_usage_record record;
};

/**
 * struct pcm_owner_key - what a switch compares
 * @cgroup: NULL for the idle task
 * @pid: 0 unless processes are told apart
 */
struct pcm_owner_key {
	struct cgroup *cgroup;
	pid_t pid;
};

/**
 * struct pcm_split_column - one of a subscription's counters that is split
 * @total: of the counter, up to which it has been given out
 * @index: among the subscription's
 */
struct pcm_split_column {
	u64 total;
	unsigned int index;
};

/**
 * struct pcm_splitter - splits some counters of one CPU's subscription
 * @next: on that CPU, while it is @watching
 * @key: of the task that runs
 * @pid_mask: all ones if processes are told apart, else 0
 * @usage: that of @key; NULL until the first snapshot
 * @since_ns: when @usage was last added to
 * @counters: those of @columns
 * @readings: room for theirs
 * @nr_columns: entries in @columns
 * @watching: it follows the CPU's switches
 * @reader: the process whose descendants are marked
 * @reader_since_ns: older tasks are not
 * @sub: its owner
 * @throttle: the CPU's
 * @index: positions in @ring, by the hash of a key; one from before @first is free
 * @ring: usages. A window starts with idle and "other", and is never moved or
 *	cleared, so a tick costs the same for any number of owners.
 * @size: of a usage
 * @mask: entries in @ring and in @index, less one
 * @first: the position at which the open window starts
 * @head: usages begun so far
 * @tail: usages consumed so far; the only field that the consumer writes
 * @columns: in the order of the subscription's
 *
 * While it is @watching, only its CPU touches it, with interrupts off.
 */
struct pcm_splitter {
	struct pcm_splitter *next;
	struct pcm_owner_key key;
	pid_t pid_mask;
	struct pcm_usage *usage;
	u64 since_ns;
	struct pcm_counter **counters;
	struct pcm_reading *readings;
	u8 nr_columns;
	bool watching;
	pid_t reader;
	u64 reader_since_ns;
	struct pcm_subscription *sub;
	struct pcm_throttle *throttle;
	u32 *index;
	void *ring;
	u32 size;
	u32 mask;
	u32 first;
	u32 head;

	u32 tail ____cacheline_aligned;
	struct pcm_split_column columns[] ____cacheline_aligned;
};

/* The first that is watching */
DECLARE_PER_CPU(struct pcm_splitter *, pcm_splitters);

static __always_inline struct pcm_owner_key pcm_key_of(const struct pcm_splitter *splitter,
						       struct task_struct *task)
{
	return (struct pcm_owner_key){
		task->tgid ? task_dfl_cgroup(task) : NULL, task->tgid & splitter->pid_mask
	};
}

static __always_inline bool pcm_splitter_owns(const struct pcm_splitter *splitter,
					      struct task_struct *task)
{
	struct pcm_owner_key key = pcm_key_of(splitter, task);

	return key.cgroup == splitter->key.cgroup && key.pid == splitter->key.pid;
}

/* usage.c: the ring */
struct pcm_splitter *pcm_splitter_alloc(struct pcm_subscription *sub);
void pcm_splitter_add_column(struct pcm_splitter *splitter, unsigned int index);
size_t pcm_splitter_ring_bytes(const struct pcm_splitter *splitter, unsigned int nr_usages);
int pcm_splitter_alloc_ring(struct pcm_splitter *splitter, unsigned int nr_usages);
void pcm_splitter_free(struct pcm_splitter *splitter);
bool pcm_splitter_has_room(const struct pcm_splitter *splitter);
void pcm_usage_open_window(struct pcm_splitter *splitter);
struct pcm_usage *pcm_usage_of_other(struct pcm_splitter *splitter, u8 why);
struct pcm_usage *pcm_usage_find(struct pcm_splitter *splitter, struct task_struct *task);
const struct pcm_usage *pcm_usage_peek(const struct pcm_splitter *splitter);
void pcm_usage_consume(struct pcm_splitter *splitter);

/* A thread that has been released may have outlived its leader. Returns NULL then. */
static inline const struct task_struct *pcm_leader_of(const struct task_struct *task)
{
	return pid_alive(task) || task->pid == task->tgid ? READ_ONCE(task->group_leader) : NULL;
}

/* split.c: on its CPU with interrupts off, or while it is not watching */
void pcm_splitter_settle(struct pcm_splitter *splitter, const struct pcm_snapshot *snapshot);
void pcm_splitter_cut(struct pcm_splitter *splitter, const struct pcm_snapshot *snapshot);

/* These only on its CPU, with interrupts off */
void pcm_splitter_watch(struct pcm_splitter *splitter, u64 now);
void pcm_splitter_unwatch(struct pcm_splitter *splitter);
void pcm_splitter_leave(struct pcm_splitter *splitter);
void pcm_splitters_hand_to(struct pcm_splitter *first, struct task_struct *task,
			   bool switching);

#endif /* PCM_ENGINE_SPLIT_H */
