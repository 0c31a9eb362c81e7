/* SPDX-License-Identifier: GPL-2.0 */
#ifndef STORM_H
#define STORM_H

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include "module.h"
#include "rig.h"

/* Shared by the actors, each of which is a process */
struct weather {
	atomic_bool over;
	atomic_bool unloading;		/* open the device no more */
	atomic_uint loads;		/* odd from an unload to its load */
	atomic_uint suspends;		/* odd during one */
};

extern struct weather *weather;
extern unsigned int nr_cpus;

#define pick(array) ((array)[below(sizeof(array) / sizeof(*(array)))])

static inline unsigned int below(unsigned int limit)
{
	return (unsigned int)lrand48() % limit;
}

/* Ends the actor, and so the storm, unless the condition holds. */
#define require(condition, ...) ((condition) ? (void)0 : give_up(__VA_ARGS__))
like_printf(1) _Noreturn void give_up(const char *format, ...);

/* One round of an actor. Each returns whether it did what it is there for. */

/* machine.c */
bool toggle_cpu(void);
bool suspend(void);
bool run_perf_stat(void);
bool take_counters(void);
bool await_watchdog(void);
bool unbind_uncore(void);

/* files.c */
bool reload(void);
bool change_setting(void);
bool read_files(void);

/* tasks.c */
bool churn_tasks(void);

/* device.c */
bool read_stream(void);
bool kill_reader(void);
bool call_at_random(void);

#endif
