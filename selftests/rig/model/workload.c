// SPDX-License-Identifier: GPL-2.0
/*
 * The rates of quantities.h over time, and their exact integrals.
 *
 * Each unit steps through its own seeded cycle of a few seconds, so that the
 * count at any time costs one search. Rates that a test sets are laid over it.
 */
#include <math.h>
#include "model.h"
#include "playback.h"

#define STEPS		64
#define SHORTEST_NS	3e5
#define LONGEST_NS	7e8
#define SEEDED		(-1.0)
#define FIRST_CAUSE	RIG_DTLB_WALKS

struct override {
	int64_t from;
	wide_t count;
	double rate;
};

struct series {
	double rates[STEPS];
	wide_t counts[STEPS + 1];
	GArray *overrides;
};

static const struct quantity {
	enum rig_scope scope;
	enum rig_quantity base;
	double low, high;
} quantities[RIG_QUANTITIES] = {
#define QUANTITY(name, scope, base, low, high) \
	[RIG_##name] = { RIG_##scope, RIG_##base, low, high },
#include "quantities.h"
#undef QUANTITY
};

static bool follows_execution;

static double base_rate(const struct unit *unit, enum rig_quantity base,
			int step)
{
	if (base == RIG_PER_SECOND)
		return 1;
	if (base == RIG_PER_TICK)
		return machine.mhz * 1e6;
	return unit->series[base]->rates[step];
}

static bool is_residency(enum rig_quantity id)
{
	return (id >= RIG_CORE_C1 && id <= RIG_CORE_C7) ||
	       (id >= RIG_PKG_C2 && id <= RIG_PKG_C10);
}

static bool has_register(enum rig_quantity id)
{
	const struct register_spec *spec = machine.registers;

	for (; spec && spec->kind; spec++)
		if (spec->terms[0].quantity == id)
			return true;
	return false;
}

static double rate_factor(const struct unit *unit, enum rig_quantity id)
{
	if (is_residency(id) && !has_register(id))
		return 0;
	if (id == RIG_LINK_PEAK_BYTES && machine.link_bytes_per_clock)
		return machine.link_bytes_per_clock / quantities[id].high;
	return machine.rate_factor ? machine.rate_factor(unit, id) : 1;
}

static void build_series(struct unit *unit, enum rig_quantity id, GRand *rand)
{
	const struct quantity *quantity = &quantities[id];
	struct series *series = g_new0(struct series, 1);
	struct override start = { .rate = SEEDED };
	double own = g_rand_double(rand), factor = rate_factor(unit, id);

	for (int i = 0; i < STEPS; i++) {
		double span = quantity->high - quantity->low;
		double share = (own + g_rand_double(rand)) / 2;
		wide_t ns = unit->steps[i + 1] - unit->steps[i];

		if (id == machine.constant)
			share = 1;
		series->rates[i] = base_rate(unit, quantity->base, i) * factor *
				   (quantity->low + share * span);
		series->counts[i + 1] = series->counts[i] +
					series->rates[i] * ns / NSEC_PER_SEC;
	}
	series->overrides = g_array_new(false, false, sizeof(start));
	g_array_append_val(series->overrides, start);
	unit->series[id] = series;
}

/* Step lengths are spread over every scale of window that a test looks at. */
static void build_unit(struct unit *unit, GRand *rand, GRand *for_causes)
{
	unit->steps = g_new0(int64_t, STEPS + 1);
	for (int i = 0; i < STEPS; i++) {
		double ns = SHORTEST_NS *
			    pow(LONGEST_NS / SHORTEST_NS, g_rand_double(rand));

		unit->steps[i + 1] = unit->steps[i] + (int64_t)ns;
	}
	for (int id = RIG_PER_TICK + 1; id < RIG_QUANTITIES; id++)
		if (quantities[id].scope == unit->scope)
			build_series(unit, id, id < FIRST_CAUSE ? rand : for_causes);
}

void workload_build(void)
{
	GRand *rand = g_rand_new_with_seed(option("seed", 1));
	GRand *for_causes = g_rand_new_with_seed(~option("seed", 1));

	for (int scope = 0; scope < RIG_SCOPES; scope++)
		for (struct unit **unit = units[scope]; *unit; unit++)
			build_unit(*unit, rand, for_causes);
	follows_execution = option("executed", 0);
	g_rand_free(rand);
	g_rand_free(for_causes);
}

static int step_at(const struct unit *unit, int64_t time)
{
	int64_t phase = time % unit->steps[STEPS];
	int step = 0;

	for (int jump = STEPS / 2; jump; jump /= 2)
		if (unit->steps[step + jump] <= phase)
			step += jump;
	return step;
}

static wide_t seeded_count(const struct unit *unit,
			   const struct series *series, int64_t time)
{
	int64_t cycles = time / unit->steps[STEPS];
	int step = step_at(unit, time);
	wide_t ns = time % unit->steps[STEPS] - unit->steps[step];

	return cycles * series->counts[STEPS] + series->counts[step] +
	       series->rates[step] * ns / NSEC_PER_SEC;
}

static const struct override *override_at(const struct series *series,
					  int64_t time)
{
	const struct override *all = (void *)series->overrides->data;
	unsigned int i = series->overrides->len - 1;

	while (i && all[i].from > time)
		i--;
	return &all[i];
}

static double mean_rate(const struct unit *unit, enum rig_quantity id)
{
	return (double)(unit->series[id]->counts[STEPS] * NSEC_PER_SEC /
			unit->steps[STEPS]);
}

static bool follows(enum rig_quantity id, enum rig_quantity base)
{
	while (id > base)
		id = quantities[id].base;
	return id == base;
}

/*
 * "-o executed=1": a CPU counts the instructions that it really runs, and is busy
 * for a nanosecond with each. The rest keeps its mean proportion to those two. The
 * past is not known, and in the future the CPU may run all the time.
 */
static wide_t executed_count(const struct unit *cpu, enum rig_quantity id, int64_t time)
{
	wide_t executed = host->tallies[cpu->cpu][RIG_TALLY_EXECUTED] + MAX(time - host->now(), 0);

	if (follows(id, RIG_INSTRUCTIONS))
		return executed * (mean_rate(cpu, id) / mean_rate(cpu, RIG_INSTRUCTIONS));
	return executed * machine.mhz / 1000 *
	       (mean_rate(cpu, id) / mean_rate(cpu, RIG_REF_CYCLES));
}

static wide_t count_at(const struct unit *unit, enum rig_quantity id,
		       int64_t time)
{
	const struct series *series = unit->series[id];
	const struct override *set = override_at(series, time);
	wide_t ns = time - set->from;

	if (follows_execution && follows(id, RIG_REF_CYCLES))
		return executed_count(unit, id, time);
	if (set->rate >= 0)
		return set->count + set->rate * ns / NSEC_PER_SEC;
	return set->count + seeded_count(unit, series, time) -
	       seeded_count(unit, series, set->from);
}

static bool related(const struct unit *a, const struct unit *b)
{
	return unit_holds(a, b) || unit_holds(b, a);
}

static bool is_nth_on_die(const struct unit *unit, unsigned int nth,
			  const struct unit *neighbour)
{
	return unit->nth == nth && unit->node == neighbour->node;
}

static wide_t even_share(const struct unit *unit, const struct term *term, int64_t time)
{
	enum rig_quantity id = term->quantity;
	unsigned int alike = 0;
	struct unit **other;
	wide_t sum = 0;

	for (other = units[unit->scope]; *other; other++)
		alike += (*other)->node == unit->node;
	for (other = units[quantities[id].scope]; *other; other++)
		if (term->only == ((*other)->node == unit->node ? EVENLY : ELSEWHERE))
			sum += count_at(*other, id, time);
	return sum / alike;
}

static wide_t term_count(const struct unit *unit, const struct term *term,
			 int64_t time)
{
	struct unit **other;
	wide_t sum = 0;

	if (term->quantity > RIG_QUANTITIES)
		return playback_count(unit, term->quantity, time);
	if (term->only == EVENLY || term->only == ELSEWHERE)
		return even_share(unit, term, time);
	if (unit->series[term->quantity])
		return count_at(unit, term->quantity, time);
	for (other = units[quantities[term->quantity].scope]; *other; other++)
		if (term->only ? is_nth_on_die(*other, term->only - 1, unit) :
				 related(unit, *other))
			sum += count_at(*other, term->quantity, time);
	return sum;
}

wide_t workload_count(const struct unit *unit, const struct term *terms,
		      int64_t time)
{
	wide_t sum = 0;

	for (int i = 0; i < MAX_TERMS && terms[i].quantity; i++)
		sum += terms[i].scale * term_count(unit, &terms[i], time);
	return sum;
}

unsigned int workload_units(const struct unit *unit, enum rig_quantity id)
{
	unsigned int count = 0;

	if (id <= RIG_PER_TICK || id >= RIG_QUANTITIES)
		return 0;
	for (struct unit **each = units[quantities[id].scope]; *each; each++)
		count += related(unit, *each);
	return count;
}

double workload_rate(const struct unit *unit, enum rig_quantity id,
		     int64_t time)
{
	double sum = 0;

	if (!workload_units(unit, id) || time < 0)
		return NAN;
	for (struct unit **each = units[quantities[id].scope]; *each; each++) {
		const struct series *series = (*each)->series[id];
		double rate = override_at(series, time)->rate;

		if (!related(unit, *each))
			continue;
		if (rate < 0)
			rate = series->rates[step_at(*each, time)];
		sum += rate;
	}
	return sum;
}

/* Whatever was set for a later time is forgotten. */
static void set_one(const struct unit *unit, enum rig_quantity id, int64_t time,
		    double rate)
{
	struct override new = { time, count_at(unit, id, time), rate };
	struct series *series = unit->series[id];
	const struct override *first = (void *)series->overrides->data;

	g_array_set_size(series->overrides,
			 override_at(series, time) - first + 1);
	g_array_append_val(series->overrides, new);
}

/* What is based on the quantity keeps its mean proportion to it. */
static void set_family(const struct unit *unit, enum rig_quantity base,
		       int64_t time, double rate)
{
	set_one(unit, base, time, rate);
	for (enum rig_quantity id = base + 1; id < RIG_QUANTITIES; id++)
		if (follows(id, base))
			set_one(unit, id, time,
				rate * (mean_rate(unit, id) /
					mean_rate(unit, base)));
}

bool workload_set_rate(const struct unit *unit, enum rig_quantity id,
		       int64_t time, double rate)
{
	if (!workload_units(unit, id))
		return false;
	for (struct unit **each = units[quantities[id].scope]; *each; each++)
		if (related(unit, *each))
			set_family(*each, id, time, rate);
	return true;
}

void workload_steady(bool on, int64_t time)
{
	for (int id = RIG_PER_TICK + 1; id < RIG_QUANTITIES; id++) {
		struct unit **unit = units[quantities[id].scope];

		for (; *unit; unit++)
			set_one(*unit, id, time,
				on ? mean_rate(*unit, id) : SEEDED);
	}
}
