/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a recording, compressed if its name ends in ".zst". */
#ifndef PCMDUMP_SINK_H
#define PCMDUMP_SINK_H

#include <zstd.h>

#include "metrics.h"

/**
 * struct sink - one file
 * @fd: stays the caller's
 * @context: NULL if it is plain
 * @nr_bytes: written so far
 * @torn: after a failure in a plain file, how many of those are part of a record
 */
struct sink {
	int fd;
	ZSTD_CCtx *context;
	u64 nr_bytes;
	size_t torn;
};

void sink_open(struct sink *sink, int fd, const char *path);

/* These return 0, or an errno. */
int sink_write(struct sink *sink, const void *records, size_t size);
int sink_flush(struct sink *sink);
int sink_close(struct sink *sink);

#endif /* PCMDUMP_SINK_H */
