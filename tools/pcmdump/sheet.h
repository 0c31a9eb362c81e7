/* SPDX-License-Identifier: GPL-2.0 */
/* A few columns of text and numbers, as a table, as CSV, or as a JSON object a line. */
#ifndef PCMDUMP_SHEET_H
#define PCMDUMP_SHEET_H

#include "print.h"

#define SHEET_COLUMNS	12

/**
 * struct sheet - the caller sets the fields up to @format
 * @headings: up to the first NULL
 * @file: to write to
 * @format: table, csv or json
 * @cells: private from here on: of the line so far
 * @is_number: for each of them
 * @nr_cells: how many
 * @table: libsmartcols'
 */
struct sheet {
	const char *headings[SHEET_COLUMNS + 1];
	FILE *file;
	const struct format *format;
	char *cells[SHEET_COLUMNS];
	bool is_number[SHEET_COLUMNS];
	unsigned int nr_cells;
	struct libscols_table *table;
};

void sheet_check_format(const struct format *format, const char *what);

/* A line ends with its last cell. @text is printable; a @number that is not finite is absent. */
void sheet_begin(struct sheet *sheet);
void sheet_text(struct sheet *sheet, const char *text);
void sheet_number(struct sheet *sheet, double number);
void sheet_end(struct sheet *sheet);

#endif /* PCMDUMP_SHEET_H */
