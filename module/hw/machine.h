/* SPDX-License-Identifier: GPL-2.0 */
/* What this machine is. Each architecture implements it. */
#ifndef PCM_HW_MACHINE_H
#define PCM_HW_MACHINE_H

#include "hw/model.h"

struct pcm_spec;
struct seq_file;

/* Its row of the CPU tables; never NULL once the module is up */
extern const struct pcm_model *pcm_model;

int pcm_machine_init(void);
void pcm_machine_describe(struct pcm_header_record *header);

bool pcm_is_virtual(void);
bool pcm_condition_holds(u8 condition, unsigned int cpu);
bool pcm_model_unit(u8 term_flags, s32 *mul, u32 *div);
u8 pcm_sensor_offset(void);
enum pcm_status pcm_level_read(const struct pcm_spec *spec, u64 now, u64 *level);

bool pcm_register_works(u32 address, bool never_zero, unsigned int cpu);
void pcm_register_show(struct seq_file *seq, const struct pcm_spec *spec);

#endif /* PCM_HW_MACHINE_H */
