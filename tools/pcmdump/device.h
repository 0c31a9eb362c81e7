/* SPDX-License-Identifier: GPL-2.0 */
/* Samples /dev/pcm as the options say. */
#ifndef PCMDUMP_DEVICE_H
#define PCMDUMP_DEVICE_H

#include "device/device.h"
#include "pcmdump.h"
#include "stream.h"

struct pcm_stream *device_sample(const struct options *options,
				 u64 wanted_interval_ns);
struct pcm_stream *device_sample_what_fits(const struct options *options, u64 groups,
					   u64 wanted_interval_ns);
int device_check_end(const struct pcm_stream *stream);

#endif /* PCMDUMP_DEVICE_H */
