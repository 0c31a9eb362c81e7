// SPDX-License-Identifier: GPL-2.0
/* Wraps, fixed point and formatting, against GMP's exact integers. */
#include <kselftest_harness.h>

#include <gmp.h>

#include "number.h"
#include "random.h"

#define ROUNDS	100000

static mpz_t want, got, other;

static void __attribute__((constructor)) make_integers(void)
{
	mpz_inits(want, got, other, NULL);
}

static mpz_ptr set(mpz_t integer, pcm_u128 value)
{
	mpz_import(integer, 1, 1, sizeof(value), 0, 0, &value);
	return integer;
}

TEST(wrapped_deltas_add_up_to_the_count)
{
	static const unsigned int widths[] = { 32, 40, 44, 48, 64 };

	for (unsigned int i = 0; i < ARRAY_SIZE(widths); i++) {
		u64 mask = ~0ULL >> (64 - widths[i]), before = mask - 1;
		pcm_u128 start = before, count = start, sum = 0;

		for (int round = 0; round < ROUNDS; round++) {
			u64 after;

			count += random_bits(widths[i]);
			/* The bits above a counter may hold anything. */
			after = ((u64)count & mask) | (random_u64() & ~mask);
			sum += pcm_wrapped_delta(before, after, mask);
			before = after;
		}
		EXPECT_TRUE(sum == count - start);
		EXPECT_LT(100, (u64)(count >> widths[i]));
	}
}

TEST(division_is_exact)
{
	for (int round = 0; round < ROUNDS; round++) {
		pcm_u128 dividend = random_bits(128);
		u64 divisor = (u64)random_bits(64) ?: 1;

		mpz_tdiv_q_ui(want, set(want, dividend), divisor);
		ASSERT_EQ(0, mpz_cmp(want, set(got, pcm_divide(dividend, divisor))));
	}
}

TEST(scales_are_exact_to_the_last_bit)
{
	for (int round = 0; round < ROUNDS; round++) {
		s32 mul = (s32)(u32)random_bits(32);
		u32 div = (u32)random_bits(32) ?: 1;

		mpz_set_si(want, mul);
		mpz_mul_2exp(want, want, 32);
		mpz_tdiv_q_ui(want, want, div);
		ASSERT_EQ(0, mpz_cmp_si(want, pcm_scale(mul, div)));
	}
	/* No RAPL unit is rounded at all. */
	for (int unit = 0; unit < 32; unit++)
		EXPECT_EQ(1LL << 32, pcm_scale(1, 1U << unit) << unit);
}

/* Up to 2^64 whole units in a window, which is 2^96 in fixed point */
TEST(rates_are_exact)
{
	for (int round = 0; round < ROUNDS; round++) {
		pcm_u128 amount = random_bits(96);
		u64 window_ns = (u64)random_bits(64) ?: 1;

		mpz_mul_ui(want, set(want, amount), 1000000000);
		mpz_tdiv_q_ui(want, want, window_ns);
		set(got, pcm_per_second(amount, window_ns));
		ASSERT_EQ(0, mpz_cmp(want, got));
	}
	EXPECT_TRUE(pcm_per_second(12345, 0) == 0);
}

/* For ratios up to 2^24, right to one part in 2^38 or else to the last bit */
TEST(ratios_keep_their_precision)
{
	static const u64 factors[] = { 1, 100, 1000, 0xffffffff };

	for (int round = 0; round < ROUNDS; round++) {
		pcm_u128 numerator = random_bits(128);
		pcm_u128 denominator = random_bits(128) | numerator >> 23 ?: 1;
		u64 factor = factors[round % ARRAY_SIZE(factors)];

		mpz_mul_ui(want, set(want, numerator), factor);
		mpz_mul_2exp(want, want, 32);
		mpz_tdiv_q(want, want, set(other, denominator));
		set(got, pcm_ratio(numerator, denominator, factor));

		mpz_sub(got, got, want);
		mpz_tdiv_q_2exp(want, want, 38);
		mpz_add_ui(want, want, 1 + (factor >> 30));
		ASSERT_GE(0, mpz_cmpabs(got, want));
	}
}

TEST(no_ratio_faults)
{
	for (int round = 0; round < ROUNDS; round++) {
		pcm_u128 large = random_bits(128) | (pcm_u128)1 << 64;
		pcm_u128 small = random_bits(32) ?: 1;

		ASSERT_TRUE(pcm_ratio(large, small, 1) >> 32 > 1);
		ASSERT_TRUE(pcm_ratio(small, large, 1) <= 1);
	}
}

static void format_with_gmp(char *text, pcm_u128 value, int decimals)
{
	mpz_ui_pow_ui(other, 10, decimals);
	mpz_mul(want, set(want, value), other);
	mpz_add_ui(want, want, 1UL << 31);
	mpz_tdiv_q_2exp(want, want, 32);
	mpz_tdiv_qr(want, got, want, other);
	mpz_get_str(text, 10, want);
	if (decimals)
		sprintf(text + strlen(text), ".%0*lu", decimals, mpz_get_ui(got));
}

TEST(numbers_are_rounded_to_the_nearest)
{
	char text[PCM_NUMBER_MAX], expected[100];

	for (int round = 0; round < ROUNDS; round++) {
		pcm_u128 value = random_bits(128);
		int decimals = (int)random_between(0, 9);
		unsigned int length = pcm_format(text, value, decimals);

		format_with_gmp(expected, value, decimals);
		ASSERT_STREQ(expected, text);
		ASSERT_EQ(strlen(expected), length);
		ASSERT_LT(length, sizeof(text));
	}
}

TEST(numbers_look_as_documented)
{
	char text[PCM_NUMBER_MAX];

	pcm_format(text, 3ULL << 31, 3);
	EXPECT_STREQ("1.500", text);
	pcm_format(text, 0, 0);
	EXPECT_STREQ("0", text);
	pcm_format(text, (10ULL << 32) - 1, 3);
	EXPECT_STREQ("10.000", text);
	pcm_format(text, (pcm_u128)10000000000 * 10000000000 << 32, 0);
	EXPECT_STREQ("100000000000000000000", text);
}

TEST_HARNESS_MAIN
