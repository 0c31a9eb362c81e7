/* SPDX-License-Identifier: GPL-2.0 */
/* /dev/pcm, and the module behind it. One sampler is open at a time. */
#ifndef PCMDUMP_DEVICE_H
#define PCMDUMP_DEVICE_H

#include "pcmdump.h"
#include "stream.h"

#define DEVICE_PATH	"/dev/pcm"

int device_open(struct pcm_error *error);
int device_start(const struct options *options, u64 wanted_interval_ns,
		 struct pcm_error *error);
bool device_rotates(void);
void device_stop(void);
void device_close(void);

struct pcm_stream *device_sample(const struct options *options,
				 u64 wanted_interval_ns);
void device_stop_on(int signal_number);
int device_check_end(const struct pcm_stream *stream);

#endif /* PCMDUMP_DEVICE_H */
