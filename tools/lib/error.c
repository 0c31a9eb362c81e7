// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "error.h"

/* The arguments may include @error's present text. */
void pcm_set_error(struct pcm_error *error, const char *format, ...)
{
	struct pcm_error new;
	va_list args;

	va_start(args, format);
	vsnprintf(new.text, sizeof(new.text), format, args);
	va_end(args);
	*error = new;
}

/* Keeps text from a file from steering a terminal or breaking a line. */
void pcm_make_printable(char *text)
{
	for (; *text; text++)
		if (*text < ' ' || *text > '~')
			*text = '?';
}
