// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "words.h"

#define LONGEST		64
#define DIGITS		"0123456789"
#define MAX_TIME_NS	(366ULL * 24 * 3600 * PCM_NS_PER_SEC)

char *trim(char *text)
{
	char *end;

	text += strspn(text, SPACES);
	for (end = strchr(text, '\0'); end > text && strchr(SPACES, end[-1]);)
		*--end = '\0';
	return text;
}

/* Trims @text and puts it in lower case. */
char *tidy(char *text)
{
	for (char *letter = text; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return trim(text);
}

/* Decimal, or hexadecimal after "0x"; a leading zero is not octal. */
int parse_number(char *text, u64 *number, struct pcm_error *error)
{
	char *end;

	text = tidy(text);
	errno = 0;
	*number = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*text) || *end)
		return pcm_fail(error, "'%.64s' is not a whole number", text);
	if (errno)
		return pcm_fail(error, "%.64s is too large", text);
	return 0;
}

static u64 unit_ns(const char *unit)
{
	static const struct {
		u64 ns;
		const char *names[6];
	} units[] = {
		{ 1, { "ns", "nsec" } },
		{ 1000, { "us", "usec", "\u00b5s", "\u03bcs" } },
		{ 1000000, { "ms", "msec" } },
		{ PCM_NS_PER_SEC, { "", "s", "sec", "second", "seconds" } },
		{ PCM_NS_PER_SEC * 60, { "m", "min", "minute", "minutes" } },
		{ PCM_NS_PER_SEC * 3600, { "h", "hour", "hours" } },
		{ PCM_NS_PER_SEC * 86400, { "d", "day", "days" } },
	};
	const char *const *name;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(units); i++)
		for (name = units[i].names; *name; name++)
			if (!strcmp(unit, *name))
				return units[i].ns;
	return 0;
}

int parse_time(char *text, u64 *ns, struct pcm_error *error)
{
	size_t length;
	double value;
	u64 unit;
	char *end;

	text = tidy(text);
	if (strchr(text, ','))
		return pcm_fail(error,
				"'%.64s' has a comma; write decimals with a point, and no thousands separator",
				text);
	length = strspn(text, DIGITS ".e+-");
	value = strtod(text, &end);
	unit = unit_ns(end + strspn(end, SPACES));
	if (!length || end != text + length || !unit)
		return pcm_fail(error,
				"'%.64s' is not a time such as 250us, 10ms, 0.5s or 2m",
				text);
	value = value * (double)unit + 0.5;
	if (value < 1 || value > (double)MAX_TIME_NS)
		return pcm_fail(error,
				"%.64s is not above 0 and at most 366 days", text);
	*ns = (u64)value;
	return 0;
}

int parse_time_or_zero(char *text, u64 *ns, struct pcm_error *error)
{
	const char *unit;

	text = tidy(text);
	unit = text + strspn(text, "0.");
	*ns = 0;
	if (*text == '0' && unit_ns(unit + strspn(unit, SPACES)))
		return 0;
	return parse_time(text, ns, error);
}

/* Bytes, or K, M or G of 1024 each */
int parse_size(char *text, u64 *bytes, struct pcm_error *error)
{
	static const char prefixes[] = "kmg";
	const char *prefix;
	char *unit;
	double value;

	text = tidy(text);
	value = strtod(text, &unit);
	if (unit == text || unit != text + strspn(text, DIGITS ".") ||
	    !matches("*( )?([kmg]?(i))?(b)", unit))
		return pcm_fail(error, "'%.64s' is not a size such as 64M or 1.5G", text);
	unit += strspn(unit, " ");
	prefix = *unit ? strchr(prefixes, *unit) : NULL;
	value *= prefix ? (double)BIT_ULL(10 * (prefix - prefixes + 1)) : 1;
	if (value < (double)BIT_ULL(20) || value > (double)BIT_ULL(40))
		return pcm_fail(error, "%.64s is not from 1M to 1024G", text);
	*bytes = (u64)value;
	return 0;
}

static unsigned int edit_distance(const char *a, const char *b)
{
	unsigned int row[LONGEST + 1], length = strnlen(b, LONGEST), i, j;

	for (j = 0; j <= length; j++)
		row[j] = j;
	for (i = 0; i < LONGEST && a[i]; i++) {
		unsigned int diagonal = row[0]++;

		for (j = 1; j <= length; j++) {
			unsigned int replace = diagonal + (a[i] != b[j - 1]);

			diagonal = row[j];
			row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

/* Keeps @name if it is among the nearest so far. */
void suggest(struct suggestions *near, const char *name)
{
	unsigned int distance = edit_distance(near->typed, name), i;
	size_t length = strnlen(near->typed, LONGEST);

	if (length >= 3 && strstr(name, near->typed))
		distance = MIN(distance, 2);
	if (distance > MAX(2, length / 2))
		return;

	i = near->count;
	if (i < ARRAY_SIZE(near->names))
		near->count++;
	else if (distance >= near->distances[--i])
		return;
	for (; i && distance < near->distances[i - 1]; i--) {
		near->distances[i] = near->distances[i - 1];
		near->names[i] = near->names[i - 1];
	}
	near->distances[i] = distance;
	near->names[i] = name;
}

/* @remedy is for when no name is near. Returns -1. */
int fail_unknown(const struct suggestions *near, const char *what,
		 const char *remedy, struct pcm_error *error)
{
	unsigned int i;

	pcm_set_error(error, "unknown %s '%.64s'; %s", what, near->typed,
		      near->count ? "did you mean" : remedy);
	for (i = 0; i < near->count; i++)
		pcm_set_error(error, "%s %s%s%s", error->text,
			      i ? "or " : "", near->names[i],
			      i + 1 == near->count ? "?" : "");
	return -1;
}
