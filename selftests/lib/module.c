// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libkmod.h>
#include <math.h>
#include <regex.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "module.h"

#define KEPT_TEXTS 8

/* Fills an array from the arguments that follow the format. */
#define expand(array, format) do {				\
	va_list args;						\
								\
	va_start(args, format);					\
	vsnprintf(array, sizeof(array), format, args);		\
	va_end(args);						\
} while (0)

static struct kmod_module *pcm_module(void)
{
	static struct kmod_module *module;
	struct kmod_ctx *context;

	if (module)
		return module;
	context = kmod_new(NULL, NULL);
	kmod_set_log_priority(context, 0);
	if (kmod_module_new_from_name(context, "pcm", &module))
		errx(1, "libkmod cannot name the module");
	return module;
}

int module_load(const char *parameters)
{
	return kmod_module_insert_module(pcm_module(), 0, parameters);
}

int module_unload(void)
{
	return kmod_module_remove_module(pcm_module(), 0);
}

bool module_loaded(void)
{
	return kmod_module_get_initstate(pcm_module()) == KMOD_MODULE_LIVE;
}

void module_reload(const char *parameters, ...)
{
	int error = module_loaded() ? module_unload() : 0;
	char text[8192];

	expand(text, parameters);
	error = error ?: module_load(text);
	if (error)
		errx(1, "cannot load pcm with '%s': %s", text,
		     strerror(-error));
}

const char *file_text(const char *path, ...)
{
	static __thread char *texts[KEPT_TEXTS];
	static __thread unsigned int turn;
	char **text = &texts[turn++ % KEPT_TEXTS], name[256];
	size_t size = 0;
	ssize_t length;
	FILE *file;
	int error;

	expand(name, path);
	file = fopen(name, "re");
	if (!file)
		return "";
	free(*text);
	*text = NULL;
	length = getdelim(text, &size, '\0', file);
	error = ferror(file) ? errno : 0;
	fclose(file);
	errno = error;
	if (length <= 0)
		return "";
	if ((*text)[length - 1] == '\n')
		(*text)[length - 1] = '\0';
	return *text;
}

int file_write(const char *text, const char *path, ...)
{
	char name[256];
	int fd, error;

	expand(name, path);
	fd = open(name, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	error = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return error;
}

bool sysfs_has(const char *instance, const char *file)
{
	char path[256];

	snprintf(path, sizeof(path), PCM_SYSFS "/%s/%s", instance, file);
	return !access(path, F_OK);
}

const char *sysfs_text(const char *instance, const char *file)
{
	return file_text(PCM_SYSFS "/%s/%s", instance, file);
}

double sysfs_value(const char *instance, const char *file)
{
	const char *text = sysfs_text(instance, file);

	if (*text && !text[strspn(text, "0123456789.")])
		return strtod(text, NULL);
	errno = errno ?: EBADMSG;
	return NAN;
}

const char *setting(const char *name)
{
	return file_text(PCM_SYSFS "/%s", name);
}

int setting_write(const char *name, const char *text)
{
	return file_write(text, PCM_SYSFS "/%s", name);
}

int kernel_slowness(void)
{
	static int slowness;

	if (!slowness)
		slowness = access("/proc/lockdep_stats", F_OK) ? 1 : 10;
	return slowness;
}

bool kernel_claims_slowly(void)
{
	return kernel_slowness() > 1 ||
	       strstr(file_text("/proc/version"), "PREEMPT_RT");
}

int cpu_set_online(unsigned int cpu, bool online)
{
	return file_write(online ? "1" : "0",
			  "/sys/devices/system/cpu/cpu%u/online", cpu);
}

void run_on_cpu(unsigned int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cannot move to CPU %u", cpu);
}

static int open_msrs(unsigned int cpu)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/cpu/%u/msr", cpu);
	return open(path, O_RDWR | O_CLOEXEC);
}

uint64_t msr_read(unsigned int cpu, uint32_t address)
{
	int fd = open_msrs(cpu);
	uint64_t value;

	if (pread(fd, &value, sizeof(value), address) != sizeof(value))
		err(1, "cannot read MSR %#x", address);
	close(fd);
	return value;
}

void msr_write(unsigned int cpu, uint32_t address, uint64_t value)
{
	int fd = open_msrs(cpu);

	if (pwrite(fd, &value, sizeof(value), address) != sizeof(value))
		err(1, "cannot write MSR %#x", address);
	close(fd);
}

static char *output;

int shell(const char *command, ...)
{
	char line[8192], joined[8224];
	size_t size = 0;
	FILE *pipe;
	int status;

	expand(line, command);
	snprintf(joined, sizeof(joined), "exec 2>&1; %s", line);
	pipe = popen(joined, "re");
	if (!pipe)
		err(1, "cannot run %s", line);
	free(output);
	output = NULL;
	if (getdelim(&output, &size, '\0', pipe) < 0 && output)
		*output = '\0';
	status = pclose(pipe);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *shell_output(void)
{
	return output ?: "";
}

unsigned int lines_matching(const char *text, const char *regex)
{
	unsigned int count = 0;
	regex_t compiled;
	regmatch_t match;

	if (regcomp(&compiled, regex, REG_EXTENDED | REG_NEWLINE | REG_ICASE))
		errx(1, "bad regex %s", regex);
	while (*text && !regexec(&compiled, text, 1, &match, 0)) {
		count++;
		text = strchrnul(text + match.rm_so, '\n');
		text += *text == '\n';
	}
	regfree(&compiled);
	return count;
}

void comment(const char *text)
{
	while (*text) {
		int length = (int)strcspn(text, "\n");

		printf("# %.*s\n", length, text);
		text += length + (text[length] == '\n');
	}
}

static int kmsg = -1;
static char *log_text;
static size_t log_size;
static FILE *log_since_mark;

void klog_mark(void)
{
	if (log_since_mark) {
		close(kmsg);
		fclose(log_since_mark);
		free(log_text);
	}
	log_since_mark = open_memstream(&log_text, &log_size);
	kmsg = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (!log_since_mark || kmsg < 0 || lseek(kmsg, 0, SEEK_END) < 0)
		err(1, "/dev/kmsg");
}

unsigned int klog_count(const char *regex)
{
	char record[8192];
	ssize_t size;

	if (!log_since_mark)
		errx(1, "the kernel's log has no mark");
	/* A record is "fields;message\n", and then lines about its device. */
	while ((size = read(kmsg, record, sizeof(record) - 1)) > 0) {
		record[size] = '\0';
		*strchrnul(record, '\n') = '\0';
		fprintf(log_since_mark, "%s\n", strchrnul(record, ';') + 1);
	}
	fflush(log_since_mark);
	return lines_matching(log_text, regex);
}
