// SPDX-License-Identifier: GPL-2.0
/* Finds out early whether slow reads have ended. This runs in the timer. */
#include "engine/stall.h"

/* With the tick that follows, windows are normal within ten intervals. */
#define PROBE_INTERVALS		6
/* Once both of these have passed, the delay doubles with each try. */
#define QUICK_TRIES		3
#define QUICK_NS		(128 * NSEC_PER_MSEC)

static bool is_running(const struct pcm_subscription *sub)
{
	return sub->wake_ns != U64_MAX;
}

/* @set has just taken several times as long as before. */
void pcm_stall_begin(struct pcm_stall *stall, const struct pcm_counter_set *set,
		     u64 now)
{
	const struct pcm_subscription *sub;
	u64 interval = PCM_MAX_INTERVAL_NS;

	pcm_for_each_subscription(sub, set)
		interval = min(interval, sub->interval_ns);
	/* Tries do not wait for the debts to be paid, so they must be rare by themselves. */
	interval = max(interval, PCM_MIN_INTERVAL_NS);
	if (stall->probe_ns == U64_MAX)
		stall->delay_ns = U64_MAX;
	stall->delay_ns = min(stall->delay_ns, PROBE_INTERVALS * interval);
	stall->probe_ns = now + stall->delay_ns;
	stall->began_ns = now;
	stall->tries = 0;
}

static struct pcm_subscription *first_of_a_slow_set(struct list_head *sets, u64 now)
{
	struct pcm_subscription *sub;
	struct pcm_counter_set *set;

	list_for_each_entry(set, sets, on_cpu)
		pcm_for_each_subscription(sub, set)
			if (pcm_usual_cost_ns(set, now) > PCM_SLOW_READ_NS && is_running(sub))
				return sub;
	return NULL;
}

/*
 * The debts of one stall are forgiven. If another comes before they would have
 * been paid, they count after all, once, so the limit holds in the long run.
 */
static void forgive(struct pcm_stall *stall, struct pcm_throttle *throttle,
		    u64 now)
{
	bool again = now < stall->strict_until_ns;
	u64 *paid_ns = throttle->paid_ns;

	if (now < stall->forgiven_until_ns)
		paid_ns[true] = max(paid_ns[true], now) + stall->forgiven_until_ns - now;
	stall->strict_until_ns = paid_ns[true];
	stall->forgiven_until_ns = again ? 0 : paid_ns[true];
	if (!again) {
		paid_ns[false] = min(paid_ns[false], now);
		paid_ns[true] = min(paid_ns[true], now);
	}
}

/*
 * Takes the set to be as fast again as @tried_ns. If it is not, its next read will show.
 * Too low a guess would make each read of a rather slow set look like a new stall.
 */
static void resume(struct pcm_counter_set *set, u64 tried_ns, u64 paid_ns, u64 now)
{
	struct pcm_subscription *sub;
	s64 tick;

	set->cost_ns = min(set->cost_ns, max_t(u64, tried_ns, PCM_HELD_UP_NS));
	set->full_cost_ns = 0;
	pcm_for_each_subscription(sub, set) {
		if (!sub->deferred || !is_running(sub) || sub->command)
			continue;
		tick = pcm_affordable_tick(sub, now, paid_ns, now);
		if (tick >= sub->next_tick)
			continue;
		WRITE_ONCE(sub->skipped, sub->skipped - (sub->next_tick - tick));
		pcm_subscription_schedule(sub, tick, now);
		set->wake_ns = min(set->wake_ns, sub->wake_ns);
	}
}

/* Returns how long it takes now to read the subscription's counters. */
static u64 try_reading(struct pcm_subscription *sub, struct pcm_throttle *throttle,
		       struct pcm_stopwatch *watch)
{
	u64 cost;

	pcm_capture_in_full(watch, sub, sub->spare);
	cost = min_t(u64, pcm_stopwatch_ns(watch), PCM_MAX_COST_NS);
	pcm_throttle_charge(throttle, sub->set->uncore, cost);
	pcm_stopwatch_start(watch);
	return cost;
}

void pcm_stall_probe(struct pcm_stall *stall, struct list_head *sets,
		     struct pcm_throttle *throttle, struct pcm_stopwatch *watch)
{
	struct pcm_subscription *sub = first_of_a_slow_set(sets, watch->now);
	u64 cost = sub ? try_reading(sub, throttle, watch) : PCM_SLOW_READ_NS;
	struct pcm_counter_set *set;

	stall->probe_ns = U64_MAX;
	if (cost > PCM_SLOW_READ_NS && cost > sub->set->cost_ns / 8) {
		if (++stall->tries >= QUICK_TRIES &&
		    watch->now > stall->began_ns + QUICK_NS)
			stall->delay_ns *= 2;
		/* Beyond this, the regular reads come as soon. */
		if (stall->delay_ns < 100 * sub->set->cost_ns)
			stall->probe_ns = watch->now + max(stall->delay_ns, cost);
		return;
	}

	forgive(stall, throttle, watch->now);
	list_for_each_entry(set, sets, on_cpu)
		resume(set, cost, throttle->paid_ns[set->uncore], watch->now);
}
