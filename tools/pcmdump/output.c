// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"
#include "pcmdump.h"

int output_closed_status = EXIT_SUCCESS;

bool output_is_stdout(const char *path)
{
	return !path || !strcmp(path, "-");
}

static void do_nothing(int signal_number)
{
}

/* Unlike SIG_IGN, a handler is not passed on to a measured command. */
static void survive(int signal_number)
{
	if (signal(signal_number, do_nothing) == SIG_IGN)
		signal(signal_number, SIG_IGN);
}

/*
 * Makes writes fail by errno, not by a signal, and keeps the files that pcmdump
 * opens off closed standard descriptors. Data for those fails; messages vanish.
 */
void output_init(void)
{
	int fd;

	survive(SIGPIPE);
	survive(SIGXFSZ);
	for (fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		int mode = fd == STDERR_FILENO ? O_WRONLY : O_PATH;

		if (fcntl(fd, F_GETFD) < 0 &&
		    open(mode == O_PATH ? "/" : "/dev/null", mode | O_CLOEXEC) < 0)
			err(EXIT_FAILURE, "descriptor %d is closed", fd);
	}
}

bool is_same_file(int fd, const char *path)
{
	struct stat opened, named;

	return !fstat(fd, &opened) && !stat(path, &named) &&
	       opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* What pcmdump opens itself is closed on exec. */
static bool is_inherited(int fd)
{
	return !fcntl(fd, F_GETFD);
}

/* The descriptor that @path stands for, as /dev/stdout does; or -1 */
int output_descriptor(const char *path)
{
	int fd;

	if (output_is_stdout(path))
		return STDOUT_FILENO;
	if (!fnmatch("/@(dev|proc/self)/fd/+([0-9])", path, FNM_EXTMATCH))
		return (int)strtol(basename(path), NULL, 10);
	for (fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (is_inherited(fd) && is_same_file(fd, path))
			return fd;
	return -1;
}

/* A reader that has seen enough, such as head, is no failure. */
_Noreturn void output_failed(const char *path)
{
	if (errno == EPIPE)
		exit(output_closed_status);
	err(EXIT_FAILURE, "cannot write %s",
	    output_is_stdout(path) ? "the output" : path);
}

/* Opening a descriptor's file anew would lose its position, and O_APPEND. */
static int open_path(const char *path)
{
	int fd = output_descriptor(path);

	if (fd < 0)
		return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (is_inherited(fd))
		return fcntl(fd, F_DUPFD_CLOEXEC, 0);
	errno = EBADF;
	return -1;
}

/* An old file keeps its contents until output_truncate(). */
FILE *output_open(const char *path)
{
	static char buffer[256 << 10];
	FILE *file = stdout;
	int fd;

	if (!output_is_stdout(path)) {
		fd = open_path(path);
		file = fd < 0 ? NULL : fdopen(fd, "w");
		if (!file)
			output_failed(path);
	}
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	return file;
}

/* Call it when there is something to write. */
void output_truncate(FILE *file, const char *path)
{
	/* EINVAL means a pipe or a device. */
	if (output_descriptor(path) < 0 && ftruncate(fileno(file), 0) &&
	    errno != EINVAL)
		output_failed(path);
}

void output_flush(FILE *file, const char *path)
{
	if (fflush(file) || ferror(file))
		output_failed(path);
}

/* Returns EXIT_SUCCESS, or exits. */
int output_close(FILE *file, const char *path)
{
	output_flush(file, path);
	if (!output_is_stdout(path) && fclose(file))
		output_failed(path);
	return EXIT_SUCCESS;
}

/*
 * Renaming over a device or a link would destroy it. Snapshots that followed
 * one another into a linked file would make it invalid, so that is refused.
 */
bool output_can_replace(const char *path)
{
	struct stat status;

	if (output_is_stdout(path))
		return false;
	if (lstat(path, &status) || S_ISREG(status.st_mode))
		return true;
	if (output_descriptor(path) >= 0)
		return false;
	if (stat(path, &status) || S_ISREG(status.st_mode))
		errx(EXIT_USAGE,
		     "--output: %s is a symbolic link, and cannot be replaced atomically; name the file itself",
		     path);
	return false;
}

/* Whoever opens @path sees all of the old text or all of the new. */
void output_replace(const char *path, const char *text, size_t size)
{
	mode_t mask = umask(0);
	char *temporary;
	FILE *file;
	int fd;

	umask(mask);
	if (asprintf(&temporary, "%s.XXXXXX", path) < 0)
		output_failed(path);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		output_failed(path);
	file = must(fdopen(fd, "w"));
	if (fchmod(fd, 0666 & ~mask) || fwrite(text, 1, size, file) != size ||
	    fclose(file) || rename(temporary, path)) {
		int saved = errno;

		unlink(temporary);
		errno = saved;
		output_failed(path);
	}
	free(temporary);
}
