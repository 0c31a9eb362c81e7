// SPDX-License-Identifier: GPL-2.0
/*
 * Writes the recording of a server of any size, with round numbers. It uses
 * nothing but uapi/pcm.h.
 *
 *	mkserver SOCKETS CPUS TICKS [WORD]...
 *
 * Ticks are 100 ms apart. CPUs are numbered socket by socket, two to a core. S is
 * the socket's number, and T that of the second, from 0, modulo 10.
 *	cpuN	is busy for 10 * (1 + N % 8) + T %, at 2000 + 100 * S MHz,
 *		with an IPC of 2 - N % 4 / 4
 *	socketS	draws 100 + 10 * S + 10 * T of 200 W, and is at 60 + S degrees;
 *		25 % of its memory's traffic is remote
 *	its two channels each read 10 GB/s, which is 40 % of their peak
 *	its stack0 has an NVMe drive, which reads 1 GB/s and writes 2
 *
 *	held	after a second, socket0 is throttled for 74 % of the time
 *	full	the channels read 22 GB/s, which is 88 %
 *	faults	from 1 s to 2 s, cpu1 is offline, socket0's energy is faulty,
 *		and the channels' counts are estimates
 *	skip	cpu2 misses the last tick of each second
 *	hole	no tick from 1 s to 300 s is sampled
 *	late	socket0 gains a stack1 after a second
 *	plain	there are only the default groups
 *	escape	the texts have escape sequences
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../uapi/pcm.h"

#define TICKS_PER_SEC	10ULL
#define INTERVAL_NS	(1000000000 / TICKS_PER_SEC)
#define START_TICK	10000ULL
#define TSC_HZ		2000000000ULL
#define GIGA		1000000000ULL
#define MOST_COUNTERS	8

static const __u16 counters[][MOST_COUNTERS] = {
	[PCM_KIND_CPU] = { PCM_Q_TSC, PCM_Q_REF_CYCLES, PCM_Q_CYCLES, PCM_Q_INSTRUCTIONS },
	[PCM_KIND_CORE] = { PCM_Q_THERMAL_HEADROOM },
	[PCM_KIND_SOCKET] = { PCM_Q_PACKAGE_ENERGY, PCM_Q_TEMPERATURE, PCM_Q_POWER_LIMIT,
			      PCM_Q_THROTTLED, PCM_Q_MEM_LOCAL, PCM_Q_MEM_REMOTE },
	[PCM_KIND_CHANNEL] = { PCM_Q_MEM_READ, PCM_Q_MEM_CLOCKS, PCM_Q_MEM_BUS_USED },
	[PCM_KIND_STACK] = { PCM_Q_IO_READ, PCM_Q_IO_WRITE },
};

static struct instance {
	struct pcm_instance_record about;
	__u64 last_tick;
} instances[PCM_MAX_INSTANCES];

static unsigned int nr_instances;
static char **words;

static bool has(const char *wanted)
{
	for (char **word = words; *word; word++)
		if (!strcmp(*word, wanted))
			return true;
	return false;
}

static void emit(void *record, __u16 type, size_t size)
{
	struct pcm_record *head = record;

	head->type = type;
	head->size = size;
	fwrite(record, size, 1, stdout);
}

static bool is_gauge(__u16 quantity)
{
	return quantity == PCM_Q_THERMAL_HEADROOM || quantity == PCM_Q_TEMPERATURE ||
	       quantity == PCM_Q_POWER_LIMIT;
}

static unsigned int introduce(unsigned int parent, __u16 kind, const char *name, __u32 index)
{
	struct pcm_instance_record *about = &instances[nr_instances].about;
	const __u16 *quantities = counters[kind];

	*about = (struct pcm_instance_record){
		.head.instance = nr_instances, .parent = parent, .kind = kind, .index = index,
		.socket = parent ? instances[parent].about.socket : index,
	};
	if (kind == PCM_KIND_TOTAL)
		snprintf(about->name, sizeof(about->name), "%s", name);
	else if (kind == PCM_KIND_CPU || kind == PCM_KIND_SOCKET)
		snprintf(about->name, sizeof(about->name), "%s%u", name, index);
	else
		snprintf(about->name, sizeof(about->name), "socket%u_%s%u", about->socket, name,
			 index);
	while (quantities[about->nr_counters] &&
	       !(has("plain") && quantities[about->nr_counters] >= PCM_Q_TEMPERATURE))
		about->nr_counters++;
	emit(about, PCM_RECORD_INSTANCE, sizeof(*about));

	for (__u16 i = 0; i < about->nr_counters; i++) {
		bool in_thousandths = quantities[i] == PCM_Q_THROTTLED;
		struct pcm_counter_record counter = {
			.head.instance = nr_instances, .index = i, .quantity = quantities[i],
			.flags = is_gauge(quantities[i]) ? PCM_COUNTER_GAUGE : 0,
			.mul = 1, .div = in_thousandths ? 1000 : 1,
		};

		emit(&counter, PCM_RECORD_COUNTER, sizeof(counter));
	}
	return nr_instances++;
}

static void introduce_socket(unsigned int number, unsigned int nr_cpus)
{
	unsigned int socket = introduce(0, PCM_KIND_SOCKET, "socket", number), core = 0;
	struct pcm_devices_record devices = { .classes = "NVMe" };

	for (unsigned int i = 0; i < nr_cpus; i++) {
		if (i % 2 == 0)
			core = introduce(socket, PCM_KIND_CORE, "core", i / 2);
		introduce(core, PCM_KIND_CPU, "cpu", number * nr_cpus + i);
	}
	introduce(socket, PCM_KIND_CHANNEL, "channel", 0);
	introduce(socket, PCM_KIND_CHANNEL, "channel", 1);
	if (has("plain"))
		return;
	introduce(socket, PCM_KIND_STACK, "stack", 0);
	snprintf(devices.stack, sizeof(devices.stack), "socket%u_stack0", number);
	if (has("escape"))
		strcpy(devices.classes, "\033[2J%s\n\x9b");
	emit(&devices, PCM_RECORD_DEVICES, sizeof(devices));
}

static void write_header(unsigned int nr_sockets, unsigned int nr_cpus)
{
	struct pcm_header_record header = {
		.magic = PCM_MAGIC, .major = 1, .minor = 1, .interval_ns = INTERVAL_NS,
		.groups = PCM_GROUPS_DEFAULT, .monotonic_ns = START_TICK * INTERVAL_NS,
		.brand = "Round Numbers",
	};
	struct pcm_missing_record missing = {
		.group = PCM_GROUP_TOPDOWN, .reason = PCM_REASON_NOT_ON_MODEL,
		.metric = "backend_bound_percent", .text = "this model has no slots",
	};

	if (!has("plain"))
		header.groups |= _BITULL(PCM_GROUP_POWER) | _BITULL(PCM_GROUP_MEMORY) |
				 _BITULL(PCM_GROUP_NUMA) | _BITULL(PCM_GROUP_IO) |
				 _BITULL(PCM_GROUP_TOPDOWN);
	if (has("escape"))
		strcpy(header.brand, "\033]2;title\a%n");
	emit(&header, PCM_RECORD_HEADER, sizeof(header));
	introduce(0, PCM_KIND_TOTAL, "total", 0);
	for (unsigned int i = 0; i < nr_sockets; i++)
		introduce_socket(i, nr_cpus / nr_sockets);
	if (!has("plain"))
		emit(&missing, PCM_RECORD_MISSING, sizeof(missing));
	emit(&(struct pcm_record){}, PCM_RECORD_HEADER_END, sizeof(struct pcm_record));
}

/* In each second; for a gauge, its reading */
static __u64 rate_of(const struct pcm_instance_record *about, __u16 quantity, __u64 second)
{
	__u64 socket = about->socket, index = about->index;
	__u64 busy = TSC_HZ / 100 * (10 * (1 + index % 8) + second % 10);
	__u64 cycles = busy / 20 * (20 + socket);
	__u64 bytes = (has("full") ? 22 : 10) * GIGA;
	const __u64 rates[] = {
		[PCM_Q_TSC] = TSC_HZ,
		[PCM_Q_REF_CYCLES] = busy,
		[PCM_Q_CYCLES] = cycles,
		[PCM_Q_INSTRUCTIONS] = cycles / 4 * (8 - index % 4),
		[PCM_Q_THERMAL_HEADROOM] = 40 - socket % 40,
		[PCM_Q_TEMPERATURE] = 60 + socket,
		[PCM_Q_PACKAGE_ENERGY] = 100 + 10 * socket + 10 * (second % 10),
		[PCM_Q_POWER_LIMIT] = 200,
		[PCM_Q_THROTTLED] = has("held") && !socket && second ? 740 : 0,
		[PCM_Q_MEM_READ] = bytes,
		[PCM_Q_MEM_BUS_USED] = bytes,
		[PCM_Q_MEM_CLOCKS] = 25 * GIGA,
		[PCM_Q_MEM_LOCAL] = bytes / 2 * 3,
		[PCM_Q_MEM_REMOTE] = bytes / 2,
		[PCM_Q_IO_READ] = GIGA,
		[PCM_Q_IO_WRITE] = 2 * GIGA,
	};

	return rates[quantity];
}

static __u8 status_of(const struct pcm_instance_record *about, __u16 quantity, __u64 second)
{
	if (!has("faults") || second != 1)
		return PCM_STATUS_OK;
	if (!strcmp(about->name, "cpu1"))
		return PCM_STATUS_OFFLINE;
	if (quantity == PCM_Q_PACKAGE_ENERGY && !about->socket)
		return PCM_STATUS_FAULTY;
	return about->kind == PCM_KIND_CHANNEL ? PCM_STATUS_ESTIMATED : PCM_STATUS_OK;
}

static void write_sample(struct instance *instance, __u64 tick)
{
	_Alignas(8) char bytes[PCM_SAMPLE_SIZE((size_t)MOST_COUNTERS)] = {};
	const struct pcm_instance_record *about = &instance->about;
	struct pcm_sample_record *sample = (void *)bytes;
	__u64 second = (tick - START_TICK - 1) / TICKS_PER_SEC;
	__u8 *status = (__u8 *)&sample->values[about->nr_counters];
	__u64 nr_ticks = tick - instance->last_tick;
	bool opening = !instance->last_tick;

	if (!opening && has("skip") && tick % TICKS_PER_SEC == 0 && !strcmp(about->name, "cpu2"))
		return;
	*sample = (struct pcm_sample_record){
		.head.instance = about->head.instance, .tick = tick,
		.start_ns = instance->last_tick * INTERVAL_NS, .end_ns = tick * INTERVAL_NS,
		.skipped = opening ? 0 : nr_ticks - 1, .flags = opening ? PCM_SAMPLE_FIRST : 0,
		.nr_values = about->nr_counters,
	};
	for (unsigned int i = 0; !opening && i < about->nr_counters; i++) {
		__u16 quantity = counters[about->kind][i];
		__u64 rate = rate_of(about, quantity, second);

		sample->values[i] = is_gauge(quantity) ? rate : rate * nr_ticks / TICKS_PER_SEC;
		status[i] = status_of(about, quantity, second);
	}
	emit(sample, opening ? PCM_RECORD_TOTALS : PCM_RECORD_SAMPLE,
	     PCM_SAMPLE_SIZE((size_t)about->nr_counters));
	instance->last_tick = tick;
}

int main(int argc, char **argv)
{
	if (argc < 4)
		return 2;
	words = argv + 4;
	write_header(strtoul(argv[1], NULL, 0), strtoul(argv[2], NULL, 0));
	for (__u64 nth = 0; nth <= strtoull(argv[3], NULL, 0); nth++) {
		struct pcm_tick_record tick = { .tick = START_TICK + nth };

		if (has("hole") && nth > TICKS_PER_SEC && nth < 300 * TICKS_PER_SEC)
			continue;
		if (has("late") && nth == TICKS_PER_SEC + 1)
			introduce(1, PCM_KIND_STACK, "stack", 1);
		for (unsigned int i = 0; i < nr_instances; i++)
			if (instances[i].about.nr_counters)
				write_sample(&instances[i], tick.tick);
		emit(&tick, PCM_RECORD_TICK, sizeof(tick));
	}
	return fflush(stdout) ? 1 : 0;
}
