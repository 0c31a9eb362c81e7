/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_CLOCK_H
#define PCMDUMP_CLOCK_H

#include <time.h>

#include "print.h"

#define UTC_TIME	"%Y-%m-%dT%H:%M:%S"
#define UTC_MAX		48

u64 read_clock(clockid_t clock);
u64 kernel_monotonic_ns(void);
void format_utc(char text[UTC_MAX], const char *format, u64 realtime_ns);
u64 realtime_offset(const struct printer *printer);

#endif /* PCMDUMP_CLOCK_H */
