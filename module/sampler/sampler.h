/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_H
#define PCM_SAMPLER_H

#include <linux/rculist.h>
#include <linux/wait.h>

#include "metrics/metrics.h"
#include "sampler/settings.h"
#include "engine/subscription.h"

/* The snapshots that the sysfs sampler keeps of each instance */
#define PCM_HISTORY_TICKS	16

enum pcm_role {
	PCM_ROLE_SYSFS,
	PCM_ROLE_DEVICE,
	PCM_ROLE_RESTRICTED,	/* a device reader without CAP_PERFMON */
};

/**
 * struct pcm_sampler - an interval, counters, CPUs and one consumer
 * @node: in pcm_samplers, once it has started
 * @taps: parents first; consumers walk it without a lock, so it only grows
 * @nr_taps: entries in @taps
 * @generation: changes after taps are added, or their incomplete masks change
 * @role: &enum pcm_role
 * @stopped: no more snapshots will come, and the counters are released
 * @request: of &enum pcm_request, during pcm_tick_request()
 * @request_tick: the tick that the requested snapshot stands for
 * @opening_tick: the tick of the first snapshots
 * @first_tick: the first grid point that is sampled
 * @start_ns: CLOCK_MONOTONIC at the start
 * @start_real_ns: CLOCK_REALTIME at the start
 * @ring_ticks: the slots of each ring; before the start, 0 for the default
 * @ring_bytes: of all its rings
 * @wait: woken when it stops; may be NULL
 * @reasons: for each quantity, the &enum pcm_reason for which it was left out
 * @owner: for messages
 * @settings: constant once it has started
 *
 * All is under pcm_mutex, except as noted.
 */
struct pcm_sampler {
	struct list_head node;
	struct list_head taps;
	unsigned int nr_taps;
	unsigned int generation;
	u8 role;
	bool stopped;
	u8 request;
	s64 request_tick;
	s64 opening_tick;
	s64 first_tick;
	u64 start_ns;
	u64 start_real_ns;
	unsigned int ring_ticks;
	size_t ring_bytes;
	wait_queue_head_t *wait;
	u8 reasons[PCM_NR_QUANTITIES];
	char owner[16];
	struct pcm_settings settings;
};

extern struct list_head pcm_samplers;

#define pcm_for_each_tap(tap, sampler) \
	list_for_each_entry_lockless(tap, &(sampler)->taps, node)

static inline unsigned int pcm_sampler_generation(const struct pcm_sampler *s)
{
	/* Pairs with publish_taps(). */
	return smp_load_acquire(&s->generation);
}

static inline bool pcm_sampler_stopped(const struct pcm_sampler *sampler)
{
	/* Pairs with finish(). */
	return smp_load_acquire(&sampler->stopped);
}

struct pcm_sampler *pcm_sampler_alloc(enum pcm_role role);
void pcm_sampler_free(struct pcm_sampler *sampler);
u64 pcm_sampler_first_window_ns(const struct pcm_sampler *sampler);

/* These need pcm_lock(). */
int pcm_sampler_start(struct pcm_sampler *sampler, struct pcm_error *error);
int pcm_sampler_grow(struct pcm_sampler *sampler);
void pcm_sampler_stop(struct pcm_sampler *sampler);
void pcm_sampler_hand_over(struct pcm_sampler *old, struct pcm_sampler *new);

/* quota.c, under pcm_mutex */
int pcm_quota_admit(const struct pcm_sampler *sampler, struct pcm_error *error);
int pcm_quota_size_rings(struct pcm_sampler *sampler, struct list_head *taps,
			 struct pcm_error *error);

#endif /* PCM_SAMPLER_H */
