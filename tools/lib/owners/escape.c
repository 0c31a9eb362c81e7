// SPDX-License-Identifier: GPL-2.0
/* Any user can name a process or a cgroup, with any bytes. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "owners.h"

static bool is_plain(unsigned int byte)
{
	return byte >= ' ' && byte <= '~';
}

/* systemd's "\x2d" does not, so its names stay as they are. */
static bool looks_escaped(const char *text)
{
	unsigned long byte;

	if (text[0] != '\\' || text[1] != 'x' || !isxdigit((u8)text[2]) || !isxdigit((u8)text[3]))
		return false;
	byte = strtoul((char[]){ text[2], text[3], '\0' }, NULL, 16);
	return !is_plain(byte) || byte == '\\';
}

/* Printable ASCII, with other bytes as in "\x0a"; different names stay different. Free it. */
char *pcm_escape(const char *prefix, const char *bytes, const char *suffix)
{
	size_t size = strlen(prefix) + strlen(suffix) + 1;
	char *text, *end;

	for (const char *at = bytes; *at; at++)
		size += is_plain((u8)*at) && *at != '\\' ? 1 : 4;
	text = malloc(size);
	if (!text)
		return NULL;
	for (end = stpcpy(text, prefix); *bytes; bytes++) {
		if (is_plain((u8)*bytes) && !looks_escaped(bytes))
			*end++ = *bytes;
		else
			end += sprintf(end, "\\x%02x", (u8)*bytes);
	}
	stpcpy(end, suffix);
	return text;
}
