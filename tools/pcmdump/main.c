// SPDX-License-Identifier: GPL-2.0
/*
 * The command line. pcmdump never calls setlocale(), so no number that it
 * reads or writes depends on the locale.
 */
#include <getopt.h>
#include <string.h>

#include "names.h"
#include "print.h"
#include "unused.h"
#include "who.h"

static const char help[] =
"Usage: pcmdump [OPTION]...                 a table each interval\n"
"       pcmdump [OPTION]... -- COMMAND...   one summary of a command's run\n"
"       pcmdump watch INSTANCE/METRIC...    lines of name,count,seconds,value\n"
"       pcmdump record -o FILE              save the binary stream\n"
"       pcmdump report FILE                 print a recording, on any machine\n"
"       pcmdump explain [FILE]              what holds the machine back, and why\n"
"       pcmdump check                       what works here, and why not\n"
"       pcmdump list [metrics|groups|events [PATTERN]]\n"
"\n"
"Show the performance, power and bandwidth counters of the pcm kernel module.\n"
"\n"
"  -i, --interval TIME     100us to 1h; with report, merge windows to this\n"
"  -d, --duration TIME     stop after this long; explain samples for 5s\n"
"  -n, --count COUNT       stop after this many samples\n"
"  -g, --groups GROUP,...  core, socket, link, cache, topdown, l3:PROFILE, power,\n"
"                          memory, numa, link-use, io, ddio, branch, tlb or flops\n"
"  -e, --event EVENT,...   raw events, spelled as for perf\n"
"  -m, --metric NAME=EXPR  a formula over metrics, events and window_s\n"
"      --exact             refuse events that do not fit, instead of rotating\n"
"  -C, --cpus LIST         sample only these CPUs, as in 0-3,8 or all:1/2\n"
"      --per KIND,...      cpu, core, socket, total, channel, link, slice, stack,\n"
"                          die, pmu or all; cgroup or process\n"
"  -G, --cgroup PATH       only this cgroup, and those below it\n"
"  -p, --pid PID,...       only these processes\n"
"      --depth N           fold cgroups at this depth\n"
"      --own               count COMMAND and its descendants apart\n"
"      --sort METRIC       order the rows by this, the highest first\n"
"      --top N             only so many rows; the rest goes to 'other'\n"
"      --show METRIC,...   only these metrics; * and ? match several\n"
"      --format FORMAT     table, csv, json, prometheus or trace\n"
"      --timestamps        add monotonic_ns and realtime_ns to csv and json\n"
"  -o, --output FILE       write here; - is standard output\n"
"  -h, --help              show this help\n"
"  -V, --version           show the version\n"
"\n"
"TIME is 250us, 10ms, 0.5s, 2m, or bare seconds.\n"
"\n"
"Examples:\n"
"  pcmdump explain -d 30s --format json\n"
"  pcmdump --per cpu --show ipc,freq_mhz\n"
"  pcmdump --per cgroup --depth 2 --sort l3_misses --top 5\n"
"  pcmdump watch socket0/package_watts -i 500ms -d 10s\n"
"  pcmdump --format json -o run.json -- ./bench\n"
"  pcmdump record -i 250us -d 30s -o f.pcm\n"
"  pcmdump report f.pcm -i 10ms --format csv\n"
"  pcmdump -e cpu/event=0xc0,name=user/u,r412e --per cpu\n"
"  pcmdump -m 'miss=100*{LLC-load-misses}/{LLC-loads}'\n"
"\n"
"The exit status is 0, 1 for a failure, or 2 for bad usage. See pcmdump(1).\n";

static const struct option long_options[] = {
	{ "interval",	required_argument,	NULL, 'i' },
	{ "duration",	required_argument,	NULL, 'd' },
	{ "count",	required_argument,	NULL, 'n' },
	{ "groups",	required_argument,	NULL, 'g' },
	{ "event",	required_argument,	NULL, 'e' },
	{ "metric",	required_argument,	NULL, 'm' },
	{ "exact",	no_argument,		NULL, 'X' },
	{ "cpus",	required_argument,	NULL, 'C' },
	{ "per",	required_argument,	NULL, 'P' },
	{ "cgroup",	required_argument,	NULL, 'G' },
	{ "pid",	required_argument,	NULL, 'p' },
	{ "depth",	required_argument,	NULL, 'D' },
	{ "own",	no_argument,		NULL, 'O' },
	{ "sort",	required_argument,	NULL, 'R' },
	{ "top",	required_argument,	NULL, 'N' },
	{ "show",	required_argument,	NULL, 'S' },
	{ "format",	required_argument,	NULL, 'F' },
	{ "timestamps",	no_argument,		NULL, 'T' },
	{ "output",	required_argument,	NULL, 'o' },
	{ "help",	no_argument,		NULL, 'h' },
	{ "version",	no_argument,		NULL, 'V' },
	{}
};

/* The options that do not add to a list when they are repeated */
#define SINGLE_VALUED	"idnFoDRN"

/* Those that choose and order rows */
#define ROW_OPTIONS	"PGpDRN"

static const struct command {
	const char *name;
	int (*run)(struct options *options);
	const char *takes;	/* the letters of long_options[] */
	unsigned int max_words;
} commands[] = {
	{ "watch",	cmd_watch,	"idnemXCo",	MAX_WORDS },
	{ "record",	cmd_record,	"idngemXCPo" },
	{ "report",	cmd_report,	"idngmSFTo" ROW_OPTIONS, 1 },
	{ "explain",	cmd_explain,	"idCFo",	1 },
	{ "check",	cmd_check,	"" },
	{ "list",	cmd_list,	"e",		MAX_WORDS },
};

static const struct command live = { "pcmdump", cmd_live, "idngemXCSFTo" ROW_OPTIONS };
static const struct command run = {
	"a command's summary", cmd_run, "igemXCSFToO" ROW_OPTIONS
};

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

static int parse_option(int letter, char *text, struct options *options,
			struct pcm_error *error)
{
	switch (letter) {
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
	case 'C':
		return parse_cpus(text, &options->cpus, error);
	case 'P':
		return parse_kinds(text, &options->kinds, &options->by, error);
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

static const char *option_name(int letter)
{
	const struct option *option = long_options;

	while (option->val != letter)
		option++;
	return option->name;
}

/* The first word names the command, and the others are its own. */
static const struct command *take_word(const struct command *command,
				       char *word, struct options *options)
{
	const char *names[ARRAY_SIZE(commands)];
	struct pcm_error error;
	int i;

	if (command != &live) {
		if (options->nr_words == command->max_words)
			errx(EXIT_USAGE, "%s: unexpected argument '%s'",
			     command->name, word);
		options->words[options->nr_words++] = word;
		return command;
	}
	for (i = 0; i < (int)ARRAY_SIZE(commands); i++)
		names[i] = commands[i].name;
	i = parse_choice(word, "command", names, ARRAY_SIZE(names), &error);
	if (i < 0)
		errx(EXIT_USAGE, "%s\nTo measure a program, put -- before it.",
		     error.text);
	return &commands[i];
}

static const struct command *parse_arguments(int argc, char **argv,
					     struct options *options)
{
	const struct command *command = &live;
	char given[ARRAY_SIZE(long_options)] = "";
	const char *last_value = NULL;
	struct pcm_error error;
	int letter;

	while ((letter = getopt_long(argc, argv, "-i:d:n:g:e:m:C:G:p:o:hV",
				     long_options, NULL)) != -1) {
		last_value = optarg;
		if (letter == '?')
			errx(EXIT_USAGE, "see 'pcmdump --help'");
		if (letter == 'h' || letter == 'V') {
			fputs(letter == 'h' ? help : "pcmdump " PCM_VERSION "\n",
			      stdout);
			exit(output_close(stdout, NULL));
		}
		if (letter == 1)
			command = take_word(command, optarg, options);
		else if (parse_option(letter, optarg, options, &error))
			errx(EXIT_USAGE, "--%s: %s", option_name(letter),
			     error.text);
		else if (!strchr(given, letter))
			given[strlen(given)] = (char)letter;
		else if (strchr(SINGLE_VALUED, letter))
			warnx("an earlier --%s has no effect: the last one holds",
			      option_name(letter));
	}

	if (command == &live && argv[optind - 1] != last_value &&
	    !strcmp(argv[optind - 1], "--")) {
		options->command = &argv[optind];
		command = &run;
	}
	while (command != &run && optind < argc)
		command = take_word(command, argv[optind++], options);

	letter = (unsigned char)given[strspn(given, command->takes)];
	if (letter == 'O')
		errx(EXIT_USAGE, "--own needs a command to run: pcmdump --own -- COMMAND");
	if (letter)
		errx(EXIT_USAGE, "--%s does not apply to %s",
		     option_name(letter), command->name);
	if (strchr(command->takes, 'F') && !strchr(given, 'F'))
		hint_format(options->output);
	settle_who(options);
	return command;
}

int main(int argc, char **argv)
{
	static struct options options;

	options.format = &format_table;
	output_init();
	return parse_arguments(argc, argv, &options)->run(&options);
}
