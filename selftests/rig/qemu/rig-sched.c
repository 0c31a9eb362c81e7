// SPDX-License-Identifier: GPL-2.0
/*
 * Built into QEMU: decides which CPU runs next under -icount.
 *
 * All CPUs share one thread and one clock, so whatever the others execute is
 * time that passes for this one. Two rules keep that out of measurements: a
 * CPU with interrupts masked is not switched out unless it spins, so that a
 * timer handler reads its clock and its counters together; and a CPU with an
 * interrupt to take goes first.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/tcg-accel-ops.h"
#include "exec/exec-all.h"
#include "qemu/main-loop.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "sysemu/cpu-timers.h"
#include "sysemu/cpus.h"
#include "sysemu/runstate.h"
#include "softmmu/timers-state.h"
#include "rig-hooks.h"

#define SLICE_NS	4000
#define SHORT_SLICE_NS	250	/* while an interrupt waits on another CPU */
#define MAX_MASKED_NS	200000
#define SLICES_PER_CALL	256	/* then QEMU's own work gets a turn */

/* Once every running CPU only spins, time passes faster than instructions. */
#define SPIN_LENGTH	200
#define SPINS_TO_SKIP	256
#define SPIN_SKIP_NS	2000

static int64_t stalled_until[RIG_MAX_CPUS];
static CPUState *last, *turn;
static int64_t last_since;
static unsigned int spins;
static bool yielded;

void rig_skip_time(int64_t ns)
{
	seqlock_write_lock(&timers_state.vm_clock_seqlock,
			   &timers_state.vm_clock_lock);
	if (icount_enabled())
		timers_state.qemu_icount_bias += ns;
	else
		timers_state.cpu_clock_offset += ns;
	seqlock_write_unlock(&timers_state.vm_clock_seqlock,
			     &timers_state.vm_clock_lock);
}

void rig_yield(void)
{
	if (icount_enabled())
		yielded = true;
}

/* Only this CPU waits. The others go on, as they would on hardware. */
void rig_stall(int64_t ns)
{
	int64_t until = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + ns;

	if (icount_enabled()) {
		stalled_until[current_cpu->cpu_index] = until;
		cpu_exit(current_cpu);
		return;
	}
	qemu_mutex_unlock_iothread();
	while (runstate_is_running() &&
	       qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) < until)
		cpu_relax();
	qemu_mutex_lock_iothread();
}

/* As if this CPU had executed so many instructions: no other gets a turn by it. */
void rig_spend(int64_t ns)
{
	rig_skip_time(ns);
	cpu_exit(current_cpu);
}

static bool interrupted(CPUState *cpu)
{
	return cpu->interrupt_request && cpu_has_work(cpu);
}

static bool ready(CPUState *cpu, int64_t now)
{
	return stalled_until[cpu->cpu_index] <= now &&
	       (!cpu->halted || interrupted(cpu));
}

static bool keeps_running(int64_t now)
{
	return last && !yielded && ready(last, now) &&
	       !(X86_CPU(last)->env.eflags & IF_MASK) &&
	       now - last_since < MAX_MASKED_NS;
}

static CPUState *next_in_turn(int64_t now)
{
	CPUState *start = turn ?: first_cpu, *cpu = start;

	do {
		cpu = CPU_NEXT(cpu) ?: first_cpu;
		if (ready(cpu, now)) {
			turn = cpu;
			return cpu;
		}
	} while (cpu != start);
	return NULL;
}

static CPUState *pick(int64_t now, int64_t *slice)
{
	CPUState *cpu, *urgent = NULL;

	CPU_FOREACH(cpu) {
		if (interrupted(cpu) && ready(cpu, now)) {
			urgent = cpu;
			break;
		}
	}
	*slice = urgent ? SHORT_SLICE_NS : SLICE_NS;
	if (!keeps_running(now)) {
		last = urgent ?: next_in_turn(now);
		last_since = now;
	}
	return last;
}

/* The time to the next timer or end of a stall, or -1 if there is none. */
static int64_t next_event(int64_t now)
{
	int64_t wait = qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL,
						  QEMU_TIMER_ATTR_ALL);
	CPUState *cpu;

	CPU_FOREACH(cpu) {
		int64_t stall = stalled_until[cpu->cpu_index] - now;

		if (stall > 0)
			wait = qemu_soonest_timeout(wait, stall);
	}
	return wait;
}

static void run(CPUState *cpu, int64_t budget)
{
	int64_t executed = -icount_get_raw();
	int reason;

	yielded = false;
	current_cpu = cpu;
	qatomic_mb_set(&cpu->exit_request, 0);
	cpu->icount_budget = budget;
	cpu_neg(cpu)->icount_decr.u16.low = budget;

	qemu_mutex_unlock_iothread();
	reason = tcg_cpus_exec(cpu);
	icount_update(cpu);
	cpu_neg(cpu)->icount_decr.u16.low = 0;
	cpu->icount_budget = 0;
	if (reason == EXCP_ATOMIC)
		cpu_exec_step_atomic(cpu);
	qemu_mutex_lock_iothread();

	executed += icount_get_raw();
	rig_host.tallies[cpu->cpu_index][RIG_TALLY_EXECUTED] += executed;
	spins = yielded && executed < SPIN_LENGTH ? spins + 1 : 0;
}

void rig_run_cpus(void)
{
	int slices = 0;

	while (runstate_is_running() && !first_cpu->stopped) {
		int64_t now = icount_get(), wait = next_event(now), slice;
		CPUState *cpu;

		if (!wait) {
			qemu_clock_run_timers(QEMU_CLOCK_VIRTUAL);
			if (++slices > SLICES_PER_CALL)
				return;
			continue;
		}
		cpu = pick(now, &slice);
		if (!cpu) {
			if (wait < 0)
				return;
			rig_skip_time(wait);
			continue;
		}
		if (!cpu_can_run(cpu) || !cpu_work_list_empty(cpu) ||
		    ++slices > SLICES_PER_CALL)
			return;
		if (spins > SPINS_TO_SKIP && wait > SPIN_SKIP_NS) {
			rig_skip_time(SPIN_SKIP_NS);
			wait -= SPIN_SKIP_NS;
		}
		run(cpu, qemu_soonest_timeout(wait, slice));
	}
}
