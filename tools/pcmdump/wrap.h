/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PCMDUMP_WRAP_H
#define PCMDUMP_WRAP_H

#include <stdio.h>

void print_wrapped(FILE *file, const char *label, const char *text);

#endif /* PCMDUMP_WRAP_H */
