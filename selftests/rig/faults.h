/* SPDX-License-Identifier: GPL-2.0 */
/* The requests that make the hardware misbehave. */
#ifndef RIG_FAULTS_H
#define RIG_FAULTS_H

#include "hypercall.h"

enum rig_fault {
	RIG_FAULT_CLEAR = RIG_OP_FAULT,	/* mends everything */
	RIG_FAULT_HITS,		/* -> value: accesses changed since then */
	RIG_FAULT_STALL,	/* time: stops the calling CPU, as an SMI does */

	/*
	 * These hold for accesses by the unit's CPUs. The arguments are the
	 * bus, the first and the last address, and a value.
	 */
	RIG_FAULT_ABSENT,	/* an MSR faults; a device reads all ones */
	RIG_FAULT_CONSTANT,	/* reads as the value */
	RIG_FAULT_OFFSET,	/* a 32-bit counter is ahead by the value */
	RIG_FAULT_INERT,	/* keeps what is written, but acts as if 0 */
	RIG_FAULT_TORN,		/* the low half of a counter: see tear() */
	RIG_FAULT_TORN_LATER,	/* both halves: see tear_later() */
	RIG_FAULT_DELAY,	/* the next read stalls for that many ns */
};

#endif
