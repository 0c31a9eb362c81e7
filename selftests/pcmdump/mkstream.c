// SPDX-License-Identifier: GPL-2.0
/*
 * Writes a stream with round numbers, so that a test can work out by hand what
 * pcmdump must print. It uses nothing but uapi/pcm.h.
 *
 *	mkstream TICKS [WORD]...
 *
 * Ticks are 1 ms apart, from 1000 s. There are two sockets, each with one
 * memory channel and two cores of two CPUs. In each millisecond:
 *	cpuN	2e6 TSC ticks, 1e6 of them busy, 1.5e6 cycles,
 *		(N + 1) * 150,000 instructions, and 7 of the event "mine"
 *	a core	500,000 ticks in C6; its headroom is 40 + the tick's number
 *	socketN	(N + 1) / 16 joules, and (N + 1) * 64,000 bytes read
 * Each total starts at 1000 counts.
 *
 *	skip	socket 1's channel is sampled only on every fourth tick,
 *		and cpu0 misses the second
 *	stall	socket 1's channel is not sampled in ticks 3 to 5
 *	hot	socket 1's core 0 has a headroom of 3 in tick 2, and its
 *		sensor fails in ticks 5 and 8
 *	offline	cpu1 is offline in ticks 2 and 3, and has a gap in tick 4
 *	turns	"mine" is estimated, and has a gap in ticks 1, 2 and 7
 *	skew	cores are read 0.1 ms after their CPUs, from the first tick on
 *	late	socket 0 gains a second channel, in tick 2
 *	single	there is only socket 0
 *	hybrid	the first core of each socket is a P-core, and the second an E-core
 *	label	format 1.1: "mine" was typed as My.Event:u, and a count is 0.5 MiB
 *	future	a later minor version: more record types, fields and kinds
 *	TYPE@OFFSET=TEXT	overwrite bytes in the first record of a type
 *	TYPE@OFFSET:NUMBER	the same, with a 16-bit number
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../uapi/pcm.h"

#define INTERVAL_NS	1000000ULL
#define START_TICK	1000000ULL
#define START_TOTAL	1000
#define MOST_COUNTERS	8

struct counter {
	__u16 quantity;
	__u64 per_tick;
	__s32 mul;
	__u32 div;
};

static struct instance {
	struct pcm_instance_record about;
	const struct counter *counters;
	__u64 last_tick;
} instances[32];

static unsigned int nr_instances;
static char **words;

static bool has(const char *wanted)
{
	char **word;

	for (word = words; *word; word++)
		if (!strcmp(*word, wanted))
			return true;
	return false;
}

static void poke(char *bytes, unsigned long type)
{
	char **word, *rest;

	for (word = words; *word; word++) {
		char *at;
		__u16 number;

		if (strtoul(*word, &rest, 0) != type || *rest != '@')
			continue;
		at = bytes + strtoul(rest + 1, &rest, 0);
		number = strtoul(rest + 1, NULL, 0);
		if (*rest == '=')
			snprintf(at, strlen(rest), "%s", rest + 1);
		else
			memcpy(at, &number, sizeof(number));
		**word = '-';
	}
}

static void emit(const void *record, __u16 type, size_t size)
{
	static _Alignas(8) char bytes[PCM_MAX_RECORD];
	struct pcm_record *head = (void *)bytes;

	memcpy(bytes, record, size);
	if (has("future")) {
		memset(bytes + size, 0xa5, 16);
		size += 16;
	}
	head->type = type;
	head->size = size;
	poke(bytes, type);
	fwrite(bytes, size, 1, stdout);
}

static unsigned int introduce(unsigned int parent, __u16 kind, const char *name,
			      unsigned int index, const struct counter *counters)
{
	struct instance *instance = &instances[nr_instances];
	struct pcm_instance_record *about = &instance->about;
	__u16 i;

	*about = (struct pcm_instance_record){
		.head.instance = nr_instances, .parent = parent, .kind = kind,
		.index = index,
		.socket = parent ? instances[parent].about.socket : index,
	};
	if (kind == PCM_KIND_TOTAL)
		snprintf(about->name, sizeof(about->name), "%s", name);
	else if (kind == PCM_KIND_CPU || kind == PCM_KIND_SOCKET)
		snprintf(about->name, sizeof(about->name), "%s%u", name, index);
	else
		snprintf(about->name, sizeof(about->name), "socket%u_%s%u",
			 about->socket, name, index);
	if (kind == PCM_KIND_CPU && has("hybrid"))
		snprintf(about->pmu, sizeof(about->pmu), index & 2 ? "cpu_atom" : "cpu_core");
	while (counters && counters[about->nr_counters].quantity)
		about->nr_counters++;
	instance->counters = counters;
	emit(about, PCM_RECORD_INSTANCE, sizeof(*about));

	for (i = 0; counters && i < about->nr_counters; i++) {
		struct pcm_counter_record counter = {
			.head.instance = nr_instances, .index = i,
			.quantity = counters[i].quantity, .name = "mine",
			.mul = counters[i].mul ?: 1, .div = counters[i].div ?: 1,
		};

		if (counter.quantity == PCM_Q_THERMAL_HEADROOM)
			counter.flags = PCM_COUNTER_GAUGE;
		emit(&counter, PCM_RECORD_COUNTER, sizeof(counter));
	}
	return nr_instances++;
}

static const struct counter cpu_counters[] = {
	{ PCM_Q_EVENT, 7 }, { PCM_Q_TSC, 2000000 }, { PCM_Q_CYCLES, 1500000 },
	{ PCM_Q_REF_CYCLES, 1000000 }, { PCM_Q_INSTRUCTIONS, 150000 },
	{ PCM_Q_L2_MISSES, 20000 }, { PCM_Q_L3_MISSES, 3000 }, { PCM_Q_SMI }, {}
}, core_counters[] = {
	{ PCM_Q_CORE_C3 }, { PCM_Q_CORE_C6, 500000 }, { PCM_Q_CORE_C7 },
	{ PCM_Q_THERMAL_HEADROOM }, {}
}, socket_counters[] = {
	{ PCM_Q_PACKAGE_ENERGY, 4096, 1, 65536 }, {}
}, channel_counters[] = {
	{ PCM_Q_MEM_READ, 1000, 64 }, {}
}, future_counters[] = {
	{ 100, 1 }, { 5000, 1 }, {}
};

static void write_header(void)
{
	struct pcm_header_record header = {
		.magic = PCM_MAGIC, .major = 1, .minor = has("future") ? 9 : has("label"),
		.interval_ns = INTERVAL_NS, .groups = PCM_GROUPS_DEFAULT,
		.monotonic_ns = START_TICK * INTERVAL_NS,
		.realtime_ns = 1700000000000000000, .brand = "Round Numbers",
	};
	struct pcm_missing_record missing = {
		.group = PCM_GROUP_LINK, .reason = PCM_REASON_NOT_ON_MODEL,
		.metric = "link_in_bytes", .text = "this model has no links",
	};
	struct pcm_label_record label = {
		.name = "mine", .label = "My.Event:u", .scale = "0.5", .unit = "MiB",
	};
	unsigned int socket = 0, core = 0, cpu;

	emit(&header, PCM_RECORD_HEADER, sizeof(header));
	if (has("label"))
		emit(&label, PCM_RECORD_LABEL, sizeof(label));
	introduce(0, PCM_KIND_TOTAL, "total", 0, NULL);
	for (cpu = 0; cpu < (has("single") ? 4 : 8); cpu++) {
		if (cpu % 4 == 0) {
			socket = introduce(0, PCM_KIND_SOCKET, "socket", cpu / 4,
					   socket_counters);
			introduce(socket, PCM_KIND_CHANNEL, "channel", 0,
				  channel_counters);
		}
		if (cpu % 2 == 0)
			core = introduce(socket, PCM_KIND_CORE, "core",
					 cpu / 2 % 2, core_counters);
		introduce(core, PCM_KIND_CPU, "cpu", cpu, cpu_counters);
	}
	if (has("future"))
		introduce(socket, 77, "gadget", 0, future_counters);
	emit(&missing, PCM_RECORD_MISSING, sizeof(missing));
	emit(&(struct pcm_record){}, PCM_RECORD_HEADER_END, 8);
}

static bool is_hot(const struct instance *instance)
{
	return has("hot") && !strcmp(instance->about.name, "socket1_core0");
}

static __u64 value_of(const struct instance *instance, unsigned int i,
		      __u64 tick)
{
	const struct counter *counter = &instance->counters[i];
	__u64 delta = counter->per_tick * (tick - instance->last_tick);
	__u64 nth = tick - START_TICK;

	if (counter->quantity == PCM_Q_THERMAL_HEADROOM)
		return is_hot(instance) && nth == 2 ? 3 : 40 + nth;
	if (counter->quantity == PCM_Q_INSTRUCTIONS)
		return delta * (instance->about.index + 1);
	return counter->mul ? delta * (instance->about.socket + 1) : delta;
}

static void write_sample(struct instance *instance, __u64 tick)
{
	_Alignas(8) char bytes[PCM_SAMPLE_SIZE((size_t)MOST_COUNTERS)] = {};
	struct pcm_sample_record *sample = (void *)bytes;
	size_t nr_values = instance->about.nr_counters, i;
	const char *name = instance->about.name;
	bool opening = !instance->last_tick;
	__u64 nth = tick - START_TICK;
	__u8 status = PCM_STATUS_OK;

	if (has("skip") && ((nth % 4 && !strcmp(name, "socket1_channel0")) ||
			    (nth == 2 && !strcmp(name, "cpu0"))))
		return;
	if (has("stall") && nth >= 3 && nth <= 5 && !strcmp(name, "socket1_channel0"))
		return;
	if (has("offline") && nth >= 2 && nth <= 4 && !strcmp(name, "cpu1"))
		status = nth == 4 ? PCM_STATUS_GAP : PCM_STATUS_OFFLINE;
	if (is_hot(instance) && (nth == 5 || nth == 8))
		status = PCM_STATUS_FAULTY;

	*sample = (struct pcm_sample_record){
		.head.instance = instance->about.head.instance, .tick = tick,
		.start_ns = instance->last_tick * INTERVAL_NS,
		.end_ns = tick * INTERVAL_NS, .nr_values = nr_values,
		.skipped = opening ? 0 : tick - instance->last_tick - 1,
		.flags = opening ? PCM_SAMPLE_FIRST : 0,
	};
	if (has("skew") && instance->about.kind == PCM_KIND_CORE && !opening) {
		sample->start_ns += nth > 1 ? INTERVAL_NS / 10 : 0;
		sample->end_ns += INTERVAL_NS / 10;
	}
	for (i = 0; i < nr_values && !status; i++)
		sample->values[i] = opening ? START_TOTAL :
					      value_of(instance, i, tick);
	memset(&sample->values[nr_values], status, nr_values);
	if (has("turns") && instance->counters == cpu_counters && !opening) {
		bool gap = nth <= 2 || nth == 7;

		sample->values[0] *= !gap;
		*(__u8 *)&sample->values[nr_values] = gap ? PCM_STATUS_GAP : PCM_STATUS_ESTIMATED;
	}
	emit(sample, opening ? PCM_RECORD_TOTALS : PCM_RECORD_SAMPLE,
	     PCM_SAMPLE_SIZE(nr_values));
	instance->last_tick = tick;
}

int main(int argc, char **argv)
{
	struct pcm_tick_record tick = { .tick = START_TICK };
	unsigned int i;
	__u64 last;

	if (argc < 2)
		return 2;
	last = START_TICK + strtoull(argv[1], NULL, 0);
	words = argv + 2;
	write_header();
	for (; tick.tick <= last; tick.tick++, tick.cost_ns += 5000) {
		if (has("late") && tick.tick == START_TICK + 2)
			introduce(1, PCM_KIND_CHANNEL, "channel", 1,
				  channel_counters);
		for (i = 0; i < nr_instances; i++)
			if (instances[i].counters)
				write_sample(&instances[i], tick.tick);
		if (has("future"))
			emit(&tick, 99, sizeof(tick));
		emit(&tick, PCM_RECORD_TICK, sizeof(tick));
	}
	return fflush(stdout) ? 1 : 0;
}
