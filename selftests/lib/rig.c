// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "rig.h"

bool rig_try(struct rig_request *request)
{
	uintptr_t address = (uintptr_t)request;
	uint32_t leaf = RIG_LEAF;

	/* The model cannot take a page fault, so bring the pages in. */
	asm volatile("orb $0, %0; orb $0, %1"
		     : "+m"(*(char *)request), "+m"(((char *)(request + 1))[-1]));
	asm volatile("cpuid" : "+a"(leaf), "+b"(address)
		     : : "ecx", "edx", "memory");
	return leaf == RIG_OK;
}

void rig_call(struct rig_request *request)
{
	if (!rig_try(request))
		errx(1, "the model refused request %u, unit %d/%d/%d, quantity %u",
		     request->op, request->unit.scope, request->unit.socket,
		     request->unit.index, request->quantity);
}

int64_t rig_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SEC + now.tv_nsec;
}

void rig_sleep(int64_t ns)
{
	struct timespec left = { ns / SEC, ns % SEC };

	while (nanosleep(&left, &left) && errno == EINTR)
		;
}

/*
 * The two clocks run at one rate, but a suspend moves them apart. The offset
 * is kept while it fits what is seen, so that equal times stay equal.
 */
static int64_t clock_offset(void)
{
	static __thread int64_t offset;
	int64_t best = INT64_MAX;

	for (int try = 0; try < 8; try++) {
		struct rig_request request = { .op = RIG_OP_NOW };
		int64_t before = rig_now(), after;

		rig_call(&request);
		after = rig_now();
		if (!try && request.time - offset >= before &&
		    request.time - offset <= after)
			break;
		if (after - before < best) {
			best = after - before;
			offset = request.time - before - best / 2;
		}
	}
	return offset;
}

int64_t rig_model_time(int64_t time)
{
	return time + clock_offset();
}

/* Remembered, since a CPU that is offline is not in /proc/cpuinfo. */
static int apic_ids[RIG_MAX_CPUS];

static void __attribute__((constructor)) learn_apic_ids(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	unsigned int cpu = 0;
	char line[4096];
	int id;

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "processor : %u", &cpu) != 1 &&
		    sscanf(line, "apicid : %d", &id) == 1 && cpu < RIG_MAX_CPUS)
			apic_ids[cpu] = id + 1;
	if (file)
		fclose(file);
}

struct rig_unit rig_unit(const char *instance)
{
	static const char *const parts[RIG_SCOPES] = {
		[RIG_DIE] = "die",
		[RIG_CORE] = "core",
		[RIG_CHANNEL] = "channel",
		[RIG_LINK] = "link",
		[RIG_SLICE] = "slice",
		[RIG_STACK] = "stack",
	};
	int socket, index, fields;
	unsigned int cpu;
	char part[16];

	if (!strcmp(instance, "total"))
		return (struct rig_unit){ RIG_TOTAL };
	if (sscanf(instance, "cpu%u", &cpu) == 1 && cpu < RIG_MAX_CPUS) {
		if (!apic_ids[cpu])
			learn_apic_ids();
		return (struct rig_unit){ RIG_CPU, 0, apic_ids[cpu] - 1 };
	}
	fields = sscanf(instance, "socket%d_%15[a-z]%d", &socket, part, &index);
	if (fields == 1)
		return (struct rig_unit){ RIG_SOCKET, socket };
	for (int scope = 0; fields == 3 && scope < RIG_SCOPES; scope++)
		if (parts[scope] && !strcmp(parts[scope], part))
			return (struct rig_unit){ scope, socket, index };
	errx(1, "'%s' is not the name of an instance", instance);
}

static double ask(const char *instance, struct rig_request request)
{
	request.unit = rig_unit(instance);
	rig_call(&request);
	return request.value;
}

double rig_count(const char *instance, enum rig_quantity quantity,
		 int64_t start, int64_t end)
{
	int64_t offset = clock_offset();

	return ask(instance, (struct rig_request) {
		.op = RIG_OP_COUNT,
		.quantity = quantity,
		.time = start + offset,
		.arg = { end + offset },
	});
}

double rig_rate(const char *instance, enum rig_quantity quantity, int64_t time)
{
	return ask(instance, (struct rig_request) {
		.op = RIG_OP_RATE,
		.quantity = quantity,
		.time = rig_model_time(time),
	});
}

unsigned int rig_units(const char *instance, enum rig_quantity quantity)
{
	struct rig_request request = {
		.op = RIG_OP_UNITS,
		.unit = rig_unit(instance),
		.quantity = quantity,
	};

	return rig_try(&request) ? (unsigned int)request.value : 0;
}

void rig_set_rate_at(const char *instance, enum rig_quantity quantity,
		     double rate, int64_t time)
{
	ask(instance, (struct rig_request) {
		.op = RIG_OP_SET_RATE,
		.quantity = quantity,
		.time = rig_model_time(time),
		.value = rate,
	});
}

void rig_set_rate(const char *instance, enum rig_quantity quantity, double rate)
{
	rig_set_rate_at(instance, quantity, rate, 0);
}

void rig_steady(bool on)
{
	rig_call(&(struct rig_request){ .op = RIG_OP_STEADY, .arg = { on } });
}

void rig_wrap_in(int64_t ns)
{
	rig_call(&(struct rig_request){ .op = RIG_OP_WRAP_IN, .time = ns });
}

void rig_suspend_for(int64_t ns)
{
	rig_call(&(struct rig_request){ .op = RIG_OP_SLEEP_FOR, .time = ns });
}

void rig_set_latency(int bus, int64_t address, int64_t ns)
{
	rig_call(&(struct rig_request) {
		.op = RIG_OP_LATENCY,
		.time = ns,
		.arg = { bus, address },
	});
}

void rig_charge(bool on)
{
	rig_call(&(struct rig_request) { .op = RIG_OP_CHARGE, .arg = { on } });
}

double rig_price(const char *instance)
{
	return ask(instance, (struct rig_request) { .op = RIG_OP_PRICE });
}

uint64_t rig_accesses(const char *instance, int bus, int64_t address, int write)
{
	return (uint64_t)ask(instance, (struct rig_request) {
		.op = RIG_OP_ACCESSES,
		.arg = { bus, address, write },
	});
}

uint64_t rig_tally(const char *instance, enum rig_tally tally)
{
	return (uint64_t)ask(instance, (struct rig_request) {
		.op = RIG_OP_TALLY,
		.arg = { tally },
	});
}
