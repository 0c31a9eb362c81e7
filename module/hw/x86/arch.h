/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_HW_X86_ARCH_H
#define PCM_HW_X86_ARCH_H

#include <linux/bitfield.h>
#include <linux/perf_event.h>
#include <asm/tsc.h>

#include "compat/compat.h"
#include "hw/model.h"

/* For messages */
#define PCM_UNCORE_DRIVERS	"intel_uncore or amd_uncore"

/* What a register reads as when its hardware has stopped answering */
#define PCM_NO_ANSWER		U64_MAX

/* Half of what a counter of a PMU with PCM_PMU_SATURATES holds */
#define PCM_HALF_FULL		BIT_ULL(47)

#define THERMAL_STATUS_VALID	BIT(31)
#define THERMAL_STATUS_READOUT	GENMASK(22, 16)

/* A narrower counter only makes pcm_core_event_peek() fail more often. */
#define CORE_COUNTER_MASK	GENMASK_ULL(47, 0)

/* The clock of PCM_SOURCE_CLOCK. It is cheaper to read than CLOCK_MONOTONIC. */
static __always_inline u64 pcm_clock_read(void)
{
	return rdtsc();
}

static inline unsigned int pcm_clock_khz(void)
{
	return tsc_khz;
}

/* Returns 0, or an error if the register faults. */
static __always_inline int pcm_register_read(u32 address, u64 *value)
{
	return pcm_read_msr_inline(address, value);
}

/* Gives the degrees below the limit, before pcm_sensor_offset(), or returns false. */
static __always_inline bool pcm_sensor_read(u32 address, u8 source, u64 *degrees)
{
	u64 value;

	if (pcm_register_read(address, &value) || value == PCM_NO_ANSWER ||
	    (source == PCM_SOURCE_CORE_SENSOR && !(value & THERMAL_STATUS_VALID)))
		return false;
	*degrees = FIELD_GET(THERMAL_STATUS_READOUT, value);
	return true;
}

/* The top bit of a core counter */
extern u64 pcm_core_sign_bit;

bool pcm_core_event_was_rewritten(struct perf_event *event);

/*
 * Gives the count that pmu->read() would, for a core event that runs on this
 * CPU, without its three calls; perf lets user space read events the same way.
 * Returns false if the driver must do it after all: an NMI changed the event
 * meanwhile, the counter has run far ahead of the driver's last read, or it may
 * have been rewritten.
 */
static __always_inline bool pcm_core_event_peek(struct perf_event *event,
						u64 *count)
{
	u64 known = local64_read(&event->count);
	u64 before = local64_read(&event->hw.prev_count);
	u64 now = native_read_pmc(event->hw.event_base_rdpmc);
	u64 since = (now - before) & CORE_COUNTER_MASK;

	*count = known + since;
	return likely(since <= U32_MAX && now & pcm_core_sign_bit &&
		      known == local64_read(&event->count));
}

#endif /* PCM_HW_X86_ARCH_H */
