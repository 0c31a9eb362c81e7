/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a zstd file as the bytes that it holds, in bounded memory. */
#ifndef PCM_UNPACK_H
#define PCM_UNPACK_H

#include <sys/types.h>

#include "error.h"
#include "metrics.h"

struct pcm_unpacker;

bool pcm_is_packed(const void *start, size_t size);
struct pcm_unpacker *pcm_unpacker_new(int fd, const void *start, size_t size);
ssize_t pcm_unpack(struct pcm_unpacker *unpacker, void *buffer, size_t size,
		   struct pcm_error *error);
bool pcm_unpacker_has_more(const struct pcm_unpacker *unpacker);
void pcm_unpacker_free(struct pcm_unpacker *unpacker);

#endif /* PCM_UNPACK_H */
