// SPDX-License-Identifier: GPL-2.0
/*
 * Tells the splitters when a CPU changes its task, or its task changes its cgroup.
 * The probes are registered only while a sampler needs them.
 */
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/tracepoint.h>
#include <trace/events/sched.h>

#include "compat/compat.h"
#include "engine/probes.h"
#include "engine/split.h"

static DEFINE_MUTEX(users_lock);
static unsigned int nr_users;
static bool ever_used;

static DEFINE_PER_CPU(call_single_data_t, move_calls);

/* Moves are serialized by cgroup_mutex, which covers these. */
static struct cpumask moved_on;
static struct cpumask ever_called;

static void task_switched
PCM_AND_PREV_STATE(void *unused, bool preempt, struct task_struct *prev, struct task_struct *next)
{
	struct pcm_splitter *splitter;

	for (splitter = __this_cpu_read(pcm_splitters); splitter; splitter = splitter->next) {
		if (!pcm_splitter_owns(splitter, next)) {
			pcm_splitters_hand_to(splitter, next, true);
			return;
		}
		splitter->usage->record.switches++;
	}
}

static void follow_move(void *unused)
{
	pcm_splitters_hand_to(__this_cpu_read(pcm_splitters), current, false);
}

/* A task that is running would otherwise stay in its old cgroup until the next tick. */
static void task_moved(void *unused, struct cgroup *to, const char *path,
		       struct task_struct *task, bool threadgroup)
{
	struct task_struct *thread;
	unsigned int cpu;

	cpumask_clear(&moved_on);
	rcu_read_lock();
	for_each_thread(task, thread)
		if (threadgroup || thread == task)
			__cpumask_set_cpu(task_cpu(thread), &moved_on);
	rcu_read_unlock();

	for_each_cpu(cpu, &moved_on) {
		if (!READ_ONCE(per_cpu(pcm_splitters, cpu)))
			continue;
		__cpumask_set_cpu(cpu, &ever_called);
		/* If an earlier call is still pending, that does the job. */
		smp_call_function_single_async(cpu, per_cpu_ptr(&move_calls, cpu));
	}
}

/* The kernel exports neither tracepoint, so they are found by name. */
static struct probe {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} on_switch = { "sched_switch", task_switched }, on_move = { "cgroup_attach_task", task_moved };

static void find_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static int attach(struct probe *probe)
{
	if (!IS_ENABLED(CONFIG_TRACEPOINTS) || !IS_ENABLED(CONFIG_CGROUPS))
		return -EOPNOTSUPP;
	for_each_kernel_tracepoint(find_tracepoint, probe);
	if (!probe->tracepoint)
		return -EOPNOTSUPP;
	ever_used = true;
	return tracepoint_probe_register(probe->tracepoint, probe->function, NULL);
}

static void detach(struct probe *probe)
{
	if (IS_ENABLED(CONFIG_TRACEPOINTS))
		tracepoint_probe_unregister(probe->tracepoint, probe->function, NULL);
}

static int attach_both(void)
{
	int err;

	check_trace_callback_type_sched_switch(task_switched);
	check_trace_callback_type_cgroup_attach_task(task_moved);

	err = attach(&on_switch);
	if (err)
		return err;
	err = attach(&on_move);
	if (err)
		detach(&on_switch);
	return err;
}

int pcm_probes_get(void)
{
	int err;

	mutex_lock(&users_lock);
	err = nr_users ? 0 : attach_both();
	nr_users += !err;
	mutex_unlock(&users_lock);
	return err;
}

/* A probe that is still running finds no splitter of the caller's any more. */
void pcm_probes_put(void)
{
	mutex_lock(&users_lock);
	if (!--nr_users) {
		detach(&on_move);
		detach(&on_switch);
	}
	mutex_unlock(&users_lock);
}

int pcm_probes_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(move_calls, cpu).func = follow_move;
	return 0;
}

static void do_nothing(void *unused)
{
}

/* Waits until no CPU runs this file's code, or is about to. */
void pcm_probes_exit(void)
{
	if (!ever_used)
		return;
	tracepoint_synchronize_unregister();
	/* The interrupt that runs this call also runs any earlier one, in either order. */
	on_each_cpu_mask(&ever_called, do_nothing, NULL, true);
	synchronize_rcu();
}
