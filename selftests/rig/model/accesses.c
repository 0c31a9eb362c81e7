// SPDX-License-Identifier: GPL-2.0
/* Counts register accesses, and makes the chosen ones slow. */
#include "model.h"

struct tally {
	uint64_t key;
	struct rig_access access;
	uint64_t count;
};

static GHashTable *tallies;
static int64_t slow_bus, slow_address, latency_ns;

static bool selects(int64_t wanted, uint64_t value)
{
	return wanted == RIG_ANY || (uint64_t)wanted == value;
}

static void note_access(struct rig_access *access, enum rig_result *result)
{
	uint64_t key = (uint64_t)access->bus << 60 |
		       (uint64_t)access->write << 59 |
		       (uint64_t)access->cpu << 48 | access->address;
	struct tally *tally;

	if (!tallies)
		tallies = g_hash_table_new(g_int64_hash, g_int64_equal);
	tally = g_hash_table_lookup(tallies, &key);
	if (!tally) {
		tally = g_new0(struct tally, 1);
		tally->key = key;
		tally->access = *access;
		g_hash_table_add(tallies, tally);
	}
	tally->count++;

	if (latency_ns && !access->write && selects(slow_bus, access->bus) &&
	    selects(slow_address, access->address))
		host->stall(latency_ns);
}

static void add_if_asked(void *key, void *value, void *data)
{
	const struct tally *tally = value;
	struct rig_request *request = data;

	if (unit_holds(unit_find(&request->unit),
		       cpu_units[tally->access.cpu]) &&
	    selects(request->arg[0], tally->access.bus) &&
	    selects(request->arg[1], tally->access.address) &&
	    selects(request->arg[2], tally->access.write))
		request->value += (double)tally->count;
}

static bool answer(struct rig_request *request)
{
	switch (request->op) {
	case RIG_OP_ACCESSES:
		request->value = 0;
		if (tallies)
			g_hash_table_foreach(tallies, add_if_asked, request);
		return unit_find(&request->unit);
	case RIG_OP_LATENCY:
		slow_bus = request->arg[0];
		slow_address = request->arg[1];
		latency_ns = request->time;
		return true;
	default:
		return false;
	}
}

static const struct extension accesses = {
	.request = answer,
	.after = note_access,
};

EXTENSION(accesses)
