/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_THREAD_H
#define PCMDUMP_THREAD_H

#include <pthread.h>
#include <signal.h>

#include "pcmdump.h"

/* Signals stay with the main thread. */
static inline pthread_t start_thread(void *(*run)(void *), void *data)
{
	sigset_t all, before;
	pthread_t thread;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	if (pthread_create(&thread, NULL, run, data))
		errx(EXIT_FAILURE, "cannot start a thread");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return thread;
}

#endif /* PCMDUMP_THREAD_H */
