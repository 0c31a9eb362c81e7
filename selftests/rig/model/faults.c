// SPDX-License-Identifier: GPL-2.0
/* Registers that are missing, lie or are late, at a test's request. */
#include "faults.h"
#include "model.h"

#define MAX_FAULTS	32
#define BEFORE_CARRY	0xfffffff0

struct fault {
	enum rig_fault kind;
	const struct unit *unit;
	enum rig_bus bus;
	uint64_t first, last, value;
	unsigned int stage;
	uint64_t kept[RIG_MAX_CPUS];
};

static struct fault faults[MAX_FAULTS];
static unsigned int nr_faults;
static uint64_t hits;

static struct fault *fault_at(const struct rig_access *access)
{
	for (struct fault *fault = faults; fault < faults + nr_faults; fault++)
		if (fault->bus == access->bus &&
		    access->address >= fault->first &&
		    access->address <= fault->last &&
		    unit_holds(fault->unit, cpu_units[access->cpu]))
			return fault;
	return NULL;
}

static enum rig_result intercept(struct rig_access *access)
{
	struct fault *fault = fault_at(access);

	if (fault && fault->kind == RIG_FAULT_ABSENT) {
		hits++;
		return RIG_FAULT;
	}
	if (fault && fault->kind == RIG_FAULT_INERT && access->write) {
		hits++;
		fault->kept[access->cpu] = access->value;
		access->value = 0;
	}
	return RIG_PASS;
}

/*
 * The first read after each carry gives the low half as it was just before.
 * With the high half that is read next, that is 2^32 too much.
 */
static uint64_t tear(struct fault *fault, uint64_t low)
{
	bool carried = low < fault->value;

	fault->value = low;
	return carried ? BEFORE_CARRY : low;
}

/* The first read after each carry is sound, from just before; the next tears. */
static uint64_t tear_later(struct fault *fault, const struct rig_access *access)
{
	enum { SOUND, BEFORE, TEARING };
	bool early;

	if (access->address != fault->first) {
		early = fault->stage == BEFORE;
		fault->stage = early ? TEARING : SOUND;
		return access->value - early;
	}
	if (access->value < fault->value)
		fault->stage = BEFORE;
	fault->value = access->value;
	return fault->stage == SOUND ? access->value : BEFORE_CARRY + fault->stage;
}

static uint64_t misread(struct fault *fault, const struct rig_access *access)
{
	switch (fault->kind) {
	case RIG_FAULT_CONSTANT:
		return fault->value & width_mask(access->size * 8);
	case RIG_FAULT_OFFSET:
		return (uint32_t)(access->value + fault->value);
	case RIG_FAULT_INERT:
		return fault->kept[access->cpu];
	case RIG_FAULT_TORN:
		return tear(fault, access->value);
	case RIG_FAULT_TORN_LATER:
		return tear_later(fault, access);
	default:
		return access->value;
	}
}

static void falsify(struct rig_access *access, enum rig_result *result)
{
	struct fault *fault = access->write ? NULL : fault_at(access);
	uint64_t value;

	if (!fault)
		return;
	if (fault->kind == RIG_FAULT_DELAY && fault->value) {
		host->stall((int64_t)fault->value);
		fault->value = 0;
		hits++;
	}
	value = misread(fault, access);
	hits += value != access->value;
	access->value = value;
}

static bool inject(struct rig_request *request)
{
	switch (request->op) {
	case RIG_FAULT_CLEAR:
		nr_faults = 0;
		hits = 0;
		return true;
	case RIG_FAULT_HITS:
		request->value = (double)hits;
		return true;
	case RIG_FAULT_STALL:
		host->stall(request->time);
		return true;
	case RIG_FAULT_ABSENT ... RIG_FAULT_DELAY:
		if (nr_faults == MAX_FAULTS)
			return false;
		faults[nr_faults++] = (struct fault){
			.kind = request->op,
			.unit = unit_find(&request->unit),
			.bus = request->arg[0],
			.first = request->arg[1],
			.last = request->arg[2],
			.value = request->arg[3],
		};
		return true;
	default:
		return false;
	}
}

static const struct extension injector = {
	.request = inject,
	.before = intercept,
	.after = falsify,
};

EXTENSION(injector)
