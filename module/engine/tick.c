// SPDX-License-Identifier: GPL-2.0
/*
 * The timer interrupt, which serves every subscription that is due on this CPU.
 * It takes no lock of pcm's, allocates nothing and wakes no reader.
 */
#include <linux/sched.h>

#include "engine/command.h"
#include "engine/split.h"
#include "engine/tick.h"

/* An interrupt starts on no further set after this long, and pauses instead. */
#define MAX_BURST_NS	PCM_SLOW_READ_NS
/* The least pause, in times the way into an interrupt; the way out takes one of them. */
#define ENTRIES_PER_PAUSE	3

static bool has_room(const struct pcm_subscription *sub)
{
	return pcm_ring_has_room(&sub->ring) &&
	       (!sub->splitter || pcm_splitter_has_room(sub->splitter));
}

/* All but a plain tick: commands, polls, late ticks, full rings, debts and splitters */
static noinline void serve_slow_path(struct pcm_stopwatch *watch,
				     struct pcm_subscription *sub, u64 due_ns,
				     u64 paid_ns)
{
	u64 skipped, now = watch->now;
	s64 next = sub->next_tick;

	sub->set->tick_ns = U64_MAX;
	if (sub->command) {
		pcm_command_serve(watch, sub);
		return;
	}
	/* A poll only keeps the totals up with registers that wrap. */
	if (due_ns < next * sub->interval_ns) {
		pcm_capture(watch, sub, sub->spare, next);
		pcm_subscription_schedule(sub, next, now);
		return;
	}

	next = pcm_affordable_tick(sub, due_ns, paid_ns, now);
	skipped = next - sub->next_tick;
	sub->deferred = next > now / sub->interval_ns + 1;
	if (has_room(sub) && !pcm_window_is_too_short(sub, now, sub->set->cost_ns)) {
		pcm_capture_tick(watch, sub, due_ns / sub->interval_ns, !sub->splitter);
		skipped--;
	} else {
		pcm_capture(watch, sub, sub->spare, next);
	}
	WRITE_ONCE(sub->skipped, sub->skipped + skipped);
	pcm_subscription_schedule(sub, next, now);
}

static __always_inline void serve_subscription(struct pcm_stopwatch *watch,
					       struct pcm_subscription *sub,
					       u64 due_ns, u64 paid_ns)
{
	u64 following = sub->fast_until_ns;

	if (unlikely(paid_ns >= following || watch->now >= following ||
		     !pcm_ring_has_room(&sub->ring))) {
		serve_slow_path(watch, sub, due_ns, paid_ns);
		return;
	}
	sub->set->tick_ns = sub->wake_ns;
	sub->wake_ns = following;
	sub->fast_until_ns = following + sub->interval_ns;
	pcm_capture_tick(watch, sub, sub->next_tick, true);
	pcm_subscription_set_next_tick(sub, sub->next_tick + 1);
}

/* The subscriptions get one timestamp, so a counter is read once for them all. */
static __always_inline void serve_set(struct pcm_timer *timer,
				      struct pcm_counter_set *set, u64 due_ns)
{
	struct pcm_subscription *sub;
	u64 cost, usual = pcm_usual_cost_ns(set, due_ns), wake = U64_MAX;

	pcm_for_each_subscription(sub, set) {
		if (likely(sub->wake_ns <= due_ns)) {
			serve_subscription(&timer->watch, sub, due_ns,
					   timer->throttle.paid_ns[set->uncore]);
			WRITE_ONCE(sub->cost_ns, sub->cost_ns + set->cost_ns);
		}
		wake = min(wake, sub->wake_ns);
	}
	set->wake_ns = wake;

	cost = pcm_stopwatch_lap(&timer->watch);
	if (unlikely(cost > PCM_SLOW_READ_NS)) {
		cost = min_t(u64, cost, PCM_MAX_COST_NS);
		/* Over a long time the cheap clock drifts from the real one. */
		pcm_stopwatch_start(&timer->watch);
		/* Only the slow path makes sure that a window is long enough. */
		pcm_for_each_subscription(sub, set)
			sub->fast_until_ns = 0;
		if (cost > 4 * usual)
			pcm_stall_begin(&timer->stall, set, timer->watch.now);
	}
	set->cost_ns = cost;
	pcm_throttle_charge(&timer->throttle, set->uncore, cost);
}

/*
 * The stopwatch cannot see the way into the interrupt and out again, which under a hypervisor
 * or an emulator can take a whole short interval. Lateness that never goes away shows it.
 */
static __always_inline void note_lateness(struct pcm_timer *timer, u64 now)
{
	u64 late_ns = now - hrtimer_get_expires(&timer->hrtimer);

	if (is_idle_task(current) && !need_resched())
		timer->entry_ns = 0;
	else
		timer->entry_ns = min_t(u64, late_ns, timer->entry_ns * 9 / 8 + NSEC_PER_USEC);
}

/* However slow interrupts are, other work gets some time between two. */
static __always_inline enum hrtimer_restart restart(struct pcm_timer *timer, u64 wake_ns,
						    u64 pause_ns)
{
	pause_ns = max(pause_ns, ENTRIES_PER_PAUSE * timer->entry_ns);
	hrtimer_set_expires(&timer->hrtimer, max(wake_ns, timer->watch.now + pause_ns));
	return HRTIMER_RESTART;
}

enum hrtimer_restart pcm_tick(struct hrtimer *hrtimer)
{
	struct pcm_timer *timer = container_of(hrtimer, typeof(*timer), hrtimer);
	struct pcm_stopwatch *watch = &timer->watch;
	struct pcm_counter_set *set;
	u64 start, wake = U64_MAX;

	pcm_stopwatch_start(watch);
	start = watch->now;
	note_lateness(timer, start);
	/* Unfinished work keeps its time, so that it belongs to the same tick. */
	if (likely(timer->unfinished == PCM_UNFINISHED_NONE)) {
		timer->due_ns[false] = start;
		timer->due_ns[true] = start;
	} else {
		if (timer->unfinished == PCM_UNFINISHED_UNCORE)
			timer->due_ns[false] = start;
		timer->unfinished = PCM_UNFINISHED_NONE;
	}
	pcm_throttle_enter(&timer->throttle, start);

	list_for_each_entry(set, &timer->sets, on_cpu) {
		u64 due_ns = timer->due_ns[set->uncore];

		if (likely(set->wake_ns <= due_ns)) {
			if (unlikely(watch->now > start + MAX_BURST_NS)) {
				timer->unfinished = set->uncore ?
					PCM_UNFINISHED_UNCORE : PCM_UNFINISHED_ALL;
				return restart(timer, 0, PCM_PAUSE_NS);
			}
			serve_set(timer, set, due_ns);
		}
		wake = min(wake, set->wake_ns);
	}

	if (unlikely(timer->stall.probe_ns < wake)) {
		if (timer->stall.probe_ns <= watch->now)
			pcm_stall_probe(&timer->stall, &timer->sets,
					&timer->throttle, watch);
		wake = pcm_timer_wake_ns(timer);
	}
	if (wake == U64_MAX)
		return HRTIMER_NORESTART;
	return restart(timer, wake, timer->pause_ns);
}
