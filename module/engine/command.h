/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_ENGINE_COMMAND_H
#define PCM_ENGINE_COMMAND_H

#include "engine/capture.h"

/* From the timer */
void pcm_command_serve(struct pcm_stopwatch *watch, struct pcm_subscription *sub);
/* Under pcm_mutex, when the timer has stopped serving @sub */
void pcm_command_abandon(struct pcm_subscription *sub);
/* With neither pcm_mutex nor the hotplug lock */
void pcm_command_wait(const struct pcm_subscription *sub);

#endif /* PCM_ENGINE_COMMAND_H */
