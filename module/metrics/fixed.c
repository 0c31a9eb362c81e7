// SPDX-License-Identifier: GPL-2.0
#include "fixed.h"

#define TEN_TO_THE_18	1000000000000000000ULL

pcm_u128 pcm_per_second(pcm_u128 amount, u64 window_ns)
{
	return window_ns ? pcm_divide(amount * PCM_NS_PER_SEC, window_ns) : 0;
}

static unsigned int bits_beyond_64(pcm_u128 value)
{
	u64 high = value >> 64;

	return high ? 64 - __builtin_clzll(high) : 0;
}

/*
 * @factor * @numerator / @denominator in fixed point. The operands have the
 * same scale, whichever it is; @denominator is not 0; @factor is below 2^32.
 */
pcm_u128 pcm_ratio(pcm_u128 numerator, pcm_u128 denominator, u64 factor)
{
	unsigned int shift = bits_beyond_64(numerator | denominator);
	u64 divisor = denominator >> shift;

	numerator = (pcm_u128)(u64)(numerator >> shift) * factor;
	return pcm_divide(numerator << PCM_FRACTION_BITS, divisor ?: 1);
}

/* Writes @value backwards from @end, padded with zeroes to @width digits. */
static char *put_digits(char *end, u64 value, unsigned int width)
{
	const char *padded = end - width;

	do {
		*--end = (char)('0' + value % 10);
		value /= 10;
	} while (value || end > padded);
	return end;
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
		1000000000,
	};
	char text[PCM_NUMBER_MAX], *end = text + sizeof(text), *start = end;
	pcm_u128 whole = value >> PCM_FRACTION_BITS;
	u64 fraction = (u64)(u32)value * ten_to_the[decimals];
	unsigned int length = 0;

	fraction += BIT_ULL(PCM_FRACTION_BITS - 1);
	fraction >>= PCM_FRACTION_BITS;
	if (fraction == ten_to_the[decimals]) {
		fraction = 0;
		whole++;
	}
	if (decimals) {
		start = put_digits(start, fraction, decimals);
		*--start = '.';
	}
	if (whole >> 64) {
		pcm_u128 upper = pcm_divide(whole, TEN_TO_THE_18);

		start = put_digits(start, whole - upper * TEN_TO_THE_18, 18);
		whole = upper;
	}
	start = put_digits(start, whole, 1);

	while (start < end)
		buf[length++] = *start++;
	buf[length] = '\0';
	return length;
}
