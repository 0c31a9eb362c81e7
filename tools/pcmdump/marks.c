// SPDX-License-Identifier: GPL-2.0
/*
 * A pipe, since any language can write to one, by its number or through /dev/fd.
 * A thread reads it at once and notes the time, so the command never waits.
 */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clock.h"
#include "marks.h"
#include "thread.h"

#define MAX_QUEUED	65536
/* A POSIX shell can redirect to no higher one. */
#define HIGHEST_FD	9

/* The lock is held from a read until its marks are queued, so they stay in order. */
static struct {
	pthread_mutex_t lock;	/* covers all below */
	int ends[2];
	char line[PIPE_BUF];
	size_t length;
	struct pcm_mark_record *queue;
	size_t nr_queued;
	u64 nr_lost;
	u64 nr_bad;
	struct pcm_error first_bad;
} marks = { PTHREAD_MUTEX_INITIALIZER };

/* This rewrites @line. */
int parse_mark(char *line, struct pcm_mark_record *mark, struct pcm_error *error)
{
	char *name = trim(line), *verb = tidy(strsep(&name, SPACES));

	*mark = (struct pcm_mark_record){ { PCM_RECORD_MARK, sizeof(*mark) } };
	if (!name || !matches("@(begin|end)", verb))
		return pcm_fail(error, "a mark is 'begin NAME' or 'end NAME'");
	name = trim(name);
	if (strlen(name) > PCM_MAX_MARK_NAME || strchr(name, '\n'))
		return pcm_fail(error, "a phase's name is one line of at most %d bytes",
				PCM_MAX_MARK_NAME);
	mark->kind = *verb == 'b' ? PCM_MARK_BEGIN : PCM_MARK_END;
	stpcpy(mark->name, name);
	return 0;
}

static void take_line(u64 ns)
{
	struct pcm_mark_record mark;
	struct pcm_error error;

	marks.line[marks.length] = '\0';
	marks.length = 0;
	if (!*trim(marks.line))
		return;
	if (parse_mark(marks.line, &mark, &error)) {
		if (!marks.nr_bad++)
			marks.first_bad = error;
	} else if (marks.nr_queued == MAX_QUEUED) {
		marks.nr_lost++;
	} else {
		mark.ns = ns;
		marks.queue[marks.nr_queued++] = mark;
	}
}

/* At most one pipeful, so that a command that never pauses cannot keep the lock */
static void read_pipe(void)
{
	static char bytes[64 << 10];
	ssize_t size = read(marks.ends[0], bytes, sizeof(bytes));
	u64 ns = size > 0 ? kernel_monotonic_ns() : 0;

	for (ssize_t i = 0; i < size; i++) {
		if (bytes[i] == '\n')
			take_line(ns);
		else if (marks.length + 1 < sizeof(marks.line))
			marks.line[marks.length++] = bytes[i];
	}
}

static void *keep_reading(void *unused)
{
	/* If that is allowed, a busy command cannot make its marks late. */
	pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){ 1 });
	while (poll(&(struct pollfd){ marks.ends[0], POLLIN }, 1, -1) >= 0) {
		pthread_mutex_lock(&marks.lock);
		read_pipe();
		pthread_mutex_unlock(&marks.lock);
	}
	return NULL;
}

/* Before the first command is started. Further calls do nothing. */
void marks_listen(void)
{
	if (marks.queue)
		return;
	marks.queue = must(calloc(MAX_QUEUED, sizeof(*marks.queue)));
	/* The command may become another user, and then open it through /dev/fd. */
	if (pipe2(marks.ends, O_CLOEXEC) || fcntl(marks.ends[0], F_SETFL, O_NONBLOCK) ||
	    fchmod(marks.ends[1], 0622))
		err(EXIT_FAILURE, "cannot make a pipe for marks");
	kernel_monotonic_ns();
	start_thread(keep_reading, NULL);
}

/* In the child, before its exec. The descriptors that it inherits stay as they are. */
void marks_hand_to_child(void)
{
	int fd = HIGHEST_FD;
	char number[16];

	if (!marks.queue)
		return;
	while (fd > STDERR_FILENO && fcntl(fd, F_GETFD) >= 0 && fd != marks.ends[1])
		fd--;
	if (fd == STDERR_FILENO || dup2(marks.ends[1], fd) < 0)
		fd = marks.ends[1];
	fcntl(fd, F_SETFD, 0);
	snprintf(number, sizeof(number), "%d", fd);
	setenv(MARK_FD_VARIABLE, number, 1);
}

/* Call it after each read of the device, so that marks come before the samples around them. */
void marks_deliver(struct pcm_stream *stream)
{
	struct pcm_mark_record *taken = NULL;
	size_t count;

	if (!marks.queue || !stream->in_body || stream->counters_due)
		return;
	pthread_mutex_lock(&marks.lock);
	read_pipe();
	count = marks.nr_queued;
	if (count)
		taken = memcpy(must(calloc(count, sizeof(*taken))), marks.queue,
			       count * sizeof(*taken));
	marks.nr_queued = 0;
	pthread_mutex_unlock(&marks.lock);

	for (size_t i = 0; i < count; i++)
		pcm_stream_add_mark(stream, &taken[i]);
	free(taken);
}

/* When the command has ended */
void marks_warn(void)
{
	pthread_mutex_lock(&marks.lock);
	if (marks.length)
		warnx("the last mark is left out, for want of a newline");
	if (marks.nr_bad)
		warnx("%llu lines to $" MARK_FD_VARIABLE " are left out: %s", marks.nr_bad,
		      marks.first_bad.text);
	if (marks.nr_lost)
		warnx("%llu marks are lost: over %d came within one interval", marks.nr_lost,
		      MAX_QUEUED);
	marks.length = 0;
	marks.nr_bad = 0;
	marks.nr_lost = 0;
	pthread_mutex_unlock(&marks.lock);
}
