// SPDX-License-Identifier: GPL-2.0
/* The least that any sampler can cost: a timer on each CPU that does nothing. */
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/smp.h>

#define MODE	HRTIMER_MODE_ABS_PINNED_HARD

static unsigned int interval_ns = NSEC_PER_MSEC;
module_param(interval_ns, uint, 0444);

static DEFINE_PER_CPU(struct hrtimer, timers);

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	hrtimer_forward_now(timer, interval_ns);
	return HRTIMER_RESTART;
}

static void start(void *unused)
{
	struct hrtimer *timer = this_cpu_ptr(&timers);

	hrtimer_init(timer, CLOCK_MONOTONIC, MODE);
	timer->function = tick;
	hrtimer_start(timer, roundup(ktime_get_ns(), interval_ns), MODE);
}

static int __init floor_init(void)
{
	on_each_cpu(start, NULL, true);
	return 0;
}

static void __exit floor_exit(void)
{
	unsigned int cpu;

	for_each_online_cpu(cpu)
		hrtimer_cancel(per_cpu_ptr(&timers, cpu));
}

module_init(floor_init);
module_exit(floor_exit);
MODULE_DESCRIPTION("An empty hrtimer callback on each CPU");
MODULE_LICENSE("GPL");
