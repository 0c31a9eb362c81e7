#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What is installed beside pcmdump.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
prefix=$work/prefix
flock "$top/.build/selftests.lock" make -s -C "$top/tools" install PREFIX="$prefix" ||
	exit

test_the_man_page_and_the_help_have_the_same_options() {
	is "$(sed -n 's/\\-/-/g; /^\.B.*--/p' "$prefix/share/man/man1/pcmdump.1" |
		grep -o -- '--[a-z][a-z-]*' | sort)" \
		"$(pcmdump --help | grep '^ *-' | grep -o -- '--[a-z][a-z-]*' | sort)"
	is "$(pcmdump --version)" \
		"pcmdump $(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$top/dkms.conf")"
}

test_so_do_those_of_pcmtop_and_pcmplot() {
	for tool in pcmtop pcmplot; do
		is "$(sed -n 's/\\-/-/g; /^\.B.*--/p' "$prefix/share/man/man1/$tool.1" |
			grep -o -- '--[a-z]\+' | sort -u)" \
			"$("$prefix/bin/$tool" --help | grep '^ *-' | grep -o -- '--[a-z]\+' | sort)"
	done
}

test_the_example_builds_with_the_installed_header() {
	exits 0 cc -Wall -Werror -I"$prefix/include" \
		"$prefix/share/doc/pcmdump/examples/reader.c"
	is "$(mkstream 2 offline future | ./a.out | grep 'cpu[17]')" "\
cpu1 300000 in 1000000 ns
cpu7 1200000 in 1000000 ns
cpu7 1200000 in 1000000 ns"
}

# completes EXPECTED WORD...
completes() {
	COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2)) COMP_LINE=${*:2}
	COMP_POINT=${#COMP_LINE}
	_pcmdump
	is "${COMPREPLY[*]}" "$1"
}

# shellcheck source=/dev/null
test_completion() {
	. /usr/share/bash-completion/bash_completion
	. "$prefix/share/bash-completion/completions/pcmdump"
	completes "record report" pcmdump re
	completes explain pcmdump ex
	completes "table json" pcmdump explain --format ""
	completes --timestamps pcmdump --ti
	completes ipc,freq_mhz pcmdump --show ipc,freq_m
	completes topdown pcmdump -g to
	completes socket0/package_watts pcmdump watch socket0/package_w
}

# The recorder is root, which counts against it.
test_the_units_are_valid_and_hardened() {
	local name unit

	for name in prometheus:15 recorder:20; do
		unit=$prefix/lib/systemd/system/pcmdump-${name%:*}.service
		exits 0 systemd-analyze verify --man=no "$unit"
		lacks err pcmdump
		exits 0 systemd-analyze security --offline=yes --threshold="${name#*:}" "$unit"
	done
}

test_uninstall_leaves_no_file() {
	local leftovers=(find "$prefix" ! -type d -o -name '*pcm*')

	keep installed "${leftovers[@]}"
	exits 0 make -s -C "$top/tools" uninstall PREFIX="$prefix"
	exits 0 "${leftovers[@]}"
	empty out
}

run_tests "$script"
