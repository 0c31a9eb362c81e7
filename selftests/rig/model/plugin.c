// SPDX-License-Identifier: GPL-2.0
/* The model's entry points: calls from QEMU, and requests from the guest. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include "model.h"

#define MAX_EXTENSIONS	16
/* The runner opens one descriptor for each of the guest's streams. */
#define FIRST_STREAM	3
#define LAST_STREAM	7

const struct rig_host *host;
static const struct extension *extensions[MAX_EXTENSIONS + 1];
static int64_t sleep_ns = 5 * NSEC_PER_SEC;

void add_extension(const struct extension *extension)
{
	static unsigned int count;

	g_assert(count < MAX_EXTENSIONS);
	extensions[count++] = extension;
}

long option(const char *name, long otherwise)
{
	g_autofree char *variable = g_strconcat("RIG_OPTION_", name, NULL);
	const char *text = getenv(variable);

	return text ? strtol(text, NULL, 0) : otherwise;
}

static bool write_stream(int64_t stream, uint64_t address, uint64_t size)
{
	char data[RIG_WRITE_MAX];

	return stream >= FIRST_STREAM && stream <= LAST_STREAM &&
	       size <= sizeof(data) && host->copy(address, data, size, false) &&
	       write((int)stream, data, size) == (ssize_t)size;
}

static bool count(const struct unit *unit, struct rig_request *request)
{
	struct term terms[MAX_TERMS] = { { request->quantity, 1 } };

	if (request->arg[0] < request->time ||
	    isnan(workload_rate(unit, request->quantity, request->time)))
		return false;
	request->value = (double)(workload_count(unit, terms, request->arg[0]) -
				  workload_count(unit, terms, request->time));
	return true;
}

static bool tally(const struct unit *unit, struct rig_request *request)
{
	uint64_t which = request->arg[0], sum = 0;

	if (which >= RIG_TALLIES)
		return false;
	for (struct unit **cpu = units[RIG_CPU]; *cpu; cpu++)
		if (unit_holds(unit, *cpu))
			sum += host->tallies[(*cpu)->cpu][which];
	request->value = (double)sum;
	return true;
}

static bool serve(struct rig_request *request)
{
	const struct unit *unit = unit_find(&request->unit);
	int64_t now = host->now();

	if (!unit)
		return false;
	switch (request->op) {
	case RIG_OP_NOW:
		request->time = now;
		return true;
	case RIG_OP_COUNT:
		return count(unit, request);
	case RIG_OP_RATE:
		request->value = workload_rate(unit, request->quantity,
					       request->time);
		return !isnan(request->value);
	case RIG_OP_UNITS:
		request->value = workload_units(unit, request->quantity);
		return true;
	case RIG_OP_SET_RATE:
		if (!workload_set_rate(unit, request->quantity,
				       MAX(request->time, now), request->value))
			return false;
		boxes_update(true);
		return true;
	case RIG_OP_STEADY:
		workload_steady(request->arg[0], now);
		boxes_update(true);
		return true;
	case RIG_OP_WRAP_IN:
		registers_wrap_in(MAX(request->time, 0));
		return true;
	case RIG_OP_SLEEP_FOR:
		sleep_ns = MAX(request->time, 0);
		return true;
	case RIG_OP_TALLY:
		return tally(unit, request);
	case RIG_OP_WRITE:
		return write_stream(request->arg[0], request->arg[1],
				    request->arg[2]);
	}
	for (const struct extension **each = extensions; *each; each++)
		if ((*each)->request && (*each)->request(request))
			return true;
	return false;
}

static bool hypercall(uint64_t address)
{
	struct rig_request request;

	return host->copy(address, &request, sizeof(request), false) &&
	       serve(&request) &&
	       host->copy(address, &request, sizeof(request), true);
}

static void on_cpuid(unsigned int cpu, const uint64_t in[4], uint32_t out[4])
{
	const struct cpuid_patch *patch = machine.cpuid;
	uint32_t leaf = in[EAX], subleaf = in[ECX];

	if (leaf == RIG_LEAF) {
		out[EAX] = hypercall(in[EBX]) ? RIG_OK : 0;
		return;
	}
	for (; patch && (patch->set || patch->clear); patch++)
		if (patch->leaf == leaf &&
		    (!patch->subleaf || patch->subleaf == subleaf + 1) &&
		    (!patch->present || patch->present(cpu_units[cpu])))
			out[patch->reg] = (out[patch->reg] & ~patch->clear) |
					  patch->set;
	for (const struct extension **each = extensions; *each; each++)
		if ((*each)->cpuid)
			(*each)->cpuid(cpu_units[cpu], leaf, subleaf, out);
}

static enum rig_result on_access(struct rig_access *access)
{
	enum rig_result result = RIG_PASS;
	const struct extension **each;

	for (each = extensions; *each && result == RIG_PASS; each++)
		if ((*each)->before)
			result = (*each)->before(access);
	if (result == RIG_PASS)
		result = bus_access(access);
	for (each = extensions; *each && result != RIG_PASS; each++)
		if ((*each)->after)
			(*each)->after(access, &result);
	return result;
}

static uint32_t on_start(const struct rig_host *qemu)
{
	const struct box_spec *const *box = machine.boxes;

	host = qemu;
	units_build();
	workload_build();
	bus_build();
	registers_add(machine.registers);
	for (; box && *box; box++)
		boxes_add(*box);
	if (machine.setup)
		machine.setup();
	return machine.mhz * 1000;
}

static void on_reset(void)
{
	static bool power_on = true;

	registers_reset(power_on);
	boxes_reset(power_on);
	power_on = false;
}

static int64_t on_suspend(void)
{
	return sleep_ns;
}

static void on_timer(void)
{
	boxes_update(false);
}

__attribute__((visibility("default")))
const struct rig_plugin rig_plugin = {
	.start = on_start,
	.reset = on_reset,
	.suspend = on_suspend,
	.timer = on_timer,
	.cpuid = on_cpuid,
	.access = on_access,
};
