/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_STACKS_H
#define PCMDUMP_STACKS_H

#include <stdio.h>

#include "rows.h"

#define DEVICES_UNKNOWN	"the kernel does not tell which PCI bus a stack serves here"

const char *stack_devices(const struct pcm_devices_record *devices);
void stacks_print(FILE *file, const struct pcm_rows *rows);

#endif /* PCMDUMP_STACKS_H */
