/* SPDX-License-Identifier: GPL-2.0 */
/* Percentiles of any number of values, in buckets that are each 1 % wider than the last. */
#ifndef PCM_HISTOGRAM_H
#define PCM_HISTOGRAM_H

/* The buckets from the lowest to the highest that has been used */
struct pcm_buckets {
	int first;
	int count;
	double *weights;
};

/* Starts as zeros. Sizes below 1e-12 count as 0, and those above 1e24 as that. */
struct pcm_histogram {
	double weight;
	double weighted_sum;
	double min;
	double max;
	double weight_of_zero;
	struct pcm_buckets positive;
	struct pcm_buckets negative;
};

int pcm_histogram_add(struct pcm_histogram *histogram, double value, double weight);
double pcm_histogram_quantile(const struct pcm_histogram *histogram, double share);
void pcm_histogram_free(struct pcm_histogram *histogram);

#endif /* PCM_HISTOGRAM_H */
