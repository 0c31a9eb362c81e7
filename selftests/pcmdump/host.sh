# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the scripts use the variables
# Sets up a test on the host: the programs on PATH, and a scratch directory.
# These tests must never run a command that opens the device.

script=$(realpath "$0")
top=${script%/*/*/*}
tests=$top/selftests/pcmdump
build=$top/.build/selftests/pcmdump
PATH=$top/.build/tools:$build:$PATH
export LC_ALL=C

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. "$top/selftests/lib/tap.sh"
# shellcheck source=lib.sh
. "$tests/lib.sh"

# prepare TARGET: of the Makefile here
prepare() {
	mkdir -p "$build"
	flock "$top/.build/selftests.lock" make -s -j"$(nproc)" -C "$top/tools" &&
		flock "$build.lock" make -s -j"$(nproc)" -C "$tests" "$1" || exit
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	cd "$work" || exit
} >&2
