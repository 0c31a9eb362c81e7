/* SPDX-License-Identifier: GPL-2.0 */
/* Options, or items of their lists, that have no effect. */
#ifndef PCMDUMP_UNUSED_H
#define PCMDUMP_UNUSED_H

#include "pcmdump.h"
#include "stream.h"

bool offers_metrics(const struct options *options,
		    const struct pcm_stream *stream);
void hint_format(const char *path);
void warn_unused_options(const struct options *options);
void warn_unused_on_rows(const struct options *options,
			 const struct pcm_stream *stream);

#endif /* PCMDUMP_UNUSED_H */
