/* SPDX-License-Identifier: GPL-2.0 */
/* The lines by which a command marks its phases, on their way into its stream. */
#ifndef PCMDUMP_MARKS_H
#define PCMDUMP_MARKS_H

#include "stream.h"

#define MARK_FD_VARIABLE	"PCM_MARK_FD"

void marks_listen(void);
void marks_hand_to_child(void);
void marks_deliver(struct pcm_stream *stream);
void marks_warn(void);

int parse_mark(char *line, struct pcm_mark_record *mark, struct pcm_error *error);

#endif /* PCMDUMP_MARKS_H */
