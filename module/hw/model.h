/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The form of the CPU tables, which say what each model has and how each
 * quantity is counted on it. A sampler takes the terms whose quantities its
 * groups need, in the order listed, so the most important come first.
 */
#ifndef PCM_HW_MODEL_H
#define PCM_HW_MODEL_H

#include "../base/freestanding.h"

enum pcm_source {
	PCM_SOURCE_EVENT,	/* programmed through perf */
	PCM_SOURCE_CLOCK,	/* the CPU's constant-rate clock */
	PCM_SOURCE_REG64,	/* a free-running register */
	PCM_SOURCE_BUSY_CLOCK,	/* one that follows the clock while the CPU is busy */
	PCM_SOURCE_RESIDENCY,	/* one that counts only while it is idle */
	PCM_SOURCE_STEPPED,	/* one of 32 bits that moves once a millisecond */
	PCM_SOURCE_BROADCAST,	/* one of 32 bits that moves on all CPUs together */
	PCM_SOURCE_CORE_SENSOR,	/* a thermal register with a valid bit */
	PCM_SOURCE_PKG_SENSOR,	/* one without */
	PCM_SOURCE_CORE_TEMPERATURE,	/* those two, in degrees above zero */
	PCM_SOURCE_PKG_TEMPERATURE,
	PCM_SOURCE_POLLED_TEMPERATURE,	/* a sensor that the timer cannot read */
	PCM_SOURCE_LIMIT,	/* a field that holds while the bit above it is set */
	PCM_SOURCE_FLAGS,	/* the clock, while any of some bits is seen set */
};

/* Scale by the model's energy unit, not by mul and div. */
#define PCM_TERM_ENERGY_UNIT	BIT(0)
/* The register is never 0 on hardware that really has it. */
#define PCM_TERM_NONZERO	BIT(1)
/* The event runs on a fixed counter, and takes no general one. */
#define PCM_TERM_FIXED		BIT(2)
/* The default groups drop it if perf would be left with no general counter. */
#define PCM_TERM_DROPPABLE	BIT(3)
/* Scale by the model's unit of power, or by that of time. */
#define PCM_TERM_POWER_UNIT	BIT(4)
#define PCM_TERM_TIME_UNIT	BIT(5)
/* It counts clocks, and so may outrun the limit that its box has for traffic. */
#define PCM_TERM_CLOCKS		BIT(6)
/* It is never counted, since the default groups take all of its box. */
#define PCM_TERM_NO_ROOM	BIT(7)

#define PCM_TERM_MODEL_UNIT \
	(PCM_TERM_ENERGY_UNIT | PCM_TERM_POWER_UNIT | PCM_TERM_TIME_UNIT)

/**
 * struct pcm_term - one counter's part in a quantity
 * @name: of an event, as the kernel's pmu-events lists spell it
 * @config: of an event; the address of a register
 * @config1: of an event; the bits of a limit or of flags
 * @mul: a count is worth @mul / @div units of the quantity
 * @div: never 0
 * @quantity: &enum pcm_quantity; 0 ends a list
 * @source: &enum pcm_source
 * @kind: for a register, whether it is per CPU, per core or per socket
 * @condition: 0, or one that pcm_condition_holds() must confirm
 * @flags: PCM_TERM_*
 * @part: which of a box's channels or links, if it serves several
 * @nr_slots: only this many of the first counters can count it; 0 if all can
 *
 * Terms of one quantity add up. Terms with the same event share a counter.
 */
struct pcm_term {
	const char *name;
	u64 config;
	u64 config1;
	s32 mul;
	u32 div;
	u16 quantity;
	u8 source;
	u8 kind;
	u8 condition;
	u8 flags;
	u8 part;
	u8 nr_slots;
};

/* Lists of terms that rows can share; unused entries are NULL. */
#define PCM_MAX_LISTS		10

/**
 * struct pcm_core_type - the CPUs that one core PMU serves
 * @pmu: its name; a CPU takes the first type whose PMU accepts it
 * @terms: events, and per-CPU registers that depend on the type
 * @general_counters: per thread, with SMT on
 * @watchdog_takes_general: there is no fixed counter for the NMI watchdog
 * @for_old_kernels: it stands in for the other types, under a kernel that cannot
 *	tell them apart
 */
struct pcm_core_type {
	const char *pmu;
	const struct pcm_term *terms[PCM_MAX_LISTS];
	u8 general_counters;
	bool watchdog_takes_general;
	bool for_old_kernels;
};

/* The CPUs that see the same box */
enum pcm_scope {
	PCM_SCOPE_DIE,
	PCM_SCOPE_PACKAGE,
	PCM_SCOPE_LLC,
	PCM_SCOPE_CORE,
};

/* Its control registers are cheap to read, and are checked while it counts. */
#define PCM_BOX_READBACK	BIT(0)
/* It has fewer counters than terms: they take turns, and are estimates. */
#define PCM_BOX_ROTATED		BIT(1)
/* The N of its PMUs runs on from one socket to the next. */
#define PCM_BOX_NUMBERED_ACROSS	BIT(2)
/* Only the PMU of exactly this name is meant, none with an "_N". */
#define PCM_BOX_EXACT_NAME	BIT(3)
/* The raw events of its PMU go to an instance that is named after the PMU. */
#define PCM_BOX_NO_RAW_EVENTS	BIT(4)
/* Only some machines of the model have it. */
#define PCM_BOX_OPTIONAL	BIT(5)

/**
 * struct pcm_box - a type of uncore PMU
 * @pmu: its name, which also matches that name with "_N"; NULL ends a list
 * @stands_in_for: if not NULL, it is used only if there is no PMU of this name
 * @terms: events
 * @max_per_us: more counts than this in a microsecond are a misreading; 0 for
 *	a limit that suits any event
 * @phantoms: a bit for the N of each PMU that has no hardware behind it
 * @nr_with_phantoms: those are phantoms only if the driver offers this many PMUs
 * @kind: channel, link, slice or stack; or PMU, if it only adds to its socket
 * @scope: &enum pcm_scope
 * @flags: PCM_BOX_*
 * @nr_parts: how many instances one PMU serves; 0 stands for 1
 */
struct pcm_box {
	const char *pmu;
	const char *stands_in_for;
	const struct pcm_term *terms[PCM_MAX_LISTS];
	u32 max_per_us;
	u32 phantoms;
	u8 nr_with_phantoms;
	u8 kind;
	u8 scope;
	u8 flags;
	u8 nr_parts;
};

static inline bool pcm_box_takes_raw_events(const struct pcm_box *box)
{
	return box->kind == PCM_KIND_PMU ||
	       (box->nr_parts <= 1 && !(box->flags & (PCM_BOX_ROTATED | PCM_BOX_NO_RAW_EVENTS)));
}

/* Package registers are per die on parts that have several. */
#define PCM_MODEL_PER_DIE	BIT(0)
/* With n in the unit register, a count is 2^n microjoules, not 2^-n joules. */
#define PCM_MODEL_MICROJOULES	BIT(1)

#define PCM_MAX_CORE_TYPES	4

/**
 * struct pcm_model - one generation
 * @name: NULL for the rows that serve unknown models
 * @cores: unused entries are NULL
 * @registers: the free-running counters
 * @boxes: the uncore; may be NULL
 * @energy_unit_register: has the units of energy, power and time
 * @sensor_offset_bits: the width of the setting that lowers the temperature at
 *	which it throttles; 0 if it has none
 * @flags: PCM_MODEL_*
 */
struct pcm_model {
	const char *name;
	const struct pcm_core_type *cores[PCM_MAX_CORE_TYPES];
	const struct pcm_term *registers[PCM_MAX_LISTS];
	const struct pcm_box *boxes;
	u32 energy_unit_register;
	u8 sensor_offset_bits;
	u8 flags;
};

#endif /* PCM_HW_MODEL_H */
