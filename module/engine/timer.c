// SPDX-License-Identifier: GPL-2.0
/*
 * The timer. Each CPU has one, which serves every sampler on that CPU's units.
 * It takes no lock of pcm's and allocates nothing; readers wake themselves.
 */
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/log2.h>
#include <linux/percpu.h>
#include <asm/tsc.h>

#include "compat/compat.h"
#include "sampler/sampler.h"
#include "engine/timer.h"
#include "engine/set.h"

#define TIMER_MODE	HRTIMER_MODE_ABS_PINNED_HARD

/* An interrupt starts no new unit after this long, and then leaves a pause. */
#define SLICE_NS	(25 * NSEC_PER_USEC)
#define PAUSE_NS	(20 * NSEC_PER_USEC)

/*
 * Each nanosecond of sampling runs up this many of debt, which passing time
 * pays off. Boxes answer for all the work and the others only for their own,
 * so boxes are thinned first and the sum stays under 10 %.
 */
#define DEBT_ALL	11
#define DEBT_FAST	13
#define CREDIT_NS	(10 * NSEC_PER_MSEC)

/* A read that takes this much more than twice its usual time was interrupted. */
#define DISTURBED_NS	(5 * NSEC_PER_USEC)

/* What entering and leaving the interrupt is taken to cost */
#define INTERRUPT_NS	1500
/* Anything longer was a stopped machine, not our work. */
#define MAX_COST_NS	(200 * NSEC_PER_MSEC)

/**
 * struct pcm_cpu - one CPU's timer; only that CPU touches it, interrupts off
 * @timer: runs while @units has work
 * @units: the fast ones, then the slow
 * @pass_ns: for fast and slow units, the moment that this pass stands for
 * @paid_ns: for fast and slow units, when their debt will have been paid
 * @now: the time for which the present unit is read
 * @tsc: the TSC at @now; within an interrupt it keeps time more cheaply
 * @read_tsc: the TSC after the unit's latest read
 * @redone_ns: work on the present unit from before @now was taken afresh
 * @unfinished: how many of the two passes, from the slow one back, a pause cut
 */
struct pcm_cpu {
	struct hrtimer timer;
	struct list_head units;
	u64 pass_ns[2];
	u64 paid_ns[2];
	u64 now;
	u64 tsc;
	u64 read_tsc;
	u64 redone_ns;
	unsigned int unfinished;
};

static DEFINE_PER_CPU_ALIGNED(struct pcm_cpu, pcm_cpus);

#define TSC_SHIFT	20
static u64 ns_per_tsc __read_mostly;

static __always_inline void read_clock(struct pcm_cpu *cpu)
{
	cpu->tsc = rdtsc();
	cpu->read_tsc = cpu->tsc;
	cpu->now = ktime_get_ns();
}

/* How long the present unit has taken */
static __always_inline u64 elapsed_ns(const struct pcm_cpu *cpu)
{
	return (cpu->read_tsc - cpu->tsc) * ns_per_tsc >> TSC_SHIFT;
}

static __always_inline void read_now(struct pcm_cpu *cpu, struct pcm_tap *tap,
				     struct pcm_snapshot *snapshot)
{
	snapshot->ns = cpu->now;
	pcm_counters_read(tap->counters, tap->nr_columns, cpu->now,
			  snapshot->readings);
	cpu->read_tsc = rdtsc();
}

/*
 * A box has one timestamp, and its reads may wait for a lock for any part of
 * their time. If they are slow, that part must stay under 1 % of the window.
 */
static u64 shortest_window(const struct pcm_unit *unit)
{
	return unit->slow && unit->cost_ns > SLICE_NS ? 100 * unit->cost_ns : 0;
}

static bool window_is_too_short(const struct pcm_tap *tap, u64 now)
{
	return tap->head && now - pcm_tap_slot(tap, tap->head - 1)->ns <
			    shortest_window(tap->unit);
}

static void mark_estimated(const struct pcm_tap *tap,
			   struct pcm_snapshot *snapshot)
{
	unsigned int i;

	for (i = 0; i < tap->nr_columns; i++)
		if (snapshot->readings[i].status == PCM_STATUS_OK)
			snapshot->readings[i].status = PCM_STATUS_ESTIMATED;
}

/*
 * After an SMI, the readings would not belong to their timestamp. Of the time
 * up to here, only the unit's usual cost was our work.
 */
static noinline void check_delay(struct pcm_cpu *cpu, struct pcm_tap *tap,
				 struct pcm_snapshot *snapshot)
{
	struct pcm_unit *unit = tap->unit;

	if (elapsed_ns(cpu) > 2 * unit->cost_ns + DISTURBED_NS) {
		cpu->redone_ns = unit->cost_ns;
		read_clock(cpu);
		read_now(cpu, tap, snapshot);
		unit->cost_ns += elapsed_ns(cpu);
	}
	/* A request cannot wait, and a box may have slowed down just now. */
	if (window_is_too_short(tap, snapshot->ns))
		mark_estimated(tap, snapshot);
}

static __always_inline void read_into(struct pcm_cpu *cpu, struct pcm_tap *tap,
				      struct pcm_snapshot *snapshot, s64 tick)
{
	snapshot->tick = tick;
	read_now(cpu, tap, snapshot);
	if (unlikely(elapsed_ns(cpu) > DISTURBED_NS))
		check_delay(cpu, tap, snapshot);
}

static __always_inline bool ring_has_room(const struct pcm_tap *tap)
{
	if (tap->keeps_latest)
		return true;
	/* Pairs with pcm_tap_consume(). */
	return tap->head - smp_load_acquire(&tap->tail) <= tap->ring_mask;
}

static void serve_request(struct pcm_cpu *cpu, struct pcm_tap *tap)
{
	u64 now = cpu->now;
	s64 tick = tap->sampler->request_tick, next = tap->next_tick;
	u8 request = tap->request;

	/* If it were not read, a slow box would be taken for a fast one. */
	if (shortest_window(tap->unit))
		read_into(cpu, tap, tap->spare, tick);
	if (request & PCM_REQUEST_MARK)
		read_into(cpu, tap, tap->mark, now / tap->interval_ns);
	/* It is a snapshot like the others if the grid has not overtaken it. */
	if (request & PCM_REQUEST_SAMPLE &&
	    (!tap->head || pcm_tap_slot(tap, tap->head - 1)->tick < tick)) {
		read_into(cpu, tap, pcm_tap_slot(tap, tap->head), tick);
		pcm_tap_publish(tap);
	}

	if (request & PCM_REQUEST_JOIN)
		next = max_t(s64, next, now / tap->interval_ns + 1);
	if (request & PCM_REQUEST_AIM)
		pcm_tap_aim(tap, next, now);
	else
		tap->wake_ns = U64_MAX;
	/* The mark first, for pcm_tick_request() */
	smp_store_release(&tap->request, 0);
}

/*
 * A multiple of a power of two that is long enough to pay the debt. Units that
 * are thinned by different amounts then still have ticks in common. A box's
 * stride covers its lateness too, or it could settle on the odd multiples.
 */
static s64 affordable_tick(const struct pcm_tap *tap, u64 pass, u64 paid,
			   u64 now)
{
	u64 least = shortest_window(tap->unit);
	u64 wait = paid > now ? paid - now : 0, stride;

	if (least)
		wait = max(wait, now + least - rounddown(pass, tap->interval_ns));
	stride = roundup_pow_of_two(wait / tap->interval_ns + 1);
	return round_up((now + least) / tap->interval_ns + 1, stride);
}

/* All but a plain tick: requests, polls, late ticks, full rings and debts */
static noinline void serve_irregular(struct pcm_cpu *cpu, struct pcm_tap *tap,
				     u64 pass, u64 paid)
{
	u64 skipped, now = cpu->now;
	s64 next = tap->next_tick;

	if (tap->request) {
		serve_request(cpu, tap);
		return;
	}
	if (pass < next * tap->interval_ns) {
		read_into(cpu, tap, tap->spare, next);
		pcm_tap_aim(tap, next, now);
		return;
	}

	next = affordable_tick(tap, pass, paid, now);
	skipped = next - tap->next_tick;
	if (ring_has_room(tap) && !window_is_too_short(tap, now)) {
		read_into(cpu, tap, pcm_tap_slot(tap, tap->head),
			  pass / tap->interval_ns);
		pcm_tap_publish(tap);
		skipped--;
	} else {
		read_into(cpu, tap, tap->spare, next);
	}
	WRITE_ONCE(tap->skipped, tap->skipped + skipped);
	pcm_tap_aim(tap, next, now);
}

static __always_inline void serve_tap(struct pcm_cpu *cpu, struct pcm_tap *tap,
				      u64 pass, u64 paid)
{
	u64 following = tap->plain_ns;

	if (unlikely(paid >= following || cpu->now >= following ||
		     !ring_has_room(tap))) {
		serve_irregular(cpu, tap, pass, paid);
		return;
	}
	tap->wake_ns = following;
	tap->plain_ns = following + tap->interval_ns;
	read_into(cpu, tap, pcm_tap_slot(tap, tap->head), tap->next_tick);
	pcm_tap_publish(tap);
	/* As in pcm_tap_aim() */
	smp_store_release(&tap->next_tick, tap->next_tick + 1);
}

static __always_inline void charge(struct pcm_cpu *cpu, bool slow, u64 cost)
{
	cpu->paid_ns[true] += cost * DEBT_ALL;
	if (!slow)
		cpu->paid_ns[false] += cost * DEBT_FAST;
}

/* All taps that are due share one read. */
static __always_inline void serve_unit(struct pcm_cpu *cpu,
				       struct pcm_unit *unit, u64 pass)
{
	u64 cost, wake = U64_MAX;
	struct pcm_tap *tap;

	list_for_each_entry(tap, &unit->taps, on_unit) {
		if (likely(tap->wake_ns <= pass)) {
			serve_tap(cpu, tap, pass, cpu->paid_ns[unit->slow]);
			WRITE_ONCE(tap->cost_ns, tap->cost_ns + unit->cost_ns);
		}
		wake = min(wake, tap->wake_ns);
	}
	unit->wake_ns = wake;

	cost = elapsed_ns(cpu);
	cpu->now += cost;
	cpu->tsc = cpu->read_tsc;
	cost += cpu->redone_ns;
	cpu->redone_ns = 0;
	if (unlikely(cost > SLICE_NS)) {
		cost = min_t(u64, cost, MAX_COST_NS);
		read_clock(cpu);
		list_for_each_entry(tap, &unit->taps, on_unit)
			tap->plain_ns = 0;
	}
	unit->cost_ns = cost;
	charge(cpu, unit->slow, cost);
}

static enum hrtimer_restart pcm_tick(struct hrtimer *timer)
{
	struct pcm_cpu *cpu = container_of(timer, struct pcm_cpu, timer);
	u64 start, wake = U64_MAX;
	struct pcm_unit *unit;

	read_clock(cpu);
	start = cpu->now;
	if (likely(!cpu->unfinished)) {
		cpu->pass_ns[false] = start;
		cpu->pass_ns[true] = start;
	} else {
		if (cpu->unfinished == 1)
			cpu->pass_ns[false] = start;
		cpu->unfinished = 0;
	}

	cpu->paid_ns[false] = max(cpu->paid_ns[false], start - CREDIT_NS);
	cpu->paid_ns[true] = max(cpu->paid_ns[true], start - CREDIT_NS);
	charge(cpu, false, INTERRUPT_NS);

	list_for_each_entry(unit, &cpu->units, on_cpu) {
		u64 pass = cpu->pass_ns[unit->slow];

		if (likely(unit->wake_ns <= pass)) {
			if (unlikely(cpu->now > start + SLICE_NS)) {
				cpu->unfinished = unit->slow ? 1 : 2;
				wake = 0;
				break;
			}
			serve_unit(cpu, unit, pass);
		}
		wake = min(wake, unit->wake_ns);
	}

	if (wake == U64_MAX)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(timer, max(wake, cpu->now + PAUSE_NS));
	return HRTIMER_RESTART;
}

/* Brings this CPU's timer into line with a change to its units. */
static void set_timer(void)
{
	struct pcm_cpu *cpu = this_cpu_ptr(&pcm_cpus);
	struct pcm_unit *unit;
	u64 wake = U64_MAX;

	list_for_each_entry(unit, &cpu->units, on_cpu)
		wake = min(wake, unit->wake_ns);

	if (wake == U64_MAX) {
		cpu->unfinished = 0;
		/* It runs only here, in hard interrupts: it is not running. */
		hrtimer_try_to_cancel(&cpu->timer);
	} else if (!cpu->unfinished) {
		hrtimer_start(&cpu->timer, wake, TIMER_MODE);
	}
}

static void update_wake(struct pcm_unit *unit)
{
	const struct pcm_tap *tap;

	unit->wake_ns = U64_MAX;
	list_for_each_entry(tap, &unit->taps, on_unit)
		unit->wake_ns = min(unit->wake_ns, tap->wake_ns);
}

static void add_unit_locally(void *data)
{
	struct list_head *units = &this_cpu_ptr(&pcm_cpus)->units;
	struct pcm_unit *unit = data;

	if (list_empty(&unit->on_cpu))
		list_add(&unit->on_cpu, unit->slow ? units->prev : units);
	update_wake(unit);
	set_timer();
}

static void remove_unit_locally(void *data)
{
	struct pcm_unit *unit = data;

	list_del_init(&unit->on_cpu);
	set_timer();
}

static void add_tap_locally(void *data)
{
	struct pcm_tap *tap = data;

	list_add_tail(&tap->on_unit, &tap->unit->taps);
	add_unit_locally(tap->unit);
}

static void remove_tap_locally(void *data)
{
	struct pcm_tap *tap = data;
	struct pcm_unit *unit = tap->unit;

	list_del_init(&tap->on_unit);
	if (unit->cpu == PCM_NO_CPU)
		return;
	if (list_empty(&unit->taps))
		list_del_init(&unit->on_cpu);
	update_wake(unit);
	set_timer();
}

void pcm_tick_add_unit(struct pcm_unit *unit)
{
	pcm_unit_call(unit, add_unit_locally, unit);
}

void pcm_tick_remove_unit(struct pcm_unit *unit)
{
	pcm_unit_call(unit, remove_unit_locally, unit);
}

void pcm_tick_add_tap(struct pcm_tap *tap)
{
	pcm_unit_call(tap->unit, add_tap_locally, tap);
}

void pcm_tick_remove_tap(struct pcm_tap *tap)
{
	pcm_unit_call(tap->unit, remove_tap_locally, tap);
}

static bool samples_cpu(int cpu, void *data)
{
	struct pcm_sampler *const *sampler;

	for (sampler = data; *sampler; sampler++)
		if (cpumask_test_cpu(cpu, &(*sampler)->settings.cpus))
			return true;
	return false;
}

static void request_locally(void *data)
{
	struct pcm_sampler *const *samplers = data;
	struct pcm_unit *unit;
	struct pcm_tap *tap;

	list_for_each_entry(unit, &this_cpu_ptr(&pcm_cpus)->units, on_cpu) {
		list_for_each_entry(tap, &unit->taps, on_unit) {
			if ((tap->sampler != samplers[0] &&
			     tap->sampler != samplers[1]) ||
			    pcm_tap_is_paused(tap))
				continue;
			WRITE_ONCE(tap->request, tap->sampler->request);
			tap->plain_ns = 0;
			tap->wake_ns = 0;
			unit->wake_ns = 0;
		}
	}
	set_timer();
}

/**
 * pcm_tick_request() - have every tap serve a request now, and wait for that
 * @first: a sampler whose request is set
 * @second: another, whose snapshot is to come from the same reads; or NULL
 */
void pcm_tick_request(struct pcm_sampler *first, struct pcm_sampler *second)
{
	struct pcm_sampler *samplers[] = { first, second, NULL }, **sampler;
	struct pcm_tap *tap;

	on_each_cpu_cond(samples_cpu, request_locally, samplers, true);

	for (sampler = samplers; *sampler; sampler++) {
		pcm_for_each_tap(tap, *sampler) {
			if (pcm_tap_is_paused(tap))
				pcm_tap_mark_idle(tap);
			/* Pairs with serve_request(). */
			while (smp_load_acquire(&tap->request))
				usleep_range(50, 100);
		}
	}
}

void pcm_tick_init(void)
{
	unsigned int cpu;

	ns_per_tsc = ((u64)NSEC_PER_MSEC << TSC_SHIFT) / (tsc_khz ?: 1000000);
	for_each_possible_cpu(cpu) {
		struct pcm_cpu *state = per_cpu_ptr(&pcm_cpus, cpu);

		INIT_LIST_HEAD(&state->units);
		hrtimer_setup(&state->timer, pcm_tick, CLOCK_MONOTONIC,
			      TIMER_MODE);
	}
}
