/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tools that program counters themselves do not tell perf. Reading back the
 * control register that perf wrote for an event shows whether one has. Each
 * architecture implements this.
 */
#ifndef PCM_HW_READBACK_H
#define PCM_HW_READBACK_H

#include <linux/types.h>

struct pcm_instance;
struct perf_event;
struct seq_file;

/**
 * struct pcm_readback - what the checks of one event must remember
 * @enable_bit: the number of the bit that switches it on
 * @core: it is on a core PMU
 * @seen_enabled: its control register has shown that bit
 */
struct pcm_readback {
	u8 enable_bit;
	bool core;
	bool seen_enabled;
};

/**
 * struct pcm_control - an event's control register at one moment
 * @value: its contents
 * @address: where it is
 * @slot: the hardware counter that it controls
 */
struct pcm_control {
	u64 value;
	u32 address;
	int slot;
};

bool pcm_readback_init(struct pcm_readback *readback,
		       const struct pcm_instance *instance,
		       const struct perf_event *event);

/* On the CPU where the event is running, with interrupts off */
bool pcm_readback_is_intact(struct pcm_readback *readback,
			    const struct perf_event *event);
int pcm_control_read(struct pcm_control *control,
		     const struct perf_event *event);

void pcm_control_show(struct seq_file *seq, const struct pcm_control *control,
		      const struct pcm_readback *readback);

#endif /* PCM_HW_READBACK_H */
