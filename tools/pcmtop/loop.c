// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "loop.h"
#include "must.h"
#include "screen.h"

/* A recording plays in real time, as far as these allow. */
#define SHORTEST_SHOW_MS	100
#define LONGEST_SHOW_MS		1000

/* A search in a recording leaves the old screen up for this long. */
#define PATIENCE_MS		250

#define NEVER			INT64_MAX

enum { WAIT_SIGNAL, WAIT_KEY, WAIT_STREAM, NR_WAITS };

/**
 * struct loop - what is due
 * @view: that it serves
 * @draw_ms: when to draw at the latest; NEVER if nothing has changed
 * @play_ms: when a recording moves on, or NEVER
 */
struct loop {
	struct view *view;
	int64_t draw_ms;
	int64_t play_ms;
};

static int signal_fd = -1;

/* From now on, the signals that ask for an end wait for loop_run() to make a clean one. */
void loop_hold_signals(void)
{
	static const int held[] = { SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGCONT };
	sigset_t signals;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(held); i++)
		sigaddset(&signals, held[i]);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	signal_fd = signalfd(signal_fd, &signals, SFD_CLOEXEC);
	if (signal_fd < 0)
		die("signalfd: %s", strerror(errno));
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void note_change(struct loop *loop)
{
	loop->draw_ms = MIN(loop->draw_ms, now_ms() + PATIENCE_MS);
}

static bool is_searching(const struct feed *feed)
{
	return !feed->is_live && feed_is_hungry(feed);
}

static void play(struct loop *loop)
{
	const struct feed *feed = loop->view->feed;
	int64_t show_ms = (int64_t)MIN(feed->interval_ns / 1000000, LONGEST_SHOW_MS);
	int64_t now = now_ms();

	show_ms = MAX(show_ms, SHORTEST_SHOW_MS);
	if (feed->is_live || loop->view->paused ||
	    (feed->ended && view_frame(loop->view) + 1 == feed->history.nr_frames)) {
		loop->play_ms = NEVER;
	} else if (loop->play_ms == NEVER) {
		loop->play_ms = now + show_ms;
	} else if (now >= loop->play_ms) {
		view_play(loop->view);
		note_change(loop);
		loop->play_ms += show_ms;
		if (loop->play_ms < now)
			loop->play_ms = now + show_ms;
	}
}

static void draw(struct loop *loop)
{
	if (loop->draw_ms == NEVER || (is_searching(loop->view->feed) && now_ms() < loop->draw_ms))
		return;
	draw_screen(loop->view);
	loop->draw_ms = NEVER;
}

static void take_signal(struct loop *loop)
{
	struct signalfd_siginfo info;

	if (read(signal_fd, &info, sizeof(info)) != sizeof(info))
		return;
	if (info.ssi_signo == SIGWINCH || info.ssi_signo == SIGCONT)
		terminal_follow_size();
	else
		loop->view->done = true;
	note_change(loop);
}

/* Returns false if there was none. */
static bool take_key(struct loop *loop)
{
	int key = getch();

	if (key == ERR)
		return false;
	view_press(loop->view, key);
	note_change(loop);
	return true;
}

static int timeout_ms(const struct loop *loop)
{
	int64_t due_ms = MIN(loop->draw_ms, loop->play_ms);

	return due_ms == NEVER ? -1 : (int)MAX(due_ms - now_ms(), 0);
}

static bool is_over(const struct view *view)
{
	const struct feed *feed = view->feed;

	return view->done || (feed->ended && (feed->is_live || !feed->history.nr_frames));
}

/* Returns when the user ends it, or when there is nothing more to show. */
void loop_run(struct view *view, int keyboard)
{
	struct loop loop = { view, now_ms(), NEVER };
	struct feed *feed = view->feed;
	/* curses may have read further than the key that it gave. */
	bool more_keys = false;

	while (!is_over(view)) {
		struct pollfd waits[NR_WAITS] = {
			[WAIT_SIGNAL] = { signal_fd, POLLIN },
			[WAIT_KEY] = { keyboard, POLLIN },
			[WAIT_STREAM] = { -1, POLLIN },
		};
		bool can_read;

		play(&loop);
		draw(&loop);
		can_read = feed_is_hungry(feed) && !feed_would_wait(feed);
		if (feed_is_hungry(feed))
			waits[WAIT_STREAM].fd = feed->fd;
		poll(waits, NR_WAITS, can_read || more_keys ? 0 : timeout_ms(&loop));

		if (waits[WAIT_SIGNAL].revents)
			take_signal(&loop);
		if ((can_read || waits[WAIT_STREAM].revents) && feed_read(feed))
			note_change(&loop);
		if (waits[WAIT_KEY].revents & ~POLLIN)
			view->done = true;
		else if (waits[WAIT_KEY].revents || more_keys)
			more_keys = take_key(&loop);
	}
}
