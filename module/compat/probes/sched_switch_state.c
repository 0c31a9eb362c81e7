// SPDX-License-Identifier: GPL-2.0
#include <trace/events/sched.h>

void probe(void)
{
	trace_sched_switch(false, NULL, NULL, 0);
}
