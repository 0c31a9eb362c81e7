/* SPDX-License-Identifier: GPL-2.0 */
/*
 * pcm_mutex covers samplers, taps, units, counters, instances and the list of
 * PMUs. The timer does without it: whatever it uses is changed only on its own
 * CPU with interrupts off, through pcm_unit_call().
 *
 * The order is monitor_lock, then the sysfs lock or a stream's, then the CPU
 * hotplug lock, then pcm_mutex.
 */
#ifndef PCM_LOCK_H
#define PCM_LOCK_H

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

#endif /* PCM_LOCK_H */
