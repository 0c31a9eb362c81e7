/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_HW_CORES_H
#define PCM_HW_CORES_H

#include "hw/topology.h"

int pcm_identify_core(struct pcm_instance *cpu);
bool pcm_core_pmu_is_stuck(struct pcm_instance *cpu);

#endif /* PCM_HW_CORES_H */
