/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module as a user meets it. A function that returns int gives 0 or a
 * negative errno; one that returns nothing ends the program if it fails.
 */
#ifndef LIB_MODULE_H
#define LIB_MODULE_H

#include <stdbool.h>
#include <stdint.h>

#define PCM_SYSFS	"/sys/class/misc/pcm"
#define PCM_DEBUGFS	"/sys/kernel/debug/pcm"

#define like_printf(text) __attribute__((__format__(printf, text, (text) + 1)))

/* The parameters are as for modprobe: "interval_us=1000 groups=core". */
int module_load(const char *parameters);
int module_unload(void);
bool module_loaded(void);
/* Starts afresh, whether or not the module is loaded. */
like_printf(1) void module_reload(const char *parameters, ...);

/*
 * A whole file without its last newline, or "" with errno set. The text lasts
 * until the thread has made eight more calls.
 */
like_printf(1) const char *file_text(const char *path, ...);
like_printf(2) int file_write(const char *text, const char *path, ...);

bool sysfs_has(const char *instance, const char *file);
const char *sysfs_text(const char *instance, const char *file);
/* NAN with errno set, unless the file holds one plain decimal number. */
double sysfs_value(const char *instance, const char *file);

const char *setting(const char *name);
int setting_write(const char *name, const char *text);

/* By how much to stretch short times: 1, or 10 on the debug kernel. */
int kernel_slowness(void);
/* There, and under PREEMPT_RT, where perf frees events after an RCU grace period */
bool kernel_claims_slowly(void);

int cpu_set_online(unsigned int cpu, bool online);
void run_on_cpu(unsigned int cpu);

/* As another tool would, through /dev/cpu */
uint64_t msr_read(unsigned int cpu, uint32_t address);
void msr_write(unsigned int cpu, uint32_t address, uint64_t value);

/* Runs a line of shell, and returns its exit status. */
like_printf(1) int shell(const char *command, ...);
/* What that line wrote, to both streams. */
const char *shell_output(void);

/* How many lines of the kernel's log since the mark match an extended regex. */
void klog_mark(void);
unsigned int klog_count(const char *regex);
/* The same for any text. Letter case is ignored. */
unsigned int lines_matching(const char *text, const char *regex);
/* Prints text as TAP comments. */
void comment(const char *text);

#endif
