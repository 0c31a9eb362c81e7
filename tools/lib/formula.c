// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <muParserDLL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formula.h"
#include "words.h"

#define LETTERS		"abcdefghijklmnopqrstuvwxyz"
#define NAME_LETTERS	LETTERS "0123456789_"
/* perf's names have dots. */
#define OPERAND_LETTERS	NAME_LETTERS "."
#define OPERATORS	"+-*/^<>&|?:"

/* Of muParser's codes, which its C header leaves out */
enum {
	MU_UNEXPECTED_END	= 2,
	MU_MISSING_PARENTHESIS	= 11,
	MU_TOO_MANY_ARGUMENTS	= 14,
	MU_TOO_FEW_ARGUMENTS	= 15,
};

/**
 * struct scan - one pass over an expression, which finds its operands
 * @formula: gets them
 * @typed: the expression
 * @plain: for muParser, with everything at the same position
 * @depth: parentheses that are open
 * @error: what is wrong
 */
struct scan {
	struct formula *formula;
	const char *typed;
	char plain[FORMULA_TEXT_MAX + 1];
	unsigned int depth;
	struct pcm_error *error;
};

static int fail_at(const struct scan *scan, size_t at, const char *what)
{
	if (!scan->typed[at])
		return pcm_fail(scan->error, "at character %zu, the end: %s", at + 1, what);
	return pcm_fail(scan->error, "at character %zu ('%.20s'): %s", at + 1,
			scan->typed + at, what);
}

static struct operand *add_operand(struct scan *scan, size_t at, const char *text,
				   size_t length, bool is_event)
{
	struct formula *formula = scan->formula;
	struct operand *operand;

	for_each_operand(operand, formula)
		if (operand->is_event == is_event && strlen(operand->text) == length &&
		    !strncmp(operand->text, text, length))
			return operand;
	if (formula->nr_operands == FORMULA_MAX_OPERANDS) {
		fail_at(scan, at, "over the limit of 64 operands");
		return NULL;
	}
	*operand = (struct operand){
		.text = strndup(text, length), .position = at + 1, .is_event = is_event,
	};
	if (!operand->text) {
		pcm_set_error(scan->error, "out of memory");
		return NULL;
	}
	formula->nr_operands++;
	return operand;
}

/* These return the length of what they have taken, or -1. */

/* muParser gets "_N" and spaces in its place. */
static long take_event(struct scan *scan, size_t at)
{
	size_t length = strcspn(scan->typed + at, "}");
	struct operand *operand;
	char name[8];

	if (!scan->typed[at + length])
		return fail_at(scan, at, "the closing } is missing");
	if (length < 2)
		return fail_at(scan, at, "an event must stand between the braces");
	operand = add_operand(scan, at, scan->typed + at + 1, length - 1, true);
	if (!operand)
		return -1;
	snprintf(name, sizeof(name), "_%u", (u8)(operand - scan->formula->operands));
	memset(scan->plain + at, ' ', length + 1);
	memcpy(scan->plain + at, name, strlen(name));
	mupDefineVar(scan->formula->parser, name, &operand->value);
	return (long)length + 1;
}

/* A number, a function or an operand */
static long take_word(struct scan *scan, size_t at)
{
	const char *word = scan->plain + at;
	size_t length = strspn(word, OPERAND_LETTERS);
	size_t spaces = strspn(word + length, " ");
	struct operand *operand;

	if (*word == '_')
		return fail_at(scan, at, "a name begins with a letter");
	if (!isalpha((unsigned char)*word))
		return (long)length;
	if (word[length + spaces] == '(') {
		/* muParser takes no space after a function's name. */
		scan->plain[at + length + spaces] = ' ';
		scan->plain[at + length] = '(';
		return (long)length;
	}

	operand = add_operand(scan, at, word, length, false);
	if (!operand)
		return -1;
	if (!strcmp(operand->text, "window_s"))
		operand->source = OPERAND_WINDOW_S;
	if (!strcmp(operand->text, "window_ns"))
		operand->source = OPERAND_WINDOW_NS;
	mupDefineVar(scan->formula->parser, operand->text, &operand->value);
	return mupError(scan->formula->parser) ? fail_at(scan, at, "the name is too long") :
						 (long)length;
}

/* muParser has assignments, strings and lists, which have no place here. */
static long take_sign(struct scan *scan, size_t at)
{
	const char *sign = scan->plain + at;

	if (strchr("<>!=", *sign) && sign[1] == '=')
		return 2;
	if (*sign == '(' && ++scan->depth > FORMULA_MAX_DEPTH)
		return fail_at(scan, at, "parentheses are nested over 32 deep");
	if (*sign == ')' && !scan->depth--)
		return fail_at(scan, at, "it closes nothing");
	if (*sign == ',' && !scan->depth)
		return fail_at(scan, at,
			       "write decimals with a point, and one formula for each -m");
	return strchr(OPERATORS "(), ", *sign) ? 1 : fail_at(scan, at, "not an operator");
}

static int fail_as_muparser(const struct scan *scan)
{
	void *parser = scan->formula->parser;
	size_t at = mupGetErrorPos(parser), length = strlen(scan->typed);
	const char *token = mupGetErrorToken(parser);

	switch (mupGetErrorCode(parser)) {
	case MU_UNEXPECTED_END:
		return fail_at(scan, length, "something is missing");
	case MU_MISSING_PARENTHESIS:
		return fail_at(scan, length, "a ) is missing");
	case MU_TOO_MANY_ARGUMENTS:
	case MU_TOO_FEW_ARGUMENTS:
		return fail_at(scan, at < length ? at : length,
			       "the function takes another number of arguments");
	}
	/* It gives the start of some tokens, and the end of others. */
	if (at > length)
		at = length;
	if (strncmp(scan->plain + at, token, strlen(token)) != 0 && at >= strlen(token) &&
	    !strncmp(scan->plain + at - strlen(token), token, strlen(token)))
		at -= strlen(token);
	return fail_at(scan, at, at < length ? "this cannot stand here" :
					       "something is missing");
}

static int compile(struct scan *scan)
{
	void *parser = scan->formula->parser;
	size_t at;
	long taken;

	for (at = 0; scan->typed[at]; at++)
		scan->plain[at] = (char)(strchr(SPACES, scan->typed[at]) ? ' ' :
					 tolower((unsigned char)scan->typed[at]));
	mupDefineNameChars(parser, OPERAND_LETTERS);
	for (at = 0; scan->plain[at]; at += taken) {
		if (scan->plain[at] == '{')
			taken = take_event(scan, at);
		else if (strchr(OPERAND_LETTERS, scan->plain[at]))
			taken = take_word(scan, at);
		else
			taken = take_sign(scan, at);
		if (taken < 0)
			return -1;
	}
	mupSetExpr(parser, scan->plain);
	mupEval(parser);
	return mupError(parser) ? fail_as_muparser(scan) : 0;
}

static int parse(struct formula *formula, char *text, struct pcm_error *error)
{
	const char *name = tidy(strsep(&text, "="));
	struct scan scan = { .formula = formula, .error = error };

	if (!text)
		return pcm_fail(error, "the form is NAME=EXPRESSION");
	if (!isalpha((unsigned char)*name) || name[strspn(name, NAME_LETTERS)] ||
	    strlen(name) > FORMULA_NAME_MAX)
		return pcm_fail(error,
				"a name is a letter and up to %u more letters, digits or underscores",
				FORMULA_NAME_MAX - 1);
	memcpy(formula->name, name, strlen(name));
	formula->metric = (struct pcm_metric){
		.name = formula->name, .unit = "", .help = "A formula of the user's",
		.group = PCM_NR_GROUPS, .formula = PCM_RATIO, .decimals = 3,
	};
	scan.typed = trim(text);
	if (!compile(&scan))
		return 0;
	return pcm_fail(error, "%s: %s", formula->name, error->text);
}

/* Returns NULL, with the reason in @error, if @text is refused. */
struct formula *formula_parse(const char *text, struct pcm_error *error)
{
	char copy[FORMULA_TEXT_MAX + 1];
	struct formula *formula;

	if (strnlen(text, sizeof(copy)) == sizeof(copy)) {
		pcm_set_error(error, "a formula of over %u characters", FORMULA_TEXT_MAX);
		return NULL;
	}
	formula = calloc(1, sizeof(*formula));
	if (!formula) {
		pcm_set_error(error, "out of memory");
		return NULL;
	}
	formula->parser = mupCreate(muBASETYPE_FLOAT);
	if (!parse(formula, memcpy(copy, text, strlen(text) + 1), error))
		return formula;
	pcm_make_printable(error->text);
	formula_free(formula);
	return NULL;
}

/* Returns false if any step has no value, even if the last has: 1 / (1 / 0). */
bool formula_eval(const struct formula *formula, double *result)
{
	feclearexcept(FE_ALL_EXCEPT);
	*result = mupEval(formula->parser);
	return isfinite(*result) && !fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
}

void formula_free(struct formula *formula)
{
	struct operand *operand;

	for_each_operand(operand, formula)
		free(operand->text);
	mupRelease(formula->parser);
	free(formula);
}
