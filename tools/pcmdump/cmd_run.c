// SPDX-License-Identifier: GPL-2.0
/* pcmdump -- COMMAND: one row for each instance, over the command's run. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"
#include "names.h"
#include "print.h"
#include "scope.h"
#include "unused.h"
#include "who.h"

/* As in the shell */
#define EXIT_CANNOT_RUN		126
#define EXIT_NOT_FOUND		127
#define EXIT_SIGNALLED		128

static _Atomic pid_t child;
static bool adopts_orphans;

/* A terminal signals the command itself, so pass on only what kill() sent. */
static void forward(int signal_number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (child && info->si_code != SI_KERNEL)
		kill(child, signal_number);
	errno = saved;
}

/* The command itself is left for wait_for_child(). */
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

static void spawn(char **command)
{
	static const int forwarded[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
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
	for (i = 0; i < ARRAY_SIZE(forwarded); i++)
		sigaction(forwarded[i], &action, NULL);
	sigemptyset(&child_exit);
	sigaddset(&child_exit, SIGCHLD);
	sigprocmask(SIG_UNBLOCK, &child_exit, NULL);
}

static int wait_for_child(void)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		err(EXIT_FAILURE, "waitpid");
	child = 0;
	return WIFEXITED(status) ? WEXITSTATUS(status) :
				   EXIT_SIGNALLED + WTERMSIG(status);
}

/*
 * Finds what would go wrong before the command has run, not after. Returns the
 * interval to sample it at, or 0 if this machine counts nothing of what was
 * asked for.
 */
static u64 rehearse(const struct options *options)
{
	struct printer printer = { .options = options };
	struct pcm_stream *stream = device_sample(options, 0);
	bool measurable;
	u64 interval_ns;

	read_header(stream, DEVICE_PATH);
	interval_ns = stream->header.interval_ns;
	if (stream->header.flags & PCM_HEADER_RESTRICTED)
		errx(EXIT_FAILURE,
		     "measuring a command needs partial windows, which need CAP_PERFMON; run as root");
	printer.rows.stream = stream;
	measurable = offers_metrics(options, stream);
	if (choose_metrics(&printer) && measurable)
		exit(EXIT_FAILURE);
	warn_unused_on_rows(options, stream);
	pcm_owners_clear(&printer.owners);
	pcm_stream_free(stream);
	device_close();
	if (!measurable)
		return 0;
	return interval_ns < SUMMARY_INTERVAL_NS ? interval_ns : SUMMARY_INTERVAL_NS;
}

/* The file is emptied, so that no earlier summary passes for this run's. */
static int run_unmeasured(const struct options *options, FILE *file)
{
	warnx("running %s without measuring it", *options->command);
	output_truncate(file, options->output);
	spawn(options->command);
	return wait_for_child();
}

int cmd_run(struct options *options)
{
	struct printer printer = { .options = options, .file = stderr };
	struct pcm_stream *stream;
	enum pcm_step step;
	u64 interval_ns;

	if (!*options->command)
		errx(EXIT_USAGE, "a command must follow --");
	collect_names(options);
	warn_unused_options(options);
	check_who_live(options);
	interval_ns = rehearse(options);
	/* Standard output is the command's own. */
	if (options->output)
		printer.file = output_open(options->output);
	if (!interval_ns)
		return run_unmeasured(options, printer.file);

	/* A descendant whose parent has gone must not pass to init, and out of sight. */
	adopts_orphans = options->selection.descendants;
	if (adopts_orphans && prctl(PR_SET_CHILD_SUBREAPER, 1))
		err(EXIT_FAILURE, "cannot adopt the command's orphans");
	stream = device_sample(options, interval_ns);
	spawn(options->command);
	read_header(stream, DEVICE_PATH);
	printer.rows.stream = stream;
	printer.rows.merge_ns = PCM_MERGE_ALL;
	printer.quiet = true;
	choose_metrics(&printer);
	step = print_rows(&printer);
	printer.exit_status = wait_for_child();
	output_closed_status = printer.exit_status;
	if (step == PCM_STEP_ERROR)
		errx(EXIT_FAILURE, "%s: %s", DEVICE_PATH, stream->error.text);

	if (options->format != &format_table && options->format != &format_json)
		scope_warn(stream, adopts_orphans);
	print_begin(&printer);
	print_end(&printer, true);
	return printer.exit_status;
}
