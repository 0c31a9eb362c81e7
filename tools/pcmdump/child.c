// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "device.h"
#include "marks.h"

/* As in the shell */
#define EXIT_CANNOT_RUN		126
#define EXIT_NOT_FOUND		127
#define EXIT_SIGNALLED		128

static _Atomic pid_t child;
static _Atomic bool signalled;
static bool adopts_orphans;

/* What pcmdump was started with, for a second command to inherit as the first did */
static const int forwarded[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
static struct sigaction inherited[ARRAY_SIZE(forwarded)];
static bool forwards;

/* A terminal signals the command itself, so pass on only what kill() sent. */
static void forward(int signal_number, siginfo_t *info, void *context)
{
	int saved = errno;

	signalled = true;
	if (child && info->si_code != SI_KERNEL)
		kill(child, signal_number);
	errno = saved;
}

/* The command itself is left for child_wait(). */
static void reap_orphans(void)
{
	siginfo_t info;

	do {
		info.si_pid = 0;
		waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
	} while (info.si_pid && info.si_pid != child && waitpid(info.si_pid, NULL, WNOHANG) > 0);
}

/* pcmdump may have inherited other children, as from the shell's <(...). */
static void stop_if_child_ended(int signal_number)
{
	siginfo_t info = {};
	int saved = errno;

	if (child && adopts_orphans)
		reap_orphans();
	if (child && !waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) &&
	    info.si_pid)
		device_stop();
	errno = saved;
}

/* Unlike posix_spawnp(), execvp() gives a script with no #! line to the shell. */
static pid_t start_command(char **command)
{
	int failure[2], code = 0;
	pid_t pid;

	pid = pipe2(failure, O_CLOEXEC) ? -1 : fork();
	if (pid < 0)
		err(EXIT_CANNOT_RUN, "cannot run %s", *command);
	if (!pid) {
		for (size_t i = 0; forwards && i < ARRAY_SIZE(forwarded); i++)
			sigaction(forwarded[i], &inherited[i], NULL);
		marks_hand_to_child();
		execvp(*command, command);
		code = errno;
		_exit(write(failure[1], &code, sizeof(code)) < 0 ?
		      EXIT_CANNOT_RUN : EXIT_SUCCESS);
	}
	close(failure[1]);
	if (TEMP_FAILURE_RETRY(read(failure[0], &code, sizeof(code))) > 0)
		errx(code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN,
		     "cannot run %s: %s", *command, strerror(code));
	close(failure[0]);
	return pid;
}

void child_start(char **command)
{
	struct sigaction action = {
		.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART
	};
	struct sigaction ended = {
		.sa_handler = stop_if_child_ended, .sa_flags = SA_RESTART
	};
	sigset_t child_exit;
	size_t i;

	sigaction(SIGCHLD, &ended, NULL);
	child = start_command(command);
	stop_if_child_ended(SIGCHLD);

	/* Only now, so that the command inherits what pcmdump did. */
	for (i = 0; !forwards && i < ARRAY_SIZE(forwarded); i++)
		sigaction(forwarded[i], &action, &inherited[i]);
	forwards = true;
	sigemptyset(&child_exit);
	sigaddset(&child_exit, SIGCHLD);
	sigprocmask(SIG_UNBLOCK, &child_exit, NULL);
}

/* Returns its exit status. */
int child_wait(void)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		err(EXIT_FAILURE, "waitpid");
	child = 0;
	marks_warn();
	return WIFEXITED(status) ? WEXITSTATUS(status) :
				   EXIT_SIGNALLED + WTERMSIG(status);
}

/* Whether pcmdump has been told to end, which the command may have survived */
bool child_was_signalled(void)
{
	return signalled;
}

/* A descendant whose parent has gone must not pass to init, and out of sight. */
void child_adopt_orphans(void)
{
	adopts_orphans = true;
	if (prctl(PR_SET_CHILD_SUBREAPER, 1))
		err(EXIT_FAILURE, "cannot adopt the command's orphans");
}
