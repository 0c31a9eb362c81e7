// SPDX-License-Identifier: GPL-2.0
/* pcmdump mark: begin or end a phase of the command that is being measured. */
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "marks.h"
#include "pcmdump.h"

int cmd_mark(struct options *options)
{
	char *variable = getenv(MARK_FD_VARIABLE), *line;
	struct pcm_mark_record mark;
	struct pcm_error error;
	struct stat status;
	u64 fd;

	if (asprintf(&line, "%s %s", options->words[0] ?: "", options->words[1] ?: "") < 0)
		must(NULL);
	if (parse_mark(line, &mark, &error))
		errx(EXIT_USAGE, "%s", error.text);
	free(line);
	/* A script that marks its phases must also run by itself. */
	if (!variable) {
		warnx("mark has no effect outside a command that pcmdump runs");
		return EXIT_SUCCESS;
	}
	if (parse_number(variable, &fd, &error) || fd > INT_MAX || fstat((int)fd, &status) ||
	    !S_ISFIFO(status.st_mode))
		errx(EXIT_FAILURE,
		     "$" MARK_FD_VARIABLE " is not pcmdump's pipe; sudo, for one, closes that");
	if (dprintf((int)fd, "%s %s\n", mark.kind == PCM_MARK_BEGIN ? "begin" : "end",
		    mark.name) < 0)
		err(EXIT_FAILURE, "cannot write the mark");
	return EXIT_SUCCESS;
}
