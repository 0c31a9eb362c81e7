// SPDX-License-Identifier: GPL-2.0
/* Pieces of text that the formats share. They are too hot for printf(). */
#include <math.h>
#include <string.h>

#include "print.h"

char *put_number(char *text, u64 number)
{
	return text + pcm_format(text, (pcm_u128)number << PCM_FRACTION_BITS, 0);
}

/* Writes @number with the point moved left by @decimals, which is not 0. */
char *put_decimal(char *text, u64 number, unsigned int decimals)
{
	size_t length = put_number(text, number) - text;

	if (length <= decimals) {
		size_t zeroes = decimals + 1 - length;

		memmove(text + zeroes, text, length + 1);
		memset(text, '0', zeroes);
		length += zeroes;
	}
	text += length - decimals;
	memmove(text + 1, text, decimals + 1);
	*text = '.';
	return text + 1 + decimals;
}

char *put_seconds(char *text, u64 ns)
{
	return put_decimal(text, ns / 1000, 6);
}

/* Whole numbers keep all their digits. Adding 0 turns -0 into 0. */
char *put_double(char *text, double number)
{
	bool whole = fabs(number) < 1e18 && number == floor(number);

	return text + sprintf(text, whole ? "%.0f" : "%.9g", number + 0.0);
}

/* @cell is printable. A spreadsheet must not take it for a formula. */
char *put_csv_text(char *text, const char *cell)
{
	bool is_formula = *cell && strchr("=+-@", *cell);

	if (!is_formula && !strpbrk(cell, ",\""))
		return stpcpy(text, cell);
	text = stpcpy(text, is_formula ? "\"'" : "\"");
	for (; *cell; *text++ = *cell++)
		if (*cell == '"')
			*text++ = '"';
	return stpcpy(text, "\"");
}

/* Writes nothing if the value is unknown. */
char *put_value(char *text, const struct pcm_rows *rows, const struct pcm_row *row,
		unsigned int column)
{
	const struct pcm_result *result = &row->values[column];

	*text = '\0';
	if (!result->known)
		return text;
	if (pcm_is_formula(rows, column))
		return put_double(text, *pcm_formula_result(rows, row, column));
	return text + pcm_format(text, result->value, rows->metrics[column]->decimals);
}

/* Words such as "ipc:partial", if there are any; at most COLUMN_STATUS_MAX bytes */
char *put_column_status(char *text, const struct pcm_metric *metric, u32 status)
{
	for (; status; status &= status - 1) {
		text = stpcpy(text, metric->name);
		*text++ = ':';
		text = stpcpy(text, pcm_status_names[__builtin_ctz(status)]);
		if (status & (status - 1))
			*text++ = ' ';
	}
	return text;
}

/* "ok", or the words of each column; at most STATUS_MAX bytes */
char *put_status(char *text, const struct pcm_rows *rows,
		 const struct pcm_row *row)
{
	char *start = text;

	if (row->ok)
		return stpcpy(text, "ok");
	for (unsigned int i = 0; i < rows->nr_metrics; i++) {
		if (row->values[i].status && text != start)
			*text++ = ' ';
		text = put_column_status(text, rows->metrics[i], row->values[i].status);
	}
	return text;
}

/* The text lasts until the next call. */
const char *status_text(const struct pcm_rows *rows, const struct pcm_row *row)
{
	static char text[STATUS_MAX];

	put_status(text, rows, row);
	return text;
}

/* Writes @name with another suffix. Returns NULL if it does not have @suffix. */
char *put_renamed(char *text, const char *name, const char *suffix,
		  const char *replacement)
{
	size_t length = strlen(name), cut = strlen(suffix);

	if (length < cut || strcmp(name + length - cut, suffix) != 0)
		return NULL;
	return stpcpy(mempcpy(text, name, length - cut), replacement);
}
