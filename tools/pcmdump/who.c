// SPDX-License-Identifier: GPL-2.0
/* The options that ask for cgroups and processes, and what can go wrong with them. */
#include <errno.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "device.h"
#include "who.h"

static void check_prometheus(const struct options *options)
{
	if (options->by == PCM_BY_PROCESS)
		errx(EXIT_USAGE,
		     "--format prometheus has no processes, whose series would have no end; use --per cgroup");
	if (options->sort)
		errx(EXIT_USAGE, "--sort does not apply to --format prometheus");
	if (options->top && options->by != PCM_BY_CGROUP)
		errx(EXIT_USAGE, "with --format prometheus, --top only limits --per cgroup");
}

/* Once all options are known */
void settle_who(struct options *options)
{
	options->by = options->by ?: pcm_selection_implies(&options->selection);
	if (options->selection.folds && options->by != PCM_BY_CGROUP)
		errx(EXIT_USAGE, "--depth folds cgroups, and does not apply to --per process");
	if (options->format == &format_prometheus)
		check_prometheus(options);
	/* Events that take turns cannot be split. */
	options->exact |= options->by != PCM_BY_NOTHING;
}

static void warn_if_no_cgroup(const char *path)
{
	char *directory, *name;

	if (access(PCM_CGROUP_MOUNT "/cgroup.controllers", F_OK))
		return;
	if (asprintf(&directory, PCM_CGROUP_MOUNT "%s", path) < 0)
		must(NULL);
	name = must(pcm_escape("", path, ""));
	if (access(directory, F_OK) && errno == ENOENT)
		warnx("--cgroup: there is no cgroup %s yet", name);
	free(name);
	free(directory);
}

static void warn_if_no_process(u32 pid)
{
	int fd = (int)syscall(SYS_pidfd_open, pid, 0);

	if (fd >= 0)
		close(fd);
	else if (errno == ESRCH || errno == EINVAL || errno == ENOENT)
		warnx("--pid: there is no process %u; a thread counts as its process", pid);
}

/* Before the device is started */
void check_who_live(const struct options *options)
{
	const struct pcm_selection *selection = &options->selection;

	if ((options->by == PCM_BY_CGROUP || selection->nr_paths) && !device_sees_cgroups())
		errx(EXIT_FAILURE, "%s; --per process works without", DEVICE_NO_CGROUPS);
	for (unsigned int i = 0; i < selection->nr_paths; i++)
		warn_if_no_cgroup(selection->paths[i]);
	for (unsigned int i = 0; i < selection->nr_pids; i++)
		warn_if_no_process(selection->pids[i]);
}

/* Before the metrics are chosen */
void attach_owners(struct printer *printer)
{
	const struct options *options = printer->options;
	u32 needs = pcm_selection_needs(&options->selection, options->by);

	if (!options->by)
		return;
	if (!pcm_stream_splits(printer->rows.stream, needs))
		errx(EXIT_FAILURE,
		     "the recording has no %s; make one with 'pcmdump record --per %s'",
		     needs == PCM_CONFIG_PROCESSES ? "processes" : "cgroups",
		     needs == PCM_CONFIG_PROCESSES ? "process" : "cgroup");
	printer->owners = (struct pcm_owners){
		.by = options->by, .selection = &options->selection
	};
	/* A running total cannot move from one series to another. */
	if (options->format->snapshot)
		printer->owners.limit = MIN(options->top ?: PROMETHEUS_CGROUPS, PCM_MAX_OWNERS);
	else
		printer->owners.top = options->top;
	printer->rows.owners = &printer->owners;
}

/* Once for each reason */
void warn_of_losses(unsigned int losses)
{
	static const struct {
		unsigned int flag;
		const char *text;
	} reasons[] = {
		{ PCM_USAGE_FULL,
		  "a CPU's table was full; use a shorter interval, or --per cgroup" },
		{ PCM_USAGE_THROTTLED,
		  "following each switch would have taken over 10 % of a CPU" },
		{ PCM_OWNERS_CROWDED,
		  "there are more cgroups or processes than the limit on rows; use -G or --depth" },
	};
	static unsigned int told;

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++)
		if (losses & ~told & reasons[i].flag)
			warnx("some counts went to 'other': %s", reasons[i].text);
	told |= losses;
}
