/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCM_BASE_WORKER_H
#define PCM_BASE_WORKER_H

#include <linux/list.h>

struct delayed_work;

/**
 * struct pcm_job - what one layer does whenever the worker runs
 * @node: in the worker's list; jobs run in the order in which they were added
 * @run: is told whether CPUs or PMUs may have changed; returns false if it is
 *	to be tried again in a second
 */
struct pcm_job {
	struct list_head node;
	bool (*run)(bool rescan);
};

int pcm_worker_init(void);
void pcm_worker_exit(void);

/* These wait for running jobs, so hold no lock. */
void pcm_worker_add(struct pcm_job *job);
void pcm_worker_remove(struct pcm_job *job);

/* From any context but an NMI */
void pcm_worker_wake(void);
void pcm_worker_wake_soon(void);
void pcm_worker_rescan(void);

/* Runs other work on the worker's thread; cancel it before pcm_worker_exit(). */
void pcm_worker_queue(struct delayed_work *other, unsigned long delay);

#endif /* PCM_BASE_WORKER_H */
