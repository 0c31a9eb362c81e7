/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMTOP_MUST_H
#define PCMTOP_MUST_H

#include <err.h>
#include <stdlib.h>

#include "terminal.h"

/* A message on the full screen would vanish with it. */
#define die(...)	(terminal_leave(), errx(EXIT_FAILURE, __VA_ARGS__))

/* For the result of an allocation */
static inline void *must(void *pointer)
{
	if (!pointer)
		die("out of memory");
	return pointer;
}

#endif /* PCMTOP_MUST_H */
