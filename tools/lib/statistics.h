/* SPDX-License-Identifier: GPL-2.0 */
/* Means and spreads, and how far two means can be told apart. */
#ifndef PCM_STATISTICS_H
#define PCM_STATISTICS_H

/* Starts as zeros. @squares is the sum of the squared distances from the mean. */
struct pcm_moments {
	double count;
	double mean;
	double squares;
	double min;
	double max;
};

void pcm_moments_add(struct pcm_moments *moments, double value);
struct pcm_moments pcm_moments_of_series(const double *values, unsigned int count);
double pcm_moments_deviation(const struct pcm_moments *moments);
double pcm_student_quantile(double confidence, unsigned int freedom);
double pcm_difference_margin(const struct pcm_moments *a, const struct pcm_moments *b,
			     double confidence);

#endif /* PCM_STATISTICS_H */
