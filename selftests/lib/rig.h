/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A guest program's view of the machine model. None of it needs privilege or
 * enters the kernel, except to learn the CPUs' APIC ids.
 *
 * Times are nanoseconds of CLOCK_MONOTONIC, and may be past ones, though not
 * from before a suspend. An instance is named as in pcm: total, socket0, cpu3,
 * socket0_core1, socket0_channel2, socket0_link1, socket0_slice0, and also
 * socket0_die1. It stands for the units of a quantity that it holds, offline
 * or not, or else for the one that holds it: cpu3's RIG_CORE_C6 is its core's.
 * A request that the model refuses ends the program with a message.
 */
#ifndef LIB_RIG_H
#define LIB_RIG_H

#include "../rig/hypercall.h"

#define USEC	1000LL
#define MSEC	1000000LL
#define SEC	1000000000LL

/* As a rate: go back to the seeded steps. */
#define RIG_SEEDED (-1.0)

int64_t rig_now(void);
void rig_sleep(int64_t ns);

/* How much happened between two times, summed over the instance's units. */
double rig_count(const char *instance, enum rig_quantity quantity,
		 int64_t start, int64_t end);
/* The sum of the rates, a second; for a headroom, of the degrees. */
double rig_rate(const char *instance, enum rig_quantity quantity, int64_t time);
/* How many units those sums are over; 0 if there is no such instance. */
unsigned int rig_units(const char *instance, enum rig_quantity quantity);

/*
 * Sets the rate of each of the instance's units, from now or from a time to
 * come. Quantities that are based on it follow: with no RIG_REF_CYCLES, a CPU
 * has no cycles, instructions or misses.
 */
void rig_set_rate(const char *instance, enum rig_quantity quantity,
		  double rate);
void rig_set_rate_at(const char *instance, enum rig_quantity quantity,
		     double rate, int64_t time);
/* Holds every rate at its own mean, or returns all to the seeded steps. */
void rig_steady(bool on);

/* Makes the free-running counters jump, so that all wrap that much later. */
void rig_wrap_in(int64_t ns);
/* Sets how long "echo mem >/sys/power/state" lasts. It is 5 s at first. */
void rig_suspend_for(int64_t ns);
/* Makes reads slow, in place of any earlier choice. Takes RIG_ANY. */
void rig_set_latency(int bus, int64_t address, int64_t ns);
/* Lets each access take its price in time, at a nanosecond a cycle. */
void rig_charge(bool on);

/* Since boot, by the instance's CPUs. The last three take RIG_ANY. */
uint64_t rig_accesses(const char *instance, int bus, int64_t address,
		      int write);
uint64_t rig_tally(const char *instance, enum rig_tally tally);
/* Likewise, the price of their accesses in cycles */
double rig_price(const char *instance);

/* For further requests. rig_try() returns whether the model accepted it. */
struct rig_unit rig_unit(const char *instance);
int64_t rig_model_time(int64_t time);
bool rig_try(struct rig_request *request);
void rig_call(struct rig_request *request);

#endif
