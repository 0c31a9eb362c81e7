// SPDX-License-Identifier: GPL-2.0
/* Turns the monotonic times of samples into real time. */
#include <string.h>
#include <time.h>

#include "clock.h"

static u64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * PCM_NS_PER_SEC + now.tv_nsec;
}

/* A container's monotonic clock may be ahead of the kernel's, which samples use. */
static u64 namespace_offset(void)
{
	static long long seconds, ns;
	static bool known;
	char line[80];
	FILE *file;

	if (!known) {
		known = true;
		file = fopen("/proc/self/timens_offsets", "re");
		if (file && fgets(line, sizeof(line), file)) {
			char *rest = line + strcspn(line, " ");

			seconds = strtoll(rest, &rest, 10);
			ns = strtoll(rest, NULL, 10);
		}
		if (file)
			fclose(file);
	}
	return seconds * PCM_NS_PER_SEC + ns;
}

/* The coarse clocks advance together, so between two ticks they differ exactly. */
static u64 present_offset(void)
{
	u64 monotonic, real;

	do {
		monotonic = read_clock(CLOCK_MONOTONIC_COARSE);
		real = read_clock(CLOCK_REALTIME_COARSE);
	} while (monotonic != read_clock(CLOCK_MONOTONIC_COARSE));
	return real - monotonic + namespace_offset();
}

/*
 * What to add to a sample's time. A step of the clock or a suspend changes it,
 * but a recording knows only the offset at its start.
 */
u64 realtime_offset(const struct printer *printer)
{
	const struct pcm_header_record *header = &printer->rows.stream->header;

	if (printer->live || printer->options->command)
		return present_offset();
	return header->realtime_ns - header->monotonic_ns;
}
