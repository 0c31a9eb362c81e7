/* SPDX-License-Identifier: GPL-2.0 */
/* Code that can fail says why, and leaves printing and exiting to its caller. */
#ifndef PCM_ERROR_H
#define PCM_ERROR_H

#define pcm_printf(format, first) __attribute__((__format__(printf, format, first)))

struct pcm_error {
	char text[512];
};

pcm_printf(2, 3) void pcm_set_error(struct pcm_error *error,
				    const char *format, ...);

#define pcm_fail(error, ...)	(pcm_set_error(error, __VA_ARGS__), -1)

void pcm_make_printable(char *text);

#endif /* PCM_ERROR_H */
