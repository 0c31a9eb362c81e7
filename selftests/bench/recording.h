/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_RECORDING_H
#define BENCH_RECORDING_H

/* What the CPUs' whole samples in a recording add up to */
struct recording {
	double samples;
	double skipped;
	double mean_skew_ns;	/* from a tick's first sample to its last */
	double max_skew_ns;
};

struct recording read_recording(const char *path);

#endif
