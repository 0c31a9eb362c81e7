// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include "expect.h"

#define MAX_COLUMNS	256
#define MAX_ROWS	1024

enum { TIME, INSTANCE, WINDOW, STATUS, FIRST_METRIC };

/* What is known of one instance */
struct row {
	char *instance;
	struct cell *cells[MAX_COLUMNS];
	unsigned int seen;
	bool coarse;
};

struct table {
	struct expectation *all;
	char *names[MAX_COLUMNS];
	unsigned int nr_columns, monotonic;
	struct row *rows;
	unsigned int nr_rows, turn;
	int64_t interval, skew;
	unsigned int stride;	/* every value is compared this often */
};

static unsigned int split(char *line, char *fields[MAX_COLUMNS])
{
	unsigned int count = 0;

	*strchrnul(line, '\n') = '\0';
	while (line && count < MAX_COLUMNS)
		fields[count++] = strsep(&line, ",");
	return count;
}

/* Instances come in the same order each time, so the search starts there. */
static struct row *find_row(struct table *table, const char *instance)
{
	struct row *row;

	for (unsigned int i = 0; i < table->nr_rows; i++) {
		row = &table->rows[++table->turn % table->nr_rows];
		if (!strcmp(row->instance, instance))
			return row;
	}
	if (table->nr_rows == MAX_ROWS)
		errx(1, "too many instances");
	row = &table->rows[table->nr_rows++];
	row->instance = strdup(instance);
	for (unsigned int i = FIRST_METRIC; i < table->monotonic; i++) {
		struct cell *cell;

		cell = expect_find(table->all, instance, table->names[i]);
		row->coarse |= cell && cell->flags & CELL_COARSE;
		row->cells[i] = cell;
	}
	return row;
}

static void judge_row(struct table *table, struct row *row, char **fields,
		      bool whole)
{
	int64_t window = atoll(fields[WINDOW]);
	int64_t end = atoll(fields[table->monotonic]);
	const struct span span = { end - window, end, table->skew / 2,
				   table->skew / 2 };

	if (llabs(window - table->interval) > table->skew && row->seen > 1)
		expect_fault(table->all, "%s has a window of %s ns",
			     row->instance, fields[WINDOW]);
	if (whole && expect_find(table->all, row->instance, NULL))
		judge_status(table->all, row->instance, fields[STATUS], window);

	for (unsigned int i = FIRST_METRIC; i < table->monotonic; i++) {
		struct cell *cell = row->cells[i];

		if (!cell && *fields[i])
			expect_fault(table->all, "%s/%s is not expected",
				     row->instance, table->names[i]);
		if (cell && (whole || cell->flags & CELL_COARSE))
			judge_window(table->all, cell,
				     *fields[i] ? atof(fields[i]) : NAN, &span,
				     table->interval);
	}
}

static void read_row(struct table *table, char *line)
{
	char *fields[MAX_COLUMNS] = {}, name[64] = "";
	const char *instance = strchrnul(line, ',');
	struct row *row;
	bool whole;

	if (*instance)
		memccpy(name, instance + 1, ',', sizeof(name) - 1);
	*strchrnul(name, ',') = '\0';
	row = find_row(table, name);
	whole = row->seen++ % table->stride == 0;
	if (!whole && !row->coarse)
		return;
	if (split(line, fields) == table->nr_columns && fields[WINDOW] &&
	    fields[table->monotonic])
		judge_row(table, row, fields, whole);
	else
		expect_fault(table->all, "a row of %s is ragged", name);
}

unsigned int csv_untrue(struct expectation *all, const char *path,
			int64_t interval, unsigned int windows)
{
	static const char start[] = "time_s,instance,window_ns,status,";
	struct table table = { all, .interval = interval };
	char *header = NULL, *line = NULL;
	FILE *file = fopen(path, "re");
	size_t header_size, size;

	table.rows = calloc(MAX_ROWS, sizeof(*table.rows));
	if (!file || !table.rows || getline(&header, &header_size, file) < 0 ||
	    strncmp(header, start, strlen(start)) != 0)
		errx(1, "%s is not pcmdump's CSV", path);
	table.nr_columns = split(header, table.names);
	while (strcmp(table.names[table.monotonic], "monotonic_ns") != 0)
		if (++table.monotonic == table.nr_columns)
			errx(1, "%s has no timestamps", path);
	table.skew = expect_skew();
	table.stride = SEC / interval / windows ?: 1;

	while (getline(&line, &size, file) > 0)
		read_row(&table, line);

	while (table.nr_rows)
		free(table.rows[--table.nr_rows].instance);
	free(table.rows);
	free(header);
	free(line);
	fclose(file);
	return judge_verdict(all, "pcmdump", interval, windows);
}
