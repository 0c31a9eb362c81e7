/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses what to sample, and starts the device. The functions exit if they fail. */
#ifndef PCMTOP_SAMPLING_H
#define PCMTOP_SAMPLING_H

#include "stream.h"

/**
 * struct sampling - the caller sets the fields up to @processes
 * @exact: no events take turns on the counters, not even for the sockets' lines
 * @all: every group that the findings can use is sampled, by turns if need be
 * @processes: they are told apart; cgroups are whenever they can be
 * @restricted: the reader has only what the module's settings collect
 * @fine: a window has several samples
 * @step_ns: intervals are multiples of this
 * @groups: those to ask for without @all; 0 until they have been chosen
 * @left_out: why the latest start gave fewer than it asked for; or empty
 */
struct sampling {
	bool exact;
	bool all;
	bool processes;
	bool restricted;
	bool fine;
	u64 step_ns;
	u64 groups;
	struct pcm_error left_out;
};

void sampling_begin(struct sampling *sampling);
int sampling_start(struct sampling *sampling, u64 interval_ns);
bool sampling_refine(struct sampling *sampling, const struct pcm_stream *stream);
u64 sampling_withheld(const struct sampling *sampling);

#endif /* PCMTOP_SAMPLING_H */
