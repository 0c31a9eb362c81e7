// SPDX-License-Identifier: GPL-2.0
/* One metric on all CPUs, socket by socket, in the largest cells that fit. */
#include <math.h>
#include <string.h>

#include "must.h"
#include "screen.h"

#define SOCKET_WIDTH	8
#define LABEL_WIDTH	(SOCKET_WIDTH + 5)	/* with the number of the line's first CPU */
#define NAME_WIDTH	8
#define MAX_NAMED_CPUS	32	/* more numbers than that hide the picture */

/**
 * struct shape - how CPUs are drawn
 * @bars: how many characters of a cell are its bar
 * @named: a cell also has the name and the value
 * @block: cells between two spaces
 * @fold: CPUs in a cell, which shows the highest of them
 */
struct shape {
	int bars;
	bool named;
	int block;
	int fold;
};

/**
 * struct map - the CPUs, as they are drawn
 * @view: with the frame and the metric
 * @cpus: by socket, and then by number
 * @nr_cpus: entries in @cpus
 * @by_socket: each socket starts a line
 * @shape: of the cells
 * @metric: that is shown
 * @full: the value of a full bar
 */
struct map {
	const struct view *view;
	struct row *cpus;
	int nr_cpus;
	bool by_socket;
	struct shape shape;
	int metric;
	double full;
};

static u32 socket_of(const struct row *cpu)
{
	return cpu->instance->about.socket;
}

static u64 place_of(const struct row *cpu)
{
	return (u64)socket_of(cpu) << 32 | cpu->instance->about.index;
}

static int compare_places(const void *left, const void *right)
{
	return (place_of(left) > place_of(right)) - (place_of(left) < place_of(right));
}

/* How many CPUs from @first on belong together */
static int run_length(const struct map *map, int first)
{
	int end = first + 1;

	while (end < map->nr_cpus &&
	       (!map->by_socket || socket_of(&map->cpus[end]) == socket_of(&map->cpus[first])))
		end++;
	return end - first;
}

static int cell_width(const struct shape *shape)
{
	return shape->bars + (shape->named ? NAME_WIDTH + VALUE_WIDTH : 0);
}

/* The lines of a run are filled evenly, in whole blocks. */
static int cpus_per_line(const struct shape *shape, int nr_cpus)
{
	int room = COLS - (shape->named ? SOCKET_WIDTH : LABEL_WIDTH);
	int most = MAX(room / (shape->block * cell_width(shape) + 1), 1);
	int per_block = shape->block * shape->fold, nr_blocks = howmany(nr_cpus, per_block);

	return howmany(nr_blocks, howmany(nr_blocks, most)) * per_block;
}

static int count_lines(const struct map *map)
{
	int lines = 1, length;

	for (int first = 0; first < map->nr_cpus; first += length) {
		length = run_length(map, first);
		lines += howmany(length, cpus_per_line(&map->shape, length));
	}
	return lines;
}

/* Large cells must fit in @liked lines. CPUs share cells only if @most are too few. */
static void choose_shape(struct map *map, int liked, int most)
{
	static const struct shape shapes[] = {
		{ .bars = 2, .named = true, .block = 1, .fold = 1 },
		{ .bars = 3, .block = 4, .fold = 1 },
		{ .bars = 2, .block = 8, .fold = 1 },
		{ .bars = 1, .block = 8, .fold = 1 },
	};

	map->by_socket = true;
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		map->shape = shapes[i];
		if (count_lines(map) <= liked &&
		    (!map->shape.named || map->nr_cpus <= MAX_NAMED_CPUS))
			return;
	}
	map->shape.fold = map->nr_cpus;
	map->by_socket = count_lines(map) <= most;
	for (map->shape.fold = 1; count_lines(map) > most;)
		map->shape.fold++;
}

static void map_begin(struct map *map, const struct view *view, int liked, int most)
{
	const struct row_kind *cpus = &view->feed->history.kinds[PCM_KIND_CPU];

	*map = (struct map){
		.view = view,
		.cpus = must(calloc(cpus->nr_rows, sizeof(*map->cpus))),
		.nr_cpus = (int)cpus->nr_rows,
		.metric = view_metric(view, PCM_KIND_CPU),
	};
	memcpy(map->cpus, cpus->rows, cpus->nr_rows * sizeof(*map->cpus));
	qsort(map->cpus, cpus->nr_rows, sizeof(*map->cpus), compare_places);
	choose_shape(map, liked, most);
}

/* Returns 0 if there is nothing to map. @most is at least 2. */
int heat_map_height(const struct view *view, int liked, int most)
{
	struct map map;
	int height;

	if (view_metric(view, PCM_KIND_CPU) < 0)
		return 0;
	map_begin(&map, view, liked, most);
	height = count_lines(&map);
	free(map.cpus);
	return height;
}

/* With the statuses of them all */
static struct value highest(const struct map *map, int first, int count)
{
	int frame = view_frame(map->view);
	struct value best = {};

	for (int i = first; i < first + count; i++) {
		struct value value = history_value(&map->view->feed->history, frame,
						   &map->cpus[i], map->metric);

		best.status |= value.status;
		best.known |= value.known;
		best.number = fmaxf(best.number, value.number);
	}
	return best;
}

static int draw_cell(const struct map *map, int y, int x, int first, int count)
{
	struct value value = highest(map, first, count);

	if (map->shape.named)
		x = paint(y, x, STYLE_PLAIN, "%*.*s ", NAME_WIDTH - 1, NAME_WIDTH - 1,
			  map->cpus[first].name);
	for (int i = 0; i < map->shape.bars; i++)
		x = paint_bar(y, x, value, map->full, true);
	if (map->shape.named)
		x = paint_value(y, x, VALUE_WIDTH, STYLE_PLAIN,
				map->view->feed->history.metrics[map->metric], value);
	return x;
}

static void draw_line(const struct map *map, int y, int first, int count)
{
	const struct shape *shape = &map->shape;
	int x = SOCKET_WIDTH;

	if (!shape->named)
		x = paint(y, x, STYLE_FAINT, "%*u", LABEL_WIDTH - SOCKET_WIDTH,
			  map->cpus[first].instance->about.index);
	for (int i = 0; i < count; i += shape->fold)
		x = draw_cell(map, y, x + !(i % (shape->block * shape->fold)), first + i,
			      MIN(shape->fold, count - i));
}

/* A bar has no room for a mark, so the title says if any is an estimate. */
static void draw_title(const struct map *map, int y, struct value top)
{
	const struct pcm_metric *metric = map->view->feed->history.metrics[map->metric];
	char title[2 * HEADING_MAX], fold[32] = "", full[VALUE_MAX];
	int x;

	if (map->shape.fold > 1)
		snprintf(fold, sizeof(fold), ", highest of %d", map->shape.fold);
	snprintf(title, sizeof(title), "%d CPU%s: %s%s%s", map->nr_cpus,
		 map->nr_cpus == 1 ? "" : "s", metric->name, fold,
		 top.status & BIT(PCM_STATUS_ESTIMATED) ? ", estimated" : "");
	x = paint_title(y, title);
	if (!top.known)
		return;
	format_number(full, metric, map->full);
	x = paint(y, MAX(x, COLS - NR_LEVELS - (int)strlen(full) - 4), STYLE_PLAIN, " 0 ");
	for (int level = 0; level < NR_LEVELS; level++)
		x = paint_bar(y, x, (struct value){ (float)level, .known = true }, NR_LEVELS, true);
	paint(y, x, STYLE_PLAIN, " %s", full);
}

void draw_heat_map(const struct view *view, struct area area)
{
	int y = area.top, length;
	struct value top;
	struct map map;

	map_begin(&map, view, area.height, area.height);
	top = highest(&map, 0, map.nr_cpus);
	map.full = natural_limit(view->feed->history.metrics[map.metric]) ?: top.number;
	draw_title(&map, y++, top);
	for (int first = 0; first < map.nr_cpus; first += length) {
		int per_line;

		length = run_length(&map, first);
		per_line = cpus_per_line(&map.shape, length);
		for (int i = 0; i < length; i += per_line, y++) {
			if (!i || !map.by_socket)
				paint(y, 0, STYLE_PLAIN, "socket%u",
				      socket_of(&map.cpus[first + i]));
			draw_line(&map, y, first + i, MIN(per_line, length - i));
		}
	}
	free(map.cpus);
}
