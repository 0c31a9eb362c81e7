/* SPDX-License-Identifier: GPL-2.0 */
/* What the benchmark measures. */
#ifndef BENCH_MONITORS_H
#define BENCH_MONITORS_H

#include "meter.h"

#define LOAD_IDLE	"modprobe pcm enable=0"
#define UNLOAD		"rmmod pcm"

extern const struct monitor floor_timer, pcm_tick, pcm_read, pcm_copy, pcm_record, pcm_four,
			    pcm_packed, pcm_waiting, pcm_shared, pcm_csv, pcm_json, pcm_trace,
			    pcm_table, pcm_defaults, pcm_record_defaults, pcmtop, pcmtop_exact,
			    pcmtop_all, perf_record, perf_stat, turbostat, intel_pcm;

double ask(const char *command);
double count_recording(const struct cost *cost);

#endif
