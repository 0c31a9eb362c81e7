/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_SCOPE_H
#define PCMDUMP_SCOPE_H

#include <stdio.h>

#include "stream.h"

char *scope_name(const struct pcm_stream *stream);
void scope_print(FILE *file, const struct pcm_stream *stream, bool own);
void scope_warn(const struct pcm_stream *stream, bool own);

#endif /* PCMDUMP_SCOPE_H */
