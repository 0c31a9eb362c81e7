// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "statistics.h"

/* More would hardly narrow an interval. */
#define MAX_FREEDOM	200
/* Values that a series counts for; with fewer, chance could hide a change of any size. */
#define LEAST_WORTH	4

void pcm_moments_add(struct pcm_moments *moments, double value)
{
	double distance = value - moments->mean;

	moments->min = moments->count ? fmin(moments->min, value) : value;
	moments->max = moments->count ? fmax(moments->max, value) : value;
	moments->mean += distance / ++moments->count;
	moments->squares += distance * (value - moments->mean);
}

/*
 * Values that resemble their neighbours say less than as many independent ones. They
 * count for as many as an AR(1) process is worth, after Kendall's correction of the
 * estimate of its coefficient.
 */
struct pcm_moments pcm_moments_of_series(const double *values, unsigned int count)
{
	struct pcm_moments moments = {};
	double likeness = 0, worth;

	for (unsigned int i = 0; i < count; i++)
		pcm_moments_add(&moments, values[i]);
	if (count <= LEAST_WORTH || !moments.squares)
		return moments;
	for (unsigned int i = 1; i < count; i++)
		likeness += (values[i] - moments.mean) * (values[i - 1] - moments.mean);
	likeness /= moments.squares;
	likeness = fmax(likeness + (1 + 4 * likeness) / count, 0);
	worth = fmax(count * (1 - likeness) / (1 + likeness), LEAST_WORTH);
	moments.squares *= worth / count;
	moments.count = worth;
	return moments;
}

/* Of a sample; NAN with fewer than two values */
double pcm_moments_deviation(const struct pcm_moments *moments)
{
	return moments->count < 2 ? NAN : sqrt(moments->squares / (moments->count - 1));
}

/* The chance that |t| < sqrt(@freedom) * tan(@angle); Abramowitz and Stegun, 26.7.3 and 4 */
static double chance_within(double angle, unsigned int freedom)
{
	double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;

	for (unsigned int power = freedom % 2; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	return freedom % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

/* Two-sided; @freedom is at least 1. */
double pcm_student_quantile(double confidence, unsigned int freedom)
{
	double low = 0, high = M_PI_2;

	for (int i = 0; i < 50; i++) {
		double angle = (low + high) / 2;

		*(chance_within(angle, freedom) < confidence ? &low : &high) = angle;
	}
	return sqrt(freedom) * tan(high);
}

/*
 * Half the width of Welch's interval for the difference of the means, with the
 * degrees of freedom rounded down. NAN if either side has fewer than two values.
 */
double pcm_difference_margin(const struct pcm_moments *a, const struct pcm_moments *b,
			     double confidence)
{
	double of_a = pow(pcm_moments_deviation(a), 2) / a->count;
	double of_b = pow(pcm_moments_deviation(b), 2) / b->count;
	double variance = of_a + of_b, freedom;

	if (!(variance > 0) || isinf(variance))
		return variance;
	freedom = 1 / (pow(of_a / variance, 2) / (a->count - 1) +
		       pow(of_b / variance, 2) / (b->count - 1));
	return sqrt(variance) *
	       pcm_student_quantile(confidence, (unsigned int)fmin(freedom + 1 / 1e9, MAX_FREEDOM));
}
