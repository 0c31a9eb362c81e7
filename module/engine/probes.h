/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ENGINE_PROBES_H
#define PCM_ENGINE_PROBES_H

/* These take the CPU hotplug lock themselves, so call them without pcm_lock(). */
int pcm_probes_get(void);
void pcm_probes_put(void);

int pcm_probes_init(void);
void pcm_probes_exit(void);

#endif /* PCM_ENGINE_PROBES_H */
