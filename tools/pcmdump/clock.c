// SPDX-License-Identifier: GPL-2.0
/* The clock of the samples, and real time. */
#include <string.h>

#include "clock.h"

u64 read_clock(clockid_t clock)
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

/* After its first call, it is safe in a signal handler and in any thread. */
u64 kernel_monotonic_ns(void)
{
	return read_clock(CLOCK_MONOTONIC) - namespace_offset();
}

/* @format is for strftime(). Milliseconds and a Z follow it. */
void format_utc(char text[UTC_MAX], const char *format, u64 realtime_ns)
{
	time_t seconds = (time_t)(realtime_ns / PCM_NS_PER_SEC);
	struct tm time;

	text += strftime(text, UTC_MAX - sizeof(".000Z"), format, gmtime_r(&seconds, &time));
	sprintf(text, ".%03lluZ", realtime_ns / 1000000 % 1000);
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
