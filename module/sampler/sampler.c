// SPDX-License-Identifier: GPL-2.0
/* Starts, extends and stops samplers. */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/topology.h>

#include "base/lock.h"
#include "base/worker.h"
#include "engine/command.h"
#include "engine/split.h"
#include "engine/timer.h"
#include "sampler/placement.h"
#include "sampler/plan.h"
#include "sampler/quota.h"
#include "sampler/splitting.h"

/* A change of the settings waits this long for a first window, and no longer. */
#define SLOW_BOX_PATIENCE_NS	(10 * NSEC_PER_SEC)

LIST_HEAD(pcm_samplers);

struct pcm_sampler *pcm_sampler_alloc(const struct pcm_policy *policy)
{
	struct pcm_sampler *sampler;

	sampler = kvzalloc(sizeof(*sampler), GFP_KERNEL_ACCOUNT);
	if (!sampler)
		return NULL;
	INIT_LIST_HEAD(&sampler->node);
	INIT_LIST_HEAD(&sampler->targets);
	sampler->policy = policy;
	return sampler;
}

/* Moves the new @targets of @plan to the timers and to the consumer. */
static void publish_targets(struct pcm_sampler *sampler,
			    const struct pcm_plan *plan,
			    struct list_head *targets)
{
	struct pcm_target *target, *next;

	list_for_each_entry_safe(target, next, targets, node) {
		target->id = sampler->nr_targets++;
		target->incomplete = pcm_plan_left_out(plan, target->instance);
		sampler->ring_bytes += pcm_subscription_ring_bytes(&target->sub,
								   sampler->ring_ticks);
		sampler->ring_bytes += pcm_splitter_ring_bytes(target->sub.splitter,
							       sampler->ring_usages);
		if (target->sub.set)
			pcm_timer_subscribe(&target->sub);
		list_del(&target->node);
		list_add_tail_rcu(&target->node, &sampler->targets);
	}
	pcm_for_each_target(target, sampler)
		WRITE_ONCE(target->incomplete,
			   pcm_plan_left_out(plan, target->instance));
	/* A consumer that sees the new generation sees the targets too. */
	smp_store_release(&sampler->generation, sampler->generation + 1);
}

/* Adds a target for each instance that lacks one: for all of them, or none. */
static int add_targets(struct pcm_sampler *sampler, struct pcm_error *error)
{
	struct pcm_plan *plan = pcm_plan_alloc(sampler, error);
	bool running = sampler->nr_targets;
	struct pcm_target *target;
	LIST_HEAD(targets);
	int err;

	err = plan ? pcm_plan_claim(plan, &targets) : -ENOMEM;
	if (running)
		list_for_each_entry(target, &targets, node)
			pcm_target_join_late(target);
	/* After a failure, this still marks a running sampler's sums as partial. */
	publish_targets(sampler, plan, &targets);
	kvfree(plan);
	return err;
}

/* The length of the first window if that ends before the first tick, else 0 */
static u64 early_window_ns(const struct pcm_sampler *sampler)
{
	u64 ns = sampler->policy->early_window_ns;

	return sampler->settings.interval_ns > ns ? ns : 0;
}

/* The first window that ends on the grid is at least half an interval long. */
static void choose_first_tick(struct pcm_sampler *sampler)
{
	u64 interval = sampler->settings.interval_ns;
	u64 early = early_window_ns(sampler), earliest;

	sampler->start_ns = ktime_get_ns();
	sampler->start_real_ns = ktime_get_real_ns();
	earliest = sampler->start_ns + early;

	if (sampler->policy->on_grid_only) {
		sampler->first_tick = earliest / interval + 1;
		sampler->opening_tick = sampler->first_tick;
	} else {
		sampler->first_tick = (earliest + interval / 2) / interval + 1;
		sampler->opening_tick = sampler->first_tick - (early ? 2 : 1);
	}
}

static void post_command(struct pcm_sampler *sampler, u8 command, s64 tick)
{
	struct pcm_target *target;

	pcm_for_each_target(target, sampler)
		if (target->sub.set)
			pcm_timer_post(&target->sub, command, tick);
}

/**
 * pcm_sampler_start() - claim counters, and begin the first window
 * @sampler: with its settings checked
 * @error: why it failed
 *
 * Call pcm_sampler_await_snapshots() next, once the lock has been dropped.
 *
 * Return: 0, or an error after which the sampler can only be freed.
 */
int pcm_sampler_start(struct pcm_sampler *sampler, struct pcm_error *error)
{
	const struct pcm_policy *policy = sampler->policy;
	struct pcm_target *target;
	int err;

	lockdep_assert_held(&pcm_mutex);

	if (pcm_suspended)
		return pcm_refuse(error, -EBUSY, "the machine is suspending");
	err = pcm_quota_admit(policy->quota, error);
	if (!err && policy->may_claim)
		err = pcm_rescan();
	if (!err)
		err = add_targets(sampler, error);
	if (err)
		return err;

	list_add_tail(&sampler->node, &pcm_samplers);
	choose_first_tick(sampler);
	/* The timers do not look at a subscription before its first command. */
	pcm_for_each_target(target, sampler)
		target->sub.next_tick = sampler->first_tick;
	post_command(sampler, policy->on_grid_only ? PCM_COMMAND_CONTINUE :
						     PCM_COMMAND_OPEN,
		     sampler->opening_tick);
	pcm_timer_send_commands();
	return 0;
}

/* Waits until the timers have taken the snapshots that were last asked for. */
void pcm_sampler_await_snapshots(const struct pcm_sampler *sampler)
{
	const struct pcm_target *target;

	pcm_for_each_target(target, sampler)
		pcm_command_wait(&target->sub);
}

/* Adds the instances that have appeared. */
int pcm_sampler_grow(struct pcm_sampler *sampler)
{
	struct pcm_error unused;

	if (sampler->closing || sampler->stopped)
		return 0;
	return add_targets(sampler, &unused);
}

/* Releases the counters with no last window. The snapshots so far stay. */
void pcm_sampler_halt(struct pcm_sampler *sampler)
{
	struct pcm_target *target;

	lockdep_assert_held(&pcm_mutex);

	if (sampler->stopped)
		return;
	pcm_for_each_target(target, sampler) {
		struct pcm_subscription *sub = &target->sub;

		if (!sub->set)
			continue;
		pcm_timer_unsubscribe(sub);
		/* The set may now move to a CPU that another sampler allows. */
		if (pcm_counter_set_has_paused(sub->set))
			pcm_worker_rescan();
		pcm_subscription_release(sub);
	}
	/* A consumer that sees this sees the last snapshots too. */
	smp_store_release(&sampler->stopped, true);
	if (sampler->wait)
		wake_up_interruptible_all(sampler->wait);
}

/* Whether all its second threads, and no other of its CPUs, have gone offline */
bool pcm_sampler_lost_smt(const struct pcm_sampler *sampler)
{
	bool has_second = false, only_first_online = true;
	const struct pcm_target *target;

	pcm_lock();
	pcm_for_each_target(target, sampler) {
		const struct pcm_instance *instance = target->instance;
		bool first;

		if (instance->kind != PCM_KIND_CPU)
			continue;
		first = instance->index == cpumask_first(instance->parent->cpus);
		has_second |= !first;
		only_first_online &= cpu_online(instance->index) == first;
	}
	pcm_unlock();
	return has_second && only_first_online;
}

static void sleep_until(ktime_t expires)
{
	do {
		set_current_state(TASK_UNINTERRUPTIBLE);
	} while (schedule_hrtimeout(&expires, HRTIMER_MODE_ABS));
}

static bool first_window_is_coming(const struct pcm_subscription *sub)
{
	return sub->nr_counters && !pcm_subscription_is_paused(sub) &&
	       !READ_ONCE(sub->resumed_at) && pcm_ring_head(&sub->ring) < 2;
}

/* Waits until pcm_sampler_hand_over() can leave @sampler with a window to show. */
void pcm_sampler_await_first_window(const struct pcm_sampler *sampler)
{
	u64 give_up_ns = ktime_get_ns() + SLOW_BOX_PATIENCE_NS;
	const struct pcm_target *target;

	if (early_window_ns(sampler)) {
		sleep_until(sampler->start_ns + early_window_ns(sampler));
		return;
	}
	sleep_until(sampler->first_tick * sampler->settings.interval_ns);
	/* A slow box skips ticks until its window is long enough. */
	pcm_for_each_target(target, sampler)
		while (first_window_is_coming(&target->sub) && ktime_get_ns() < give_up_ns)
			usleep_range(50, 100);
}

/**
 * pcm_sampler_hand_over() - stop one sampler, and go on with another
 * @old: gets its last window, and is stopped; may be NULL
 * @new: gets its early window, if it has one; may be NULL
 *
 * Their marks come from the same reads, so that running totals can go on from
 * one to the other with no count lost or repeated. With no @old, the mark of
 * @new stays where it started.
 */
void pcm_sampler_hand_over(struct pcm_sampler *old, struct pcm_sampler *new)
{
	pcm_lock();
	if (old && !old->stopped && !old->policy->on_grid_only) {
		old->closing = true;
		post_command(old, PCM_COMMAND_CLOSE, 0);
	}
	if (new)
		post_command(new, PCM_COMMAND_SAMPLE | PCM_COMMAND_CONTINUE |
				  (old ? PCM_COMMAND_MARK : 0),
			     new->first_tick - 1);
	pcm_timer_send_commands();
	pcm_unlock();

	if (new)
		pcm_sampler_await_snapshots(new);
	if (!old)
		return;
	pcm_sampler_await_snapshots(old);
	pcm_lock();
	pcm_sampler_halt(old);
	pcm_unlock();
}

/* Ends the last window, and releases the counters. The snapshots stay. */
void pcm_sampler_stop(struct pcm_sampler *sampler)
{
	pcm_sampler_hand_over(sampler, NULL);
	pcm_sampler_drop_probes(sampler);
}

void pcm_sampler_free(struct pcm_sampler *sampler)
{
	if (!sampler)
		return;
	pcm_lock();
	pcm_sampler_halt(sampler);
	list_del(&sampler->node);
	pcm_targets_free(&sampler->targets);
	pcm_unlock();
	pcm_sampler_drop_probes(sampler);
	kvfree(sampler);
}
