/* SPDX-License-Identifier: GPL-2.0 */
/* Shorthand over json-c. Keys are not copied. */
#ifndef PCMDUMP_JSONOUT_H
#define PCMDUMP_JSONOUT_H

#include <json.h>
#include <stdio.h>

#include "pcmdump.h"

static inline void add_member(struct json_object *object, const char *key,
			      struct json_object *value)
{
	if (json_object_object_add_ex(object, key, value,
				      JSON_C_OBJECT_ADD_CONSTANT_KEY))
		must(NULL);
}

/* A @text of NULL is null. */
static inline void add_string(struct json_object *object, const char *key,
			      const char *text)
{
	add_member(object, key, text ? must(json_object_new_string(text)) : NULL);
}

static inline void add_integer(struct json_object *object, const char *key,
			       u64 number)
{
	add_member(object, key, must(json_object_new_uint64(number)));
}

/* The digits go out as they are, not through a double. "" is null. */
static inline void add_decimal(struct json_object *object, const char *key,
			       const char *digits)
{
	add_member(object, key,
		   *digits ? must(json_object_new_double_s(0, digits)) : NULL);
}

/* Writes @text as a string, or null for NULL. */
static inline void write_string(const char *text, FILE *file)
{
	struct json_object *string = text ? must(json_object_new_string(text)) : NULL;

	fputs(must((void *)json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE)),
	      file);
	json_object_put(string);
}

/* Writes @object on one line, without the newline, and frees it. */
static inline void write_object(struct json_object *object, FILE *file)
{
	const char *text;

	text = json_object_to_json_string_ext(object,
					      JSON_C_TO_STRING_NOSLASHESCAPE);
	fputs(must((void *)text), file);
	json_object_put(object);
}

#endif /* PCMDUMP_JSONOUT_H */
