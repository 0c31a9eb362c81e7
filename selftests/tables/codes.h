/* SPDX-License-Identifier: GPL-2.0 */
/* Finds what an event's code should be: in its CPU's list, or by unlisted.h. */
#ifndef CODES_H
#define CODES_H

#include "lists.h"

enum evidence {
	NOT_FOUND,
	UNCHECKED,	/* unlisted.h admits that no source is on hand */
	BORROWED,	/* the code is that of a related model */
	CONFIRMED,
};

/* The list's own entry */
bool find_listed(const char *list, const char *pmu, const char *name,
		 struct code *code);
/* Goes by the term's name and quantity, never by its code. */
enum evidence find_code(const char *list, const char *pmu,
			const struct pcm_term *term, struct code *code);
/* Of each entry of unlisted.h that find_code() has not needed so far */
void complain_of_unused_sources(void);

#endif /* CODES_H */
