/* SPDX-License-Identifier: GPL-2.0 */
/* A trace of registers, in the format of Documentation/silicon.rst. */
#ifndef RIG_TRACE_H
#define RIG_TRACE_H

#include "model.h"

struct trace_row {
	const char *name;
	const struct unit *unit;	/* for a socket's register, its die */
	uint64_t *raw;			/* one value for each sample */
};

struct trace {
	unsigned int samples;
	int64_t *ns;		/* of each sample, since the first */
	GArray *rows;		/* of struct trace_row */
};

/* The units must have been built. A trace that does not fit them is fatal. */
struct trace trace_read(const char *path);

#endif
