// SPDX-License-Identifier: GPL-2.0
/* pcmdump: rows at each interval. */
#include "device.h"
#include "names.h"
#include "print.h"
#include "unused.h"
#include "who.h"

int cmd_live(struct options *options)
{
	struct printer printer = { .options = options };

	collect_names(options);
	warn_unused_options(options);
	check_who_live(options);
	printer.rows.stream = device_sample(options, 0);
	read_header(printer.rows.stream, DEVICE_PATH);
	warn_unused_on_rows(options, printer.rows.stream);
	return print_live(&printer);
}
