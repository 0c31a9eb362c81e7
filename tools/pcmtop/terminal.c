// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termcap.h>
#include <termios.h>
#include <unistd.h>

#include "metrics.h"
#include "terminal.h"

#define ESCAPE_DELAY_MS		50
#define SIGNAL_STACK_BYTES	(64 << 10)

static FILE *keyboard;

/* A signal handler cannot call curses, so these are prepared for it. */
static struct termios shell_modes;
static char reset_text[256];
static size_t reset_length;

static int add_to_reset(int letter)
{
	if (reset_length < sizeof(reset_text))
		reset_text[reset_length++] = (char)letter;
	return letter;
}

static void prepare_reset(void)
{
	static const char *const capabilities[] = { "sgr0", "op", "cnorm", "rmkx", "rmcup" };

	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
		const char *text = tigetstr(capabilities[i]);

		if (text)
			tputs(text, 1, add_to_reset);
	}
}

static void reset_and_die(int signal_number)
{
	if (!isendwin()) {
		tcsetattr(STDOUT_FILENO, TCSANOW, &shell_modes);
		(void)!write(STDOUT_FILENO, reset_text, reset_length);
	}
	raise(signal_number);
}

static void catch_fatal_signals(void)
{
	static const int fatal[] = {
		SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGSYS,
		SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
	};
	/* The crash may be an overflow of the usual stack. */
	static char stack[SIGNAL_STACK_BYTES];
	struct sigaction action = {
		.sa_handler = reset_and_die,
		.sa_flags = SA_RESETHAND | SA_ONSTACK,
	};

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		sigaction(fatal[i], &action, NULL);
}

/* Leaves the screen as it is. Returns the descriptor that keys come from, or -1. */
int terminal_open(bool stdin_is_data, struct pcm_error *error)
{
	if (!isatty(STDOUT_FILENO))
		return pcm_fail(error,
				"the output is not a terminal; for text, use 'pcmdump' or 'pcmdump explain'");
	if (stdin_is_data && isatty(STDIN_FILENO))
		return pcm_fail(error, "standard input is a terminal, not a recording");
	keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!keyboard)
		return pcm_fail(error, "no terminal to read keys from: %s", strerror(errno));
	return fileno(keyboard);
}

/* Exits if the terminal cannot show a screen. */
void terminal_enter(void)
{
	const char *type = getenv("TERM") ?: "";

	tcgetattr(STDOUT_FILENO, &shell_modes);
	if (!newterm(NULL, stdout, keyboard))
		errx(EXIT_FAILURE, "unknown terminal '%s'; set TERM, to xterm for example", type);
	atexit(terminal_leave);
	if (!tigetstr("cup"))
		errx(EXIT_FAILURE, "the terminal '%s' cannot move its cursor; use 'pcmdump'", type);
	prepare_reset();
	catch_fatal_signals();

	/* Until its first endwin(), ncurses makes a write() for each move of the cursor. */
	endwin();
	refresh();

	cbreak();
	noecho();
	curs_set(0);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	/* Or a key that is held down would keep the screen from being updated */
	typeahead(-1);
	idcok(stdscr, false);
	terminal_follow_size();
}

void terminal_leave(void)
{
	if (stdscr && !isendwin())
		endwin();
}

/* The terminal knows better than $LINES and $COLUMNS, which go stale. */
void terminal_follow_size(void)
{
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		resizeterm(size.ws_row, size.ws_col);
	/* After a suspension, curses would turn this on only for the second key. */
	keypad(stdscr, true);
	clearok(curscr, true);
}
