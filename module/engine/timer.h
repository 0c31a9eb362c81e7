/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_TICK_H
#define PCM_TICK_H

struct pcm_sampler;
struct pcm_tap;
struct pcm_unit;

void pcm_tick_init(void);

/* All of these need pcm_mutex, and CPUs that cannot go offline meanwhile. */
void pcm_tick_add_unit(struct pcm_unit *unit);
void pcm_tick_remove_unit(struct pcm_unit *unit);
void pcm_tick_add_tap(struct pcm_tap *tap);
void pcm_tick_remove_tap(struct pcm_tap *tap);
void pcm_tick_request(struct pcm_sampler *first, struct pcm_sampler *second);

#endif /* PCM_TICK_H */
