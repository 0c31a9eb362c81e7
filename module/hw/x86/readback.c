// SPDX-License-Identifier: GPL-2.0
/*
 * Reads back the control register that perf programmed for an event, since
 * tools that write MSRs themselves do not tell perf. Nothing is written here.
 */
#include <linux/bitfield.h>
#include <linux/seq_file.h>

#include "compat/compat.h"
#include "hw/readback.h"
#include "engine/counter.h"
#include "hw/machine.h"
#include "engine/set.h"

#define SELECT_EVENT		GENMASK_ULL(7, 0)
#define SELECT_UMASK		GENMASK_ULL(15, 8)
#define SELECT_USER		BIT_ULL(16)
#define SELECT_KERNEL		BIT_ULL(17)
#define SELECT_EDGE		BIT_ULL(18)
#define SELECT_INTERRUPT	BIT_ULL(20)
#define SELECT_ENABLE		BIT_ULL(22)
#define SELECT_INVERT		BIT_ULL(23)
#define SELECT_CMASK		GENMASK_ULL(31, 24)
#define SELECT_AMD_EVENT	GENMASK_ULL(35, 32)

#define UNCORE_FIELDS		(SELECT_EVENT | SELECT_UMASK)
#define CORE_FIELDS		(UNCORE_FIELDS | SELECT_USER | SELECT_KERNEL | \
				 SELECT_EDGE | SELECT_INVERT | SELECT_CMASK | \
				 SELECT_AMD_EVENT)

/* Each fixed counter has four bits of one shared register. */
#define FIXED_BITS		4
#define FIXED_KERNEL		BIT(0)
#define FIXED_USER		BIT(1)

/* Fixed and free-running uncore counters have no event to select. */
#define UNCORE_NO_SELECT	0xff

struct read_back {
	const struct perf_event *event;
	u64 value;
	u32 address;
	int slot;
	int err;
};

/* Boxes that the CPU tables do not list, and that always use MSRs */
static const char *const msr_pmus[] = {
	"uncore_arb", "uncore_cbox", "uncore_cha", "uncore_pcu", "uncore_sbox",
	"uncore_ubox", "amd_df", "amd_l3", "amd_nb", "amd_umc",
};

bool pcm_control_is_msr(const struct pcm_instance *instance,
			const struct perf_event *event)
{
	unsigned int i;

	if (pcm_pmu_is_core(instance->pmu))
		return true;
	if (pcm_vendor == PCM_VENDOR_INTEL &&
	    FIELD_GET(SELECT_EVENT, event->attr.config) == UNCORE_NO_SELECT)
		return false;
	if (instance->box)
		return instance->box->flags & PCM_BOX_READBACK;
	for (i = 0; i < ARRAY_SIZE(msr_pmus); i++)
		if (pcm_pmu_matches(instance->pmu, msr_pmus[i]))
			return true;
	return false;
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

/* On the CPU where the event is running, with interrupts off */
bool pcm_control_is_intact(struct pcm_counter *counter)
{
	bool core = pcm_pmu_is_core(counter->unit->instance->pmu);
	const struct hw_perf_event *hw = &counter->event->hw;
	unsigned int modes = 0;
	u64 value;

	if (counter->nr_slots && hw->idx >= counter->nr_slots)
		return false;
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
	if (value & SELECT_ENABLE)
		counter->seen_enabled = true;
	else if (counter->seen_enabled)
		return false;
	return !((value ^ hw->config) & (core ? CORE_FIELDS : UNCORE_FIELDS));
}

static void read_back_locally(void *data)
{
	struct read_back *back = data;

	if (back->event->state != PERF_EVENT_STATE_ACTIVE) {
		back->err = -EAGAIN;
		return;
	}
	back->slot = back->event->hw.idx;
	back->address = back->event->hw.config_base;
	back->err = rdmsrq_safe(back->address, &back->value);
}

static void show_select(struct seq_file *seq, u64 value)
{
	u64 event = FIELD_GET(SELECT_EVENT, value);

	if (pcm_vendor == PCM_VENDOR_AMD)
		event |= FIELD_GET(SELECT_AMD_EVENT, value) << 8;
	seq_printf(seq, " event=0x%llx umask=0x%llx", event,
		   FIELD_GET(SELECT_UMASK, value));
	seq_printf(seq, " user=%d kernel=%d edge=%d inv=%d cmask=%llu",
		   !!(value & SELECT_USER), !!(value & SELECT_KERNEL),
		   !!(value & SELECT_EDGE), !!(value & SELECT_INVERT),
		   FIELD_GET(SELECT_CMASK, value));
	seq_printf(seq, " int=%d enable=%d", !!(value & SELECT_INTERRUPT),
		   !!(value & SELECT_ENABLE));
}

/* Describes the slot of an armed event, for debugfs. */
void pcm_control_show(struct seq_file *seq, const struct pcm_counter *counter)
{
	struct read_back back = { .event = counter->event };
	unsigned int modes;

	if (!pcm_control_is_msr(counter->unit->instance, back.event)) {
		seq_printf(seq, " slot=%d perf_config=0x%llx (not read back)",
			   READ_ONCE(back.event->hw.idx), back.event->hw.config);
		return;
	}

	pcm_unit_call(counter->unit, read_back_locally, &back);
	if (back.err) {
		seq_puts(seq, " slot=none");
		return;
	}
	seq_printf(seq, " slot=%d msr=0x%x control=0x%llx", back.slot,
		   back.address, back.value);
	if (!is_fixed(back.address)) {
		show_select(seq, back.value);
		return;
	}
	modes = fixed_field(back.value, back.slot);
	seq_printf(seq, " fixed=%d user=%d kernel=%d",
		   back.slot - INTEL_PMC_IDX_FIXED, !!(modes & FIXED_USER),
		   !!(modes & FIXED_KERNEL));
}
