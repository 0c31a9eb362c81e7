// SPDX-License-Identifier: GPL-2.0
/* The model's interface for shell scripts in the guest. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include "truth.h"

#define FIRST_STREAM 3

static const char usage[] =
	"Usage: rigctl now\n"
	"       rigctl truth INSTANCE METRIC START END\n"
	"       rigctl count INSTANCE QUANTITY START END\n"
	"       rigctl set-rate INSTANCE QUANTITY RATE|-1 [FROM [RATE|-1 FROM]...]\n"
	"       rigctl rates INSTANCE/QUANTITY=RATE...\n"
	"       rigctl steady 1|0\n"
	"       rigctl charge 1|0\n"
	"       rigctl wrap-in NS\n"
	"       rigctl send stdout|stderr|files|dmesg|status\n"
	"Times are nanoseconds of CLOCK_MONOTONIC.\n";

static const char *const quantities[RIG_QUANTITIES + 1] = {
	"", "",
#define QUANTITY(name, ...) #name,
#include "../rig/quantities.h"
#undef QUANTITY
};

static int find(const char *const *names, const char *name)
{
	for (int i = 0; names[i]; i++)
		if (!strcasecmp(names[i], name))
			return i;
	errx(2, "unknown name '%s'", name);
}

static double parse(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end)
		errx(2, "'%s' is not a number", text);
	return value;
}

static int64_t ns(const char *text)
{
	return (int64_t)parse(text);
}

/* Copies standard input to the host, faster than a serial port would. */
static void send_input(const char *name)
{
	static const char *const streams[] = {
		"stdout", "stderr", "files", "dmesg", "status", NULL
	};
	int stream = FIRST_STREAM + find(streams, name);
	char data[RIG_WRITE_MAX];
	ssize_t size;

	while ((size = read(STDIN_FILENO, data, sizeof(data))) > 0)
		rig_call(&(struct rig_request) {
			.op = RIG_OP_WRITE,
			.arg = { stream, (int64_t)(uintptr_t)data, size },
		});
}

/*
 * Each run finds the model's clock anew, to a nanosecond or so. The time between
 * two changes is exact only if one run makes both.
 */
static void set_rates(const char *instance, const char *quantity, char **change)
{
	for (; *change; change += change[1] ? 2 : 1)
		rig_set_rate_at(instance, find(quantities, quantity),
				parse(change[0]), change[1] ? ns(change[1]) : 0);
}

/* As set-rate for each, since starting a program is slow in the emulator */
static void set_each(char **settings)
{
	for (; *settings; settings++) {
		char *rest = *settings;
		const char *instance = strsep(&rest, "/"), *quantity = strsep(&rest, "=");

		if (!rest)
			errx(2, "a rate is INSTANCE/QUANTITY=RATE");
		set_rates(instance, quantity, (char *[]){ rest, NULL });
	}
}

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : "";
	char **arg = argv + 2;

	if (argc == 2 && !strcmp(verb, "now")) {
		printf("%lld\n", (long long)rig_now());
	} else if (argc == 6 && !strcmp(verb, "truth")) {
		printf("%f\n", truth(arg[0], arg[1], ns(arg[2]), ns(arg[3])));
	} else if (argc == 6 && !strcmp(verb, "count")) {
		printf("%f\n", rig_count(arg[0], find(quantities, arg[1]),
					 ns(arg[2]), ns(arg[3])));
	} else if (argc >= 5 && !strcmp(verb, "set-rate")) {
		set_rates(arg[0], arg[1], arg + 2);
	} else if (argc >= 3 && !strcmp(verb, "rates")) {
		set_each(arg);
	} else if (argc == 3 && !strcmp(verb, "steady")) {
		rig_steady(ns(arg[0]));
	} else if (argc == 3 && !strcmp(verb, "charge")) {
		rig_charge(ns(arg[0]));
	} else if (argc == 3 && !strcmp(verb, "wrap-in")) {
		rig_wrap_in(ns(arg[0]));
	} else if (argc == 3 && !strcmp(verb, "send")) {
		send_input(arg[0]);
	} else {
		fputs(usage, stderr);
		return 2;
	}
	return 0;
}
