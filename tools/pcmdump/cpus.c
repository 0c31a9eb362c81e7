// SPDX-License-Identifier: GPL-2.0
/* Which CPUs a stream has, and why it lacks the others. */
#include <stdio.h>
#include <sys/param.h>

#include "cpus.h"

#define SYSTEM	"/sys/devices/system/cpu/"

static bool has(const struct cpu_list *list, unsigned int number)
{
	return number < PCM_MAX_CPUS && isset(list->bits, number);
}

static void add(struct cpu_list *list, unsigned int number)
{
	if (number >= PCM_MAX_CPUS)
		return;
	setbit(list->bits, number);
	list->size = MAX(list->size, number / 8 + 1);
}

/* Adds the numbers of the stream's CPUs, or of its sockets. */
void cpus_of_stream(const struct pcm_stream *stream, unsigned int kind,
		    struct cpu_list *list)
{
	unsigned int i;

	for (i = 0; i < stream->nr_instances; i++)
		if (stream->instances[i]->node.kind == kind)
			add(list, stream->instances[i]->about.index);
}

/* "cpu 3" or "cpus 0-3,8", to be freed; NULL for an empty list */
char *cpus_text(const struct cpu_list *list, const char *noun)
{
	unsigned int count = 0, i;
	char separator = ' ';
	size_t size;
	char *text;
	FILE *file;

	for (i = 0; i < PCM_MAX_CPUS; i++)
		count += has(list, i);
	if (!count)
		return NULL;
	file = must(open_memstream(&text, &size));
	fprintf(file, "%s%s", noun, count > 1 ? "s" : "");
	for (i = 0; i < PCM_MAX_CPUS; i++) {
		if (!has(list, i))
			continue;
		if (!has(list, i - 1))
			fprintf(file, "%c%u", separator, i);
		else if (!has(list, i + 1))
			fprintf(file, "-%u", i);
		separator = ',';
	}
	return must(fclose(file) ? NULL : text);
}

/* A file that is absent, empty or says "(null)" adds nothing. */
static void add_file(struct cpu_list *list, const char *path)
{
	FILE *file = fopen(path, "re");
	struct pcm_error ignored;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return;
	if (getline(&line, &size, file) > 0)
		parse_cpus(line, list, &ignored);
	free(line);
	fclose(file);
}

/* For a stream of this machine that was started with the module's cpus setting */
void cpus_absent(const struct pcm_stream *stream,
		 struct cpu_list absent[NR_ABSENCES])
{
	struct cpu_list present = {}, online = {}, isolated = {}, sampled = {};
	unsigned int cpu;

	add_file(&present, SYSTEM "present");
	add_file(&online, SYSTEM "online");
	add_file(&isolated, SYSTEM "isolated");
	add_file(&isolated, SYSTEM "nohz_full");
	add_file(&isolated, "/sys/fs/cgroup/cpuset.cpus.isolated");
	cpus_of_stream(stream, PCM_KIND_CPU, &sampled);
	/* Not every group has CPUs among its instances. */
	if (!sampled.size)
		add_file(&sampled, "/sys/module/pcm/parameters/cpus");

	for (cpu = 0; cpu < PCM_MAX_CPUS; cpu++) {
		if (!has(&present, cpu))
			continue;
		if (!has(&online, cpu))
			add(&absent[ABSENT_OFFLINE], cpu);
		else if (sampled.size && !has(&sampled, cpu))
			add(&absent[has(&isolated, cpu) ? ABSENT_ISOLATED :
							  ABSENT_BY_SETTING], cpu);
	}
}
