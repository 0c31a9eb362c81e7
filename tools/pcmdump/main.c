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
"       pcmdump record -o FILE [-- COMMAND] save the binary stream; FILE.zst too\n"
"       pcmdump record --keep TIME -o FILE  save the past when something fires\n"
"       pcmdump report FILE                 print a recording, on any machine\n"
"       pcmdump info FILE                   what a recording holds\n"
"       pcmdump diff A B                    compare two recordings, or runs of -r\n"
"       pcmdump mark begin|end NAME         name a phase, from inside COMMAND\n"
"       pcmdump explain [FILE]              what holds the machine back, and why\n"
"       pcmdump check                       what works here, and why not\n"
"       pcmdump list [metrics|groups|events [PATTERN]]\n"
"\n"
"Show the performance, power and bandwidth counters of the pcm kernel module.\n"
"\n"
"  -i, --interval TIME     20us to 1h; with report, merge windows to this\n"
"  -d, --duration TIME     stop after this long; explain samples for 5s\n"
"  -n, --count COUNT       stop after this many samples\n"
"  -g, --groups GROUP,...  core, socket, link, cache, topdown, l3:PROFILE, power,\n"
"                          memory, numa, link-use, io, ddio, branch, tlb or flops\n"
"  -e, --event EVENT,...   raw events, spelled as for perf\n"
"  -m, --metric NAME=EXPR  a formula over metrics, events and window_s\n"
"      --exact             refuse events that do not fit, instead of rotating\n"
"      --budget PERCENT    of each CPU that sampling may take, 10 to 50 (10)\n"
"  -C, --cpus LIST         sample only these CPUs, as in 0-3,8 or all:1/2\n"
"      --per KIND,...      cpu, core, socket, total, channel, link, slice, stack,\n"
"                          die, pmu or all; cgroup, process or phase\n"
"  -G, --cgroup PATH       only this cgroup, and those below it\n"
"  -p, --pid PID,...       only these processes\n"
"      --depth N           fold cgroups at this depth\n"
"      --own               count COMMAND and its descendants apart\n"
"      --sort METRIC       order the rows by this, the highest first\n"
"      --top N             only so many rows; the rest goes to 'other'\n"
"      --show METRIC,...   only these metrics; * and ? match several\n"
"      --from TIME         read a recording from this time on\n"
"      --to TIME           and up to this time\n"
"      --stats             its least, mean, median, 99th percentile and highest\n"
"  -r, --repeat COUNT      run COMMAND so often, for means and spreads\n"
"      --keep TIME         hold so much of the past, until a rule or SIGUSR1 fires\n"
"      --trigger RULE      such as 'cpu*/ipc<0.1 for 1ms'; report tries it out\n"
"      --after TIME        save so much after that too (1s)\n"
"      --holdoff TIME      let no rule fire again for so long\n"
"      --max-files COUNT   stop after so many files (10); %n and %t name them\n"
"      --keep-size SIZE    the most memory for the past (256M)\n"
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
	{ "budget",	required_argument,	NULL, 'U' },
	{ "cpus",	required_argument,	NULL, 'C' },
	{ "per",	required_argument,	NULL, 'P' },
	{ "cgroup",	required_argument,	NULL, 'G' },
	{ "pid",	required_argument,	NULL, 'p' },
	{ "depth",	required_argument,	NULL, 'D' },
	{ "own",	no_argument,		NULL, 'O' },
	{ "sort",	required_argument,	NULL, 'R' },
	{ "top",	required_argument,	NULL, 'N' },
	{ "show",	required_argument,	NULL, 'S' },
	{ "from",	required_argument,	NULL, 'B' },
	{ "to",		required_argument,	NULL, 'E' },
	{ "stats",	no_argument,		NULL, 'Q' },
	{ "repeat",	required_argument,	NULL, 'r' },
	{ "keep",	required_argument,	NULL, 'K' },
	{ "trigger",	required_argument,	NULL, 'I' },
	{ "after",	required_argument,	NULL, 'A' },
	{ "holdoff",	required_argument,	NULL, 'W' },
	{ "max-files",	required_argument,	NULL, 'M' },
	{ "keep-size",	required_argument,	NULL, 'Z' },
	{ "format",	required_argument,	NULL, 'F' },
	{ "timestamps",	no_argument,		NULL, 'T' },
	{ "output",	required_argument,	NULL, 'o' },
	{ "help",	no_argument,		NULL, 'h' },
	{ "version",	no_argument,		NULL, 'V' },
	{}
};

/* The options that do not add to a list when they are repeated */
#define SINGLE_VALUED	"idnFoDRNBErKAWMZU"

/* Those that choose and order rows */
#define ROW_OPTIONS	"PGpDRN"

static const struct command {
	const char *name;
	int (*run)(struct options *options);
	const char *takes;	/* the letters of long_options[] */
	unsigned int max_words;
} commands[] = {
	{ "watch",	cmd_watch,	"idnemXUCo",	MAX_WORDS },
	{ "record",	cmd_record,	"idngemXUCPoKIAWMZ" },
	{ "report",	cmd_report,	"idngmSFToBEQIW" ROW_OPTIONS, 1 },
	{ "info",	cmd_info,	"Fo",		1 },
	{ "diff",	cmd_diff,	"gmPSFoBE",	2 },
	{ "mark",	cmd_mark,	"",		2 },
	{ "explain",	cmd_explain,	"idCFoBE",	1 },
	{ "check",	cmd_check,	"" },
	{ "list",	cmd_list,	"e",		MAX_WORDS },
};

static const struct command live = { "pcmdump", cmd_live, "idngemXUCSFTo" ROW_OPTIONS };
static const struct command run = {
	"a command's summary", cmd_run, "igemXUCSFToOr" ROW_OPTIONS
};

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

	while ((letter = getopt_long(argc, argv, "-i:d:n:g:e:m:C:G:p:r:o:hV",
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

	if (argv[optind - 1] != last_value && !strcmp(argv[optind - 1], "--") &&
	    (command == &live || (command->run == cmd_record && optind < argc))) {
		options->command = &argv[optind];
		command = command == &live ? &run : command;
	}
	while (!options->command && optind < argc)
		command = take_word(command, argv[optind++], options);

	letter = (unsigned char)given[strspn(given, command->takes)];
	if (letter == 'O' || (letter == 'r' && command == &live))
		errx(EXIT_USAGE, "--%s needs a command to run, as in 'pcmdump %s -- COMMAND'",
		     option_name(letter), letter == 'O' ? "--own" : "-r 5");
	if (letter)
		errx(EXIT_USAGE, "--%s does not apply to %s",
		     option_name(letter), command->name);
	if (strchr(command->takes, 'F') && !strchr(given, 'F'))
		hint_format(options->output);
	if (options->phases && command != &run && command->run != cmd_report)
		errx(EXIT_USAGE, "--per phase applies to a command's summary, and to report");
	check_range(options);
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
