/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_BASE_ACCESS_H
#define PCM_BASE_ACCESS_H

#include <linux/uidgid.h>

/* The group that may read values and the device; not valid if there is none */
extern kgid_t pcm_reader_gid;

int pcm_access_init(void);
bool pcm_may_open_device(void);

#endif /* PCM_BASE_ACCESS_H */
