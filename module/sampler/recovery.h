/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_SAMPLER_RECOVERY_H
#define PCM_SAMPLER_RECOVERY_H

int pcm_recovery_init(void);
void pcm_recovery_exit(void);

void pcm_reclaim_lent_counters(void);

#endif /* PCM_SAMPLER_RECOVERY_H */
