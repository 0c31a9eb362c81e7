/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_DEVICE_BUSES_H
#define PCM_DEVICE_BUSES_H

#include "stream.h"

/* Adds the devices of each stack whose root bus the kernel tells; for a live stream. */
void buses_name_devices(struct pcm_stream *stream);

#endif /* PCM_DEVICE_BUSES_H */
