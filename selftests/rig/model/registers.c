// SPDX-License-Identifier: GPL-2.0
/* Registers that stand alone: constants, sensors and free-running counters. */
#include <math.h>
#include "model.h"

#define THERMAL_VALID	BIT(31)
#define TCC_SHIFT	24
#define FIRST_WRAP_NS	(8 * NSEC_PER_SEC)

struct plain {
	const struct register_spec *spec;
	const struct unit *unit;
	uint64_t value;		/* for a counter, what is added to the count */
	struct plain *next;
};

static struct plain *plains;

static uint64_t count_at(const struct plain *plain, int64_t time)
{
	if (plain->spec->step_ns)
		time -= time % plain->spec->step_ns;
	return (uint64_t)workload_count(plain->unit, plain->spec->terms, time);
}

static uint64_t plain_read(struct reg *reg)
{
	const struct plain *plain = reg->owner;
	const struct register_spec *spec = plain->spec;
	int64_t now = host->now();
	double degrees;

	switch (spec->kind) {
	case REG_COUNTER:
		return (plain->value + count_at(plain, now)) &
		       width_mask(spec->width);
	case REG_THERMAL:
		degrees = workload_rate(plain->unit, spec->terms[0].quantity,
					now);
		return THERMAL_VALID | (lround(degrees) & 0x7f) << 16;
	case REG_COMPUTED:
		return spec->value_at(plain->unit, now);
	case REG_TSC:
		return now * machine.mhz / 1000;
	default:
		return plain->value;
	}
}

static void set_tcc_offset(struct plain *target, uint64_t offset)
{
	offset &= BIT(machine.tcc_offset_bits) - 1;
	target->value = target->spec->value | offset << TCC_SHIFT;
}

static bool plain_write(struct reg *reg, uint64_t value)
{
	struct plain *plain = reg->owner;

	if (plain->spec->kind == REG_STORAGE)
		plain->value = value;
	if (plain->spec->kind == REG_TEMPERATURE_TARGET)
		set_tcc_offset(plain, value >> TCC_SHIFT);
	return plain->spec->kind != REG_CONSTANT &&
	       plain->spec->kind != REG_COUNTER && plain->spec->kind != REG_COMPUTED;
}

static void add(const struct register_spec *spec, const struct unit *unit)
{
	struct plain *plain = g_new0(struct plain, 1);
	struct reg reg = {
		.read = plain_read,
		.write = plain_write,
		.owner = plain,
		.size = spec->size,
	};

	*plain = (struct plain){ .spec = spec, .unit = unit, .next = plains };
	plains = plain;
	bus_map(reg, unit, spec->space, spec->address);
}

void registers_add(const struct register_spec *spec)
{
	for (; spec && spec->kind; spec++)
		for (struct unit **unit = units[spec->scope]; *unit; unit++)
			if (!spec->present || spec->present(*unit))
				add(spec, *unit);
}

void registers_wrap_in(int64_t ns)
{
	int64_t when = host->now() + ns;

	for (struct plain *plain = plains; plain; plain = plain->next)
		if (plain->spec->kind == REG_COUNTER)
			plain->value = -count_at(plain, when);
}

/* After S3, counters start from zero. */
void registers_reset(bool power_on)
{
	for (struct plain *plain = plains; plain; plain = plain->next) {
		const struct register_spec *spec = plain->spec;

		plain->value = spec->value;
		if (spec->value_for)
			plain->value |= spec->value_for(plain->unit);
		if (spec->kind == REG_TEMPERATURE_TARGET)
			set_tcc_offset(plain, option("tcc_offset", 0));
	}
	registers_wrap_in(power_on ? FIRST_WRAP_NS : 0);
}

static bool tell_tcc_offset(struct rig_request *request)
{
	const struct unit *unit = unit_find(&request->unit);

	if (request->op != RIG_OP_TCC_OFFSET)
		return false;
	request->value = 0;
	for (struct plain *plain = plains; plain; plain = plain->next)
		if (plain->spec->kind == REG_TEMPERATURE_TARGET &&
		    unit_holds(plain->unit, unit))
			request->value = (double)(plain->value >> TCC_SHIFT);
	return true;
}

static const struct extension tcc = {
	.request = tell_tcc_offset,
};

EXTENSION(tcc)
