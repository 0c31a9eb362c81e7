// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: prices
 *
 * Prints what each kind of register costs to read on this machine. RDPMC is timed
 * in user space. The others can be read only by the kernel, so it times read() of a
 * perf event that reads one, less that of an event that reads only the TSC.
 */
#include <err.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "timing.h"

#define PMUS	"/sys/bus/event_source/devices/"
#define READS	200
#define ROUNDS	15

/* The first PMU of a name that works is taken. What a box counts makes no difference. */
static const struct kind {
	const char *name, *pmu;
	uint64_t config;
} kinds[] = {
	{ "cpu_msr", "msr", 1 },		/* APERF */
	{ "package_msr", "power", 2 },		/* its energy */
	{ "slice", "{uncore_cha_0,uncore_cbox_0,amd_l3}", 1 },
	{ "channel", "{uncore_imc_0,uncore_imc,amd_umc_0,amd_df}", 1 },
	{ "link", "{uncore_upi_0,uncore_qpi_0}", 1 },
	{}
};

/* Returns the number that a file of @pmu starts with, or @otherwise. */
static int read_number(const char *pmu, const char *name, int otherwise)
{
	char text[256];
	FILE *file;

	snprintf(text, sizeof(text), "%s/%s", pmu, name);
	file = fopen(text, "re");
	if (!file)
		return otherwise;
	if (fgets(text, sizeof(text), file))
		otherwise = (int)strtol(text, NULL, 10);
	fclose(file);
	return otherwise;
}

/* Moves to the CPU that reads the event, so that no IPI is timed. Returns -1 if it fails. */
static int open_event(const char *pattern, uint64_t config, char name[32])
{
	char path[128];
	glob_t found;
	int fd = -1;

	snprintf(path, sizeof(path), PMUS "%s", pattern);
	if (glob(path, GLOB_BRACE, NULL, &found))
		return -1;
	for (size_t i = 0; i < found.gl_pathc && fd < 0; i++) {
		const char *pmu = found.gl_pathv[i];
		int cpu = read_number(pmu, "cpumask", read_number(pmu, "cpus", 0));
		struct perf_event_attr attr = {
			.type = read_number(pmu, "type", -1), .size = sizeof(attr),
			.config = config, .pinned = 1,
		};

		fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
		snprintf(name, 32, "%s", pmu + strlen(PMUS));
		move_to(cpu);
	}
	globfree(&found);
	return fd;
}

/* The least of several rounds leaves interrupts out. These give TSC ticks for one read. */
static double time_event(int fd)
{
	uint64_t least = UINT64_MAX, count;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t start = read_tsc();

		for (int i = 0; i < READS; i++)
			if (read(fd, &count, sizeof(count)) != sizeof(count))
				return -1;
		least = MIN(least, read_tsc() - start);
	}
	return (double)least / READS;
}

static double time_rdpmc(unsigned int index)
{
	uint64_t least = UINT64_MAX;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t start = read_tsc();

		__asm__ __volatile__(".rept %c1; rdpmc; .endr"
				     :: "c" (index), "i" (READS) : "rax", "rdx");
		least = MIN(least, read_tsc() - start);
	}
	return (double)least / READS;
}

static void print(const char *kind, const char *pmu, double ticks)
{
	if (ticks > 0)
		printf("read,%s,%s,%.0f,%.0f\n", kind, pmu, ticks / tsc_per_ns(), ticks);
	else
		printf("read,%s,none,,\n", kind);
}

static void price_rdpmc(void)
{
	struct perf_event_mmap_page *page;
	char pmu[32];
	int fd = open_event("{cpu,cpu_core}", 0xc4, pmu);

	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	print("rdpmc", pmu, page != MAP_FAILED && page->cap_user_rdpmc && page->index ?
			    time_rdpmc(page->index - 1) : 0);
	close(fd);
}

int main(void)
{
	char pmu[32];
	int fd = open_event("msr", 0, pmu);
	double bare = fd < 0 ? -1 : time_event(fd);

	price_rdpmc();
	for (const struct kind *kind = kinds; kind->name; kind++) {
		fd = open_event(kind->pmu, kind->config, pmu);
		print(kind->name, pmu, fd < 0 || bare < 0 ? 0 : time_event(fd) - bare);
		close(fd);
	}
	return 0;
}
