// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "monitors.h"
#include "recording.h"
#include "rig.h"

#define LOAD_CORE	"modprobe pcm groups=core interval_us=$US"
#define RECORD(options)	"exec pcmdump record " options " -i $S -o " OUTPUT
#define QUIETLY		" 2>/dev/null"
#define FOUR_EVENTS	"instructions,cycles,cache-references,cache-misses"

#define PERF_SAMPLES	"awk '/SAMPLE events/ && !n++ { print $3 }'"
#define PERF_GROUP	"'{cpu-clock," FOUR_EVENTS "}:S'"

/* As near to the core group as the peers come */
#define PERF_CORE	"instructions,cache-references,cache-misses"
#define PERF_MSRS	"msr/tsc/,msr/aperf/,msr/mperf/,msr/smi/"
#define PERF_STATE(n)	",cstate_core/c" #n "-residency/"
#define TURBOSTAT_BUSY	"CPU,Avg_MHz,Busy%,Bzy_MHz,IPC,SMI"
#define TURBOSTAT_IDLE	"CPU%c1,CPU%c3,CPU%c6,CPU%c7,CoreTmp,PkgTmp"

double ask(const char *command)
{
	FILE *pipe = popen(command, "re");
	char line[64];

	if (!pipe || !fgets(line, sizeof(line), pipe) || pclose(pipe))
		errx(1, "failed: %s", command);
	return strtod(line, NULL);
}

static double count_intervals(const struct cost *cost)
{
	return nr_cpus * cost->of[SECONDS] * SEC / (double)cost->interval_ns;
}

static double count_ticks(const struct cost *cost)
{
	return cost->of[TICK_READS];
}

double count_recording(const struct cost *cost)
{
	return read_recording(OUTPUT).samples;
}

static double count_perf_record(const struct cost *cost)
{
	return ask("perf report -i " OUTPUT " --stats | " PERF_SAMPLES);
}

static double count_perf_stat(const struct cost *cost)
{
	return ask("grep -c ,instructions, " OUTPUT);
}

static double count_turbostat(const struct cost *cost)
{
	return ask("grep -c '^[0-9]' " OUTPUT);
}

static double count_intel_pcm(const struct cost *cost)
{
	return nr_cpus * ask("grep -c '^[0-9]' " OUTPUT);
}

const struct monitor floor_timer = {
	"empty hrtimer", "insmod /floor.ko interval_ns=$NS", NULL, "rmmod floor", count_intervals
};

const struct monitor pcm_tick = { "pcm tick", LOAD_CORE, NULL, UNLOAD, count_ticks };

/* Two stages on the way to "pcmdump record", which show where its cost goes */
const struct monitor pcm_read = {
	"read, discard", LOAD_CORE " enable=0",
	"echo >" OUTPUT "; exec dd if=/dev/pcm of=/dev/null bs=256k 2>&-", UNLOAD, count_ticks
};

const struct monitor pcm_copy = {
	"read, write", LOAD_CORE " enable=0",
	"exec dd if=/dev/pcm of=" OUTPUT " bs=256k 2>&-", UNLOAD, count_ticks
};

const struct monitor pcm_record = {
	"record -g core", LOAD_IDLE, RECORD("-g core") QUIETLY, UNLOAD, count_recording
};

const struct monitor pcm_four = {
	"record, 4 events", LOAD_IDLE, RECORD("-e " FOUR_EVENTS) QUIETLY, UNLOAD, count_recording
};

const struct monitor pcm_packed = {
	"record to .zst", LOAD_IDLE "; ln -sf " OUTPUT " " OUTPUT ".zst",
	RECORD("-g core") ".zst" QUIETLY, UNLOAD, count_ticks
};

/* The model's IPC never comes near. */
const struct monitor pcm_waiting = {
	"record --keep", LOAD_IDLE,
	"echo >" OUTPUT "; "
	RECORD("-g core --keep 100ms --trigger 'cpu*/ipc<0.001 for 2ms'") "-%n",
	UNLOAD, count_ticks
};

const struct monitor pcm_shared = {
	"record and sysfs", LOAD_CORE, RECORD("-g core") QUIETLY, UNLOAD, count_recording
};

/* A reader that falls behind still takes each sample, so the rows are counted. */
#define TEXT(format, row)								\
	static double count_##format(const struct cost *cost)				\
	{										\
		return ask("grep -c '" row "' " OUTPUT);				\
	}										\
	const struct monitor pcm_##format = {						\
		"pcmdump " #format, LOAD_IDLE,						\
		"exec pcmdump -g core -i $S --per cpu --format " #format " >" OUTPUT,	\
		UNLOAD, count_##format, true						\
	}

TEXT(csv, ",cpu");
TEXT(json, "\"cpu");
TEXT(trace, "\"name\":\"ipc\"");

/* The table has two blocks. */
static double count_table(const struct cost *cost)
{
	return nr_cpus * ask("grep -c '^-- at' " OUTPUT);
}

const struct monitor pcm_table = {
	"pcmdump table", LOAD_IDLE, "exec pcmdump -g core -i $S --per cpu >" OUTPUT, UNLOAD,
	count_table, true
};

const struct monitor pcm_defaults = { "pcm defaults", "modprobe pcm", NULL, UNLOAD, count_ticks };

const struct monitor pcm_record_defaults = {
	"record, defaults", "modprobe pcm", RECORD("") QUIETLY, UNLOAD, count_recording
};

#define PCMTOP(options)								\
	{ "pcmtop" options, LOAD_IDLE,						\
	  "TERM=xterm LC_ALL=C.UTF-8 exec pcmtop" options " <$SCREEN >$SCREEN",	\
	  UNLOAD, count_intervals }

const struct monitor pcmtop = PCMTOP("");
const struct monitor pcmtop_exact = PCMTOP(" --exact");
const struct monitor pcmtop_all = PCMTOP(" --all");

/* At the default limit, perf would throttle itself on CPUs with no tick. */
const struct monitor perf_record = {
	"perf record", "sysctl -qw kernel.perf_event_max_sample_rate=10000000",
	"exec perf record -q -a -B -N --no-bpf-event --synth=no -c $NS -e "
	PERF_GROUP " -o " OUTPUT, NULL, count_perf_record
};

const struct monitor perf_stat = {
	"perf stat", NULL,
	"exec perf stat -a -A -x, -I $MS -e " PERF_CORE "," PERF_MSRS
	PERF_STATE(3) PERF_STATE(6) PERF_STATE(7) " 2>" OUTPUT, NULL, count_perf_stat
};

const struct monitor turbostat = {
	"turbostat", NULL,
	"exec turbostat -q -i $S -s " TURBOSTAT_BUSY "," TURBOSTAT_IDLE QUIETLY " >" OUTPUT, NULL,
	count_turbostat, true
};

const struct monitor intel_pcm = {
	"Intel pcm", NULL, "exec pcm $S -csv" QUIETLY " >" OUTPUT, NULL, count_intel_pcm
};
