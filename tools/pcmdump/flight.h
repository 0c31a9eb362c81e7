/* SPDX-License-Identifier: GPL-2.0 */
/* record --keep: holds the recent past, and saves it when something fires. */
#ifndef PCMDUMP_FLIGHT_H
#define PCMDUMP_FLIGHT_H

#include "pcmdump.h"

struct flight;

/* These exit if they fail. */
struct flight *flight_new(struct options *options);
void flight_begin(struct flight *flight, struct pcm_stream *stream);
enum pcm_step flight_next(struct flight *flight);
void flight_add(struct flight *flight, const void *records, size_t size);
void flight_end_ticks(struct flight *flight, u64 end_ns);
int flight_end(struct flight *flight);

#endif /* PCMDUMP_FLIGHT_H */
