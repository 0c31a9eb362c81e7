// SPDX-License-Identifier: GPL-2.0
/* Writes a picture as a script for gnuplot, with its data in it. */
#include <iconv.h>
#include <math.h>
#include <sys/param.h>

#include "picture.h"

/* Pixels */
#define WIDTH		1000
#define LEFT		100
#define RIGHT		90
#define TOP		55
#define BOTTOM		60
#define GAP		18
#define LINES_HEIGHT	152
#define MAP_HEIGHT	304
#define KEYS_IN_A_ROW	4
#define KEY_HEIGHT	18

#define MAP_LABELS	16
#define TITLE_MAX	1000	/* characters */

static const char *const colours[MAX_LINES] = {
	"0072b2", "d55e00", "009e73", "cc79a7", "e69f00", "56b4e9", "000000", "999999",
	"332288", "882255", "117733", "aa4499", "999933", "44aa99", "661100", "6699cc",
};

static const char *const band_colours[] = { "fdf0d5", "e3f0fa", "e4f4e4", "f6e4f0" };

/* Turns @size bytes at @from into the other encoding, less what that lacks. Returns the size. */
static size_t convert(const char *target, void *to, size_t room, const char *source,
		      const void *from, size_t size)
{
	iconv_t converter = iconv_open(target, source);
	char *in = (char *)from, *out = to;

	if ((intptr_t)converter == -1)
		err(EXIT_FAILURE, "cannot recode the title");
	iconv(converter, &in, &size, &out, &room);
	iconv_close(converter);
	return out - (char *)to;
}

/*
 * In single quotes gnuplot substitutes nothing. It escapes only a part of what XML
 * needs, but leaves a character that is given by its number as it is.
 */
static void write_text(FILE *file, const struct picture *picture, const char *text)
{
	fputc('\'', file);
	for (; *text; text++) {
		if (!picture->is_png && strchr("&>", *text))
			fprintf(file, "&#x%x;", *text);
		else if (*text == '\'')
			fputs("''", file);
		else
			fputc((u8)*text < ' ' || *text == 0x7f ? ' ' : *text, file);
	}
	fputc('\'', file);
}

/* Only valid UTF-8 survives the way through UTF-32. */
static void write_title(FILE *file, const struct picture *picture)
{
	const char *title = picture->title;
	char valid[4 * TITLE_MAX + 1] = "";
	u32 wide[TITLE_MAX];
	size_t size;

	size = convert("UTF-32LE//IGNORE", wide, sizeof(wide), "UTF-8", title, strlen(title));
	if (convert("UTF-8", valid, sizeof(valid) - 1, "UTF-32LE", wide, size) < strlen(title))
		warnx("--title: what is not UTF-8, or beyond %d characters, is left out",
		      TITLE_MAX);
	for (size_t i = 0; i < size / sizeof(*wide); i++)
		if (wide[i] == 0xfffe || wide[i] == 0xffff)
			wide[i] = ' ';
	valid[convert("UTF-8", valid, sizeof(valid) - 1, "UTF-32LE", wide, size)] = '\0';
	write_text(file, picture, valid);
}

static bool is_map(const struct picture *picture, const struct panel *panel)
{
	return picture->is_heat_map || panel->nr_lines > MAX_LINES;
}

static double time_of(const struct picture *picture, const struct curve *curve, unsigned int bin)
{
	double seconds = picture->origin_s + ldexp(bin, (int)curve->shift) * picture->tick_s;

	return bin ? fmin(seconds, picture->end_s) : picture->start_s;
}

static double mean_of(const struct bin *bin)
{
	return bin->ticks ? bin->weighted / (double)bin->ticks : NAN;
}

/* Each bin is a level line across its time, and a hole breaks the line. */
static void write_line(FILE *file, const struct picture *picture, const struct curve *curve,
		       double scale)
{
	for (unsigned int i = 0; i < curve_nr_bins(curve); i++) {
		const struct bin *bin = &curve->bins[i];

		for (unsigned int edge = i; bin->ticks && edge <= i + 1; edge++)
			fprintf(file, "%.9g %.6g %.6g %.6g\n", time_of(picture, curve, edge),
				scale * mean_of(bin), scale * bin->min, scale * bin->max);
		if (!bin->ticks && i && bin[-1].ticks)
			fputc('\n', file);
	}
}

static void plot_lines(FILE *file, const struct picture *picture, const struct panel *panel)
{
	const struct line *lines = panel->lines;
	double least = 0, most = 0;
	unsigned int i;

	for (i = 0; i < panel->nr_lines; i++) {
		fprintf(file, "$line%u << END\n", i);
		write_line(file, picture, lines[i].curve, panel->scale);
		fputs("END\n", file);
		for (unsigned int bin = 0; bin < MAX_BINS; bin++) {
			least = fmin(least, lines[i].curve->bins[bin].min * panel->scale);
			most = fmax(most, lines[i].curve->bins[bin].max * panel->scale);
		}
	}
	fprintf(file, "set ytics autofreq; set yrange [%.6g:%.6g]\nplot ", 1.05 * least,
		most > least ? 1.05 * most : 1);
	for (i = 0; i < panel->nr_lines; i++)
		if (lines[i].curve->shift)
			fprintf(file,
				"$line%u using 1:3:4 with filledcurves fillcolor rgb '#%s' fillstyle transparent solid 0.3 noborder notitle, ",
				i, colours[i]);
	for (i = 0; i < panel->nr_lines; i++)
		fprintf(file,
			"$line%u using 1:2 with lines linewidth 1.3 linecolor rgb '#%s' title '%s'%s",
			i, colours[i], lines[i].name, i + 1 < panel->nr_lines ? ", " : "\n");
}

/* An image needs two cells each way, so each has four. They are means; a hole is white. */
static void plot_map(FILE *file, const struct picture *picture, const struct panel *panel)
{
	const struct curve *first = panel->lines[0].curve;
	unsigned int step = (panel->nr_lines + MAP_LABELS - 1) / MAP_LABELS, i;
	unsigned int across = curve_nr_bins(first) > 1 ? 1 : 2, down = panel->nr_lines > 1 ? 1 : 2;
	double width = ldexp(picture->tick_s, (int)first->shift) / across, most = 0, least = 0;

	fputs("$map << END\n", file);
	for (i = 0; i < down * panel->nr_lines; i++) {
		for (unsigned int x = 0; x < across * curve_nr_bins(first); x++) {
			const struct curve *curve = panel->lines[i / down].curve;
			double mean = panel->scale * mean_of(&curve->bins[x / across]);

			least = fmin(least, mean);
			most = fmax(most, mean);
			fprintf(file, isnan(mean) ? "NaN " : "%.4g ", mean);
		}
		fputc('\n', file);
	}
	fprintf(file, "END\nset cbrange [%.6g:%.6g]; set yrange [%u:0]; set ytics (", least,
		most > least ? most : 1, panel->nr_lines);
	for (i = 0; i < panel->nr_lines; i += step)
		fprintf(file, "%s'%s' %u.5", i ? ", " : "", panel->lines[i].name, i);
	fprintf(file,
		")\nplot $map matrix using (%.9g + ($1 + 0.5) * %.9g):(($2 + 0.5) / %u):3 with image notitle\n",
		picture->origin_s, width, down);
}

static unsigned int first_of_its_name(const struct picture *picture, const struct band *band)
{
	unsigned int i = 0;

	while (strcmp(picture->bands[i].name, band->name) != 0)
		i++;
	return i;
}

/* A name is written once, above the first panel. Lines at the edges show on a map too. */
static void write_bands(FILE *file, const struct picture *picture)
{
	unsigned int colour_of[MAX_BANDS], nr_names = 0;

	for (unsigned int i = 0; i < picture->nr_bands; i++) {
		const struct band *band = &picture->bands[i];
		double start = fmax(band->start_s, picture->start_s);
		double end = fmin(band->end_s, picture->end_s);
		unsigned int first = first_of_its_name(picture, band);

		colour_of[i] = first == i ? nr_names++ : colour_of[first];
		if (start > end)
			continue;
		fprintf(file,
			"set object rect from %.9g, graph 0 to %.9g, graph 1 behind fillcolor rgb '#%s' fillstyle solid noborder\n",
			start, end, band_colours[colour_of[i] % ARRAY_SIZE(band_colours)]);
		fprintf(file,
			"set arrow from %.9g, graph 0 to %.9g, graph 1 nohead front linecolor rgb '#808080' dashtype 3\n",
			start, start);
		if (first != i)
			continue;
		fputs("set label ", file);
		write_text(file, picture, band->name);
		fprintf(file, " at %.9g, graph 1 offset 0.3, %s front font ',10'\n", start,
			colour_of[i] % 2 ? "1.3" : "0.5");
	}
}

/* A panel has a key if its lines are not those of the one above it. */
static int key_height(const struct picture *picture, const struct panel *panel,
		      const struct panel *above)
{
	bool same = above && !is_map(picture, above) && above->nr_lines == panel->nr_lines;

	for (unsigned int i = 0; same && i < panel->nr_lines; i++)
		same = !strcmp(panel->lines[i].name, above->lines[i].name);
	return same || is_map(picture, panel) ? 0 :
	       KEY_HEIGHT * (int)((panel->nr_lines + KEYS_IN_A_ROW - 1) / KEYS_IN_A_ROW);
}

static void write_opening(FILE *file, const struct picture *picture, int height)
{
	fprintf(file,
		"set encoding utf8\nset terminal %s size %d, %d noenhanced background 'white'\n",
		picture->is_png ? "pngcairo font 'sans,10'" : "svg font 'sans,13'", WIDTH, height);
	fputs(picture->title ? "set multiplot title " : "set multiplot", file);
	if (picture->title)
		write_title(file, picture);
	fprintf(file, "\nset lmargin at screen %f; set rmargin at screen %f\n",
		(double)LEFT / WIDTH, 1 - (double)RIGHT / WIDTH);
	fprintf(file, "set xrange [%.9g:%.9g]\n", picture->start_s,
		fmax(picture->end_s, picture->start_s + 1 / 1e6));
	fputs("set grid linetype 1 linecolor rgb '#e0e0e0' linewidth 0.6\n"
	      "set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')\n"
	      "set border 3; set tics nomirror out scale 0.5\n"
	      "set format x ''; set format y '% h'; set format cb '% h'\n", file);
	write_bands(file, picture);
}

/* Lays the panels out from the top; with no @file, only that. Returns the height they take. */
static int write_panels(FILE *file, const struct picture *picture, double height)
{
	const struct panel *panel, *above = NULL, *last = NULL;
	int y = TOP - GAP;

	for (panel = picture->panels; panel < picture->panels + MAX_PANELS; panel++)
		last = panel->nr_lines ? panel : last;
	for (panel = picture->panels; panel <= last;
	     above = panel->nr_lines ? panel : above, panel++) {
		int key = panel->nr_lines ? key_height(picture, panel, above) : 0;
		int top = y + GAP + key + (!above && picture->nr_bands ? 2 * KEY_HEIGHT : 0);

		if (!panel->nr_lines)
			continue;
		y = top + (is_map(picture, panel) ? MAP_HEIGHT : LINES_HEIGHT);
		if (!file)
			continue;
		fprintf(file,
			"set tmargin at screen %f; set bmargin at screen %f; set ylabel '%s'\n",
			1 - top / height, 1 - y / height, panel->label);
		fprintf(file, "set colorbox user origin %f, %f size %f, %f\n",
			1 - (RIGHT - GAP / 2.0) / WIDTH, 1 - y / height, (double)GAP / WIDTH,
			(y - top) / height);
		fprintf(file, key ? "set key at screen %f, %f horizontal maxcols %d samplen 2\n" :
				    "unset key\n", 1 - (double)RIGHT / WIDTH,
			1 - (above ? top - key - GAP / 3 : TOP - GAP) / height, KEYS_IN_A_ROW);
		if (panel == last)
			fputs("set format x '% h'; set xlabel 'Time (s)'\n", file);
		(is_map(picture, panel) ? plot_map : plot_lines)(file, picture, panel);
		fputs("unset label\n", file);
	}
	return y + BOTTOM;
}

void write_script(FILE *file, const struct picture *picture)
{
	int height = write_panels(NULL, picture, 0);

	write_opening(file, picture, height);
	write_panels(file, picture, height);
	fputs("unset multiplot\n", file);
}
