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

/* Trouble that comes back sooner than this is not logged again. */
#define QUIET_JIFFIES		(3 * HZ)

/* A rescan is due, or the last one failed; under pcm_mutex */
static bool rescan_due;

static const char *const complaints[PCM_NR_COMPLAINTS][2] = {
	[PCM_COMPLAINT_TAKEN] = {
		"counters taken or reprogrammed by another user of the PMU",
		"values are absent until pcm has them again"
	},
	[PCM_COMPLAINT_JUMPED] = {
		"counters rewritten by someone else, or misread",
		"the jump is left out as a gap"
	},
	[PCM_COMPLAINT_FROZEN] = {
		"the counters of a busy CPU do not count",
		"its events are faulty until they do"
	},
	[PCM_COMPLAINT_FILTERED] = {
		"the hypervisor may filter events, since some have never counted",
		"they are faulty until they do"
	},
};

/* Logs the first counter of each run of one sort of trouble. */
static void report(const struct pcm_counter *counter, enum pcm_complaint what)
{
	static u64 quiet_until[PCM_NR_COMPLAINTS];
	u64 now = get_jiffies_64();

	/* Perf takes every event away before a reboot. */
	if (now >= quiet_until[what] && system_state <= SYSTEM_RUNNING)
		pr_warn("%s, first %s %#llx on %s; %s\n", complaints[what][0],
			pcm_counter_is_event(counter) ? "event" : "register",
			counter->spec.config[0], counter->set->instance->name,
			complaints[what][1]);
	quiet_until[what] = now + QUIET_JIFFIES;
}

/* Returns true if all of the set's events are counting. */
static bool arm_set(struct pcm_counter_set *set)
{
	struct pcm_counter *counter;
	bool complete = true;

	pcm_for_each_counter(counter, set) {
		u8 complaint = xchg(&counter->complaint, PCM_COMPLAINT_NONE);
		int err = counter->lent ? 0 : pcm_counter_arm(counter);

		if (err == -EXDEV) {
			pcm_counter_set_pause(set);
			rescan_due = true;
			return false;
		}
		if (complaint || err == -EBUSY)
			report(counter, complaint ?: PCM_COMPLAINT_TAKEN);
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
