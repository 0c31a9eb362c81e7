// SPDX-License-Identifier: GPL-2.0
/* Intel's registers of power limits, and of the reasons why a client is held back. */
#include <math.h>
#include "model.h"

#define LIMIT_ENABLED	BIT(15)
/* Clamping and a time window, which lie right above the limit */
#define LIMIT_OPTIONS	0xdd0000
/* What the field holds while the limit is off */
#define STALE_EIGHTHS	0x7ff8

/* Every log bit, and reasons that are not heat, power or current */
#define ALWAYS_SET	(0xffff0000 | BIT(4) | BIT(12) | BIT(13))
/* The golden ratio of a millisecond, so that no sampler keeps in step with it */
#define DUTY_CYCLE_NS	1618034

static uint64_t limit(const struct unit *die, enum rig_quantity id, int64_t time)
{
	uint64_t eighths = lround(8 * workload_rate(die, id, time));

	return LIMIT_OPTIONS | (eighths ? eighths | LIMIT_ENABLED : STALE_EIGHTHS);
}

/* MSR 0x610 */
uint64_t power_limits(const struct unit *die, int64_t time)
{
	return limit(die, RIG_POWER_LIMIT, time) | limit(die, RIG_POWER_LIMIT_SHORT, time) << 32;
}

/* MSR 0x64f. A reason is set for its share of each cycle, and its bits take turns. */
uint64_t limit_reasons(const struct unit *die, int64_t time)
{
	static const struct {
		enum rig_quantity id;
		unsigned int nr_bits, bits[3];
	} reasons[] = {
		{ RIG_LIMIT_PROCHOT, 1, { 0 } },
		{ RIG_LIMIT_THERMAL, 3, { 1, 5, 6 } },
		{ RIG_LIMIT_CURRENT, 2, { 7, 8 } },
		{ RIG_LIMIT_POWER, 2, { 10, 11 } },
	};
	double phase = (double)(time % DUTY_CYCLE_NS) / DUTY_CYCLE_NS;
	uint64_t value = ALWAYS_SET;

	for (unsigned int i = 0; i < G_N_ELEMENTS(reasons); i++)
		if (phase < workload_rate(die, reasons[i].id, time))
			value |= BIT(reasons[i].bits[time / DUTY_CYCLE_NS % reasons[i].nr_bits]);
	return value;
}
