/* SPDX-License-Identifier: GPL-2.0 */
/* Waits for keys, signals, the stream and the time to play on. */
#ifndef PCMTOP_LOOP_H
#define PCMTOP_LOOP_H

#include "view.h"

void loop_hold_signals(void);
void loop_run(struct view *view, int keyboard);

#endif /* PCMTOP_LOOP_H */
