/* SPDX-License-Identifier: GPL-2.0 */
/* What is to be drawn, and the drawing of it. */
#ifndef PCMPLOT_PICTURE_H
#define PCMPLOT_PICTURE_H

#include "curve.h"
#include "print.h"

#define MAX_PANELS	16
#define MAX_LINES	16	/* in a panel; more are a heat map */
#define MAX_CURVES	1024	/* in all panels */
#define MAX_BANDS	200
#define LABEL_MAX	(PCM_MAX_MARK_NAME * 4 + 1)

struct line {
	char name[sizeof(((struct pcm_instance_record *)0)->name)];
	struct curve *curve;
};

/* One metric. Its values are multiplied by @scale. */
struct panel {
	char label[LABEL_MAX];
	double scale;
	struct line lines[MAX_CURVES];
	unsigned int nr_lines;
};

/* A phase; or, with no length, the moment of a trigger. @name is printable. */
struct band {
	double start_s;
	double end_s;
	char name[LABEL_MAX];
};

/**
 * struct picture - the whole of it
 * @title: any bytes, or NULL
 * @is_png: and not SVG
 * @is_heat_map: even if a panel has few lines
 * @panels: those with no line are left out
 * @bands: across all panels
 * @nr_bands: entries in @bands
 * @origin_s: the time of tick 0, which may be before @start_s
 * @tick_s: the length of one
 * @start_s: of the axis
 * @end_s: likewise
 */
struct picture {
	const char *title;
	bool is_png;
	bool is_heat_map;
	struct panel panels[MAX_PANELS];
	struct band bands[MAX_BANDS];
	unsigned int nr_bands;
	double origin_s;
	double tick_s;
	double start_s;
	double end_s;
};

/* collect.c: fills @picture in. Returns the exit status, or exits. */
int collect(struct picture *picture, struct options *options, const char *name,
	    const struct metric_names *instances);

/* script.c */
void write_script(FILE *file, const struct picture *picture);

#endif /* PCMPLOT_PICTURE_H */
