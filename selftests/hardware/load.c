// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: load SECONDS BUSY_MS
 *
 * For the first BUSY_MS of each second, every CPU modifies and flushes line
 * after line, so that each is read from memory and written back whatever the
 * caches hold. Prints the least that the machine must have counted.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define LINE_BYTES		64
#define BUFFER_BYTES		(1 << 20)
#define INSTRUCTIONS_PER_LINE	5

static struct timespec start;
static long seconds, busy_ms;
static uint64_t lines;

static long elapsed_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (now.tv_sec - start.tv_sec) * 1000 +
	       (now.tv_nsec - start.tv_nsec) / 1000000;
}

static void sweep(void *line)
{
	asm volatile("1:	incb	(%0)\n"
		     "	clflush	(%0)\n"
		     "	add	%2, %0\n"
		     "	cmp	%1, %0\n"
		     "	jb	1b"
		     : "+&r" (line)
		     : "r" ((char *)line + BUFFER_BYTES), "i" (LINE_BYTES)
		     : "memory", "cc");
	__atomic_add_fetch(&lines, BUFFER_BYTES / LINE_BYTES, __ATOMIC_RELAXED);
}

static void *work(void *unused)
{
	void *buffer = calloc(1, BUFFER_BYTES);
	struct timespec next = start;

	if (!buffer)
		err(1, "calloc");
	for (long second = 0; second < seconds; second++) {
		do {
			sweep(buffer);
		} while (elapsed_ms() < second * 1000 + busy_ms);
		next.tv_sec++;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
	}
	free(buffer);
	return NULL;
}

int main(int argc, char **argv)
{
	static pthread_t threads[CPU_SETSIZE];
	cpu_set_t cpus;
	int count;

	if (argc != 3)
		errx(2, "usage: load SECONDS BUSY_MS");
	seconds = atol(argv[1]);
	busy_ms = atol(argv[2]);
	count = sched_getaffinity(0, sizeof(cpus), &cpus) ? CPU_SETSIZE :
							    CPU_COUNT(&cpus);

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (int i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, work, NULL))
			errx(1, "cannot start a thread");
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);

	printf("instructions %ju\n", (uintmax_t)lines * INSTRUCTIONS_PER_LINE);
	printf("mem_read_bytes %ju\n", (uintmax_t)lines * LINE_BYTES);
	printf("mem_write_bytes %ju\n", (uintmax_t)lines * LINE_BYTES);
	printf("mem_bytes %ju\n", (uintmax_t)lines * LINE_BYTES * 2);
	return 0;
}
