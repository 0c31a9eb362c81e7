/* SPDX-License-Identifier: GPL-2.0 */
/* What the source of Linux says of an Intel model's idle states, energy and sensors. */
#ifndef DRIVERS_H
#define DRIVERS_H

#include "walk.h"

enum driver { CSTATE_PMU, POWER_PMU, POWERCAP, TURBOSTAT, NR_DRIVERS };

/* The body of the structure that a driver gives to a model, or NULL */
const char *features(enum driver driver, unsigned int model);
bool has(const char *features, const char *pattern);

struct votes {
	const char *msr;	/* NULL unless it is an idle state or energy */
	bool yes, no;		/* neither, if no driver knows the model */
	bool required;
};

/* Whether a model of family 6 has a register for the quantity */
struct votes poll_drivers(unsigned int model, unsigned int quantity);
unsigned int tcc_offset_bits(unsigned int model);
u64 address_of(const char *msr);

#endif /* DRIVERS_H */
