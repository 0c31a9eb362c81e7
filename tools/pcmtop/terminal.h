/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the terminal over, and gives it back however the program ends. */
#ifndef PCMTOP_TERMINAL_H
#define PCMTOP_TERMINAL_H

#include <stdbool.h>

#include "error.h"

int terminal_open(bool stdin_is_data, struct pcm_error *error);
void terminal_enter(void);
void terminal_leave(void);
void terminal_follow_size(void);

#endif /* PCMTOP_TERMINAL_H */
