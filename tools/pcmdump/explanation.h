/* SPDX-License-Identifier: GPL-2.0 */
/* The two forms in which findings are printed */
#ifndef PCMDUMP_EXPLANATION_H
#define PCMDUMP_EXPLANATION_H

#include <stdio.h>

#include "findings.h"

void explanation_text(FILE *file, const struct pcm_findings *findings,
		      const struct pcm_stream *stream);
void explanation_json(FILE *file, const struct pcm_findings *findings,
		      const struct pcm_stream *stream);

#endif /* PCMDUMP_EXPLANATION_H */
