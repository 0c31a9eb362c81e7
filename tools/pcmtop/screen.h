/* SPDX-License-Identifier: GPL-2.0 */
/* The screen, and the panels that it is made of. Each panel starts with its title. */
#ifndef PCMTOP_SCREEN_H
#define PCMTOP_SCREEN_H

#include "paint.h"
#include "view.h"

#define TREND_MIN	5
#define TREND_MAX	32

void draw_screen(struct view *view);

/* The panels need a frame to show. */
void draw_findings(const struct view *view, struct area area);
void draw_sockets(const struct view *view, struct area area);
int heat_map_height(const struct view *view, int liked, int most);
void draw_heat_map(const struct view *view, struct area area);
void draw_table(struct view *view, struct area area);
void draw_findings_page(struct view *view, struct area area);
void draw_help_page(struct view *view, struct area area);

#endif /* PCMTOP_SCREEN_H */
