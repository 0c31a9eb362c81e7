// SPDX-License-Identifier: GPL-2.0
/*
 * Gives each CPU's timer its work, and takes it away. The functions that end in
 * _locally run on that CPU with interrupts off, which excludes the timer.
 */
#include <linux/percpu.h>

#include "base/lock.h"
#include "compat/compat.h"
#include "engine/command.h"
#include "engine/split.h"
#include "engine/tick.h"
#include "engine/timer.h"

#define TIMER_MODE	HRTIMER_MODE_ABS_PINNED_HARD

static DEFINE_PER_CPU_ALIGNED(struct pcm_timer, timers);

/* Those with a command that is posted but not sent; under pcm_mutex */
static struct cpumask posted_cpus;

/* The budget is for all sampling on the CPU, so the highest of those that run holds. */
static void update_limits(struct pcm_timer *timer)
{
	unsigned int budget = PCM_DEFAULT_BUDGET;
	const struct pcm_subscription *sub;
	const struct pcm_counter_set *set;

	timer->pause_ns = PCM_PAUSE_NS;
	list_for_each_entry(set, &timer->sets, on_cpu) {
		pcm_for_each_subscription(sub, set) {
			if (sub->wake_ns == U64_MAX)
				continue;
			budget = max_t(unsigned int, budget, sub->budget);
			timer->pause_ns = min(timer->pause_ns, sub->interval_ns / 2);
		}
	}
	pcm_throttle_set_budget(&timer->throttle, budget);
}

/* Brings this CPU's timer into line with a change to its counter sets. */
static void reprogram(void)
{
	struct pcm_timer *timer = this_cpu_ptr(&timers);
	u64 wake = pcm_timer_wake_ns(timer);

	update_limits(timer);
	if (wake == U64_MAX) {
		timer->stall.probe_ns = U64_MAX;
		timer->unfinished = PCM_UNFINISHED_NONE;
		/* This cannot fail: the handler only runs on this CPU. */
		hrtimer_try_to_cancel(&timer->hrtimer);
	} else if (timer->unfinished == PCM_UNFINISHED_NONE) {
		hrtimer_start(&timer->hrtimer, wake, TIMER_MODE);
	}
}

static void update_wake(struct pcm_counter_set *set)
{
	const struct pcm_subscription *sub;

	set->wake_ns = U64_MAX;
	pcm_for_each_subscription(sub, set)
		set->wake_ns = min(set->wake_ns, sub->wake_ns);
}

static void add_set_locally(void *data)
{
	struct list_head *sets = &this_cpu_ptr(&timers)->sets;
	struct pcm_counter_set *set = data;
	struct pcm_subscription *sub;

	pcm_for_each_subscription(sub, set)
		if (sub->splitter && !sub->closed)
			pcm_splitter_watch(sub->splitter, ktime_get_ns());
	if (list_empty(&set->on_cpu))
		list_add(&set->on_cpu, set->uncore ? sets->prev : sets);
	update_wake(set);
	reprogram();
}

static void remove_set_locally(void *data)
{
	struct pcm_counter_set *set = data;
	struct pcm_subscription *sub;

	pcm_for_each_subscription(sub, set)
		if (sub->splitter)
			pcm_splitter_leave(sub->splitter);
	list_del_init(&set->on_cpu);
	reprogram();
}

static void subscribe_locally(void *data)
{
	struct pcm_subscription *sub = data;

	list_add_tail(&sub->on_set, &sub->set->subscriptions);
	add_set_locally(sub->set);
}

static void unsubscribe_locally(void *data)
{
	struct pcm_subscription *sub = data;
	struct pcm_counter_set *set = sub->set;

	list_del_init(&sub->on_set);
	if (sub->splitter)
		pcm_splitter_unwatch(sub->splitter);
	if (set->cpu == PCM_NO_CPU)
		return;
	if (list_empty(&set->subscriptions))
		list_del_init(&set->on_cpu);
	update_wake(set);
	reprogram();
}

void pcm_timer_add_set(struct pcm_counter_set *set)
{
	pcm_counter_set_call(set, add_set_locally, set);
}

void pcm_timer_remove_set(struct pcm_counter_set *set)
{
	pcm_counter_set_call(set, remove_set_locally, set);
}

void pcm_timer_subscribe(struct pcm_subscription *sub)
{
	pcm_counter_set_call(sub->set, subscribe_locally, sub);
}

void pcm_timer_unsubscribe(struct pcm_subscription *sub)
{
	pcm_counter_set_call(sub->set, unsubscribe_locally, sub);
	pcm_command_abandon(sub);
}

/**
 * pcm_timer_post() - prepare a command
 * @sub: has finished its last command
 * @command: of &enum pcm_command
 * @tick: for PCM_COMMAND_SAMPLE
 *
 * Call pcm_timer_send_commands() before pcm_mutex is released, and then
 * pcm_command_wait().
 */
void pcm_timer_post(struct pcm_subscription *sub, u8 command, s64 tick)
{
	lockdep_assert_held(&pcm_mutex);

	sub->closed = !(command & PCM_COMMAND_CONTINUE);
	if (pcm_subscription_is_paused(sub)) {
		pcm_subscription_mark_offline(sub);
		return;
	}
	sub->posted = command;
	sub->command_tick = tick;
	cpumask_set_cpu(sub->set->cpu, &posted_cpus);
}

static void send_commands_locally(void *unused)
{
	struct pcm_subscription *sub;
	struct pcm_counter_set *set;

	list_for_each_entry(set, &this_cpu_ptr(&timers)->sets, on_cpu) {
		pcm_for_each_subscription(sub, set) {
			if (!sub->posted)
				continue;
			WRITE_ONCE(sub->command, sub->posted);
			sub->posted = 0;
			sub->fast_until_ns = 0;
			sub->wake_ns = 0;
			set->wake_ns = 0;
		}
	}
	reprogram();
}

/* Commands that are sent together are served from the same reads. */
void pcm_timer_send_commands(void)
{
	lockdep_assert_held(&pcm_mutex);

	on_each_cpu_mask(&posted_cpus, send_commands_locally, NULL, true);
	cpumask_clear(&posted_cpus);
}

struct pcm_throttle *pcm_timer_throttle(unsigned int cpu)
{
	return &per_cpu_ptr(&timers, cpu)->throttle;
}

int pcm_timer_init(void)
{
	unsigned int cpu;

	pcm_capture_init();
	for_each_possible_cpu(cpu) {
		struct pcm_timer *timer = per_cpu_ptr(&timers, cpu);

		INIT_LIST_HEAD(&timer->sets);
		timer->stall.probe_ns = U64_MAX;
		hrtimer_setup(&timer->hrtimer, pcm_tick, CLOCK_MONOTONIC,
			      TIMER_MODE);
	}
	return 0;
}
