// SPDX-License-Identifier: GPL-2.0
/* pcmtop: the findings, the sockets and every CPU on one screen. */
#include <getopt.h>
#include <locale.h>

#include "device/device.h"
#include "loop.h"
#include "must.h"
#include "paint.h"
#include "words.h"

#define EXIT_USAGE	2

/* These have no letter. */
enum { OPTION_EXACT = 0x100, OPTION_PAUSE, OPTION_PER, OPTION_DEPTH };

static const char usage[] =
	"Usage: pcmtop [OPTION]... [FILE]\n"
	"Show what holds this machine back, or play a recording of pcmdump's.\n"
	"A FILE of - is standard input. On the screen, h lists the keys.\n"
	"\n"
	"  -i, --interval TIME  the length of a window, such as 200ms or 5s (1s)\n"
	"      --pause          stop at the first window\n"
	"      --per KIND       start with the rows of cgroup or process\n"
	"  -G, --cgroup PATH    of those, only this cgroup and what is below it\n"
	"  -p, --pid PID,...    only these processes\n"
	"      --depth N        fold cgroups at this depth\n"
	"  -a, --all            sample all groups, by turns where they do not fit\n"
	"      --exact          sample only the groups that fit without turns\n"
	"  -h, --help           show this\n"
	"  -V, --version        show the version\n";

struct options {
	const char *path;
	u64 interval_ns;
	bool pause;
	bool all;
	bool exact;
	enum pcm_grouping by;
};

static u64 parse_interval(char *text)
{
	struct pcm_error error;
	u64 ns;

	if (parse_time(text, &ns, &error))
		errx(EXIT_USAGE, "--interval: %s", error.text);
	if (ns > PCM_MAX_INTERVAL_NS)
		errx(EXIT_USAGE, "--interval: it must be at most 1h");
	return ns;
}

static enum pcm_grouping parse_per(char *text)
{
	text = tidy(text);
	if (!matches("@(cgroup|process)", text))
		errx(EXIT_USAGE, "--per: choose cgroup or process; the key r has the other kinds");
	return *text == 'c' ? PCM_BY_CGROUP : PCM_BY_PROCESS;
}

static void parse_selection(int option, char *text, struct pcm_selection *selection)
{
	struct pcm_error error;

	if (option == 'G' && pcm_select_cgroup(selection, text, &error))
		errx(EXIT_USAGE, "--cgroup: %s", error.text);
	if (option == 'p' && pcm_select_pids(selection, text, &error))
		errx(EXIT_USAGE, "--pid: %s", error.text);
	if (option == OPTION_DEPTH && pcm_select_depth(selection, text, &error))
		errx(EXIT_USAGE, "--depth: %s", error.text);
}

static void parse_options(int argc, char **argv, struct options *options,
			  struct pcm_selection *selection)
{
	static const struct option known[] = {
		{ "interval", required_argument, NULL, 'i' },
		{ "pause", no_argument, NULL, OPTION_PAUSE },
		{ "per", required_argument, NULL, OPTION_PER },
		{ "cgroup", required_argument, NULL, 'G' },
		{ "pid", required_argument, NULL, 'p' },
		{ "depth", required_argument, NULL, OPTION_DEPTH },
		{ "all", no_argument, NULL, 'a' },
		{ "exact", no_argument, NULL, OPTION_EXACT },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "i:G:p:ahV", known, NULL)) != -1) {
		switch (option) {
		case 'i':
			options->interval_ns = parse_interval(optarg);
			break;
		case OPTION_PAUSE:
			options->pause = true;
			break;
		case OPTION_PER:
			options->by = parse_per(optarg);
			break;
		case 'G':
		case 'p':
		case OPTION_DEPTH:
			parse_selection(option, optarg, selection);
			break;
		case 'a':
			options->all = true;
			break;
		case OPTION_EXACT:
			options->exact = true;
			break;
		case 'h':
			fputs(usage, stdout);
			exit(EXIT_SUCCESS);
		case 'V':
			puts("pcmtop " PCM_VERSION);
			exit(EXIT_SUCCESS);
		default:
			errx(EXIT_USAGE, "see 'pcmtop --help'");
		}
	}
	if (argc - optind > 1)
		errx(EXIT_USAGE, "it shows one FILE at a time");
	options->path = argv[optind];
	options->by = options->by ?: pcm_selection_implies(selection);
	if (!options->path && (options->by == PCM_BY_CGROUP || selection->nr_paths) &&
	    !device_sees_cgroups())
		errx(EXIT_FAILURE, DEVICE_NO_CGROUPS);
	if (options->all && options->exact)
		errx(EXIT_USAGE, "--all and --exact exclude each other");
	if (options->path && (options->all || options->exact))
		errx(EXIT_USAGE, "--%s does not apply to a recording",
		     options->all ? "all" : "exact");
	if (!options->path && options->interval_ns < SHORTEST_LIVE_NS)
		errx(EXIT_USAGE,
		     "--interval: live, it must be at least 100ms; for less, use 'pcmdump record' and show that");
}

static void check_end(const struct view *view)
{
	const struct feed *feed = view->feed;

	if (feed->failed)
		die("%s: %s", feed->name, feed->stream->error.text);
	if (view->done)
		return;
	if (!feed->is_live)
		die("%s has no samples", feed->name);
	if (feed->stream->serial == 1)
		die("nothing can be counted; see 'pcmdump check'");
	die("the module ended the stream: its settings no longer cover this reader");
}

int main(int argc, char **argv)
{
	struct options options = { .interval_ns = PCM_NS_PER_SEC };
	static struct feed feed;
	struct view view = { .feed = &feed, .kind = PCM_KIND_CPU };
	struct pcm_error error;
	int keyboard;

	parse_options(argc, argv, &options, &feed.selection);
	feed.sampling = (struct sampling){
		.exact = options.exact, .all = options.all,
		.processes = pcm_selection_needs(&feed.selection, options.by) &
			     PCM_CONFIG_PROCESSES,
	};
	setlocale(LC_CTYPE, "");
	keyboard = terminal_open(options.path && !strcmp(options.path, "-"), &error);
	if (keyboard < 0)
		die("%s", error.text);

	/* A pipe may never give a header, whereas a borrowed module must be given back. */
	if (options.path)
		feed_open_recording(&feed, options.path, options.interval_ns);
	loop_hold_signals();
	if (!options.path)
		feed_open_device(&feed, options.interval_ns);
	if (options.by)
		view.kind = options.by == PCM_BY_CGROUP ? KIND_CGROUP : KIND_PROCESS;
	if (options.by && view_kind(&view) != view.kind)
		die("%s", view_why_no_owners(&view));
	view.paused = options.pause;
	if (options.pause)
		feed_seek(&feed, 1);

	terminal_enter();
	paint_init();
	loop_run(&view, keyboard);
	terminal_leave();
	check_end(&view);
	return EXIT_SUCCESS;
}
