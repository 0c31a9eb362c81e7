// SPDX-License-Identifier: GPL-2.0
#include "linux.h"

char *linux_path(enum tree tree, const char *file)
{
	const char *name = tree == LINUX_6_12 ? "LINUX_SOURCE" : "NEWEST_SOURCE";

	if (!g_getenv(name))
		g_error("%s is not set", name);
	return g_build_filename(g_getenv(name), file, NULL);
}

const char *linux_text(enum tree tree, const char *file)
{
	static GData *texts;
	char *path = linux_path(tree, file);
	char *text = g_datalist_get_data(&texts, path);

	if (!text && !g_file_get_contents(path, &text, NULL, NULL))
		g_error("cannot read %s", path);
	g_datalist_set_data(&texts, path, text);
	g_free(path);
	return text;
}

const char *grep(const char *text, const char *format, ...)
{
	g_autofree char *pattern = NULL, *group = NULL;
	va_list args;

	g_autoptr(GMatchInfo) match = NULL;
	g_autoptr(GRegex) regex = NULL;

	va_start(args, format);
	pattern = g_strdup_vprintf(format, args);
	va_end(args);
	regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	if (text && g_regex_match(regex, text, 0, &match))
		group = g_match_info_fetch(match, 1);
	return g_intern_string(group);
}
