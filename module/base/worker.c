// SPDX-License-Identifier: GPL-2.0
/*
 * The module's worker. Timers and notifiers cannot sleep or take our
 * locks, so they wake this instead. Its jobs do not run while all is well.
 */
#include <linux/irq_work.h>
#include <linux/jiffies.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "base/worker.h"

#define RETRY_JIFFIES		HZ
/* Changes come in bursts, such as all the PMUs of one driver. */
#define DEBOUNCE_JIFFIES	msecs_to_jiffies(10)

static LIST_HEAD(jobs);
static DEFINE_MUTEX(jobs_lock);	/* held while they run */

static struct workqueue_struct *queue;
static struct delayed_work work;
static struct irq_work waker;
static atomic_t rescan_wanted;

/* Does not hasten a run that is already due, so retries stay a second apart. */
void pcm_worker_wake(void)
{
	queue_delayed_work(queue, &work, DEBOUNCE_JIFFIES);
}

static void wake_now(struct irq_work *unused)
{
	pcm_worker_wake();
}

/* The same from any context, also under the scheduler's locks */
void pcm_worker_wake_soon(void)
{
	irq_work_queue(&waker);
}

/* A CPU or a PMU has come or gone. */
void pcm_worker_rescan(void)
{
	if (!atomic_xchg(&rescan_wanted, 1))
		mod_delayed_work(queue, &work, DEBOUNCE_JIFFIES);
}

void pcm_worker_queue(struct delayed_work *other, unsigned long delay)
{
	queue_delayed_work(queue, other, delay);
}

void pcm_worker_add(struct pcm_job *job)
{
	mutex_lock(&jobs_lock);
	list_add_tail(&job->node, &jobs);
	mutex_unlock(&jobs_lock);
}

void pcm_worker_remove(struct pcm_job *job)
{
	mutex_lock(&jobs_lock);
	list_del(&job->node);
	mutex_unlock(&jobs_lock);
}

static void run_jobs(struct work_struct *unused)
{
	bool rescan, finished = true;
	struct pcm_job *job;

	mutex_lock(&jobs_lock);
	rescan = atomic_xchg(&rescan_wanted, 0);
	list_for_each_entry(job, &jobs, node)
		finished &= job->run(rescan);
	mutex_unlock(&jobs_lock);

	if (!finished)
		queue_delayed_work(queue, &work, RETRY_JIFFIES);
}

int pcm_worker_init(void)
{
	INIT_DELAYED_WORK(&work, run_jobs);
	init_irq_work(&waker, wake_now);
	queue = alloc_ordered_workqueue(KBUILD_MODNAME, 0);
	return queue ? 0 : -ENOMEM;
}

/* Nothing may wake it any more. */
void pcm_worker_exit(void)
{
	irq_work_sync(&waker);
	cancel_delayed_work_sync(&work);
	destroy_workqueue(queue);
}
