// SPDX-License-Identifier: GPL-2.0
/* Paragraphs for people, each with a label in the margin. */
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "wrap.h"

#define LABEL_WIDTH	17
#define LINE_WIDTH	80

/* Not between a number and its unit */
static bool can_break_at(const char *text)
{
	return *text == ' ' && !(isdigit(text[-1]) && (text[1] == '%' || isupper(text[1])));
}

static size_t line_length(const char *text)
{
	const size_t room = LINE_WIDTH - LABEL_WIDTH;
	size_t length = strnlen(text, room + 1);

	if (length <= room)
		return length;
	for (length = room; length; length--)
		if (can_break_at(text + length))
			return length;
	return room;
}

void print_wrapped(FILE *file, const char *label, const char *text)
{
	do {
		size_t length = line_length(text);

		fprintf(file, "%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
		text += length + strspn(text + length, " ");
		label = "";
	} while (*text);
}
