/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_REPAIR_H
#define PCM_REPAIR_H

#include <linux/types.h>

/* While these are set no counter, or no box, may be claimed; under pcm_mutex */
extern bool pcm_suspended;
extern unsigned int pcm_boxes_held;

int pcm_repair_init(void);
void pcm_repair_exit(void);

/* From any context but an NMI */
void pcm_repair_counters(void);
void pcm_repair_rescan(void);

int pcm_rescan(void);

/* hotplug.c */
int pcm_hotplug_init(void);
void pcm_hotplug_exit(void);

#endif /* PCM_REPAIR_H */
