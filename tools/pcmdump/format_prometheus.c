// SPDX-License-Identifier: GPL-2.0
/* Prometheus's text format: counts as running totals, the rest as gauges. */
#include <string.h>

#include "clock.h"
#include "seconds.h"

/* Prometheus wants base units, spelled out. The last row fits any name. */
static const struct unit {
	const char *suffix;
	const char *replacement;
	int exponent;
} units[] = {
	{ "_percent",	"_ratio",	-2 },
	{ "_mhz",	"_hertz",	6 },
	{ "_ns",	"_seconds",	-9 },
	{ "_per_sec",	"_per_second",	0 },
	{ "",		"",		0 },
};

static void print_family(FILE *file, const char *name, const char *type,
			 const char *help)
{
	fprintf(file, "# HELP pcm_%s %s.\n# TYPE pcm_%s %s\n", name, help, name,
		type);
}

/* The stream's texts are printable ASCII. */
static void print_label(FILE *file, const char *before, const char *text)
{
	fprintf(file, "%s=\"", before);
	for (; *text; text++) {
		if (*text == '"' || *text == '\\')
			fputc('\\', file);
		fputc(*text, file);
	}
	fputc('"', file);
}

/* Leaves the braces open. "instance" is Prometheus's label for the host. */
static void print_instance(FILE *file, const char *name, const struct pcm_instance *instance)
{
	const struct pcm_instance_record *about = &instance->about;
	const char *kind = pcm_kinds[about->kind].name;

	fprintf(file, "pcm_%s{kind=\"%s\"", name, kind);
	if (about->kind == PCM_KIND_TOTAL)
		return;
	fprintf(file, ",socket=\"%u\"", about->socket);
	if (about->kind == PCM_KIND_CPU)
		fprintf(file, ",core=\"%u\"", instance->parent->about.index);
	if (about->kind == PCM_KIND_PMU)
		fprintf(file, ",die=\"%u\",pmu=\"%s\"", about->die, about->pmu);
	else if (about->kind != PCM_KIND_SOCKET)
		fprintf(file, ",%s=\"%u\"", kind, about->index);
}

static void print_series(FILE *file, const char *name, const struct pcm_row *row)
{
	if (row->instance) {
		print_instance(file, name, row->instance);
		return;
	}
	fprintf(file, "pcm_%s{kind=\"%.*s\"", name, (int)strcspn(row->name, ":"), row->name);
	if (strchr(row->name, ':'))
		print_label(file, matches("phase:*", row->name) ? ",phase" : ",cgroup",
			    strchr(row->name, ':') + 1);
}

static void put_gauge(char *text, const struct pcm_metric *metric,
		      pcm_u128 value, int exponent)
{
	unsigned int decimals = metric->decimals;

	for (; exponent > 0; exponent--) {
		value *= 10;
		decimals = 0;
	}
	if (!exponent) {
		pcm_format(text, value, decimals);
		return;
	}
	for (; decimals; decimals--, exponent--)
		value *= 10;
	value += BIT_ULL(PCM_FRACTION_BITS - 1);
	put_decimal(text, value >> PCM_FRACTION_BITS, -exponent);
}

/* A counter that is not counting is left out, lest its rate read as 0. */
static void print_metric(struct printer *printer, unsigned int index)
{
	const struct pcm_metric *metric = printer->metrics[index];
	char name[2 * METRIC_NAME_MAX], value[PCM_NUMBER_MAX];
	bool is_count = pcm_metric_is_count(metric);
	bool is_formula = pcm_is_formula(&printer->rows, index);
	const struct unit *unit = units;
	struct pcm_row *row;

	if (is_formula)
		stpcpy(stpcpy(name, "formula_"), metric->name);
	else if (is_count)
		put_renamed(name, metric->name, "", "_total");
	else
		while (!put_renamed(name, metric->name, unit->suffix,
				    unit->replacement))
			unit++;
	print_family(printer->file, name, is_count ? "counter" : "gauge",
		     metric->help);

	pcm_for_each_listed(row, &printer->rows) {
		if (!row->values[index].known)
			continue;
		if (is_formula)
			put_value(value, &printer->rows, row, index);
		else if (is_count)
			pcm_format(value, row->instance ?
				   pcm_metric_total(metric, &row->instance->node) :
				   row->values[index].value, metric->decimals);
		else
			put_gauge(value, metric, row->values[index].value,
				  unit->exponent);
		print_series(printer->file, name, row);
		fprintf(printer->file, "} %s\n", value);
	}
}

static void print_seconds(struct printer *printer, unsigned int column)
{
	char name[COUNTER_NAME_MAX];
	const char *help = seconds_name(printer, column, name);
	const struct pcm_row *row;
	double total;

	if (!help || !printer->rows.nr_rows)
		return;
	print_family(printer->file, name, "counter", help);
	pcm_for_each_row(row, &printer->rows) {
		if (!seconds_total(printer, row, column, &total))
			continue;
		print_series(printer->file, name, row);
		fprintf(printer->file, "} %.6f\n", total);
	}
}

static void print_status(struct printer *printer, const struct pcm_row *row)
{
	bool exists = false;
	unsigned int i;
	u32 bits;

	for (i = 0; i < printer->rows.nr_metrics; i++) {
		exists |= pcm_result_exists(&row->values[i]);
		for (bits = row->values[i].status; bits; bits &= bits - 1) {
			print_series(printer->file, "status", row);
			fprintf(printer->file,
				",metric=\"%s\",status=\"%s\"} 1\n",
				printer->metrics[i]->name,
				pcm_status_names[__builtin_ctz(bits)]);
		}
	}
	if (exists && row->ok) {
		print_series(printer->file, "status", row);
		fputs(",status=\"ok\"} 1\n", printer->file);
	}
}

static void print_health(FILE *file, const struct printer *printer)
{
	const struct pcm_stream *stream = printer->rows.stream;
	const struct {
		const char *name, *type, *help;
		u64 value;
	} figures[] = {
		{ "sampler_interval_seconds", "gauge", "The sampling interval",
		  stream->header.interval_ns },
		{ "sampler_last_sample_timestamp_seconds", "gauge",
		  "When the counters were last read",
		  stream->end_ns + realtime_offset(printer) },
		{ "sampler_cost_seconds_total", "counter",
		  "CPU time spent in reading the counters", stream->cost_ns },
		{ "sampler_ticks_total", "counter", "Ticks that were sampled",
		  stream->nr_ticks },
		{ "sampler_skipped_ticks_total", "counter",
		  "Ticks skipped by the instance that skipped most",
		  pcm_stream_skipped(stream) },
	};
	char value[PCM_NUMBER_MAX];
	size_t i;

	for (i = 0; i < ARRAY_SIZE(figures); i++) {
		if (strstr(figures[i].name, "_seconds"))
			put_seconds(value, figures[i].value);
		else
			put_number(value, figures[i].value);
		print_family(file, figures[i].name, figures[i].type,
			     figures[i].help);
		fprintf(file, "pcm_%s %s\n", figures[i].name, value);
	}
}

static void print_machine(FILE *file, const struct pcm_stream *stream)
{
	unsigned int i;

	print_family(file, "info", "gauge", "The module and the processor");
	print_label(file, "pcm_info{version", stream->header.version);
	print_label(file, ",vendor", stream->header.vendor);
	print_label(file, ",brand", stream->header.brand);
	print_label(file, ",generation", stream->header.generation);
	fputs("} 1\n", file);

	print_family(file, "missing", "gauge",
		     "A metric that this model has but that cannot be had here");
	for (i = 0; i < stream->nr_missing; i++) {
		if (pcm_absence_is_normal(&stream->missing[i]))
			continue;
		print_label(file, "pcm_missing{metric", stream->missing[i].metric);
		print_label(file, ",reason", stream->missing[i].text);
		fputs("} 1\n", file);
	}
}

static void print_core_types(FILE *file, const struct pcm_stream *stream)
{
	print_family(file, "cpu_info", "gauge", "The type of each CPU's core");
	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *cpu = stream->instances[i];

		if (cpu->node.kind != PCM_KIND_CPU || !pcm_core_type(cpu))
			continue;
		print_instance(file, "cpu_info", cpu);
		fprintf(file, ",core_type=\"%s\"} 1\n", pcm_core_type(cpu));
	}
}

static void print_stacks(FILE *file, const struct pcm_stream *stream)
{
	print_family(file, "stack_info", "gauge", "The PCI devices behind each stack");
	for (unsigned int i = 0; i < stream->nr_instances; i++) {
		const struct pcm_instance *stack = stream->instances[i];
		const struct pcm_devices_record *devices = pcm_stream_devices(stream, stack);

		if (!devices)
			continue;
		print_instance(file, "stack_info", stack);
		print_label(file, ",bus", devices->bus);
		print_label(file, ",classes", devices->classes);
		fputs("} 1\n", file);
	}
}

static void prometheus_print(struct printer *printer)
{
	struct pcm_row *row;
	unsigned int i;

	for (i = 0; i < printer->rows.nr_metrics; i++)
		print_metric(printer, i);
	for (i = 0; i < printer->rows.nr_metrics + NR_DIVISORS; i++)
		print_seconds(printer, i);
	print_family(printer->file, "status", "gauge",
		     "The status words of the latest window");
	pcm_for_each_listed(row, &printer->rows)
		print_status(printer, row);
	print_health(printer->file, printer);
	print_machine(printer->file, printer->rows.stream);
	if (printer->hybrid)
		print_core_types(printer->file, printer->rows.stream);
	if (printer->rows.stream->nr_devices)
		print_stacks(printer->file, printer->rows.stream);
}

const struct format format_prometheus = {
	.name = "prometheus",
	/* Without the total, sum() counts nothing twice. */
	.kinds = BIT(PCM_KIND_SOCKET),
	.snapshot = true,
	.add = seconds_add,
	.print = prometheus_print,
	.end = seconds_free,
};
