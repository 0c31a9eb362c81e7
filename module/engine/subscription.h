/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ENGINE_SUBSCRIPTION_H
#define PCM_ENGINE_SUBSCRIPTION_H

#include "engine/counter.h"

/* Longer windows are read in steps of this, so that no register wraps twice. */
#define PCM_POLL_NS	(5 * NSEC_PER_SEC)

#define PCM_PAUSED	S64_MAX

/* What a timer can be told to do for a subscription at once, between ticks */
enum pcm_command {
	/* Put a snapshot in the ring. */
	PCM_COMMAND_SAMPLE	= BIT(0),
	/* Take a snapshot as the mark. */
	PCM_COMMAND_MARK	= BIT(1),
	/* Then go on with the next tick. Without this, sampling ends. */
	PCM_COMMAND_CONTINUE	= BIT(2),
	/* If that tick is already past, wait for a later one. */
	PCM_COMMAND_SKIP_PAST	= BIT(3),

	PCM_COMMAND_OPEN	= PCM_COMMAND_SAMPLE | PCM_COMMAND_MARK |
				  PCM_COMMAND_CONTINUE | PCM_COMMAND_SKIP_PAST,
	PCM_COMMAND_CLOSE	= PCM_COMMAND_MARK,
};

/**
 * struct pcm_subscription - has some counters of a set read into a ring at each tick
 * @on_set: in the set's list, while it is on the timer
 * @wake_ns: when it next needs the timer
 * @fast_until_ns: when the tick after @next_tick is due. The timer's fast path
 *	may serve @next_tick only before that; 0 keeps it off the fast path.
 * @next_tick: no later snapshot will be for an earlier tick; or PCM_PAUSED
 * @cost_ns: the time spent in reading the set for it, up to the tick before
 * @skipped: ticks that it has not sampled
 * @interval_ns: tick n is due at n times this
 * @counters: what it reads
 * @set: theirs; NULL if there are none, or once they have been released
 * @mark: the snapshot of the last PCM_COMMAND_MARK
 * @spare: takes the readings that no one will see
 * @splitter: splits its windows among cgroups or processes; usually NULL
 * @resumed_at: the position in @ring from which there has been no pause
 * @exact_after_ns: the last snapshot in @ring was read so slowly that a window
 *	from there is an estimate if it ends before this
 * @command_tick: the tick that the snapshot of PCM_COMMAND_SAMPLE stands for
 * @posted: the command that the next pcm_timer_send_commands() delivers
 * @command: the one that the timer has yet to carry out
 * @deferred: the throttle has made @next_tick later than the one that was due
 * @closed: its last command ended sampling, so a pause is for good
 * @budget: the percentage of its CPU that it lets sampling take; 0 for the default
 * @nr_counters: entries in @counters, and readings in a snapshot
 * @instructions: which of @counters has them, counted from 1
 * @cycles: likewise; 0 unless it has both, by which a frozen PMU shows
 * @ring: the snapshots
 */
struct pcm_subscription {
	struct list_head on_set;
	u64 wake_ns;
	u64 fast_until_ns;
	s64 next_tick;
	u64 cost_ns;
	u64 skipped;
	u64 interval_ns;
	struct pcm_counter **counters;
	struct pcm_counter_set *set;
	struct pcm_snapshot *mark;
	struct pcm_snapshot *spare;
	struct pcm_splitter *splitter;
	u64 resumed_at;
	u64 exact_after_ns;
	s64 command_tick;
	u8 posted;
	u8 command;
	bool deferred;
	bool closed;
	u8 budget;
	u8 nr_counters;
	u8 instructions;
	u8 cycles;
	struct pcm_ring ring;
};

#define pcm_for_each_subscription(sub, set) \
	list_for_each_entry(sub, &(set)->subscriptions, on_set)

/* Every snapshot for an earlier tick than this is in the ring, or was skipped. */
static inline s64 pcm_subscription_next_tick(const struct pcm_subscription *sub)
{
	/* Pairs with pcm_subscription_set_next_tick(). */
	return smp_load_acquire(&sub->next_tick);
}

static inline void pcm_subscription_set_next_tick(struct pcm_subscription *sub,
						  s64 tick)
{
	/* Whoever sees the tick must also see the snapshots before it. */
	smp_store_release(&sub->next_tick, tick);
}

static inline bool pcm_subscription_is_paused(const struct pcm_subscription *sub)
{
	return pcm_subscription_next_tick(sub) == PCM_PAUSED;
}

void pcm_subscription_init(struct pcm_subscription *sub,
			   struct pcm_counter_set *set,
			   struct pcm_counter **counters,
			   unsigned int nr_counters, u64 interval_ns);
size_t pcm_allocated_bytes(size_t bytes);
size_t pcm_subscription_ring_bytes(const struct pcm_subscription *sub,
				   unsigned int nr_slots);
int pcm_subscription_alloc_ring(struct pcm_subscription *sub,
				unsigned int nr_slots, bool overwrites);
void pcm_subscription_release(struct pcm_subscription *sub);
void pcm_subscription_destroy(struct pcm_subscription *sub);

void pcm_subscription_schedule(struct pcm_subscription *sub, s64 tick, u64 now);

/* Only while no timer serves it */
void pcm_subscription_mark_offline(struct pcm_subscription *sub);
void pcm_subscription_pause(struct pcm_subscription *sub);
void pcm_subscription_resume(struct pcm_subscription *sub);

#endif /* PCM_ENGINE_SUBSCRIPTION_H */
