/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_TRUTH_H
#define LIB_TRUTH_H

#include "rig.h"

/*
 * The true value of a metric, named as in pcm, over a window; NAN for a name
 * that truth.c lacks. It is worked out from the model's quantities and shares
 * no code with the module. Every count also has a _per_sec form.
 */
double truth(const char *instance, const char *metric, int64_t start,
	     int64_t end);

/* Whether a value is within 1 % of the truth. If not, prints both. */
bool is_true(const char *instance, const char *metric, double value,
	     int64_t start, int64_t end);

#endif
