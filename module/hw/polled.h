/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sensor of PCM_SOURCE_POLLED_TEMPERATURE. Reading it may sleep, so the worker
 * does that, and the timer takes its latest reading. Each architecture implements it.
 */
#ifndef PCM_HW_POLLED_H
#define PCM_HW_POLLED_H

#include "hw/model.h"

/* These may sleep. The sensors that have been probed are polled while they have users. */
bool pcm_polled_probe(unsigned int cpu);
void pcm_polled_get(void);
void pcm_polled_put(void);

/* Of this CPU's sensor */
enum pcm_status pcm_polled_read(u64 now, u64 *level);

#endif /* PCM_HW_POLLED_H */
