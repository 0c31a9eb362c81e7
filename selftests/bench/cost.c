// SPDX-License-Identifier: GPL-2.0
/*
 * The guest's part of "make bench".
 *
 * Usage: cost pcm | peers | busy | idle | load | pcmtop | record | text | growth ...
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "monitors.h"
#include "recording.h"
#include "rig.h"
#include "screen.h"

static struct setting setting;

/* For less noise, a run has some 16,000 samples; and it lasts for several batches. */
static void begin(int64_t interval_ns, int nr_busy)
{
	int64_t ns = 16000 / nr_cpus * interval_ns;

	setting = (struct setting){ interval_ns, nr_busy, ns < SEC ? SEC : ns };
	printf("\n%d CPUs, %d busy, %g ms; per CPU and sample\n", nr_cpus, nr_busy,
	       (double)interval_ns / MSEC);
	printf("%-17s %8s %8s %9s %6s %6s %6s %6s %9s %8s\n", "", "cycles", "instr.", "delivered",
	       "timers", "IPIs", "reads", "writes", "wakeups/s", "peak KiB");
}

/* With the prices multiplied by @factor */
static double cycles(const struct cost *cost, double factor)
{
	return (cost->of[INSTRUCTIONS] + factor * cost->of[PRICE]) / cost->of[SAMPLES];
}

static struct cost show(const struct monitor *monitor)
{
	struct cost cost = measure(monitor, &setting);
	const double *of = cost.of;
	double due = nr_cpus * of[SECONDS] * SEC / (double)cost.interval_ns;

	printf("%-17s %8.0f %8.0f %8.0f%% %6.2f %6.2f %6.2f %6.2f %9.0f %8ld\n",
	       monitor->name, cycles(&cost, 1), cycles(&cost, 0),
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

static struct cost show_against(const struct monitor *monitor, const struct cost *peer,
				const char *name)
{
	struct cost cost = show(monitor);

	printf("  %.3f times %s; at half the prices %.3f, at twice %.3f\n",
	       cycles(&cost, 1) / cycles(peer, 1), name, cycles(&cost, 0.5) / cycles(peer, 0.5),
	       cycles(&cost, 2) / cycles(peer, 2));
	return cost;
}

static void run_pcm(void)
{
	struct cost record;

	begin(MSEC, 1);
	show(&floor_timer);
	show(&pcm_tick);
	record = show(&pcm_record);
	show_against(&pcm_waiting, &record, "record");
	setting.run_ns = SEC;
	show(&pcm_read);
	show(&pcm_copy);
	show(&pcm_packed);
	show(&pcm_shared);
}

static void run_peers(void)
{
	begin(MSEC, 1);
	show(&pcm_four);
	show(&perf_record);
	setting.run_ns = SEC;
	show(&pcm_csv);
	show(&turbostat);
	show(&perf_stat);
	show(&intel_pcm);
}

static void run_record(void)
{
	struct cost perf;

	begin(MSEC, 1);
	show(&floor_timer);
	perf = show(&perf_record);
	show_against(&pcm_four, &perf, "perf record");
	show_against(&pcm_record, &perf, "perf record");
}

/* The model's registers do not follow the guest, and so are told that it is busy. */
static void run_busy(void)
{
	struct cost perf;

	rig_set_rate("total", RIG_REF_CYCLES, rig_rate("cpu0", RIG_TSC, rig_now()));
	begin(MSEC, nr_cpus);
	show(&floor_timer);
	perf = show(&perf_record);
	show_against(&pcm_record, &perf, "perf record");
	rig_set_rate("total", RIG_REF_CYCLES, RIG_SEEDED);
}

/* The CPUs share one clock, of which turbostat would need more than all at 1 ms. */
static void run_text(void)
{
	struct cost peer, csv;

	begin(10 * MSEC, 1);
	peer = show(&turbostat);
	begin(MSEC, 1);
	csv = show_against(&pcm_csv, &peer, "turbostat");
	show_against(&pcm_json, &csv, "CSV");
	show_against(&pcm_trace, &csv, "CSV");
	show_against(&pcm_table, &csv, "CSV");
}

static void run_growth(void)
{
	struct cost floor, record;

	begin(10 * MSEC, 0);
	floor = show(&floor_timer);
	record = show(&pcm_record);
	printf("  %.0f cycles beyond the empty timer; at half the prices %.0f, at twice %.0f\n",
	       cycles(&record, 1) - cycles(&floor, 1), cycles(&record, 0.5) - cycles(&floor, 0.5),
	       cycles(&record, 2) - cycles(&floor, 2));
}

static void run_idle(void)
{
	/* The model's own load would raise perf's overflow interrupts. */
	rig_set_rate("total", RIG_REF_CYCLES, 1e6);
	begin(SEC, 0);
	setting.run_ns = 200 * SEC;
	show(&floor_timer);
	show(&pcm_defaults);
	show(&pcm_record_defaults);
	rig_set_rate("total", RIG_REF_CYCLES, RIG_SEEDED);
}

static void show_screen(const struct monitor *monitor, int columns, int lines, int64_t ns)
{
	struct cost cost;

	screen_resize(columns, lines);
	setting.run_ns = ns;
	cost = show(monitor);
	printf("  at %d by %d: %.2f %% of one CPU, at 1 ns a cycle; %.2f %% in instructions\n",
	       columns, lines,
	       100 * (cost.of[INSTRUCTIONS] + cost.of[PRICE]) / cost.of[SECONDS] / SEC,
	       100 * cost.of[INSTRUCTIONS] / cost.of[SECONDS] / SEC);
}

static void run_pcmtop(void)
{
	screen_open();
	/* What a large machine still does after booting would spoil the baseline. */
	rig_sleep(60 * SEC);
	begin(SEC, 0);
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
		{ "pcmtop", run_pcmtop }, { "record", run_record }, { "text", run_text },
		{ "growth", run_growth }, {}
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
