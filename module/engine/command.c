// SPDX-License-Identifier: GPL-2.0
/*
 * Carries out commands: the snapshots between ticks with which a sampler starts,
 * stops, or takes over from another. pcm_timer_post() gives them.
 */
#include <linux/delay.h>

#include "engine/command.h"
#include "engine/split.h"

static void complete_command(struct pcm_subscription *sub)
{
	/* The snapshots are written before pcm_command_wait() returns. */
	smp_store_release(&sub->command, 0);
}

static void command_splitter(struct pcm_subscription *sub, u64 now)
{
	if (sub->command & PCM_COMMAND_CONTINUE) {
		pcm_splitter_watch(sub->splitter, now);
		return;
	}
	pcm_splitter_settle(sub->splitter, sub->mark);
	pcm_splitter_unwatch(sub->splitter);
}

void pcm_command_serve(struct pcm_stopwatch *watch, struct pcm_subscription *sub)
{
	const struct pcm_snapshot *last = pcm_ring_last(&sub->ring);
	s64 tick = sub->command_tick, next = sub->next_tick;
	u64 now = watch->now;
	u8 command = sub->command;

	/* A set's cost is that of its last turn, so a slow box is always read. */
	if (pcm_shortest_window_ns(sub->set, sub->set->cost_ns))
		pcm_capture(watch, sub, sub->spare, tick);
	if (command & PCM_COMMAND_MARK)
		pcm_capture(watch, sub, sub->mark, now / sub->interval_ns);
	/* Ticks in a ring only rise, and a regular one may have come first. */
	if (command & PCM_COMMAND_SAMPLE && (!last || last->tick < tick)) {
		pcm_capture(watch, sub, pcm_ring_next(&sub->ring), tick);
		pcm_capture_publish_slow(watch, sub);
	}

	if (command & PCM_COMMAND_SKIP_PAST)
		next = max_t(s64, next, now / sub->interval_ns + 1);
	if (command & PCM_COMMAND_CONTINUE)
		pcm_subscription_schedule(sub, next, now);
	else
		sub->wake_ns = U64_MAX;
	if (sub->splitter)
		command_splitter(sub, watch->now);
	complete_command(sub);
}

/* Ends a command that no timer will carry out, with what is known already. */
void pcm_command_abandon(struct pcm_subscription *sub)
{
	if (sub->command & PCM_COMMAND_MARK)
		pcm_subscription_mark_offline(sub);
	complete_command(sub);
}

void pcm_command_wait(const struct pcm_subscription *sub)
{
	/* Pairs with complete_command(). */
	while (smp_load_acquire(&sub->command))
		usleep_range(50, 100);
}
