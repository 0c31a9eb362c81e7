/* SPDX-License-Identifier: GPL-2.0 */
/* Single words that users type, and the known ones nearest to an unknown one. */
#ifndef PCM_WORDS_H
#define PCM_WORDS_H

#include <fnmatch.h>
#include <string.h>

#include "error.h"
#include "metrics.h"

#define SPACES		" \t\r\n"

/* With the shell's extended patterns */
static inline bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH);
}

static inline bool is_glob(const char *text)
{
	return strpbrk(text, "*?[");
}

/* These rewrite @text. */
char *trim(char *text);
char *tidy(char *text);
int parse_number(char *text, u64 *number, struct pcm_error *error);
int parse_time(char *text, u64 *ns, struct pcm_error *error);
int parse_time_or_zero(char *text, u64 *ns, struct pcm_error *error);
int parse_size(char *text, u64 *bytes, struct pcm_error *error);

struct suggestions {
	const char *typed;
	unsigned int count;
	unsigned int distances[3];
	const char *names[3];
};

void suggest(struct suggestions *near, const char *name);
int fail_unknown(const struct suggestions *near, const char *what,
		 const char *remedy, struct pcm_error *error);

#endif /* PCM_WORDS_H */
