// SPDX-License-Identifier: GPL-2.0
/* Pieces of text that the formats share. They are too hot for printf(). */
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

/* Writes nothing if the value is unknown. */
char *put_value(char *text, const struct pcm_metric *metric,
		const struct pcm_result *result)
{
	*text = '\0';
	if (result->known)
		text += pcm_format(text, result->value, metric->decimals);
	return text;
}

/* "ok", or words such as "ipc:partial"; at most STATUS_MAX bytes */
char *put_status(char *text, const struct pcm_rows *rows,
		 const struct pcm_row *row)
{
	char *start = text;
	unsigned int i;
	u32 bits;

	if (row->ok)
		return stpcpy(text, "ok");
	for (i = 0; i < rows->nr_metrics; i++) {
		for (bits = row->values[i].status; bits; bits &= bits - 1) {
			if (text != start)
				*text++ = ' ';
			text = stpcpy(text, rows->metrics[i]->name);
			*text++ = ':';
			text = stpcpy(text, pcm_status_names[__builtin_ctz(bits)]);
		}
	}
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
