/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_CONTROL_H
#define PCM_CONTROL_H

#include <linux/types.h>

struct pcm_counter;
struct pcm_instance;
struct perf_event;
struct seq_file;

bool pcm_control_is_msr(const struct pcm_instance *instance,
			const struct perf_event *event);
bool pcm_control_is_intact(struct pcm_counter *counter);
void pcm_control_show(struct seq_file *seq, const struct pcm_counter *counter);

#endif /* PCM_CONTROL_H */
