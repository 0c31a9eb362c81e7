// SPDX-License-Identifier: GPL-2.0
/*
 * The price of each access, read or write, in cycles. An instruction is one cycle, and
 * takes a nanosecond. These are assumptions; Documentation/cost.rst says more.
 */
#include "model.h"

#define RDPMC_PRICE		30
#define CORE_MSR_PRICE		250
#define MMIO_PRICE		1000
#define PACKAGE_MSR_PRICE	2000
#define PCI_PRICE		2000	/* for up to 32 bits */

static uint64_t spent[RIG_MAX_CPUS];
static bool takes_time;

static unsigned int price_of(const struct rig_access *access)
{
	switch (access->bus) {
	case RIG_BUS_RDPMC:
		return RDPMC_PRICE;
	case RIG_BUS_MSR:
		return bus_is_beyond_core(access) ? PACKAGE_MSR_PRICE : CORE_MSR_PRICE;
	case RIG_BUS_PCI:
		return PCI_PRICE;
	default:
		return MMIO_PRICE;
	}
}

static void charge(struct rig_access *access, enum rig_result *result)
{
	unsigned int price = price_of(access);

	spent[access->cpu] += price;
	if (takes_time)
		host->spend(price);
}

static bool answer(struct rig_request *request)
{
	const struct unit *unit;

	if (request->op == RIG_OP_CHARGE) {
		takes_time = request->arg[0];
		return true;
	}
	unit = request->op == RIG_OP_PRICE ? unit_find(&request->unit) : NULL;
	if (!unit)
		return false;
	request->value = 0;
	for (struct unit **cpu = units[RIG_CPU]; *cpu; cpu++)
		if (unit_holds(unit, *cpu))
			request->value += (double)spent[(*cpu)->cpu];
	return true;
}

static const struct extension prices = {
	.request = answer,
	.after = charge,
};

EXTENSION(prices)
