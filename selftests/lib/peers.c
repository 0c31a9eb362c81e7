// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "peers.h"
#include "truth.h"

#define MAX_FIELDS	2048
#define TJ_MAX		100

struct run {
	struct peer_report *report;
	const char *command;
	FILE *output;
};

struct row {
	char *line;
	int count;
	char *fields[MAX_FIELDS];
};

/* A column of a tool's table, and the metric that it is. */
struct column {
	const char *heading;
	const char *metric;
	double scale;
	double offset;
};

static struct run start(const char *command)
{
	struct run run = { calloc(1, sizeof(*run.report)), command };

	if (!run.report)
		err(1, "calloc");
	run.report->start = rig_now();
	run.output = popen(command, "re");
	if (!run.output)
		err(1, "%s", command);
	return run;
}

static struct peer_report *finish(struct run *run)
{
	if (pclose(run->output) || !run->report->count)
		errx(1, "failed: %s", run->command);
	run->report->end = rig_now();
	return run->report;
}

static bool read_row(struct run *run, const char *separators, struct row *row)
{
	size_t size = 0;
	char *rest;

	free(row->line);
	row->line = NULL;
	row->count = 0;
	if (getline(&row->line, &size, run->output) < 0) {
		free(row->line);
		row->line = NULL;
		return false;
	}
	rest = row->line;
	rest[strcspn(rest, "\n")] = '\0';
	while (rest && row->count < MAX_FIELDS)
		row->fields[row->count++] = strsep(&rest, separators);
	return true;
}

static int find(const struct peer_report *report, const char *instance,
		const char *metric)
{
	for (int i = 0; i < (int)report->count; i++)
		if (!strcmp(report->values[i].instance, instance) &&
		    !strcmp(report->values[i].metric, metric))
			return i;
	return -1;
}

/* Values of the same name add up. */
static void add(struct peer_report *report, const char *instance,
		const char *metric, double value)
{
	int at = find(report, instance, metric);
	struct peer_value *entry;

	if (at < 0 && report->count == PEER_MAX_VALUES)
		errx(1, "too many values");
	entry = &report->values[at < 0 ? (int)report->count++ : at];
	snprintf(entry->instance, sizeof(entry->instance), "%s", instance);
	snprintf(entry->metric, sizeof(entry->metric), "%s", metric);
	entry->value += value;
}

static double number(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	return end == text ? NAN : value;
}

static void add_column(struct peer_report *report, const char *instance,
		       const struct column *column, const char *heading,
		       double value)
{
	for (; column->heading; column++)
		if (!strcmp(column->heading, heading))
			add(report, instance, column->metric,
			    value * column->scale + column->offset);
}

static int socket_of(int cpu)
{
	char path[80];
	FILE *file;
	int socket;

	snprintf(path, sizeof(path),
		 "/sys/devices/system/cpu/cpu%d/topology/physical_package_id",
		 cpu);
	file = fopen(path, "re");
	if (!file || fscanf(file, "%d", &socket) != 1)
		err(1, "%s", path);
	fclose(file);
	return socket;
}

/* A row is: CPU, count, unit, event, nanoseconds running, percent running. */
static void add_perf_row(struct peer_report *report, const struct row *row,
			 const struct peer_event *event)
{
	char instance[32];
	double seconds;
	int cpu;

	if (row->count < 6 || sscanf(row->fields[0], "CPU%d", &cpu) != 1) {
		printf("# perf: %s\n", row->line);
		return;
	}
	seconds = number(row->fields[4]) / SEC / (number(row->fields[5]) / 100);
	for (; event->event; event++) {
		if (strcmp(event->event, row->fields[3]) != 0)
			continue;
		if (!strcmp(event->instance, "cpu"))
			snprintf(instance, sizeof(instance), "cpu%d", cpu);
		else
			snprintf(instance, sizeof(instance), "socket%d%s",
				 socket_of(cpu), event->instance);
		add(report, instance, event->metric,
		    number(row->fields[1]) / seconds * event->scale);
	}
}

static bool is_first_use(const struct peer_event *events,
			 const struct peer_event *event)
{
	while (strcmp(events->event, event->event) != 0)
		events++;
	return events == event;
}

struct peer_report *peer_perf_stat(const struct peer_event *events,
				   unsigned int seconds)
{
	struct peer_report *report;
	struct row row = {};
	struct run run;
	char *command;
	size_t size;
	FILE *text = open_memstream(&command, &size);

	if (!text)
		err(1, "open_memstream");
	fputs("perf stat -a -A -x ';' --log-fd 1", text);
	for (const struct peer_event *each = events; each->event; each++)
		if (is_first_use(events, each))
			fprintf(text, " -e '%s'", each->event);
	fprintf(text, " sleep %u", seconds);
	fclose(text);

	run = start(command);
	while (read_row(&run, ";", &row))
		add_perf_row(run.report, &row, events);
	report = finish(&run);
	free(command);
	return report;
}

static const struct column turbostat_cpu[] = {
	{ "Busy%", "c0_percent", 1 },
	{ "Bzy_MHz", "freq_mhz", 1 },
	{ "IPC", "ipc", 1 },
	{ "CPU%c1", "c1_percent", 1 },
	{ "CPU%c3", "c3_percent", 1 },
	{ "CPU%c6", "c6_percent", 1 },
	{ "CPU%c7", "c7_percent", 1 },
	{}
};

/* On the row of all CPUs, these would be maxima or sums over CPUs. */
static const struct column turbostat_cpu_only[] = {
	{ "Avg_MHz", "cycles_per_sec", 1e6 },
	{ "CoreTmp", "thermal_headroom_celsius", -1, TJ_MAX },
	{}
};

static const struct column turbostat_socket[] = {
	{ "PkgTmp", "thermal_headroom_celsius", -1, TJ_MAX },
	{ "Pkg%pc2", "pkg_c2_percent", 1 },
	{ "Pkg%pc3", "pkg_c3_percent", 1 },
	{ "Pkg%pc6", "pkg_c6_percent", 1 },
	{ "Pkg%pc7", "pkg_c7_percent", 1 },
	{ "PkgWatt", "package_watts", 1 },
	{ "CorWatt", "core_watts", 1 },
	{ "RAMWatt", "dram_watts", 1 },
	{}
};

static void add_turbostat_row(struct peer_report *report,
			      const struct row *header, const struct row *row)
{
	char cpu[32] = "total", socket[32] = "total";
	int fields = row->count < header->count ? row->count : header->count;

	for (int i = 0; i < fields; i++) {
		const char *heading = header->fields[i];
		double value = number(row->fields[i]);

		if (isnan(value))
			continue;
		if (!strcmp(heading, "CPU")) {
			snprintf(cpu, sizeof(cpu), "cpu%d", (int)value);
			snprintf(socket, sizeof(socket), "socket%d",
				 socket_of((int)value));
		}
		add_column(report, cpu, turbostat_cpu, heading, value);
		add_column(report, socket, turbostat_socket, heading, value);
		if (strcmp(cpu, "total") != 0)
			add_column(report, cpu, turbostat_cpu_only, heading,
				   value);
	}
}

struct peer_report *peer_turbostat(unsigned int seconds)
{
	struct row header = {}, row = {};
	char command[64];
	struct run run;

	snprintf(command, sizeof(command), "turbostat -q -n 1 -i %u", seconds);
	run = start(command);
	read_row(&run, "\t", &header);
	while (read_row(&run, "\t", &row))
		add_turbostat_row(run.report, &header, &row);
	free(header.line);
	return finish(&run);
}

/* FREQ has only two digits, so it is left out. */
static const struct column intel_levels[] = {
	{ "IPC", "ipc", 1 },
	{ "TEMP", "thermal_headroom_celsius", 1 },
	{ "C0res%", "c0_percent", 1 },
	{ "C1res%", "c1_percent", 1 },
	{ "C3res%", "c3_percent", 1 },
	{ "C6res%", "c6_percent", 1 },
	{ "C7res%", "c7_percent", 1 },
	{}
};

static const struct column intel_package_levels[] = {
	{ "C0res%", "pkg_c0_percent", 1 },
	{ "C2res%", "pkg_c2_percent", 1 },
	{ "C3res%", "pkg_c3_percent", 1 },
	{ "C6res%", "pkg_c6_percent", 1 },
	{ "C7res%", "pkg_c7_percent", 1 },
	{}
};

static const struct column intel_counts[] = {
	{ "INST", "instructions_per_sec", 1e6 },
	{ "ACYC", "cycles_per_sec", 1e6 },
	{ "L2MISS", "l2_misses_per_sec", 1e6 },
	{ "L3MISS", "l3_misses_per_sec", 1e6 },
	{ "READ", "mem_read_bytes_per_sec", 1e9 },
	{ "WRITE", "mem_write_bytes_per_sec", 1e9 },
	{ "TotalQPIin", "link_in_bytes_per_sec", 1e6 },
	{ "dataIn", "link_in_bytes_per_sec", 1e6 },
	{ "Proc Energy (Joules)", "package_watts", 1 },
	{ "DRAM Energy (Joules)", "dram_watts", 1 },
	{}
};

/* Two rows head each column, and either may be the one to name the unit. */
static void add_intel_cell(struct peer_report *report, const char *group,
			   const char *heading, double value,
			   unsigned int seconds)
{
	char instance[32] = "total";
	int id, link;

	if (sscanf(heading, "SKT%d", &id) == 1) {
		snprintf(instance, sizeof(instance), "socket%d", id);
		heading = group;
	} else if (sscanf(group, "Core%d", &id) == 1) {
		snprintf(instance, sizeof(instance), "cpu%d", id);
	} else if (sscanf(group, "SKT%d", &id) == 1 &&
		   sscanf(heading, "QPI%d", &link) == 1) {
		snprintf(instance, sizeof(instance), "socket%d_link%d", id,
			 link);
		heading = group + strspn(group, "SKT0123456789");
	} else if (sscanf(group, "Socket %d", &id) == 1 ||
		   sscanf(group, "SKT%d", &id) == 1) {
		snprintf(instance, sizeof(instance), "socket%d", id);
	}
	add_column(report, instance,
		   strstr(group, "Pack") ? intel_package_levels : intel_levels,
		   heading, value);
	add_column(report, instance, intel_counts, heading, value / seconds);
}

struct peer_report *peer_intel_pcm(unsigned int seconds)
{
	struct row groups = {}, header = {}, row = {};
	char command[80];
	struct run run;

	snprintf(command, sizeof(command),
		 "pcm %u -i=1 -csv 2>/tmp/intel-pcm.log", seconds);
	run = start(command);
	read_row(&run, ",", &groups);
	read_row(&run, ",", &header);
	while (read_row(&run, ",", &row))
		for (int i = 0; i < row.count && i < header.count &&
		     i < groups.count; i++)
			add_intel_cell(run.report, groups.fields[i],
				       header.fields[i], number(row.fields[i]),
				       seconds);
	free(groups.line);
	free(header.line);
	return finish(&run);
}

double peer_value(const struct peer_report *report, const char *instance,
		  const char *metric)
{
	int at = find(report, instance, metric);

	return at < 0 ? NAN : report->values[at].value;
}

unsigned int peer_untrue(const struct peer_report *report)
{
	unsigned int untrue = 0;

	for (unsigned int i = 0; i < report->count; i++) {
		const struct peer_value *each = &report->values[i];

		untrue += !is_true(each->instance, each->metric, each->value,
				   report->start, report->end);
	}
	return untrue;
}
