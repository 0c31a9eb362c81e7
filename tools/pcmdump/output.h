/* SPDX-License-Identifier: GPL-2.0 */
/* Where the data goes. A @path of NULL or "-" is standard output. */
#ifndef PCMDUMP_OUTPUT_H
#define PCMDUMP_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* What to exit with if the reader of a pipe goes away */
extern int output_closed_status;

void output_init(void);
bool is_same_file(int fd, const char *path);
bool output_is_stdout(const char *path);
int output_descriptor(const char *path);
FILE *output_open(const char *path);
void output_truncate(FILE *file, const char *path);
void output_flush(FILE *file, const char *path);
int output_close(FILE *file, const char *path);
_Noreturn void output_failed(const char *path);

bool output_can_replace(const char *path);
void output_replace(const char *path, const char *text, size_t size);

#endif /* PCMDUMP_OUTPUT_H */
