// SPDX-License-Identifier: GPL-2.0
/*
 * The worker's job of taking up whatever has come back: CPUs, PMUs, and counters
 * that someone else had.
 */
#include <linux/jiffies.h>

#include "base/lock.h"
#include "base/worker.h"
#include "sampler/placement.h"
#include "sampler/recovery.h"
#include "sampler/sampler.h"

/* Counters that are taken again sooner than this are not reported again. */
#define QUIET_JIFFIES		(3 * HZ)

/* A rescan is due, or the last one failed; under pcm_mutex */
static bool rescan_due;

static void report_taken(const struct pcm_counter *counter)
{
	static u64 quiet_until;
	const struct pcm_instance *instance = counter->set->instance;
	u64 now = get_jiffies_64();

	/* Perf takes every event away before a reboot. */
	if (now >= quiet_until && system_state <= SYSTEM_RUNNING)
		pr_warn("counters taken or reprogrammed by another user of the PMU, first event %#llx on %s; values are absent until pcm has them again\n",
			counter->spec.config[0], instance->name);
	quiet_until = now + QUIET_JIFFIES;
}

/* Returns true if all of the set's events are counting. */
static bool arm_set(struct pcm_counter_set *set)
{
	struct pcm_counter *counter;
	bool complete = true;

	pcm_for_each_counter(counter, set) {
		bool lost = READ_ONCE(counter->lost);
		int err = counter->lent ? 0 : pcm_counter_arm(counter);

		if (err == -EXDEV) {
			pcm_counter_set_pause(set);
			rescan_due = true;
			return false;
		}
		if (lost || err == -EBUSY)
			report_taken(counter);
		complete &= !err;
	}
	return complete;
}

static bool grow_samplers(bool may_claim)
{
	struct pcm_sampler *sampler;
	bool complete = true;

	pcm_for_each_sampler(sampler)
		if (sampler->policy->may_claim == may_claim)
			complete &= !pcm_sampler_grow(sampler);
	return complete;
}

static bool follow_changes(void)
{
	bool complete;

	if (pcm_rescan())
		return false;
	/* Those that may claim go first, since the others share what they get. */
	complete = grow_samplers(true);
	return grow_samplers(false) && complete;
}

static bool recover(bool rescan)
{
	struct pcm_counter_set *set;
	bool complete;

	pcm_lock();
	/* The end of a suspend asks for a rescan anyway. */
	rescan_due = (rescan || rescan_due) && !pcm_suspended && !follow_changes();
	complete = !rescan_due;
	pcm_for_each_counter_set(set)
		if (set->cpu != PCM_NO_CPU)
			complete &= arm_set(set);
	pcm_unlock();
	return complete;
}

/* After a take-over, done or refused, arms what it displaced and is still needed. */
void pcm_reclaim_lent_counters(void)
{
	struct pcm_counter_set *set;
	struct pcm_counter *counter;

	pcm_lock();
	pcm_for_each_counter_set(set) {
		pcm_for_each_counter(counter, set) {
			if (!counter->lent)
				continue;
			counter->lent = false;
			if (set->cpu == PCM_NO_CPU || pcm_counter_arm(counter))
				pcm_worker_wake();
		}
	}
	pcm_unlock();
}

static struct pcm_job job = { .run = recover };

int pcm_recovery_init(void)
{
	pcm_worker_add(&job);
	return 0;
}

void pcm_recovery_exit(void)
{
	pcm_worker_remove(&job);
}
