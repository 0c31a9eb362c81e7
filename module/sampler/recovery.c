// SPDX-License-Identifier: GPL-2.0
/*
 * The worker, which takes up whatever has come back: CPUs, PMUs, and counters
 * that someone else had. It does not run while all is well.
 */
#include <linux/jiffies.h>
#include <linux/workqueue.h>

#include "base/lock.h"
#include "sysfs/sysfs.h"
#include "sampler/recovery.h"
#include "sampler/sampler.h"
#include "engine/set.h"

#define RETRY_JIFFIES		HZ
#define DEBOUNCE_JIFFIES	msecs_to_jiffies(10)
/* Trouble that comes back sooner than this is the same trouble. */
#define QUIET_JIFFIES		(3 * HZ)

bool pcm_suspended;
unsigned int pcm_boxes_held;

static struct workqueue_struct *queue;
static struct delayed_work work;
static atomic_t rescan_wanted;

void pcm_repair_counters(void)
{
	queue_delayed_work(queue, &work, DEBOUNCE_JIFFIES);
}

void pcm_repair_rescan(void)
{
	if (!atomic_xchg(&rescan_wanted, 1))
		mod_delayed_work(queue, &work, DEBOUNCE_JIFFIES);
}

static bool is_held(const struct pcm_unit *unit)
{
	return pcm_suspended || (unit->slow && pcm_boxes_held);
}

/* Takes stock of the PMUs and CPUs, and gives paused units a CPU again. */
int pcm_rescan(void)
{
	struct pcm_unit *unit;
	int err;

	err = pcm_pmu_scan() ?: pcm_topology_scan();
	if (err)
		return err;
	list_for_each_entry(unit, &pcm_units, node) {
		if (unit->cpu != PCM_NO_CPU)
			pcm_unit_review(unit);
		if (unit->cpu != PCM_NO_CPU || is_held(unit))
			continue;
		err = pcm_unit_resume(unit);
		if (err == -ENOMEM)
			return err;
		if (!err)
			pcm_repair_counters();
	}
	return 0;
}

static void report_taken(const struct pcm_counter *counter)
{
	static u64 quiet_until;
	const struct pcm_instance *instance = counter->unit->instance;
	u64 now = get_jiffies_64();

	/* Perf takes every event away before a reboot. */
	if (now >= quiet_until && system_state <= SYSTEM_RUNNING)
		pr_warn("counters taken or reprogrammed by another user of the PMU, first event %#llx on %s; values are absent until pcm has them again\n",
			counter->spec.config[0], instance->name);
	quiet_until = now + QUIET_JIFFIES;
}

/* Returns true if all of the unit's events are counting. */
static bool arm_unit(struct pcm_unit *unit)
{
	struct pcm_counter *counter;
	bool complete = true;

	list_for_each_entry(counter, &unit->counters, node) {
		bool lost = READ_ONCE(counter->lost);
		int err = counter->lent ? 0 : pcm_counter_arm(counter);

		if (err == -EXDEV) {
			pcm_unit_pause(unit);
			atomic_set(&rescan_wanted, 1);
			return false;
		}
		if (lost || err == -EBUSY)
			report_taken(counter);
		complete &= !err;
	}
	return complete;
}

static bool follow_changes(void)
{
	struct pcm_sampler *sampler;
	bool complete = true;

	if (pcm_rescan())
		return false;
	/* Those that may claim go first, since the others share what they get. */
	list_for_each_entry(sampler, &pcm_samplers, node)
		if (sampler->role != PCM_ROLE_RESTRICTED)
			complete &= !pcm_sampler_grow(sampler);
	list_for_each_entry(sampler, &pcm_samplers, node)
		if (sampler->role == PCM_ROLE_RESTRICTED)
			complete &= !pcm_sampler_grow(sampler);
	return complete;
}

static void repair(struct work_struct *unused)
{
	struct pcm_unit *unit;
	bool complete = true;

	pcm_lock();
	if (atomic_xchg(&rescan_wanted, 0) && !pcm_suspended &&
	    !follow_changes()) {
		atomic_set(&rescan_wanted, 1);
		complete = false;
	}
	list_for_each_entry(unit, &pcm_units, node)
		if (unit->cpu != PCM_NO_CPU)
			complete &= arm_unit(unit);
	pcm_unlock();

	if (pcm_monitor_refresh() || !complete)
		queue_delayed_work(queue, &work, RETRY_JIFFIES);
}

int pcm_repair_init(void)
{
	INIT_DELAYED_WORK(&work, repair);
	queue = alloc_ordered_workqueue(KBUILD_MODNAME, 0);
	return queue ? 0 : -ENOMEM;
}

/* Nothing but the work itself may queue it any more. */
void pcm_repair_exit(void)
{
	cancel_delayed_work_sync(&work);
	destroy_workqueue(queue);
}
