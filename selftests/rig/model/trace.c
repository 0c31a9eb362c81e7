// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a trace, and finds the unit that each row names. Explaining what is
 * wrong with one is left to selftests/replay, which reads it first.
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include "trace.h"

#define FIRST_VALUE 2

static unsigned int count_of(enum rig_scope scope)
{
	unsigned int count = 0;

	while (units[scope][count])
		count++;
	return count;
}

/* The sockets alternate, and every core comes before any second thread. */
static const struct unit *find_cpu(unsigned int number)
{
	unsigned int sockets = count_of(RIG_SOCKET), cores = count_of(RIG_CORE);

	for (struct unit **cpu = units[RIG_CPU]; *cpu; cpu++) {
		const struct rig_cpu *at = &host->cpus[(*cpu)->cpu];

		if (at->thread * cores + at->core * sockets + at->socket == number)
			return *cpu;
	}
	return NULL;
}

static const struct unit *find_unit(const char *name)
{
	struct rig_unit place = { RIG_DIE };
	unsigned int cpu;
	int fields;

	if (sscanf(name, "cpu%u", &cpu) == 1)
		return find_cpu(cpu);
	fields = sscanf(name, "socket%d_channel%d", &place.socket, &place.index);
	if (fields == 2)
		place.scope = RIG_CHANNEL;
	return fields > 0 ? unit_find(&place) : NULL;
}

static uint64_t *parse_values(char **cells, unsigned int samples)
{
	uint64_t *raw = g_new(uint64_t, samples);

	for (unsigned int i = 0; i < samples; i++)
		if (!g_ascii_string_to_unsigned(cells[i], 10, 0, UINT64_MAX,
						&raw[i], NULL))
			errx(1, "the trace has '%s' for a value", cells[i]);
	return raw;
}

static void set_times(struct trace *trace, char **cells)
{
	g_autofree uint64_t *tsc = parse_values(cells, trace->samples);

	if (trace->ns)
		errx(1, "the trace has a second tsc");
	trace->ns = g_new(int64_t, trace->samples);
	for (unsigned int i = 0; i < trace->samples; i++)
		trace->ns[i] = (int64_t)((tsc[i] - tsc[0]) * 1000 / machine.mhz);
}

static void add_row(struct trace *trace, char **cells)
{
	struct trace_row row = {
		.name = g_intern_string(cells[0]),
		.unit = find_unit(cells[1]),
		.raw = parse_values(cells + FIRST_VALUE, trace->samples),
	};

	if (!row.unit)
		errx(1, "the trace has %s, which the machine lacks", cells[1]);
	g_array_append_val(trace->rows, row);
}

static void add_line(struct trace *trace, const char *line)
{
	g_auto(GStrv) cells = g_strsplit(line, ",", 0);
	int values = (int)g_strv_length(cells) - FIRST_VALUE;

	if (values < 2 || (trace->samples && values != trace->samples))
		errx(1, "the trace has a line with %d values", values);
	if (!trace->samples)
		trace->samples = values;
	else if (!strcmp(cells[0], "tsc"))
		set_times(trace, cells + FIRST_VALUE);
	else
		add_row(trace, cells);
}

struct trace trace_read(const char *path)
{
	struct trace trace = {
		.rows = g_array_new(false, false, sizeof(struct trace_row)),
	};
	char *text, **lines;

	if (!g_file_get_contents(path, &text, NULL, NULL))
		errx(1, "cannot read the trace '%s'", path);
	lines = g_strsplit_set(text, "\r\n", 0);
	for (char **line = lines; *line; line++)
		if (**line)
			add_line(&trace, *line);
	g_strfreev(lines);
	g_free(text);
	if (!trace.ns)
		errx(1, "the trace has no tsc");
	return trace;
}
