// SPDX-License-Identifier: GPL-2.0
/* pcmplot: draws a recording with gnuplot. No file's name reaches that. */
#include <errno.h>
#include <getopt.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "names.h"
#include "picture.h"

static const char usage[] =
	"Usage: pcmplot FILE [OPTION]...\n"
	"Draw a recording: by default the frequency, IPC, memory bandwidth and power of\n"
	"each socket.\n"
	"\n"
	"  -o, --output FILE         SVG, or PNG if the name ends in .png; - is SVG on\n"
	"                            standard output, the default\n"
	"  -i, --interval TIME       merge windows to this length\n"
	"  -t, --title TITLE         put this above the picture\n"
	"      --show METRIC,...     a panel for each of these; * and ? match several\n"
	"  -m, --metric NAME=EXPR    and one for this formula\n"
	"      --per KIND,...        a line for each cpu, core, socket, channel...\n"
	"      --instances NAME,...  or for each of these; * and ? match several\n"
	"      --heatmap             a map of the CPUs, by default of how busy they are\n"
	"      --from TIME           start here\n"
	"      --to TIME             end here\n"
	"  -h, --help                show this\n"
	"  -V, --version             show the version\n";

static const struct option known[] = {
	{ "output",	required_argument,	NULL, 'o' },
	{ "interval",	required_argument,	NULL, 'i' },
	{ "title",	required_argument,	NULL, 't' },
	{ "show",	required_argument,	NULL, 'S' },
	{ "metric",	required_argument,	NULL, 'm' },
	{ "per",	required_argument,	NULL, 'P' },
	{ "instances",	required_argument,	NULL, 'N' },
	{ "heatmap",	no_argument,		NULL, 'H' },
	{ "from",	required_argument,	NULL, 'B' },
	{ "to",		required_argument,	NULL, 'E' },
	{ "help",	no_argument,		NULL, 'h' },
	{ "version",	no_argument,		NULL, 'V' },
	{}
};

static struct options options;
static struct metric_names instances;
static struct picture picture;

static int take_option(int letter, char *text, struct pcm_error *error)
{
	switch (letter) {
	case 't':
		picture.title = text;
		return 0;
	case 'H':
		picture.is_heat_map = true;
		return 0;
	case 'N':
		return parse_metrics(text, &instances, error);
	case 'h':
	case 'V':
		fputs(letter == 'h' ? usage : "pcmplot " PCM_VERSION "\n", stdout);
		exit(output_close(stdout, NULL));
	case '?':
		errx(EXIT_USAGE, "see 'pcmplot --help'");
	default:
		return parse_option(letter, text, &options, error);
	}
}

/* As globs, so that what the recording lacks is passed over in silence */
static void choose_defaults(void)
{
	char of_lines[] = "[f]req_mhz,[i]pc,[m]em_bytes_per_sec,[p]ackage_watts";
	char of_map[] = "c0_percent";
	struct pcm_error error;

	if (picture.is_heat_map && !options.kinds)
		options.kinds = BIT(PCM_KIND_CPU);
	if (options.shown.count || options.nr_formulas)
		return;
	options.quiet = !picture.is_heat_map;
	parse_metrics(picture.is_heat_map ? of_map : of_lines, &options.shown, &error);
}

static void parse_arguments(int argc, char **argv)
{
	const struct option *option;
	struct pcm_error error;
	int letter;

	while ((letter = getopt_long(argc, argv, "o:i:t:m:hV", known, NULL)) != -1) {
		if (!take_option(letter, optarg, &error))
			continue;
		for (option = known; option->val != letter; option++)
			;
		errx(EXIT_USAGE, "--%s: %s", option->name, error.text);
	}
	if (argc - optind != 1)
		errx(EXIT_USAGE, "name one recording; see 'pcmplot --help'");
	if (options.by || options.phases)
		errx(EXIT_USAGE, "--per: pcmplot has only the kinds of instance");
	if (options.kinds && instances.count)
		errx(EXIT_USAGE, "--per and --instances exclude each other");
	check_range(&options);
	picture.is_png = options.output && !fnmatch("*.png", options.output, FNM_CASEFOLD);
	choose_defaults();
}

static FILE *new_scratch(void)
{
	FILE *file = fdopen(memfd_create("pcmplot", MFD_CLOEXEC), "w+");

	if (!file)
		err(EXIT_FAILURE, "cannot make a temporary file");
	return file;
}

/* Returns the drawing, so that a failure leaves an older output as it was. */
static FILE *draw(void)
{
	FILE *script = new_scratch(), *drawing = new_scratch();
	posix_spawn_file_actions_t actions;
	int status;
	pid_t pid;

	write_script(script, &picture);
	if (fseek(script, 0, SEEK_SET))
		err(EXIT_FAILURE, "cannot write a temporary file");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(drawing), STDOUT_FILENO);
	setenv("LC_ALL", "C.UTF-8", 1);
	errno = posix_spawnp(&pid, "gnuplot", &actions, NULL, (char *[]){ "gnuplot", "-d", NULL },
			     environ);
	if (errno)
		err(EXIT_FAILURE, "gnuplot is needed; install gnuplot-nox");
	if (waitpid(pid, &status, 0) < 0 || status)
		errx(EXIT_FAILURE, "gnuplot has failed");
	posix_spawn_file_actions_destroy(&actions);
	fclose(script);
	rewind(drawing);
	return drawing;
}

static bool has_lines(void)
{
	for (int i = 0; i < MAX_PANELS; i++)
		if (picture.panels[i].nr_lines)
			return true;
	return false;
}

int main(int argc, char **argv)
{
	char bytes[BUFSIZ];
	FILE *drawing, *file;
	size_t size;
	int status;

	output_init();
	parse_arguments(argc, argv);
	status = collect(&picture, &options, argv[optind], &instances);
	if (!has_lines())
		errx(EXIT_FAILURE, "the recording has no values to draw");
	drawing = draw();
	file = output_open(options.output);
	output_truncate(file, options.output);
	while ((size = fread(bytes, 1, sizeof(bytes), drawing)))
		fwrite(bytes, 1, size, file);
	output_closed_status = status;
	output_close(file, options.output);
	return status;
}
