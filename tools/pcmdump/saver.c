// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clock.h"
#include "saver.h"
#include "sink.h"
#include "thread.h"

#define NAME_TIME	"%Y%m%dT%H%M%S"

/* Free it. */
static char *expand(const char *pattern, u64 number, u64 realtime_ns)
{
	char *name, time[UTC_MAX];
	size_t size;
	FILE *file = must(open_memstream(&name, &size));

	format_utc(time, NAME_TIME, realtime_ns);
	for (; *pattern; pattern++) {
		if (*pattern != '%' || *++pattern == '%')
			fputc(*pattern, file);
		else if (*pattern == 'n')
			fprintf(file, "%llu", number);
		else if (*pattern == 't')
			fputs(time, file);
		else
			errx(EXIT_USAGE,
			     "--output: a name can have %%n, %%t and %%%%, and no other %%");
	}
	fclose(file);
	return must(name);
}

static bool names_differ(const char *pattern, u64 number, u64 realtime_ns)
{
	char *one = expand(pattern, 0, 0), *other = expand(pattern, number, realtime_ns);
	bool differ = strcmp(one, other) != 0;

	free(one);
	free(other);
	return differ;
}

/*
 * A file with no name leaves nothing behind if we are killed. Where the file system
 * has none, as on NFS, it gets a hidden one. Leaves in @source, to free, its path.
 */
static int open_unseen(const char *name, char **source)
{
	char *copy = must(strdup(name)), *directory = dirname(copy);
	int fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666), length;

	if (fd >= 0 || errno != EOPNOTSUPP) {
		length = asprintf(source, "/proc/self/fd/%d", fd);
	} else {
		length = asprintf(source, "%s/.pcmdump-%d.part", directory, getpid());
		fd = length < 0 ? -1 : open(*source, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	}
	if (length < 0)
		must(NULL);
	free(copy);
	return fd;
}

static void close_unseen(int fd, char *source)
{
	if (fd >= 0 && !matches("/proc/self/fd/*", source))
		unlink(source);
	if (fd >= 0)
		close(fd);
	free(source);
}

/* Exits unless a file can be made. Returns whether there can be more than one. */
bool saver_check(const char *pattern)
{
	bool varies = names_differ(pattern, 1, PCM_NS_PER_SEC);
	char *name = expand(pattern, 1, 0), *source;
	struct stat status;
	int fd;

	if (output_descriptor(pattern) >= 0)
		errx(EXIT_USAGE,
		     "--keep writes files of its own; give -o a name such as stall-%%n.pcm");
	if (!varies && !lstat(name, &status))
		errx(EXIT_FAILURE, "%s exists, and is not overwritten; put %%n or %%t in the name",
		     name);
	fd = open_unseen(name, &source);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot write %s", name);
	close_unseen(fd, source);
	free(name);
	return varies;
}

static int write_clip(struct pcm_clip *clip, int fd, const char *name)
{
	struct sink sink;
	int code = 0, closed;

	sink_open(&sink, fd, name);
	for (; clip->first && !code; pcm_clip_advance(clip))
		code = sink_write(&sink, clip->first->bytes, clip->first->size);
	closed = sink_close(&sink);
	return code ?: closed ?: fsync(fd) ? errno : 0;
}

/* Unlike a rename, a link never replaces a file. A number that is taken is passed over. */
static int give_name(struct saver *saver, const char *source, char **name)
{
	while (linkat(AT_FDCWD, source, AT_FDCWD, *name, AT_SYMLINK_FOLLOW)) {
		int code = errno;

		if (code != EEXIST || !names_differ(saver->pattern, 1, 0))
			return code;
		free(*name);
		*name = expand(saver->pattern, ++saver->number + 1, saver->realtime_ns);
	}
	saver->number++;
	return 0;
}

static void *save(void *data)
{
	struct saver *saver = data;
	char *name = expand(saver->pattern, saver->number + 1, saver->realtime_ns), *source;
	int fd = open_unseen(name, &source), code = fd < 0 ? errno : 0;
	char time[UTC_MAX], offset[PCM_NUMBER_MAX];

	code = code ?: write_clip(&saver->clip, fd, name) ?: give_name(saver, source, &name);
	close_unseen(fd, source);
	while (saver->clip.first)
		pcm_clip_advance(&saver->clip);

	format_utc(time, UTC_TIME, saver->realtime_ns);
	put_seconds(offset, saver->offset_ns);
	pcm_make_printable(name);
	if (code)
		warnx("%s at %s, but %s cannot be written: %s", saver->cause, time, name,
		      strerror(code));
	else
		dprintf(STDOUT_FILENO, "%s: %s at %s, %s s into the file\n", name, saver->cause,
			time, offset);
	free(name);
	saver->nr_saved += !code;
	saver->failed |= code;
	saver->busy = false;
	return NULL;
}

/* With the fields from @saver->clip to @saver->offset_ns set, after saver_wait() */
void saver_start(struct saver *saver)
{
	saver->busy = true;
	saver->started = true;
	saver->thread = start_thread(save, saver);
}

void saver_wait(struct saver *saver)
{
	if (saver->started)
		pthread_join(saver->thread, NULL);
	saver->started = false;
}
