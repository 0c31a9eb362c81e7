/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_CPUS_H
#define PCMDUMP_CPUS_H

#include "pcmdump.h"
#include "stream.h"

/* Why a CPU is not sampled */
enum absence { ABSENT_ISOLATED, ABSENT_BY_SETTING, ABSENT_OFFLINE, NR_ABSENCES };

void cpus_of_stream(const struct pcm_stream *stream, unsigned int kind,
		    struct cpu_list *list);
char *cpus_text(const struct cpu_list *list, const char *noun);
void cpus_absent(const struct pcm_stream *stream,
		 struct cpu_list absent[NR_ABSENCES]);

#endif /* PCMDUMP_CPUS_H */
