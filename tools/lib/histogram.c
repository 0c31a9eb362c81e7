// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "histogram.h"

/* A bucket's middle is within 0.5 % of all that it holds. */
#define GROWTH		1.01
#define SMALLEST	(1 / 1e12)
#define LARGEST		1e24
#define SPARE		16	/* buckets that are added beyond a new one */

static int cover(struct pcm_buckets *buckets, int index)
{
	int end = buckets->first + buckets->count;
	int first = buckets->count && index >= buckets->first ? buckets->first : index - SPARE;
	int count = (buckets->count && index < end ? end : index + SPARE) - first;
	double *weights = calloc(count, sizeof(*weights));

	if (!weights)
		return -1;
	if (buckets->count)
		memcpy(weights + (buckets->first - first), buckets->weights,
		       buckets->count * sizeof(*weights));
	free(buckets->weights);
	*buckets = (struct pcm_buckets){ first, count, weights };
	return 0;
}

/* @weight is above 0. Returns -1 if out of memory. */
int pcm_histogram_add(struct pcm_histogram *histogram, double value, double weight)
{
	struct pcm_buckets *buckets = value < 0 ? &histogram->negative : &histogram->positive;
	int index;

	histogram->min = histogram->weight ? MIN(histogram->min, value) : value;
	histogram->max = histogram->weight ? MAX(histogram->max, value) : value;
	histogram->weight += weight;
	histogram->weighted_sum += weight * value;
	if (fabs(value) < SMALLEST) {
		histogram->weight_of_zero += weight;
		return 0;
	}
	index = (int)floor(log(MIN(fabs(value), LARGEST)) / log(GROWTH));
	if ((index < buckets->first || index >= buckets->first + buckets->count) &&
	    cover(buckets, index))
		return -1;
	buckets->weights[index - buckets->first] += weight;
	return 0;
}

static double middle_of(const struct pcm_buckets *buckets, int i)
{
	return pow(GROWTH, buckets->first + i) * 2 * GROWTH / (GROWTH + 1);
}

static double find(const struct pcm_histogram *histogram, double left)
{
	for (int i = histogram->negative.count - 1; i >= 0; i--) {
		left -= histogram->negative.weights[i];
		if (left <= 0)
			return -middle_of(&histogram->negative, i);
	}
	left -= histogram->weight_of_zero;
	if (left <= 0)
		return 0;
	for (int i = 0; i < histogram->positive.count; i++) {
		left -= histogram->positive.weights[i];
		if (left <= 0)
			return middle_of(&histogram->positive, i);
	}
	return histogram->max;
}

/* The lowest value that has @share of the weight at or below it; @share is above 0. */
double pcm_histogram_quantile(const struct pcm_histogram *histogram, double share)
{
	return fmin(fmax(find(histogram, share * histogram->weight), histogram->min),
		    histogram->max);
}

void pcm_histogram_free(struct pcm_histogram *histogram)
{
	free(histogram->positive.weights);
	free(histogram->negative.weights);
}
