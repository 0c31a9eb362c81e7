/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_MACHINE_H
#define PCM_MACHINE_H

#include "hw/x86/cpus/tables.h"

struct pcm_instance;

extern const struct pcm_model *pcm_model;
extern enum pcm_vendor pcm_vendor;
extern bool pcm_has_global_control;

void pcm_machine_init(void);

bool pcm_is_virtual(void);
bool pcm_condition_holds(enum pcm_condition condition, unsigned int cpu);
bool pcm_energy_unit(s32 *mul, u32 *div);
bool pcm_msr_works(u32 address, bool never_zero, unsigned int cpu);
int pcm_identify_core(struct pcm_instance *cpu);
bool pcm_core_pmu_is_stuck(const struct pcm_instance *cpu);

#endif /* PCM_MACHINE_H */
