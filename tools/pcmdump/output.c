// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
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

/* A reader that has seen enough, such as head, is no failure. */
_Noreturn void output_failed(const char *path)
{
	if (errno == EPIPE)
		exit(output_closed_status);
	err(EXIT_FAILURE, "cannot write %s",
	    output_is_stdout(path) ? "the output" : path);
}

/* An old file keeps its contents until output_truncate(). */
FILE *output_open(const char *path)
{
	static char buffer[256 << 10];
	FILE *file = stdout;
	int fd;

	if (!output_is_stdout(path)) {
		fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
		if (fd < 0)
			output_failed(path);
		file = must(fdopen(fd, "w"));
	}
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	return file;
}

/* Call it when there is something to write. From here, writes fail by errno. */
void output_truncate(FILE *file, const char *path)
{
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	/* EINVAL means a pipe or a device. */
	if (!output_is_stdout(path) && ftruncate(fileno(file), 0) &&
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
	signal(SIGXFSZ, SIG_IGN);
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
