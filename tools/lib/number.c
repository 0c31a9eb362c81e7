// SPDX-License-Identifier: GPL-2.0
/*
 * Prints fixed-point numbers. pcmdump spends much of its time here, so digits
 * come three at a time from a table.
 */
#include "number.h"

#define BILLION		1000000000U

#define TEN(p)		p "0", p "1", p "2", p "3", p "4", \
			p "5", p "6", p "7", p "8", p "9"
#define HUNDRED(p)	TEN(p "0"), TEN(p "1"), TEN(p "2"), TEN(p "3"), \
			TEN(p "4"), TEN(p "5"), TEN(p "6"), TEN(p "7"), \
			TEN(p "8"), TEN(p "9")

static const char triples[1000][4] = {
	HUNDRED("0"), HUNDRED("1"), HUNDRED("2"), HUNDRED("3"), HUNDRED("4"),
	HUNDRED("5"), HUNDRED("6"), HUNDRED("7"), HUNDRED("8"), HUNDRED("9"),
};

/* Leaves out the first @skip digits. Writes four bytes all the same. */
static __always_inline char *put_triple(char *text, u32 value, u32 skip)
{
	memcpy(text, (const char *)triples + 4 * (size_t)value + skip, 4);
	return text + 3 - skip;
}

static __always_inline char *put_leading(char *text, u32 value)
{
	return put_triple(text, value, (value < 100) + (value < 10));
}

static __always_inline char *put_short(char *text, u32 value)
{
	if (value < 1000)
		return put_leading(text, value);
	if (value < 1000000) {
		text = put_leading(text, value / 1000);
	} else {
		text = put_leading(text, value / 1000000);
		text = put_triple(text, value / 1000 % 1000, 0);
	}
	return put_triple(text, value % 1000, 0);
}

static noinline char *put_padded(char *text, u32 value, unsigned int width)
{
	unsigned int i;

	for (i = width; i--; value /= 10)
		text[i] = (char)('0' + value % 10);
	return text + width;
}

static noinline char *put_long(char *text, pcm_u128 value)
{
	pcm_u128 upper = pcm_divide(value, BILLION);

	text = upper < BILLION ? put_short(text, upper) :
					put_long(text, upper);
	return put_padded(text, value - upper * BILLION, 9);
}

/**
 * pcm_format() - print a fixed-point number, whatever the locale
 * @buf: PCM_NUMBER_MAX bytes
 * @value: the number
 * @decimals: the digits to round to after the point, at most 9
 *
 * Return: the length of the text, which is NUL-terminated.
 */
unsigned int pcm_format(char *buf, pcm_u128 value, unsigned int decimals)
{
	static const u32 ten_to_the[] = {
		1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
		BILLION,
	};
	pcm_u128 whole = value >> PCM_FRACTION_BITS;
	u64 fraction = (u64)(u32)value * ten_to_the[decimals];
	char *text;

	fraction += BIT_ULL(PCM_FRACTION_BITS - 1);
	fraction >>= PCM_FRACTION_BITS;
	if (fraction == ten_to_the[decimals]) {
		fraction = 0;
		whole++;
	}

	text = whole < BILLION ? put_short(buf, whole) : put_long(buf, whole);
	if (decimals) {
		*text++ = '.';
		text = decimals == 3 ? put_triple(text, fraction, 0) :
				       put_padded(text, fraction, decimals);
	}
	*text = '\0';
	return text - buf;
}
