/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Locks, from the outermost to the innermost:
 *
 *  1. the worker's list of jobs, which is held while they run
 *  2. the sysfs settings
 *  3. the values that sysfs shows, or the stream of one open file
 *  4. the count of the probes' users
 *  5. the CPU hotplug lock
 *  6. pcm_mutex
 *  7. the scan of perf's PMUs
 *
 * pcm_mutex covers every change to samplers, counter sets, counters, instances
 * and the list of PMUs. No counter set loses its CPU without it, so the hotplug
 * lock is needed only to choose a CPU or to look at the topology. Neither is
 * held while waiting for a timer: a slow box would then stall hotplug.
 *
 * Two kinds of code do without pcm_mutex:
 *
 *  - The timer and the probes. What they use is changed on its CPU with interrupts
 *    off, by pcm_counter_set_call(), or while it is not on their lists. The
 *    exceptions are in a counter: its event is published by a store-release,
 *    and single bytes pass to and from the worker by WRITE_ONCE() or xchg().
 *  - A sampler's consumer. It walks the list of targets, which only grows, and
 *    reads their rings, each of which has one writer and one reader.
 */
#ifndef PCM_BASE_LOCK_H
#define PCM_BASE_LOCK_H

#include <linux/cpu.h>
#include <linux/mutex.h>

extern struct mutex pcm_mutex;

static inline void pcm_lock(void)
{
	cpus_read_lock();
	mutex_lock(&pcm_mutex);
}

static inline void pcm_unlock(void)
{
	mutex_unlock(&pcm_mutex);
	cpus_read_unlock();
}

#endif /* PCM_BASE_LOCK_H */
