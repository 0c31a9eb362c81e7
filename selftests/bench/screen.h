/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_SCREEN_H
#define BENCH_SCREEN_H

void screen_open(void);
void screen_resize(int columns, int lines);

#endif
