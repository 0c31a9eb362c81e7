/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps sampling within its budget, by default a tenth of each CPU. Each
 * nanosecond of work runs up a debt that takes several nanoseconds to pay, and a
 * counter set whose debt is not paid by its next tick skips ticks.
 */
#ifndef PCM_ENGINE_THROTTLE_H
#define PCM_ENGINE_THROTTLE_H

#include "engine/subscription.h"

/* A counter set that takes longer than this to read is slow. */
#define PCM_SLOW_READ_NS	(25 * NSEC_PER_USEC)

/*
 * Uncore sets are charged for all sampling on their CPU, and the others only
 * for themselves, so the uncore is slowed first. Each is charged this percentage of
 * the time measured; the excess covers what the stopwatch does not see.
 */
#define PCM_UNCORE_CHARGE	110
#define PCM_OTHERS_CHARGE	130
#define PCM_DEBT_SHIFT		8

/* Time without sampling pays in advance, up to this much. */
#define PCM_MAX_CREDIT_NS	(10 * NSEC_PER_MSEC)
/* What entering and leaving the interrupt is taken to cost */
#define PCM_INTERRUPT_NS	1500

/* A read that took longer was a stopped machine, not our work. */
#define PCM_MAX_COST_NS		(200 * NSEC_PER_MSEC)

/**
 * struct pcm_throttle - the debts of one CPU
 * @paid_ns: when each will have been paid; indexed by &pcm_counter_set.uncore
 * @debt: what a nanosecond of work adds to each, shifted left by PCM_DEBT_SHIFT
 */
struct pcm_throttle {
	u64 paid_ns[2];
	u64 debt[2];
};

static inline void pcm_throttle_set_budget(struct pcm_throttle *throttle, unsigned int percent)
{
	throttle->debt[true] = DIV_ROUND_UP(PCM_UNCORE_CHARGE << PCM_DEBT_SHIFT, percent);
	throttle->debt[false] = DIV_ROUND_UP(PCM_OTHERS_CHARGE << PCM_DEBT_SHIFT, percent);
}

static __always_inline void pcm_throttle_charge(struct pcm_throttle *throttle,
						bool uncore, u64 cost_ns)
{
	throttle->paid_ns[true] += cost_ns * throttle->debt[true] >> PCM_DEBT_SHIFT;
	if (!uncore)
		throttle->paid_ns[false] += cost_ns * throttle->debt[false] >> PCM_DEBT_SHIFT;
}

static __always_inline void pcm_throttle_limit_credit(struct pcm_throttle *throttle,
						      u64 now)
{
	u64 earliest = now - PCM_MAX_CREDIT_NS;

	throttle->paid_ns[false] = max(throttle->paid_ns[false], earliest);
	throttle->paid_ns[true] = max(throttle->paid_ns[true], earliest);
}

/* At the start of each interrupt */
static __always_inline void pcm_throttle_enter(struct pcm_throttle *throttle,
					       u64 now)
{
	pcm_throttle_limit_credit(throttle, now);
	pcm_throttle_charge(throttle, false, PCM_INTERRUPT_NS);
}

u64 pcm_shortest_window_ns(const struct pcm_counter_set *set, u64 read_ns);
bool pcm_window_is_too_short(const struct pcm_subscription *sub, u64 end_ns,
			     u64 read_ns);
s64 pcm_affordable_tick(const struct pcm_subscription *sub, u64 due_ns,
			u64 paid_ns, u64 now);

#endif /* PCM_ENGINE_THROTTLE_H */
