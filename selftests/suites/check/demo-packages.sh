#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make demo" must not install, or need, what only the tests use.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../../lib/tap.sh
. selftests/lib/tap.sh
# shellcheck source=../../pcmdump/lib.sh
. selftests/pcmdump/lib.sh
tests=$PWD/selftests script=$(realpath "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# closure [SECTION]: in "out", what apt would install on an empty system
closure() {
	local packages

	mapfile -t packages < <("$tests/install-packages.sh" --list "$@")
	exits 0 apt-get -s -o Dir::State::status=/dev/null -o Dir::Cache="$work" \
		install --no-install-recommends "${packages[@]}"
}

test_the_demo_installs_no_tool_of_the_tests() {
	local name

	closure
	mv out all
	closure demo
	has out '^Inst gcc '
	for name in clang libllvm lintian linux-source linux-perf 'g\+\+' \
		gnuplot mmdebstrap mypy shellcheck sparse 'systemd '; do
		has all "^Inst $name"
		lacks out "^Inst $name"
	done
}

test_only_the_demo_installs_a_single_section() {
	exits 0 make -n -C "$tests" demo
	is "$(grep install-packages out)" "./install-packages.sh demo"
	exits 0 make -n -C "$tests" check
	is "$(grep install-packages out)" ./install-packages.sh
}

test_a_plain_guest_builds_without_the_kernel_source() {
	exits 0 make -n -C "$tests" OUT="$work" LINUX=/kernel-source \
		"$work"/{guest/rigctl,machines/snb-ep.so,machines/snb-ep.txt}
	has out 'rigctl\.c'
	lacks out /kernel-source
}

run_tests "$script"
