// SPDX-License-Identifier: GPL-2.0
/* pcmdump report: print a recording. */
#include <sys/param.h>

#include "sheet.h"
#include "triggers.h"
#include "unused.h"

/* --stats and --trigger print something else in place of the rows. */
static void choose_digest(struct options *options)
{
	const char *option = options->stats ? "--stats" : "--trigger";

	if (options->has_holdoff && !options->nr_triggers)
		errx(EXIT_USAGE, "--holdoff needs --trigger");
	if (!options->stats && !options->nr_triggers)
		return;
	sheet_check_format(options->format, option);
	if (options->by || options->phases || options->sort || options->top || options->timestamps)
		errx(EXIT_USAGE,
		     "%s is about instances, and takes no cgroups, processes, phases, --sort, --top or --timestamps",
		     option);
	if (options->nr_triggers &&
	    (options->stats || options->kinds || options->groups || options->shown.count))
		errx(EXIT_USAGE,
		     "a rule names its instances and its metric, so --trigger takes no --stats, --per, --groups or --show");
	options->sheet_format = options->format;
	options->format = options->stats ? &format_stats : &format_firings;
	name_triggers(options);
}

int cmd_report(struct options *options)
{
	struct printer printer = { .options = options };
	const char *name = options->words[0];
	struct pcm_stream *stream;
	enum pcm_step step;

	if (!name)
		errx(EXIT_USAGE, "report needs a FILE, or - for standard input");
	warn_unused_options(options);
	choose_digest(options);
	stream = open_recording(&name, options->output);
	printer.rows.stream = stream;
	set_merging(&printer, name);
	if (options->interval_ns)
		options->duration_ns = roundup(options->duration_ns,
					       options->interval_ns);
	else if (options->phases)
		printer.rows.merge_ns = PCM_MERGE_ALL;

	if (options->nr_triggers)
		bind_triggers(&printer, options);
	else if (choose_metrics(&printer))
		return EXIT_FAILURE;
	warn_unused_on_rows(options, stream);
	print_begin(&printer);
	step = print_rows(&printer);
	print_end(&printer, !options->count || printer.nr_printed < options->count);
	return close_recording(stream, name, step);
}
