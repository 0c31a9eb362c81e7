/* SPDX-License-Identifier: GPL-2.0 */
/* What pcm holds and shows, to compare before and after something has failed. */
#ifndef LIB_HOLDINGS_H
#define LIB_HOLDINGS_H

#include <stdbool.h>
#include <stdint.h>
#include "uapi/pcm.h"

#define MIB (1LL << 20)

/*
 * Text, to be freed: the settings, the files, the samplers, each counter and
 * its users, and the kernel's counts of references to pcm and intel_uncore.
 */
char *holdings(void);
/* Whether they are as @before. If not, prints the difference. */
bool holdings_are(const char *before);

/* Whether the last window in sysfs is whole and true. Needs rig_steady(). */
bool sysfs_is_sound(void);

/* A descriptor whose sampler has started, or a negative errno */
int sampler_start(struct pcm_config *config);
/* Starts samplers until not even a small ring fits. */
void fill_rings(void);
int64_t free_memory(void);

#endif
