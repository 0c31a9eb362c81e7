// SPDX-License-Identifier: GPL-2.0
/* Reads back event selects that are MSRs, and core counters. Nothing is written here. */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/seq_file.h>

#include "hw/arch.h"
#include "hw/readback.h"
#include "hw/topology.h"
#include "hw/x86/vendor.h"

#define SELECT_EVENT		GENMASK_ULL(7, 0)
#define SELECT_UMASK		GENMASK_ULL(15, 8)
#define SELECT_USER		BIT_ULL(16)
#define SELECT_KERNEL		BIT_ULL(17)
#define SELECT_EDGE		BIT_ULL(18)
#define SELECT_INTERRUPT	BIT_ULL(20)
#define SELECT_INVERT		BIT_ULL(23)
#define SELECT_CMASK		GENMASK_ULL(31, 24)
#define SELECT_AMD_EVENT	GENMASK_ULL(35, 32)

#define SELECT_ENABLE_BIT	22
#define UMC_ENABLE_BIT		31

#define UNCORE_FIELDS		(SELECT_EVENT | SELECT_UMASK)
#define CORE_FIELDS		(UNCORE_FIELDS | SELECT_USER | SELECT_KERNEL | \
				 SELECT_EDGE | SELECT_INVERT | SELECT_CMASK | \
				 SELECT_AMD_EVENT)

/* How long the interrupt for an overflow may take to arrive */
#define OVERFLOW_SKID_US	5

/* Each fixed counter has four bits of one shared register. */
#define FIXED_BITS		4
#define FIXED_KERNEL		BIT(0)
#define FIXED_USER		BIT(1)

/* Returns false if the control register of @event cannot be read back. */
bool pcm_readback_init(struct pcm_readback *readback,
		       const struct pcm_instance *instance,
		       const struct perf_event *event)
{
	unsigned int traits = pcm_pmu_traits(instance->pmu);

	readback->enable_bit = pcm_pmu_matches(instance->pmu, "amd_umc") ?
			       UMC_ENABLE_BIT : SELECT_ENABLE_BIT;
	readback->core = traits & PCM_PMU_CORE;
	readback->seen_enabled = readback->core;
	if (readback->core)
		return true;
	if (pcm_vendor == PCM_VENDOR_INTEL &&
	    FIELD_GET(SELECT_EVENT, event->attr.config) == INTEL_UNCORE_NO_SELECT)
		return false;
	return instance->box ? instance->box->flags & PCM_BOX_READBACK :
			       traits & PCM_PMU_READBACK;
}

static bool is_fixed(u32 address)
{
	return address == MSR_CORE_PERF_FIXED_CTR_CTRL;
}

static unsigned int fixed_field(u64 value, int slot)
{
	return value >> (slot - INTEL_PMC_IDX_FIXED) * FIXED_BITS &
	       (FIXED_KERNEL | FIXED_USER);
}

static bool is_globally_enabled(int slot)
{
	u64 value;

	return !pcm_has_global_control ||
	       rdmsrq_safe(MSR_CORE_PERF_GLOBAL_CTRL, &value) ||
	       value & BIT_ULL(slot);
}

bool pcm_readback_is_intact(struct pcm_readback *readback,
			    const struct perf_event *event)
{
	const struct hw_perf_event *hw = &event->hw;
	bool core = readback->core;
	unsigned int modes = 0;
	u64 value;

	if (rdmsrq_safe(hw->config_base, &value))
		return true;
	if (core && !is_globally_enabled(hw->idx))
		return false;

	if (is_fixed(hw->config_base)) {
		modes |= hw->config & SELECT_KERNEL ? FIXED_KERNEL : 0;
		modes |= hw->config & SELECT_USER ? FIXED_USER : 0;
		return fixed_field(value, hw->idx) == modes;
	}

	/* Newer uncore boxes have no enable bit. */
	if (value & BIT_ULL(readback->enable_bit))
		readback->seen_enabled = true;
	else if (readback->seen_enabled)
		return false;
	return !((value ^ hw->config) & (core ? CORE_FIELDS : UNCORE_FIELDS));
}

/*
 * Perf keeps a core counter below zero, and reloads it from the interrupt when it
 * gets there. One that turns positive and stays so was written by someone else.
 * The step alone would not tell: it can be as small as a second's counts. Call
 * this on the event's CPU, before the driver reads the counter.
 */
bool pcm_core_event_was_rewritten(struct perf_event *event)
{
	unsigned int us;

	for (us = 0; us < OVERFLOW_SKID_US; us++) {
		if (!(local64_read(&event->hw.prev_count) & pcm_core_sign_bit) ||
		    native_read_pmc(event->hw.event_base_rdpmc) & pcm_core_sign_bit)
			return false;
		udelay(1);
	}
	return true;
}

int pcm_control_read(struct pcm_control *control,
		     const struct perf_event *event)
{
	if (event->state != PERF_EVENT_STATE_ACTIVE)
		return -EAGAIN;
	control->slot = event->hw.idx;
	control->address = event->hw.config_base;
	return rdmsrq_safe(control->address, &control->value);
}

static void show_select(struct seq_file *seq, u64 value, u64 enable)
{
	u64 event = FIELD_GET(SELECT_EVENT, value);

	if (pcm_vendor == PCM_VENDOR_AMD)
		event |= FIELD_GET(SELECT_AMD_EVENT, value) << 8;
	seq_printf(seq, " event=0x%llx umask=0x%llx", event,
		   FIELD_GET(SELECT_UMASK, value));
	seq_printf(seq, " user=%d kernel=%d edge=%d inv=%d cmask=%llu",
		   !!(value & SELECT_USER), !!(value & SELECT_KERNEL),
		   !!(value & SELECT_EDGE), !!(value & SELECT_INVERT),
		   FIELD_GET(SELECT_CMASK, value & ~enable));
	seq_printf(seq, " int=%d enable=%d", !!(value & SELECT_INTERRUPT),
		   !!(value & enable));
}

/* Spells the register out, for debugfs. */
void pcm_control_show(struct seq_file *seq, const struct pcm_control *control,
		      const struct pcm_readback *readback)
{
	unsigned int modes;

	seq_printf(seq, " slot=%d msr=0x%x control=0x%llx", control->slot,
		   control->address, control->value);
	if (!is_fixed(control->address)) {
		show_select(seq, control->value, BIT_ULL(readback->enable_bit));
		return;
	}
	modes = fixed_field(control->value, control->slot);
	seq_printf(seq, " fixed=%d user=%d kernel=%d",
		   control->slot - INTEL_PMC_IDX_FIXED, !!(modes & FIXED_USER),
		   !!(modes & FIXED_KERNEL));
}
