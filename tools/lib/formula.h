/* SPDX-License-Identifier: GPL-2.0 */
/* Users' own formulas: NAME=EXPRESSION. muParser does the arithmetic. */
#ifndef PCM_FORMULA_H
#define PCM_FORMULA_H

#include "error.h"
#include "metrics.h"

#define FORMULA_NAME_MAX	32	/* without the NUL, like the next */
#define FORMULA_TEXT_MAX	1024
#define FORMULA_MAX_DEPTH	32	/* of parentheses */
#define FORMULA_MAX_OPERANDS	64
#define MAX_FORMULAS		64

enum operand_source {
	OPERAND_COLUMN,
	OPERAND_WINDOW_S,
	OPERAND_WINDOW_NS,
};

/**
 * struct operand - a name in an expression
 * @text: in lower case; or as typed, if it stood between braces
 * @position: of its first use in the expression, from 1
 * @is_event: it stood between braces
 * @source: where its value comes from
 * @column: for the caller to set: among the values of a row
 * @value: for the caller to set before each evaluation
 */
struct operand {
	char *text;
	unsigned int position;
	bool is_event;
	enum operand_source source;
	unsigned int column;
	double value;
};

/**
 * struct formula - a compiled one
 * @metric: stands for it among the columns; no instance has it
 * @name: that of @metric
 * @parser: muParser's
 * @nr_operands: entries in @operands
 * @operands: each name once
 */
struct formula {
	struct pcm_metric metric;
	char name[FORMULA_NAME_MAX + 1];
	void *parser;
	unsigned int nr_operands;
	struct operand operands[FORMULA_MAX_OPERANDS];
};

#define for_each_operand(operand, formula)				\
	for ((operand) = (formula)->operands;				\
	     (operand) < (formula)->operands + (formula)->nr_operands; (operand)++)

struct formula *formula_parse(const char *text, struct pcm_error *error);
bool formula_eval(const struct formula *formula, double *result);
void formula_free(struct formula *formula);

#endif /* PCM_FORMULA_H */
