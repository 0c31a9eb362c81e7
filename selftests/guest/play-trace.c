// SPDX-License-Identifier: GPL-2.0
/*
 * Has the machine "replay" start its trace, or start it again, at a time to
 * come. Counters jump in setting this up, so none may be in use.
 */
#include <err.h>
#include <stdlib.h>
#include "rig.h"

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: play-trace NANOSECONDS-OF-CLOCK_MONOTONIC");
	rig_call(&(struct rig_request) {
		.op = RIG_OP_PLAY,
		.time = rig_model_time(strtoll(argv[1], NULL, 10)),
	});
	return 0;
}
