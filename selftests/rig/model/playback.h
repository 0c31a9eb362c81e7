/* SPDX-License-Identifier: GPL-2.0 */
/* Registers that follow a trace, in place of the workload. */
#ifndef RIG_PLAYBACK_H
#define RIG_PLAYBACK_H

#include "model.h"

/* Maps the trace's MSRs. It waits for RIG_OP_PLAY. */
void playback_load(const char *path);

/*
 * The quantity, above RIG_QUANTITIES, by which a term counts the trace's
 * register of that name. It stands still on a unit that lacks the register.
 */
enum rig_quantity playback_quantity(const char *name);
wide_t playback_count(const struct unit *unit, enum rig_quantity id,
		      int64_t time);

/* An event for each register PREFIX0xCONFIG, as a box_spec takes them. */
const struct event *playback_events(const char *prefix);

#endif
