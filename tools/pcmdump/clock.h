/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_CLOCK_H
#define PCMDUMP_CLOCK_H

#include "print.h"

u64 realtime_offset(const struct printer *printer);

#endif /* PCMDUMP_CLOCK_H */
