// SPDX-License-Identifier: GPL-2.0
/* A terminal for a monitor. What is written to it goes to OUTPUT, and is not drawn. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <pty.h>
#include <stdlib.h>
#include <unistd.h>

#include "meter.h"
#include "screen.h"

static int master;

/* The meter removes OUTPUT before each run. */
static void *drain(void *unused)
{
	static char bytes[1 << 16];
	ssize_t length;

	while ((length = read(master, bytes, sizeof(bytes))) > 0) {
		int fd = open(OUTPUT, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);

		if (fd < 0 || write(fd, bytes, length) != length)
			err(1, OUTPUT);
		close(fd);
	}
	return NULL;
}

/* Leaves its path in $SCREEN. */
void screen_open(void)
{
	pthread_t thread;
	int slave;

	if (openpty(&master, &slave, NULL, NULL, NULL) || setenv("SCREEN", ptsname(master), 1))
		err(1, "cannot make a terminal");
	if (pthread_create(&thread, NULL, drain, NULL))
		errx(1, "cannot start a thread");
}

void screen_resize(int columns, int lines)
{
	struct winsize size = { .ws_row = lines, .ws_col = columns };

	if (ioctl(master, TIOCSWINSZ, &size))
		err(1, "cannot resize the terminal");
}
