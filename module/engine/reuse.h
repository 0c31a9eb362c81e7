/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tells when a register's last value can be used again: a count that cannot have
 * changed, or a level that may be a little old. A read costs as much as hundreds of
 * instructions. All of this runs on the counter's CPU, with interrupts off.
 */
#ifndef PCM_ENGINE_REUSE_H
#define PCM_ENGINE_REUSE_H

#include <linux/atomic.h>
#include <linux/percpu.h>

#include "engine/counter.h"
#include "hw/arch.h"

/* Just under 10 ms, so that ticks 10 ms apart each read */
#define PCM_REUSE_NS		(9500 * NSEC_PER_USEC)
/* Firmware can also interrupt a single CPU, which no other would notice. */
#define PCM_BROADCAST_REUSE_NS	(95 * NSEC_PER_MSEC)
/* Just under the time from one step of an energy counter to the next */
#define PCM_STEP_NS		(900 * NSEC_PER_USEC)

/* The jitter between two reads, and far less than a visit to any idle state */
#define PCM_IDLE_NOISE_CLOCKS	2048
#define PCM_IDLE_FRESH_NS	(5 * NSEC_PER_USEC)

/**
 * struct pcm_idle_time - what one CPU's busy clock has shown
 * @clocks: the time for which it has been idle, from an arbitrary origin
 * @read_ns: when that was found
 */
struct pcm_idle_time {
	u64 clocks;
	u64 read_ns;
};

/**
 * struct pcm_broadcast - what a package's CPUs know of a count that they all get
 * @checked_ns: the latest tick's first read of it
 * @changes: goes up whenever one of them finds that its count has changed
 */
struct pcm_broadcast {
	u64 checked_ns;
	atomic_t changes;
};

DECLARE_PER_CPU(struct pcm_idle_time, pcm_idle_time);

struct pcm_broadcast *pcm_broadcast_of(unsigned int cpu);

/* For a value that may simply be a little old. Returns false if it must be read. */
static __always_inline bool pcm_reuse_level(struct pcm_counter *counter, u64 now)
{
	if (now < counter->reuse.until_ns)
		return true;
	counter->reuse.until_ns = now + PCM_REUSE_NS;
	return false;
}

static __always_inline void pcm_note_busy_clock(const struct pcm_counter *counter, u64 now)
{
	__this_cpu_write(pcm_idle_time.clocks, pcm_clock_read() - counter->raw);
	__this_cpu_write(pcm_idle_time.read_ns, now);
}

/* While this CPU is busy, neither its core nor its package gains any residency. */
static __always_inline bool pcm_reuse_residency(struct pcm_counter *counter, u64 now)
{
	u64 idle = __this_cpu_read(pcm_idle_time.clocks);

	if (idle - counter->reuse.idle_clocks + PCM_IDLE_NOISE_CLOCKS < 2 * PCM_IDLE_NOISE_CLOCKS &&
	    now - __this_cpu_read(pcm_idle_time.read_ns) < PCM_IDLE_FRESH_NS &&
	    now < counter->reuse.until_ns)
		return true;
	counter->reuse.idle_clocks = idle;
	counter->reuse.until_ns = now + PCM_REUSE_NS;
	return false;
}

/*
 * A step came after the last read that saw none, so the next is a period after that.
 * A register that is seen to step far more often, as some clients' do, gets no rest.
 */
static inline void pcm_note_step(struct pcm_counter *counter, bool stepped, u64 now)
{
	struct pcm_reuse *reuse = &counter->reuse;

	if (!stepped) {
		reuse->unchanged_ns = now;
		return;
	}
	if (now > reuse->stepped_ns + PCM_STEP_NS / 2)
		reuse->until_ns = reuse->unchanged_ns + PCM_STEP_NS;
	reuse->stepped_ns = now;
}

/* Another CPU has looked since this tick fell due, and none has seen a change. */
static __always_inline bool pcm_reuse_broadcast(struct pcm_counter *counter, u64 now)
{
	struct pcm_broadcast *broadcast = counter->reuse.broadcast;
	/* Pairs with pcm_note_broadcast(). */
	u64 checked_ns = smp_load_acquire(&broadcast->checked_ns);
	/* A read of the register comes after this, and so has all of these. */
	int changes = atomic_read_acquire(&broadcast->changes);

	if (likely(changes == counter->reuse.changes && now < counter->reuse.until_ns &&
		   checked_ns >= counter->set->tick_ns))
		return true;
	counter->reuse.changes = changes;
	counter->reuse.until_ns = now + PCM_BROADCAST_REUSE_NS;
	return false;
}

void pcm_note_broadcast(struct pcm_counter *counter, bool changed, u64 now);

#endif /* PCM_ENGINE_REUSE_H */
