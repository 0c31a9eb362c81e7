// SPDX-License-Identifier: GPL-2.0
/* Programmable counters, which count whatever their controls select. */
#include <string.h>
#include "model.h"

#define CONTROL_USER		BIT(16)
#define CONTROL_KERNEL		BIT(17)
#define CONTROL_INTERRUPT	BIT(20)
#define CONTROL_ANY_THREAD	BIT(21)
#define CONTROL_ENABLE		BIT(22)

#define MSR_FIXED_COUNTER	0x309
#define MSR_FIXED_CONTROL	0x38d
#define RDPMC_FIXED		BIT(30)

#define MSR_V6_COUNTER(i)	(0x1900 + 4 * (i))
#define MSR_V6_CONTROL(i)	(0x1901 + 4 * (i))
#define MSR_V6_FIXED_COUNTER(i)	(0x1980 + 4 * (i))

/* Slots are numbered like the bits of Intel's global registers. */
#define FIXED_SLOT		32
#define CLOCK_SLOT		(FIXED_SLOT + MAX_FIXED)
#define SLOTS			(CLOCK_SLOT + 1)

#define NEVER			INT64_MAX
#define OVERFLOW_HORIZON_NS	(1LL << 34)
#define START_BELOW_WRAP	BIT(24)

/* Registers that a box has once. */
enum { FILTER0, FILTER1, BOX_CONTROL, FIXED_CONTROL, GLOBAL_CONTROL, STATUS,
	CLEAR_STATUS, SHARED_REGS };

struct counter {
	uint64_t control, value;
	/* What it counts at present; no terms while it is stopped. */
	struct term terms[MAX_TERMS];
	const struct unit *source;
	uint64_t count;		/* of the terms, when value was right */
	bool interrupts;
};

struct box {
	const struct box_spec *spec;
	const struct unit *unit;
	struct counter counters[SLOTS];
	uint64_t slots;
	uint64_t regs[SHARED_REGS];
	int64_t next_overflow;
	struct box *next;
};

static struct box *boxes;

static uint64_t count_at(const struct counter *counter, int64_t time)
{
	return (uint64_t)workload_count(counter->source, counter->terms, time);
}

static void advance(struct box *box, unsigned int slot, int64_t now)
{
	struct counter *counter = &box->counters[slot];
	uint64_t mask = width_mask(box->spec->width), count;

	if (!counter->terms[0].quantity)
		return;
	count = count_at(counter, now);
	if (count <= counter->count)
		return;
	counter->value += count - counter->count;
	counter->count = count;
	if (counter->value <= mask)
		return;
	counter->value &= mask;
	box->regs[STATUS] |= BIT(slot);
	if (counter->interrupts)
		host->raise_pmi(box->unit->cpu, box->spec->intel);
}

static void advance_all(struct box *box, int64_t now)
{
	for (unsigned int slot = 0; slot < SLOTS; slot++)
		advance(box, slot, now);
}

static bool event_matches(const struct box *box, const struct event *event,
			  unsigned int slot, uint64_t config)
{
	uint64_t filter = box->regs[FILTER0] | box->regs[FILTER1] << 32;
	uint64_t config0 = box->counters[0].control & box->spec->select_mask;

	return event->config == config &&
	       (!event->counters || event->counters & BIT(slot)) &&
	       (filter & event->filter_mask) == event->filter &&
	       (!event->counter0 || event->counter0 == config0);
}

static void find_terms(struct box *box, unsigned int slot, uint64_t control)
{
	const struct box_spec *spec = box->spec;
	struct term *terms = box->counters[slot].terms;
	uint64_t config = control & spec->select_mask;
	const struct event *event = spec->events;

	if (slot == CLOCK_SLOT) {
		terms[0] = (struct term){ spec->clock, spec->half_clock ? 0.5 : 1 };
		return;
	}
	if (slot >= FIXED_SLOT) {
		terms[0] = spec->fixed[slot - FIXED_SLOT];
		return;
	}
	for (; event && event->terms[0].quantity; event++) {
		if (event_matches(box, event, slot, config)) {
			memcpy(terms, event->terms, sizeof(event->terms));
			return;
		}
	}
	terms[0].quantity = spec->clock;
	terms[0].scale = rig_unlisted_share(config);
}

/* A fixed counter's four bits, as an event select would have them. */
static uint64_t control_of(const struct box *box, unsigned int slot)
{
	uint64_t bits;

	if (slot < FIXED_SLOT || slot == CLOCK_SLOT)
		return box->counters[slot].control;
	bits = box->regs[FIXED_CONTROL] >> 4 * (slot - FIXED_SLOT);
	return CONTROL_ENABLE | (bits & 1 ? CONTROL_KERNEL : 0) |
	       (bits & 2 ? CONTROL_USER : 0) |
	       (bits & 4 ? CONTROL_ANY_THREAD : 0) |
	       (bits & 8 ? CONTROL_INTERRUPT : 0);
}

static bool running(const struct box *box, unsigned int slot, uint64_t control)
{
	const struct box_spec *spec = box->spec;

	if (spec->freeze_bits &&
	    (box->regs[BOX_CONTROL] & spec->freeze_bits) == spec->freeze_bits)
		return false;
	if (spec->global_control && !(box->regs[GLOBAL_CONTROL] & BIT(slot)))
		return false;
	if (spec->core && !(control & (CONTROL_USER | CONTROL_KERNEL)))
		return false;
	return control & (spec->enable_bit ?: CONTROL_ENABLE);
}

static void select_event(struct box *box, unsigned int slot, int64_t now)
{
	struct counter *counter = &box->counters[slot];
	uint64_t control = control_of(box, slot);

	memset(counter->terms, 0, sizeof(counter->terms));
	counter->source = box->unit;
	counter->interrupts = false;
	if (!running(box, slot, control))
		return;
	find_terms(box, slot, control);
	if (box->spec->core) {
		double share = 0;

		share += control & CONTROL_USER ? RIG_USER_SHARE : 0;
		share += control & CONTROL_KERNEL ? 1 - RIG_USER_SHARE : 0;
		for (int i = 0; i < MAX_TERMS; i++)
			counter->terms[i].scale *= share;
		if (box->spec->intel && control & CONTROL_ANY_THREAD)
			counter->source = box->unit->parent;
		counter->interrupts = control & CONTROL_INTERRUPT;
	}
	counter->count = count_at(counter, now);
}

/* When it overflows, or if that is far off, a time to look again. */
static int64_t overflow_time(const struct box *box,
			     const struct counter *counter, int64_t now)
{
	uint64_t last = counter->count + width_mask(box->spec->width) -
			counter->value;

	if (count_at(counter, now + OVERFLOW_HORIZON_NS) <= last)
		return now + OVERFLOW_HORIZON_NS;
	for (int64_t jump = OVERFLOW_HORIZON_NS / 2; jump; jump /= 2)
		if (count_at(counter, now + jump) <= last)
			now += jump;
	return now + 1;
}

static void reprogram(struct box *box, int64_t now)
{
	box->next_overflow = NEVER;
	for (unsigned int slot = 0; slot < SLOTS; slot++) {
		int64_t when;

		if (!(box->slots & BIT(slot)))
			continue;
		select_event(box, slot, now);
		if (!box->counters[slot].interrupts)
			continue;
		when = overflow_time(box, &box->counters[slot], now);
		box->next_overflow = MIN(box->next_overflow, when);
	}
}

static void arm_timer(void)
{
	int64_t first = NEVER;

	for (struct box *box = boxes; box; box = box->next)
		first = MIN(first, box->next_overflow);
	if (first != NEVER)
		host->set_timer(first);
}

void boxes_update(bool all)
{
	int64_t now = host->now();

	for (struct box *box = boxes; box; box = box->next) {
		if (all || box->next_overflow <= now) {
			advance_all(box, now);
			reprogram(box, now);
		}
	}
	arm_timer();
}

static void set_control(struct box *box, unsigned int slot, uint64_t value)
{
	if (value & box->spec->clear_bit)
		box->counters[slot].value = 0;
	box->counters[slot].control = value & ~box->spec->clear_bit;
}

static void set_counter(struct box *box, unsigned int slot, uint64_t value)
{
	if (box->spec->intel && slot < FIXED_SLOT)
		value = (int32_t)value;
	box->counters[slot].value = value & width_mask(box->spec->width);
}

static void set_full_counter(struct box *box, unsigned int slot, uint64_t value)
{
	box->counters[slot].value = value & width_mask(box->spec->width);
}

static void set_shared(struct box *box, unsigned int which, uint64_t value)
{
	const struct box_spec *spec = box->spec;

	if (which == CLEAR_STATUS) {
		box->regs[STATUS] &= ~value;
		return;
	}
	if (which == BOX_CONTROL) {
		for (unsigned int slot = 0; slot < spec->counters; slot++) {
			if (value & spec->reset_controls)
				box->counters[slot].control = 0;
			if (value & spec->reset_counters)
				box->counters[slot].value = 0;
		}
		value &= ~(spec->reset_controls | spec->reset_counters);
	}
	box->regs[which] = value;
}

enum role { CONTROL, COUNTER, FULL_COUNTER, SHARED, ROLES };

static uint64_t box_read(struct reg *reg)
{
	unsigned int index = reg->index / ROLES;
	struct box *box = reg->owner;

	switch (reg->index % ROLES) {
	case CONTROL:
		return box->counters[index].control;
	case SHARED:
		advance_all(box, host->now());
		return box->regs[index];
	default:
		advance(box, index, host->now());
		return box->counters[index].value;
	}
}

static bool box_write(struct reg *reg, uint64_t value)
{
	static void (*const set[])(struct box *, unsigned int, uint64_t) = {
		[CONTROL] = set_control,
		[COUNTER] = set_counter,
		[FULL_COUNTER] = set_full_counter,
		[SHARED] = set_shared,
	};
	struct box *box = reg->owner;
	int64_t now = host->now();

	advance_all(box, now);
	set[reg->index % ROLES](box, reg->index / ROLES, value);
	reprogram(box, now);
	if (box->next_overflow != NEVER)
		arm_timer();
	return true;
}

static struct reg box_reg(struct box *box, enum role role, unsigned int index)
{
	bool counts = role == COUNTER || role == FULL_COUNTER;

	return (struct reg) {
		.read = box_read,
		.write = box_write,
		.owner = box,
		.index = index * ROLES + role,
		.size = counts ? 8 : box->spec->control_size,
	};
}

uint64_t box_base(const struct box_spec *spec, const struct unit *unit)
{
	return spec->bases[0] ? spec->bases[unit->nth] : unit->nth * spec->stride;
}

static void map(struct box *box, enum role role, unsigned int index,
		uint64_t offset)
{
	const struct box_spec *spec = box->spec;

	if (role != SHARED)
		box->slots |= BIT(index);
	bus_map(box_reg(box, role, index), box->unit, spec->space,
		box_base(spec, box->unit) + offset);
}

static void map_counters(struct box *box)
{
	const struct box_spec *spec = box->spec;

	for (unsigned int i = 0; i < spec->counters; i++) {
		map(box, CONTROL, i,
		    spec->control + i * (spec->control_stride ?: 1));
		map(box, COUNTER, i,
		    spec->counter + i * (spec->counter_stride ?: 1));
		if (spec->control_alias && i < 4)
			map(box, CONTROL, i, spec->control_alias + i);
		if (spec->counter_alias && (spec->intel || i < 4))
			map(box, FULL_COUNTER, i, spec->counter_alias + i);
		if (spec->core || spec->rdpmc)
			bus_map_rdpmc(box_reg(box, COUNTER, i), box->unit,
				      spec->rdpmc + i);
		if (spec->version6) {
			map(box, CONTROL, i, MSR_V6_CONTROL(i));
			map(box, FULL_COUNTER, i, MSR_V6_COUNTER(i));
		}
	}
	for (unsigned int i = 0; i < MAX_FIXED; i++) {
		if (!spec->fixed[i].quantity)
			continue;
		if (spec->version6)
			map(box, COUNTER, FIXED_SLOT + i,
			    MSR_V6_FIXED_COUNTER(i));
		map(box, COUNTER, FIXED_SLOT + i, MSR_FIXED_COUNTER + i);
		bus_map_rdpmc(box_reg(box, COUNTER, FIXED_SLOT + i), box->unit,
			      RDPMC_FIXED + i);
	}
	if (spec->clock_counter) {
		map(box, CONTROL, CLOCK_SLOT, spec->clock_control);
		map(box, COUNTER, CLOCK_SLOT, spec->clock_counter);
	}
}

void boxes_add(const struct box_spec *spec)
{
	const uint64_t shared[SHARED_REGS] = {
		[FILTER0] = spec->filters[0],
		[FILTER1] = spec->filters[1],
		[FIXED_CONTROL] = spec->fixed[0].quantity ?
				  MSR_FIXED_CONTROL : 0,
		[GLOBAL_CONTROL] = spec->global_control,
		[STATUS] = spec->global_status,
		[CLEAR_STATUS] = spec->global_clear,
	};

	for (struct unit **unit = units[spec->scope]; *unit; unit++) {
		struct box *box;

		if (spec->present && !spec->present(*unit))
			continue;
		box = g_new0(struct box, 1);
		box->spec = spec;
		box->unit = *unit;
		box->next = boxes;
		boxes = box;
		map_counters(box);
		for (unsigned int i = 0; i < SHARED_REGS; i++)
			if (shared[i])
				map(box, SHARED, i, shared[i]);
		if (spec->has_box_control)
			map(box, SHARED, BOX_CONTROL, spec->box_control);
	}
}

void boxes_reset(bool power_on)
{
	for (struct box *box = boxes; box; box = box->next) {
		memset(box->counters, 0, sizeof(box->counters));
		memset(box->regs, 0, sizeof(box->regs));
		box->regs[GLOBAL_CONTROL] = BIT(box->spec->counters) - 1;
		box->next_overflow = NEVER;
		for (unsigned int slot = 0; power_on && slot < SLOTS; slot++)
			set_full_counter(box, slot, -START_BELOW_WRAP);
	}
}
