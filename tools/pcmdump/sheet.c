// SPDX-License-Identifier: GPL-2.0
#include <libsmartcols.h>
#include <math.h>

#include "jsonout.h"
#include "sheet.h"

/* Exits unless a sheet can have it. */
void sheet_check_format(const struct format *format, const char *what)
{
	if (format != &format_table && format != &format_csv && format != &format_json)
		errx(EXIT_USAGE, "--format: %s has only table, csv and json", what);
}

void sheet_begin(struct sheet *sheet)
{
	if (sheet->format == &format_table) {
		sheet->table = must(scols_new_table());
		scols_table_set_stream(sheet->table, sheet->file);
		scols_table_set_termforce(sheet->table, SCOLS_TERMFORCE_NEVER);
		scols_table_enable_noencoding(sheet->table, true);
	}
	for (const char **heading = sheet->headings; *heading; heading++)
		if (sheet->format == &format_csv)
			fprintf(sheet->file, "%s%c", *heading, heading[1] ? ',' : '\n');
}

static void write_table_line(struct sheet *sheet)
{
	struct libscols_line *line;

	for (size_t i = scols_table_get_ncols(sheet->table); i < sheet->nr_cells; i++)
		must(scols_table_new_column(sheet->table, sheet->headings[i], 0,
					    sheet->is_number[i] ? SCOLS_FL_RIGHT : 0));
	line = must(scols_table_new_line(sheet->table, NULL));
	for (unsigned int i = 0; i < sheet->nr_cells; i++)
		if (scols_line_set_data(line, i, *sheet->cells[i] || !sheet->is_number[i] ?
					sheet->cells[i] : "-"))
			must(NULL);
}

static void write_csv_line(const struct sheet *sheet)
{
	for (unsigned int i = 0; i < sheet->nr_cells; i++) {
		char *quoted = must(malloc(2 * strlen(sheet->cells[i]) + sizeof("'\"\"")));

		*put_csv_text(quoted, sheet->cells[i]) = '\0';
		fprintf(sheet->file, "%s%c", sheet->is_number[i] ? sheet->cells[i] : quoted,
			i + 1 < sheet->nr_cells ? ',' : '\n');
		free(quoted);
	}
}

static void write_json_line(const struct sheet *sheet)
{
	struct json_object *object = must(json_object_new_object());

	for (unsigned int i = 0; i < sheet->nr_cells; i++)
		(sheet->is_number[i] ? add_decimal : add_string)(object, sheet->headings[i],
								 sheet->cells[i]);
	write_object(object, sheet->file);
	fputc('\n', sheet->file);
}

static void add_cell(struct sheet *sheet, const char *text, bool is_number)
{
	sheet->is_number[sheet->nr_cells] = is_number;
	sheet->cells[sheet->nr_cells++] = must(strdup(text));
	if (sheet->headings[sheet->nr_cells])
		return;
	if (sheet->table)
		write_table_line(sheet);
	else if (sheet->format == &format_csv)
		write_csv_line(sheet);
	else
		write_json_line(sheet);
	while (sheet->nr_cells)
		free(sheet->cells[--sheet->nr_cells]);
}

void sheet_text(struct sheet *sheet, const char *text)
{
	add_cell(sheet, text, false);
}

void sheet_number(struct sheet *sheet, double number)
{
	char text[PCM_NUMBER_MAX] = "";

	if (isfinite(number) && sheet->table)
		*put_real(text, number) = '\0';
	else if (isfinite(number))
		put_double(text, number);
	add_cell(sheet, text, true);
}

void sheet_end(struct sheet *sheet)
{
	if (sheet->table && !scols_table_is_empty(sheet->table))
		scols_print_table(sheet->table);
	scols_unref_table(sheet->table);
}
