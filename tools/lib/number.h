/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_NUMBER_H
#define PCM_NUMBER_H

#include "fixed.h"

#define PCM_NUMBER_MAX	48	/* bytes that pcm_format() may write */

unsigned int pcm_format(char *buf, pcm_u128 value, unsigned int decimals);

#endif /* PCM_NUMBER_H */
