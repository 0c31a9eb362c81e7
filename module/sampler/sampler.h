/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_SAMPLER_H
#define PCM_SAMPLER_SAMPLER_H

#include <linux/wait.h>

#include "sampler/settings.h"
#include "sampler/target.h"

/**
 * struct pcm_policy - how the samplers of one sort of consumer behave
 * @quota: the limits that they count against; NULL for none
 * @early_window_ns: if not 0 and less than the interval, the first window ends
 *	after this long, at pcm_sampler_hand_over()
 * @weight: when samplers want different CPUs to read a counter set that they
 *	share, the CPU with the greatest sum of weights does
 * @may_claim: they may program counters; others only share what is counting
 * @within_defaults: they are stopped when the default settings no longer cover
 *	theirs
 * @on_grid_only: they take no snapshot between ticks, at a start or a stop
 * @overwrites: a full ring loses its oldest snapshot instead of the newest
 * @takes_over: a new one replaces the old one, and may have its counters
 */
struct pcm_policy {
	const struct pcm_quota *quota;
	u64 early_window_ns;
	unsigned int weight;
	bool may_claim;
	bool within_defaults;
	bool on_grid_only;
	bool overwrites;
	bool takes_over;
};

/**
 * struct pcm_sampler - an interval, counters, CPUs and one consumer
 * @node: in pcm_samplers, once it has started
 * @targets: parents first; the consumer walks it unlocked, so it only grows
 * @nr_targets: entries in @targets
 * @generation: changes after targets are added, or their incomplete masks change
 * @policy: the consumer's
 * @closing: its last snapshots have been asked for, so it gains no target
 * @stopped: no more snapshots will come, and the counters are released
 * @opening_tick: the tick of the first snapshots
 * @first_tick: the first grid point that is sampled
 * @start_ns: CLOCK_MONOTONIC at the start
 * @start_real_ns: CLOCK_REALTIME at the start
 * @ring_ticks: the slots of each ring; before the start, 0 for the default
 * @ring_usages: those of each splitter's ring
 * @ring_bytes: of all its rings
 * @wait: woken when it stops; may be NULL
 * @holds_probes: it splits, and has not stopped
 * @reader: if it splits, the process that started it
 * @reader_since_ns: and when
 * @reasons: for each quantity, the &enum pcm_reason for which it was left out
 * @owner: for messages
 * @settings: constant once it has started
 *
 * The consumer fills in @ring_ticks, @wait, @owner and @settings. From the start
 * on, changes are made under pcm_mutex.
 */
struct pcm_sampler {
	struct list_head node;
	struct list_head targets;
	unsigned int nr_targets;
	unsigned int generation;
	const struct pcm_policy *policy;
	bool closing;
	bool stopped;
	s64 opening_tick;
	s64 first_tick;
	u64 start_ns;
	u64 start_real_ns;
	unsigned int ring_ticks;
	unsigned int ring_usages;
	size_t ring_bytes;
	wait_queue_head_t *wait;
	bool holds_probes;
	pid_t reader;
	u64 reader_since_ns;
	u8 reasons[PCM_NR_QUANTITIES];
	char owner[16];
	struct pcm_settings settings;
};

extern struct list_head pcm_samplers;

#define pcm_for_each_sampler(sampler) \
	list_for_each_entry(sampler, &pcm_samplers, node)
#define pcm_for_each_target(target, sampler) \
	list_for_each_entry_lockless(target, &(sampler)->targets, node)

static inline unsigned int pcm_sampler_generation(const struct pcm_sampler *s)
{
	/* Pairs with publish_targets(). */
	return smp_load_acquire(&s->generation);
}

static inline bool pcm_sampler_stopped(const struct pcm_sampler *sampler)
{
	/* Pairs with pcm_sampler_halt(). */
	return smp_load_acquire(&sampler->stopped);
}

/* These need pcm_lock(). */
int pcm_sampler_start(struct pcm_sampler *sampler, struct pcm_error *error);
int pcm_sampler_grow(struct pcm_sampler *sampler);
void pcm_sampler_halt(struct pcm_sampler *sampler);

/* These are for the consumer, one call at a time, without pcm_lock(). */
struct pcm_sampler *pcm_sampler_alloc(const struct pcm_policy *policy);
void pcm_sampler_await_snapshots(const struct pcm_sampler *sampler);
void pcm_sampler_await_first_window(const struct pcm_sampler *sampler);
void pcm_sampler_hand_over(struct pcm_sampler *old, struct pcm_sampler *new);
bool pcm_sampler_lost_smt(const struct pcm_sampler *sampler);
void pcm_sampler_stop(struct pcm_sampler *sampler);
void pcm_sampler_free(struct pcm_sampler *sampler);

#endif /* PCM_SAMPLER_SAMPLER_H */
