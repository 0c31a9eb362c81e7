/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the two source trees of Linux that rig/cache.sh provides. */
#ifndef TABLES_LINUX_H
#define TABLES_LINUX_H

#include <glib.h>

enum tree { LINUX_6_12, LINUX_NEWEST, NR_TREES };

/* A file's path, to be freed */
char *linux_path(enum tree tree, const char *file);
const char *linux_text(enum tree tree, const char *file);

/* The first group of the first match of a regular expression, or NULL */
G_GNUC_PRINTF(2, 3) const char *grep(const char *text, const char *format, ...);

#endif /* TABLES_LINUX_H */
