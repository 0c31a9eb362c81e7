// SPDX-License-Identifier: GPL-2.0
/* Starts, extends and stops samplers. */
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "base/lock.h"
#include "sampler/plan.h"
#include "sampler/recovery.h"
#include "sampler/sampler.h"
#include "engine/timer.h"
#include "engine/set.h"

/* sysfs ends its first window after this, if its interval is longer. */
#define EARLY_WINDOW_NS	(100 * NSEC_PER_MSEC)

DEFINE_MUTEX(pcm_mutex);	/* see lock.h */
LIST_HEAD(pcm_samplers);

/* The caller fills in the settings. */
struct pcm_sampler *pcm_sampler_alloc(enum pcm_role role)
{
	struct pcm_sampler *sampler;

	sampler = kvzalloc(sizeof(*sampler), GFP_KERNEL_ACCOUNT);
	if (!sampler)
		return NULL;
	INIT_LIST_HEAD(&sampler->node);
	INIT_LIST_HEAD(&sampler->taps);
	sampler->role = role;
	if (role == PCM_ROLE_SYSFS)
		strscpy(sampler->owner, "sysfs", sizeof(sampler->owner));
	else
		scnprintf(sampler->owner, sizeof(sampler->owner), "pid %d",
			  task_tgid_nr(current));
	return sampler;
}

static void free_taps(struct list_head *taps)
{
	struct pcm_tap *tap, *next;

	list_for_each_entry_safe(tap, next, taps, node)
		pcm_tap_free(tap);
	INIT_LIST_HEAD(taps);
}

/* Plans the taps that @sampler lacks, and gives them rings. All or none. */
static int prepare_taps(struct pcm_sampler *sampler, struct list_head *taps,
			struct pcm_error *error)
{
	struct pcm_tap *tap;
	int err;

	err = pcm_plan(sampler, taps, error) ?:
	      pcm_quota_size_rings(sampler, taps, error);
	list_for_each_entry(tap, taps, node) {
		if (err)
			break;
		tap->sampler = sampler;
		tap->interval_ns = sampler->settings.interval_ns;
		tap->keeps_latest = sampler->role == PCM_ROLE_SYSFS;
		err = pcm_tap_alloc_ring(tap, sampler->ring_ticks);
	}
	if (!err)
		return 0;

	list_for_each_entry(tap, taps, node)
		pcm_leave_out(tap->instance->parent, BIT(tap->instance->kind));
	free_taps(taps);
	return err;
}

static void publish_taps(struct pcm_sampler *sampler, struct list_head *taps)
{
	struct pcm_tap *tap, *next;

	list_for_each_entry_safe(tap, next, taps, node) {
		tap->id = sampler->nr_taps++;
		tap->incomplete = tap->instance->left_out;
		sampler->ring_bytes += pcm_tap_ring_bytes(tap,
							  sampler->ring_ticks);
		if (tap->unit)
			pcm_tick_add_tap(tap);
		list_del(&tap->node);
		list_add_tail_rcu(&tap->node, &sampler->taps);
	}
	pcm_for_each_tap(tap, sampler)
		WRITE_ONCE(tap->incomplete, tap->instance->left_out);
	/* The taps first, for pcm_sampler_generation() */
	smp_store_release(&sampler->generation, sampler->generation + 1);
}

static bool has_early_window(const struct pcm_sampler *sampler)
{
	return sampler->role == PCM_ROLE_SYSFS &&
	       sampler->settings.interval_ns > EARLY_WINDOW_NS;
}

/* When the sysfs sampler can be handed over to */
u64 pcm_sampler_first_window_ns(const struct pcm_sampler *sampler)
{
	if (has_early_window(sampler))
		return sampler->start_ns + EARLY_WINDOW_NS;
	return sampler->first_tick * sampler->settings.interval_ns;
}

/* The first window on the grid is at least half an interval long. */
static void choose_first_tick(struct pcm_sampler *sampler)
{
	u64 interval = sampler->settings.interval_ns;
	bool early = has_early_window(sampler);
	u64 earliest;

	sampler->start_ns = ktime_get_ns();
	sampler->start_real_ns = ktime_get_real_ns();
	earliest = sampler->start_ns + (early ? EARLY_WINDOW_NS : 0);

	if (sampler->role == PCM_ROLE_RESTRICTED) {
		sampler->first_tick = earliest / interval + 1;
		sampler->opening_tick = sampler->first_tick;
	} else {
		sampler->first_tick = (earliest + interval / 2) / interval + 1;
		sampler->opening_tick = sampler->first_tick - 1 - early;
	}
}

/* After a failure the sampler can only be freed, and nothing else has changed. */
int pcm_sampler_start(struct pcm_sampler *sampler, struct pcm_error *error)
{
	bool restricted = sampler->role == PCM_ROLE_RESTRICTED;
	struct pcm_tap *tap;
	LIST_HEAD(taps);
	int err;

	lockdep_assert_held(&pcm_mutex);

	if (pcm_suspended)
		return pcm_refuse(error, -EBUSY, "the machine is suspending");
	err = pcm_quota_admit(sampler, error);
	if (!err && !restricted)
		err = pcm_rescan();
	if (!err)
		err = prepare_taps(sampler, &taps, error);
	if (err)
		return err;

	publish_taps(sampler, &taps);
	list_add_tail(&sampler->node, &pcm_samplers);
	choose_first_tick(sampler);

	/* A restricted reader sees no reading that is off the grid. */
	sampler->request = restricted ? PCM_REQUEST_AIM : PCM_REQUEST_OPEN;
	sampler->request_tick = sampler->opening_tick;
	pcm_for_each_tap(tap, sampler)
		tap->next_tick = sampler->first_tick;
	pcm_tick_request(sampler, NULL);
	return 0;
}

/* Adds the instances that have appeared. Each starts with a gap. */
int pcm_sampler_grow(struct pcm_sampler *sampler)
{
	struct pcm_error error;
	struct pcm_tap *tap;
	LIST_HEAD(taps);
	int err;

	if (sampler->stopped)
		return 0;
	/* If it fails, the sums that lack them are at least marked as partial. */
	err = prepare_taps(sampler, &taps, &error);
	list_for_each_entry(tap, &taps, node) {
		tap->joined_tick = ktime_get_ns() / tap->interval_ns + 1;
		if (tap->unit) {
			pcm_tap_open_idle(tap);
			/* A shared counter's past is not this sampler's. */
			pcm_tap_mark_idle(tap);
			memcpy(tap->seen, tap->mark, tap->slot_size);
			pcm_tap_resume(tap);
		}
	}
	publish_taps(sampler, &taps);
	return err;
}

static void finish(struct pcm_sampler *sampler)
{
	struct pcm_tap *tap;

	pcm_for_each_tap(tap, sampler) {
		if (tap->unit)
			pcm_tick_remove_tap(tap);
		/* Another sampler may have been waiting for a CPU of its own. */
		if (tap->unit && pcm_unit_has_paused_taps(tap->unit))
			pcm_repair_rescan();
		pcm_tap_release(tap);
	}
	/* The last snapshots first, for pcm_sampler_stopped() */
	smp_store_release(&sampler->stopped, true);
	if (sampler->wait)
		wake_up_interruptible_all(sampler->wait);
}

/* Ends the last window, and releases the counters. The snapshots stay. */
void pcm_sampler_stop(struct pcm_sampler *sampler)
{
	lockdep_assert_held(&pcm_mutex);

	if (sampler->stopped)
		return;
	if (sampler->role != PCM_ROLE_RESTRICTED) {
		sampler->request = PCM_REQUEST_CLOSE;
		pcm_tick_request(sampler, NULL);
	}
	finish(sampler);
}

static void await_first_window(const struct pcm_sampler *sampler)
{
	const struct pcm_tap *tap;

	pcm_for_each_tap(tap, sampler)
		while (tap->unit && !pcm_tap_is_paused(tap) &&
		       !tap->resumed_at && pcm_tap_head(tap) < 2)
			usleep_range(50, 100);
}

/**
 * pcm_sampler_hand_over() - replace the sysfs sampler
 * @old: is stopped; may be NULL
 * @new: has run up to pcm_sampler_first_window_ns(); may be NULL
 *
 * Their marks come from the same reads, so that running totals can go on from
 * one to the other with no count lost or repeated. With no @old, they go on
 * from where @new opened.
 */
void pcm_sampler_hand_over(struct pcm_sampler *old, struct pcm_sampler *new)
{
	if (!new) {
		if (old)
			pcm_sampler_stop(old);
		return;
	}

	if (old)
		old->request = PCM_REQUEST_CLOSE;
	new->request = PCM_REQUEST_SAMPLE | PCM_REQUEST_AIM |
		       (old ? PCM_REQUEST_MARK : 0);
	new->request_tick = new->first_tick - 1;
	pcm_tick_request(new, old);
	if (old)
		finish(old);
	await_first_window(new);
}

void pcm_sampler_free(struct pcm_sampler *sampler)
{
	if (!sampler)
		return;
	pcm_lock();
	if (!sampler->stopped)
		finish(sampler);
	list_del(&sampler->node);
	free_taps(&sampler->taps);
	pcm_unlock();
	kvfree(sampler);
}
