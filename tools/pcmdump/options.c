// SPDX-License-Identifier: GPL-2.0
/* The value of each option. pcmplot has some of them too. */
#include "names.h"
#include "print.h"

static int parse_format(char *text, struct options *options,
			struct pcm_error *error)
{
	static const struct format *const formats[] = {
		&format_table, &format_csv, &format_json, &format_prometheus,
		&format_trace,
	};
	const char *names[sizeof(formats) / sizeof(void *)];
	int i;

	for (i = 0; i < (int)ARRAY_SIZE(names); i++)
		names[i] = formats[i]->name;
	i = parse_choice(text, "format", names, ARRAY_SIZE(names), error);
	if (i < 0)
		return -1;
	options->format = formats[i];
	return 0;
}

static int add_trigger(char *text, struct options *options, struct pcm_error *error)
{
	if (options->nr_triggers == PCM_MAX_TRIGGERS)
		return pcm_fail(error, "over the limit of %d rules", PCM_MAX_TRIGGERS);
	if (!options->triggers)
		options->triggers = must(calloc(PCM_MAX_TRIGGERS, sizeof(*options->triggers)));
	return pcm_trigger_parse(&options->triggers[options->nr_triggers++], text, error);
}

static int parse_budget(char *text, unsigned int *budget, struct pcm_error *error)
{
	u64 percent;

	text = tidy(text);
	if (matches("*%", text))
		text[strlen(text) - 1] = '\0';
	if (parse_count(text, &percent, error) || percent < PCM_DEFAULT_BUDGET ||
	    percent > PCM_MAX_BUDGET)
		return pcm_fail(error, "it must be a whole percentage from %d to %d",
				PCM_DEFAULT_BUDGET, PCM_MAX_BUDGET);
	*budget = (unsigned int)percent;
	return 0;
}

int parse_option(int letter, char *text, struct options *options, struct pcm_error *error)
{
	switch (letter) {
	case 'B':
		return parse_time_or_zero(text, &options->from_ns, error);
	case 'E':
		return parse_time(text, &options->to_ns, error);
	case 'r':
		return parse_count(text, &options->nr_runs, error);
	case 'Q':
		options->stats = true;
		return 0;
	case 'K':
		return parse_time(text, &options->keep_ns, error);
	case 'Z':
		return parse_size(text, &options->keep_size, error);
	case 'A':
		options->has_after = true;
		return parse_time_or_zero(text, &options->after_ns, error);
	case 'W':
		options->has_holdoff = true;
		return parse_time_or_zero(text, &options->holdoff_ns, error);
	case 'M':
		return parse_count(text, &options->max_files, error);
	case 'I':
		return add_trigger(text, options, error);
	case 'i':
		return parse_time(text, &options->interval_ns, error);
	case 'd':
		return parse_time(text, &options->duration_ns, error);
	case 'n':
		return parse_count(text, &options->count, error);
	case 'g':
		return parse_groups(text, &options->groups, error);
	case 'e':
		return parse_events(text, local_pmus(), &options->events, error);
	case 'm':
		return add_formula(text, options, error);
	case 'X':
		options->exact = true;
		return 0;
	case 'U':
		return parse_budget(text, &options->budget, error);
	case 'C':
		return parse_cpus(text, &options->cpus, error);
	case 'P':
		return parse_kinds(text, &options->kinds, &options->by, &options->phases, error);
	case 'G':
		return pcm_select_cgroup(&options->selection, text, error);
	case 'p':
		return pcm_select_pids(&options->selection, text, error);
	case 'D':
		return pcm_select_depth(&options->selection, text, error);
	case 'O':
		options->selection.descendants = true;
		return 0;
	case 'R':
		options->sort = tidy(text);
		return *options->sort ? 0 : pcm_fail(error, "the name is empty");
	case 'N':
		return parse_count(text, &options->top, error);
	case 'S':
		return parse_metrics(text, &options->shown, error);
	case 'F':
		return parse_format(text, options, error);
	case 'T':
		options->timestamps = true;
		return 0;
	default:
		options->output = text;
		return *text ? 0 : pcm_fail(error, "the file name is empty");
	}
}

/* Exits if --from and --to leave nothing. */
void check_range(const struct options *options)
{
	if (options->to_ns && options->to_ns <= options->from_ns)
		errx(EXIT_USAGE, "--to must be later than --from");
}
