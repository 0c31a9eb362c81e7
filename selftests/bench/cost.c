// SPDX-License-Identifier: GPL-2.0
/*
 * The guest's part of "make bench".
 *
 * Usage: cost pcm | peers | busy | idle | load | pcmtop ...
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "meter.h"
#include "recording.h"
#include "rig.h"
#include "screen.h"

#define LOAD_IDLE	"modprobe pcm enable=0"
#define LOAD_CORE	"modprobe pcm groups=core interval_us=1000"
#define UNLOAD		"rmmod pcm"
#define RECORD(time)	"exec pcmdump record -g core -i " time " -o " OUTPUT \
			" 2>/dev/null"

/* The rows that are close to a goal run for longer, for less noise. */
#define LONG_RUN_NS	(4 * SEC)

#define PERF_SAMPLES	"awk '/SAMPLE events/ && !n++ { print $3 }'"
#define PERF_GROUP	"'{cpu-clock,instructions,cycles,cache-references,cache-misses}:S'"

/* As near to the core group as the peers come */
#define PERF_CORE	"instructions,cache-references,cache-misses"
#define PERF_MSRS	"msr/tsc/,msr/aperf/,msr/mperf/,msr/smi/"
#define PERF_STATE(n)	",cstate_core/c" #n "-residency/"
#define TURBOSTAT_BUSY	"CPU,Avg_MHz,Busy%,Bzy_MHz,IPC,SMI"
#define TURBOSTAT_IDLE	"CPU%c1,CPU%c3,CPU%c6,CPU%c7,CoreTmp,PkgTmp"

static double ask(const char *command)
{
	FILE *pipe = popen(command, "re");
	char line[64];

	if (!pipe || !fgets(line, sizeof(line), pipe) || pclose(pipe))
		errx(1, "failed: %s", command);
	return strtod(line, NULL);
}

static double count_seconds(const struct cost *cost)
{
	return cost->of[SECONDS] * nr_cpus;
}

static double count_milliseconds(const struct cost *cost)
{
	return count_seconds(cost) * 1000;
}

/* Only a sampler reads this register. */
static double count_smi_reads(const struct cost *cost)
{
	return cost->of[SMI_READS];
}

static double count_recording(const struct cost *cost)
{
	return read_recording(OUTPUT).samples;
}

static double count_csv(const struct cost *cost)
{
	return ask("grep -c ,cpu " OUTPUT);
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

static const struct monitor floor_timer = {
	"empty hrtimer", "insmod /floor.ko", NULL, "rmmod floor",
	count_milliseconds, MSEC
};

static const struct monitor floor_slow = {
	"empty hrtimer", "insmod /floor.ko interval_ns=1000000000", NULL,
	"rmmod floor", count_seconds, SEC
};

static const struct monitor pcm_tick = {
	"pcm tick", LOAD_CORE, NULL, UNLOAD,
	count_smi_reads, MSEC
};

/* Two stages on the way to "pcmdump record", which show where its cost goes */
static const struct monitor pcm_read = {
	"read, discard", LOAD_CORE " enable=0",
	"echo >" OUTPUT "; exec dd if=/dev/pcm of=/dev/null bs=256k 2>&-", UNLOAD,
	count_smi_reads, MSEC
};

static const struct monitor pcm_copy = {
	"read, write", LOAD_CORE " enable=0",
	"exec dd if=/dev/pcm of=" OUTPUT " bs=256k 2>&-", UNLOAD,
	count_smi_reads, MSEC
};

static const struct monitor pcm_record = {
	"pcmdump record", LOAD_IDLE, RECORD("1ms"), UNLOAD, count_recording, MSEC
};

static const struct monitor pcm_record_fast = {
	"record, 100 us", LOAD_IDLE, RECORD("100us"), UNLOAD, count_recording,
	100 * USEC
};

static const struct monitor pcm_packed = {
	"record to .zst", LOAD_IDLE "; ln -sf " OUTPUT " " OUTPUT ".zst",
	"exec pcmdump record -g core -i 1ms -o " OUTPUT ".zst 2>/dev/null", UNLOAD,
	count_smi_reads, MSEC
};

/* The model's IPC never comes near. */
static const struct monitor pcm_waiting = {
	"record --keep", LOAD_IDLE,
	"echo >" OUTPUT "; exec pcmdump record -g core -i 1ms --keep 100ms -o " OUTPUT
	"-%n --trigger 'cpu*/ipc<0.001 for 2ms'", UNLOAD, count_smi_reads, MSEC
};

static const struct monitor pcm_shared = {
	"record and sysfs", LOAD_CORE,
	RECORD("1ms"), UNLOAD, count_recording, MSEC
};

static const struct monitor pcm_csv = {
	"pcmdump csv", LOAD_IDLE,
	"exec pcmdump -g core -i 1ms --format csv --per cpu >" OUTPUT, UNLOAD,
	count_csv, MSEC
};

static const struct monitor pcm_defaults = {
	"pcm defaults", "modprobe pcm", NULL, UNLOAD, count_smi_reads, SEC
};

static const struct monitor pcm_record_defaults = {
	"record, defaults", "modprobe pcm",
	"exec pcmdump record -o " OUTPUT " 2>/dev/null", UNLOAD,
	count_recording, SEC
};

/* At the default limit, perf would throttle itself on CPUs with no tick. */
static const struct monitor perf_record = {
	"perf record", "sysctl -qw kernel.perf_event_max_sample_rate=10000000",
	"exec perf record -q -a -B -N --no-bpf-event --synth=no -c 1000000 -e "
	PERF_GROUP " -o " OUTPUT, NULL, count_perf_record, MSEC
};

static const struct monitor perf_stat = {
	"perf stat", NULL,
	"exec perf stat -a -A -x, -I 1 -e " PERF_CORE "," PERF_MSRS
	PERF_STATE(3) PERF_STATE(6) PERF_STATE(7) " 2>" OUTPUT, NULL,
	count_perf_stat, MSEC
};

static const struct monitor turbostat = {
	"turbostat", NULL,
	"exec turbostat -q -i 0.001 -s " TURBOSTAT_BUSY "," TURBOSTAT_IDLE
	" 2>/dev/null >" OUTPUT, NULL, count_turbostat, MSEC
};

static const struct monitor intel_pcm = {
	"Intel pcm", NULL, "exec pcm 0.001 -csv 2>/dev/null >" OUTPUT, NULL,
	count_intel_pcm, MSEC
};

#define PCMTOP(options)							\
	{ "pcmtop" options, LOAD_IDLE,						\
	  "TERM=xterm LC_ALL=C.UTF-8 exec pcmtop" options " <$SCREEN >$SCREEN",	\
	  UNLOAD, count_smi_reads, SEC }

static const struct monitor pcmtop = PCMTOP("");
static const struct monitor pcmtop_exact = PCMTOP(" --exact");
static const struct monitor pcmtop_all = PCMTOP(" --all");

static void heading(const char *title)
{
	printf("\n%d CPUs, %s; per CPU and sample\n", nr_cpus, title);
	printf("%-17s %8s %9s %6s %6s %6s %6s %9s %8s\n", "", "instr.",
	       "delivered", "timers", "IPIs", "reads", "writes", "wakeups/s",
	       "peak KiB");
}

static struct cost show(const struct monitor *monitor, int nr_busy, int64_t ns)
{
	struct cost cost = measure(monitor, nr_busy, ns);
	const double *of = cost.of;
	double due = nr_cpus * of[SECONDS] * SEC / (double)monitor->interval_ns;

	printf("%-17s %8.0f %8.0f%% %6.2f %6.2f %6.2f %6.2f %9.0f %8ld\n",
	       monitor->name, of[INSTRUCTIONS] / of[SAMPLES],
	       100 * of[SAMPLES] / due, of[TIMER_IRQS] / of[SAMPLES],
	       of[IPIS] / of[SAMPLES], of[READS] / of[SAMPLES],
	       of[WRITES] / of[SAMPLES], of[SLEEPS] / of[SECONDS],
	       cost.peak_kib);
	if (monitor->count == count_recording) {
		struct recording seen = read_recording(OUTPUT);

		printf("  skipped %.0f of %.0f; skew %.1f us, at most %.1f\n",
		       seen.skipped, seen.samples + seen.skipped,
		       seen.mean_skew_ns / USEC, seen.max_skew_ns / USEC);
	}
	return cost;
}

static void run_pcm(void)
{
	struct cost cost;

	heading("one busy, 1 ms");
	show(&floor_timer, 1, LONG_RUN_NS);
	show(&pcm_tick, 1, LONG_RUN_NS);
	show(&pcm_read, 1, SEC);
	show(&pcm_copy, 1, SEC);
	show(&pcm_record, 1, LONG_RUN_NS);
	show(&pcm_waiting, 1, LONG_RUN_NS);
	show(&pcm_packed, 1, SEC);
	show(&pcm_csv, 1, SEC);
	cost = show(&pcm_shared, 1, SEC);
	printf("  reads a tick: %.2f for each CPU, %.2f for each core, %.2f for each package\n",
	       cost.of[SMI_READS] / cost.of[SAMPLES],
	       cost.of[C6_READS] / cost.of[SAMPLES] * nr_cpus /
	       rig_units("total", RIG_CORE_C6),
	       cost.of[SENSOR_READS] / cost.of[SAMPLES] * nr_cpus /
	       rig_units("total", RIG_PKG_C6));
}

static void run_peers(void)
{
	heading("one busy, 1 ms");
	show(&perf_record, 1, LONG_RUN_NS);
	show(&turbostat, 1, SEC);
	show(&perf_stat, 1, SEC);
	show(&intel_pcm, 1, SEC);
}

static void run_busy(void)
{
	heading("all busy, 1 ms unless noted");
	show(&floor_timer, nr_cpus, SEC);
	show(&pcm_tick, nr_cpus, SEC);
	show(&pcm_record, nr_cpus, SEC);
	show(&pcm_record_fast, nr_cpus, SEC);
	show(&perf_record, nr_cpus, SEC);
}

static void run_idle(void)
{
	/* The model's own load would raise perf's overflow interrupts. */
	rig_set_rate("total", RIG_REF_CYCLES, 1e6);
	heading("idle, 1 s");
	show(&floor_slow, 0, 200 * SEC);
	show(&pcm_defaults, 0, 200 * SEC);
	show(&pcm_record_defaults, 0, 200 * SEC);
	rig_set_rate("total", RIG_REF_CYCLES, RIG_SEEDED);
}

static void show_screen(const struct monitor *monitor, int columns, int lines, int64_t ns)
{
	struct cost cost;

	screen_resize(columns, lines);
	cost = show(monitor, 0, ns);
	printf("  at %d by %d: %.2f %% of one CPU, at 1 ns an instruction\n", columns, lines,
	       100 * cost.of[INSTRUCTIONS] / cost.of[SECONDS] / SEC);
}

static void run_pcmtop(void)
{
	screen_open();
	/* What a large machine still does after booting would spoil the baseline. */
	rig_sleep(60 * SEC);
	heading("idle, 1 s");
	show_screen(&pcmtop, 80, 24, 30 * SEC);
	show_screen(&pcmtop, 160, 50, 30 * SEC);
	show_screen(&pcmtop_exact, 80, 24, 30 * SEC);
	show_screen(&pcmtop_all, 80, 24, 4 * SEC);
}

static double kernel_kib(void)
{
	shell("echo 3 >/proc/sys/vm/drop_caches; sleep 2");
	return ask("awk '/^(Slab|VmallocUsed|Percpu):/ { n += $2 } END { print n }' /proc/meminfo");
}

/* From a module that is loaded and stopped, to one that runs the defaults */
static void run_load(void)
{
	double before, instructions;

	shell(LOAD_IDLE);
	before = kernel_kib();
	instructions = -(double)rig_tally("total", RIG_TALLY_EXECUTED);
	shell("echo 1 >/sys/class/misc/pcm/enable");
	instructions += (double)rig_tally("total", RIG_TALLY_EXECUTED);
	printf("\n%d CPUs, starting the defaults: %.1f million instructions, %.0f KiB\n",
	       nr_cpus, instructions / 1e6, kernel_kib() - before);
	shell(UNLOAD);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} parts[] = {
		{ "pcm", run_pcm }, { "peers", run_peers }, { "busy", run_busy },
		{ "idle", run_idle }, { "load", run_load },
		{ "pcmtop", run_pcmtop }, {}
	};

	nr_cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
	setlinebuf(stdout);
	for (int arg = 1; arg < argc; arg++) {
		int i = 0;

		while (parts[i].name && strcmp(parts[i].name, argv[arg]) != 0)
			i++;
		if (!parts[i].name)
			errx(2, "no part '%s'", argv[arg]);
		parts[i].run();
	}
	return 0;
}
