#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Options that have no effect, where the output goes, and pcmplot's titles.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
mkstream 8 >plain.pcm

report() {
	pcmdump report plain.pcm "$@"
}

# ignored WARNING 'OPTIONS' 'MORE': MORE adds that warning, and changes no data.
# shellcheck disable=SC2086 # lists of words
ignored() {
	keep expected report $2
	lacks err 'no effect'
	exits 0 report $3 $2
	is "$(grep -c 'no effect' err)" 1
	has err "$1 has no effect"
	same out expected
}

test_timestamps_warn_where_there_are_none() {
	local format

	for format in table prometheus trace; do
		ignored --timestamps "--format $format" --timestamps
	done
	for format in csv json; do
		exits 0 report --format $format --timestamps
		lacks err 'no effect'
	done
}

test_groups_and_kinds_that_are_not_shown_warn() {
	ignored '--groups link' '--format csv -g core --show ipc' '-g link'
	ignored '--groups socket' '--format csv -g core --per cpu' '-g socket'
	ignored '--per link' '--format json --show ipc --per cpu' '--per link'
	ignored '--per die' '--format csv --per total' '--per die'
	exits 0 report --per all --show ipc
	empty err
}

test_a_value_that_is_overridden_warns() {
	ignored --format '--format csv' '--format json'
	ignored --count '-n 2' '-n 1'
	ignored --duration '-d 1h' '-d 1ms'
	ignored --interval '-i 1h' '-i 1s'
	ignored --output '-o -' '-o unused'
}

test_mistakes_in_cpu_lists_are_named() {
	refused 2 'stride is :USED/GROUP' report -C 0-7:2
	refused 2 'cannot use 3 of each 2' report -C 0-7:3/2
	refused 2 'cannot use 0 of each 0' report -C all:0/0
	refused 2 'selects no CPU' report -C 0-7:0/2
	refused 2 "unexpected ':1/2'" report -C 3:1/2
	refused 2 "unexpected '3'" report -C all3
	refused 2 'not a whole number' report -C 0-
}

# appends COMMAND...: by any name of a descriptor, what -o - prints
appends() {
	{ echo keep && "$@" -o -; } >expected || fail "$*"
	echo keep | tee log1 log2 log3 log4 >/dev/null
	"$@" -o /dev/stdout >>log1
	"$@" -o /dev/stderr 2>>log2
	"$@" -o /dev/fd/7 7>>log3
	"$@" -o /proc/self/fd/7 7>>log4
	for log in log[1-4]; do
		same "$log" expected
	done
}

test_an_open_descriptor_is_not_truncated() {
	local format

	for format in table csv json prometheus trace; do
		appends report --format $format --show ipc
	done
	appends pcmplot plain.pcm
}

test_a_closed_output_is_an_error() {
	exits 1 bash -c 'pcmdump report plain.pcm >&-'
	has err 'cannot write'
	refused 1 'cannot write' bash -c 'pcmdump report plain.pcm -o /dev/fd/9 9>&-'
}

test_a_warning_to_a_closed_pipe_does_not_kill() {
	local warns=(report plain.pcm --show "ipc,pkg_c10_percent")

	keep expected pcmdump "${warns[@]}"
	has err pkg_c10_percent
	mkfifo pipe
	# shellcheck disable=SC2094 # to get a pipe that has lost its reader
	exec 3<>pipe 4>pipe 3<&-
	env --default-signal=PIPE pcmdump "${warns[@]}" >out 2>&4 || fail "status $?"
	same out expected
}

# titled TYPED SEEN: by an XML parser
titled() {
	exits 0 pcmplot plain.pcm -t "$1"
	python3 -c 'import sys, xml.etree.ElementTree as xml
for text in xml.parse("out").getroot().itertext():
	sys.stdout.buffer.write(text.encode() + b"\n")' >texts || fail "$1: not XML"
	grep -qxF -- "$2" texts || fail "no title $2"
}

test_any_title_gives_valid_svg() {
	local title

	for title in 'a]]>b R&#xyz &#x0; &amp; <!-- \n \U+0000' 'Grüße, 温度 😀'; do
		titled "$title" "$title"
		empty err
	done
	titled $'a\xef\xbf\xbfb' 'a b'
	titled $'caf\xe9 a\xed\xa0\x80b\xf4\x90\x80\x80c\xe9' 'caf abc'
	has err 'not UTF-8'
}

run_tests "$script"
