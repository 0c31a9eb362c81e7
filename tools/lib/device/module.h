/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel module, and a program's loan of it. */
#ifndef PCM_DEVICE_MODULE_H
#define PCM_DEVICE_MODULE_H

#include "error.h"
#include "metrics.h"

#define MODULE_SETTINGS	"/sys/class/misc/pcm"

/* module.c */
bool module_is_loaded(void);
int module_load(struct pcm_error *error);
bool module_unload(void);

/* loan.c */
int loan_begin(struct pcm_error *error);
int loan_start_alone(int (*start)(struct pcm_config *config),
		     struct pcm_config *config);
void loan_end(void);

#endif /* PCM_DEVICE_MODULE_H */
