// SPDX-License-Identifier: GPL-2.0
/* pcmdump report: print a recording. */
#include <sys/param.h>

#include "print.h"
#include "unused.h"

int cmd_report(struct options *options)
{
	struct printer printer = { .options = options };
	const char *name = options->words[0];
	struct pcm_stream *stream;
	enum pcm_step step;

	if (!name)
		errx(EXIT_USAGE, "report needs a FILE, or - for standard input");
	warn_unused_options(options);
	stream = open_recording(&name, options->output);
	if (options->interval_ns &&
	    options->interval_ns < stream->header.interval_ns)
		errx(EXIT_USAGE,
		     "--interval: %s was recorded every %.10gus; windows can be merged but not split",
		     name, (double)stream->header.interval_ns / 1000);
	if (options->interval_ns)
		options->duration_ns = roundup(options->duration_ns,
					       options->interval_ns);

	printer.rows.stream = stream;
	printer.rows.merge_ns = options->interval_ns;
	if (choose_metrics(&printer))
		return EXIT_FAILURE;
	warn_unused_on_rows(options, stream);
	print_begin(&printer);
	step = print_rows(&printer);
	print_end(&printer, !options->count || printer.nr_printed < options->count);
	if (step == PCM_STEP_ERROR)
		warnx("%s: %s; everything before that is shown", name,
		      stream->error.text);
	pcm_stream_free(stream);
	return step == PCM_STEP_ERROR ? EXIT_FAILURE : EXIT_SUCCESS;
}
