// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "trigger.h"
#include "words.h"

#define FORM	"write INSTANCE/METRIC < NUMBER [for TIME], or with >, in quotes"

/* A number may have a prefix, as in the table: 20G. There is none for a thousandth. */
static int parse_threshold(char **text, double *number, struct pcm_error *error)
{
	static const char prefixes[] = "kmgt";
	const char *start = *text + strspn(*text, SPACES), *prefix;

	*number = strtod(start, text);
	if (*text == start)
		return pcm_fail(error, "a number must follow < or >; " FORM);
	if (**text == ',')
		return pcm_fail(error, "write decimals with a point, and no thousands separator");
	prefix = **text ? strchr(prefixes, **text) : NULL;
	if (prefix && strchr(SPACES, (*text)[1])) {
		*number *= pow(1000, (double)(prefix - prefixes + 1));
		++*text;
	}
	return isfinite(*number) ? 0 : pcm_fail(error, "the number is not finite");
}

static int parse_condition(struct pcm_trigger *trigger, char *text, struct pcm_error *error)
{
	if (*text == '=')
		return pcm_fail(error, "there are only < and >");
	if (parse_threshold(&text, &trigger->threshold, error))
		return -1;
	text = trim(text);
	if (!*text)
		return 0;
	if (strncmp(text, "for", strlen("for")) != 0)
		return pcm_fail(error, "'%.32s' follows the number, which has no unit; " FORM,
				text);
	return parse_time(text + strlen("for"), &trigger->for_ns, error);
}

/* This rewrites @text. */
int pcm_trigger_parse(struct pcm_trigger *trigger, char *text, struct pcm_error *error)
{
	char *sign, *slash;

	text = tidy(text);
	if (strlen(text) > PCM_TRIGGER_MAX)
		return pcm_fail(error, "over the limit of %d characters", PCM_TRIGGER_MAX);
	for (char *space = text; (space = strpbrk(space, SPACES));)
		*space++ = ' ';
	pcm_make_printable(text);
	*trigger = (struct pcm_trigger){};
	stpcpy(trigger->text, text);

	sign = strpbrk(text, "<>");
	slash = strchr(text, '/');
	if (!sign || !slash || slash > sign)
		return pcm_fail(error, "'%.64s' is no rule; " FORM, text);
	trigger->above = *sign == '>';
	*sign = '\0';
	*slash = '\0';
	stpcpy(trigger->instances, trim(text));
	stpcpy(trigger->metric, trim(slash + 1));
	if (!*trigger->instances || !*trigger->metric || is_glob(trigger->metric))
		return pcm_fail(error, "a rule names instances and one metric; " FORM);
	return parse_condition(trigger, sign + 1, error);
}

bool pcm_trigger_is_about(const struct pcm_trigger *trigger, const struct pcm_instance *instance)
{
	return !fnmatch(trigger->instances, instance->about.name, 0);
}

static bool is_met(const struct pcm_trigger *trigger, const struct pcm_rows *rows,
		   const struct pcm_row *row)
{
	const struct pcm_result *result = &row->values[trigger->column];
	double value;

	if (!result->known || result->status & ~BIT(PCM_STATUS_ESTIMATED))
		return false;
	value = pcm_value_of(rows, row, trigger->column);
	return trigger->above ? value > trigger->threshold : value < trigger->threshold;
}

static int add_episodes(struct pcm_trigger *trigger, unsigned int count)
{
	struct pcm_episode *grown = reallocarray(trigger->episodes, count, sizeof(*grown));

	if (!grown)
		return -1;
	trigger->episodes = grown;
	while (trigger->nr_episodes < count)
		grown[trigger->nr_episodes++] = (struct pcm_episode){};
	return 0;
}

/* Windows are a little off the grid, so four of 250 us must pass for 1 ms. */
static bool is_long_enough(const struct pcm_trigger *trigger, const struct pcm_rows *rows, u64 ns)
{
	return ns + MAX(rows->stream->header.interval_ns, rows->merge_ns) / 2 >= trigger->for_ns;
}

/* After each pcm_rows_take() that took any. Returns -1 if out of memory. */
int pcm_trigger_test(struct pcm_trigger *trigger, const struct pcm_rows *rows,
		     void (*fire)(const struct pcm_firing *firing, void *data), void *data)
{
	const struct pcm_row *row;

	if (trigger->nr_episodes < rows->stream->nr_instances &&
	    add_episodes(trigger, rows->stream->nr_instances))
		return -1;
	pcm_for_each_row(row, rows) {
		u32 id = row->instance->about.head.instance;
		struct pcm_episode *episode = &trigger->episodes[id];

		if (!episode->known)
			episode->matches = pcm_trigger_is_about(trigger, row->instance);
		episode->known = true;
		if (!episode->matches || !row->taken ||
		    row->values[trigger->column].status == BIT(PCM_STATUS_PENDING))
			continue;
		if (!is_met(trigger, rows, row)) {
			episode->lasted_ns = 0;
			episode->fired = false;
			continue;
		}
		episode->lasted_ns += row->window_ns;
		if (episode->fired || !is_long_enough(trigger, rows, episode->lasted_ns))
			continue;
		episode->fired = true;
		fire(&(struct pcm_firing){ trigger, row, row->end_ns - episode->lasted_ns }, data);
	}
	return 0;
}

void pcm_trigger_free(struct pcm_trigger *trigger)
{
	free(trigger->episodes);
	trigger->episodes = NULL;
	trigger->nr_episodes = 0;
}
