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

test_closed_descriptors_are_not_reused() {
	head -c -1 plain.pcm >cut.pcm
	pcmdump report cut.pcm --format csv -o rows >&- 2>&-
	has rows '^time_s'
	lacks rows 'cut short'
	exits 1 bash -c 'pcmdump report plain.pcm >&-'
	has err 'cannot write'
	refused 1 'cannot write' bash -c 'pcmdump report plain.pcm -o /dev/fd/9 9>&-'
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
