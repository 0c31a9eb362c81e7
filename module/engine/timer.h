/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ENGINE_TIMER_H
#define PCM_ENGINE_TIMER_H

#include "engine/subscription.h"

struct pcm_throttle *pcm_timer_throttle(unsigned int cpu);
int pcm_timer_init(void);

/* All of these need pcm_mutex. */
void pcm_timer_add_set(struct pcm_counter_set *set);
void pcm_timer_remove_set(struct pcm_counter_set *set);
void pcm_timer_subscribe(struct pcm_subscription *sub);
void pcm_timer_unsubscribe(struct pcm_subscription *sub);

void pcm_timer_post(struct pcm_subscription *sub, u8 command, s64 tick);
void pcm_timer_send_commands(void);

#endif /* PCM_ENGINE_TIMER_H */
