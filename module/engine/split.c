// SPDX-License-Identifier: GPL-2.0
/*
 * Gives a CPU's counts to the task that ran. This runs inside the scheduler, under
 * its lock: it may not allocate, wake a task or print.
 */
#include "engine/capture.h"
#include "engine/split.h"

/* No task has this key, so the next switch looks again. */
#define NO_KEY	((struct pcm_owner_key){ .pid = -1 })

DEFINE_PER_CPU(struct pcm_splitter *, pcm_splitters);

/* Adds what has been counted up to the splitter's readings. */
static void charge(struct pcm_splitter *splitter, u64 now)
{
	struct pcm_usage_record *record = &splitter->usage->record;
	unsigned int i;

	for (i = 0; i < splitter->nr_columns; i++) {
		u64 total = splitter->readings[i].total;

		record->values[i] += total - splitter->columns[i].total;
		splitter->columns[i].total = total;
	}
	/* The timer's time comes from the cheap clock, and may run a little ahead. */
	if (!splitter->watching || now < splitter->since_ns)
		return;
	record->run_ns += now - splitter->since_ns;
	splitter->since_ns = now;
}

/* Taken at the end of each turn, so that it follows an exec. */
static void note_name(struct pcm_usage_record *record)
{
	if (!record->pid)
		return;
	record->execs = READ_ONCE(current->self_exec_id);
	memcpy(record->name, (pcm_leader_of(current) ?: current)->comm, sizeof(record->name));
}

static void read_and_charge(struct pcm_splitter *splitter, u64 now)
{
	pcm_counters_read(splitter->counters, splitter->nr_columns, now, splitter->readings);
	charge(splitter, now);
	note_name(&splitter->usage->record);
}

static void adopt(struct pcm_splitter *splitter, struct task_struct *task)
{
	splitter->key = pcm_key_of(splitter, task);
	splitter->usage = pcm_usage_find(splitter, task);
}

static void disown(struct pcm_splitter *splitter, u8 why)
{
	splitter->key = NO_KEY;
	splitter->usage = pcm_usage_of_other(splitter, why);
}

/* Gives out all that @snapshot has counted. */
void pcm_splitter_settle(struct pcm_splitter *splitter, const struct pcm_snapshot *snapshot)
{
	unsigned int i;

	for (i = 0; i < splitter->nr_columns; i++) {
		splitter->readings[i] = snapshot->readings[splitter->columns[i].index];
		if (!splitter->usage)
			splitter->columns[i].total = splitter->readings[i].total;
	}
	if (!splitter->usage)
		return;
	charge(splitter, snapshot->ns);
	note_name(&splitter->usage->record);
}

/* Begins a new window at @snapshot, before that is published. */
void pcm_splitter_cut(struct pcm_splitter *splitter, const struct pcm_snapshot *snapshot)
{
	pcm_splitter_settle(splitter, snapshot);
	pcm_usage_open_window(splitter);
	if (splitter->watching)
		adopt(splitter, current);
	else
		disown(splitter, 0);
}

/* Does nothing before the first snapshot. */
void pcm_splitter_watch(struct pcm_splitter *splitter, u64 now)
{
	if (splitter->watching || !splitter->usage)
		return;
	splitter->watching = true;
	splitter->since_ns = now;
	splitter->next = __this_cpu_read(pcm_splitters);
	__this_cpu_write(pcm_splitters, splitter);
	adopt(splitter, current);
}

/* Whatever has not been given out yet goes to "other". */
void pcm_splitter_unwatch(struct pcm_splitter *splitter)
{
	struct pcm_splitter **link;

	if (!splitter->watching)
		return;
	for (link = this_cpu_ptr(&pcm_splitters); *link != splitter; link = &(*link)->next)
		;
	*link = splitter->next;
	splitter->watching = false;
	disown(splitter, 0);
}

/* The same, for a CPU that is about to lose its counters */
void pcm_splitter_leave(struct pcm_splitter *splitter)
{
	if (splitter->watching)
		read_and_charge(splitter, ktime_get_ns());
	pcm_splitter_unwatch(splitter);
}

/* A CPU in debt reads nothing at its switches, until the debt has been paid. */
static void hand_to(struct pcm_splitter *splitter, struct task_struct *task,
		    struct pcm_stopwatch *watch, u64 now)
{
	struct pcm_subscription *sub = splitter->sub;
	bool in_debt = splitter->throttle->paid_ns[false] > now;
	u64 cost;

	if (!in_debt || splitter->key.pid != NO_KEY.pid)
		read_and_charge(splitter, now);
	if (in_debt)
		disown(splitter, PCM_USAGE_THROTTLED);
	else
		adopt(splitter, task);

	watch->stop = pcm_clock_read();
	cost = min_t(u64, pcm_stopwatch_lap(watch), PCM_MAX_COST_NS);
	pcm_throttle_limit_credit(splitter->throttle, now);
	pcm_throttle_charge(splitter->throttle, false, cost);
	WRITE_ONCE(sub->cost_ns, sub->cost_ns + cost);
}

/**
 * pcm_splitters_hand_to() - let a task own what is counted from now on
 * @first: of this CPU's splitters that may have another owner
 * @task: is about to run; or the current one, which has been moved
 * @switching: the former
 */
void pcm_splitters_hand_to(struct pcm_splitter *first, struct task_struct *task,
			   bool switching)
{
	struct pcm_stopwatch watch = {};
	struct pcm_splitter *splitter;
	u64 now;

	pcm_stopwatch_start(&watch);
	/* With one time for all of them, each counter is read once. */
	now = watch.now;
	for (splitter = first; splitter; splitter = splitter->next) {
		splitter->usage->record.switches += switching;
		if (!pcm_splitter_owns(splitter, task))
			hand_to(splitter, task, &watch, now);
	}
}
