/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ERROR_H
#define PCM_ERROR_H

#include <linux/kernel.h>

#include "../../uapi/pcm.h"

/* Why a request was refused, for the kernel log or for &pcm_config.error */
struct pcm_error {
	char text[sizeof_field(struct pcm_config, error)];
};

/* Records the message and evaluates to @code. */
#define pcm_refuse(error, code, ...)					\
	(scnprintf((error)->text, sizeof_field(struct pcm_error, text),	\
		   __VA_ARGS__), (code))

#endif /* PCM_ERROR_H */
