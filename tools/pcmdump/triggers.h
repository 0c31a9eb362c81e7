/* SPDX-License-Identifier: GPL-2.0 */
/* --trigger, for the flight recorder and for report. The functions exit if they fail. */
#ifndef PCMDUMP_TRIGGERS_H
#define PCMDUMP_TRIGGERS_H

#include "print.h"

#define FIRING_MAX	(PCM_TRIGGER_MAX + 256)

void name_triggers(struct options *options);
void bind_triggers(struct printer *printer, struct options *options);
void test_triggers(struct printer *printer,
		   void (*fire)(const struct pcm_firing *firing, void *data), void *data);
void describe_firing(char text[FIRING_MAX], const struct pcm_rows *rows,
		     const struct pcm_firing *firing);

#endif /* PCMDUMP_TRIGGERS_H */
