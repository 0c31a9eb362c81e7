#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: lint.sh checkpatch | clang-tidy | layers | scripts | sparse
#
# Run one checker over the files that git knows or would add, and print TAP.
# A file that passed is not checked again until it or its checker changes.

# shellcheck source-path=SCRIPTDIR source=kernels/lib.sh
. "$(dirname "$0")/kernels/lib.sh"
# shellcheck source=lib/tap.sh
. "$top/selftests/lib/tap.sh"
cd "$top"
passed=${cache%/*}/lint

files() {
	git ls-files -co --exclude-standard -- "$@" | sort -u |
		while read -r file; do [[ ! -f $file ]] || echo "$file"; done
}

# unless_passed DIGEST COMMAND...
unless_passed() {
	local stamp=$passed/${1%% *}

	shift
	[[ -e $stamp ]] || { "$@" && mkdir -p "$passed" && touch "$stamp"; }
}

checkpatch() {
	local args=(-f "$1") userland=CAMELCASE,BIT_MACRO,PREFER_KERNEL_TYPES

	# These ask for the kernel's interfaces, or fault libraries' names.
	userland+=,SSCANF_TO_KSTRTO,PREFER_DEFINED_ATTRIBUTE_MACRO
	userland+=,STRCPY,STRNCPY,STRLCPY
	[[ $1 == module/* ]] || args+=(--ignore "$userland")
	unless_passed "$(cat - .checkpatch.conf "$1" <<<"${args[*]}" | sha256sum)" \
		"$linux/scripts/checkpatch.pl" "${args[@]}"
}

# The digest covers the headers too, wherever the checkout is.
tidy() {
	local digest

	digest=$({ cat .clang-tidy "$1" &&
		cc -E -P -C -fmacro-prefix-map="$top"=. "${cflags[@]}" "$1"; } |
		sha256sum) &&
		unless_passed "$digest" clang-tidy --quiet "$1" -- "${cflags[@]}"
}

# Sparse's warnings do not fail a build, so any message counts as one. Fetching
# the kernel has messages too, and comes first.
sparse() {
	local output status=0

	"$here/kernel.sh" "$1" >/dev/null || return
	output=$("$here/module.sh" "$1" C=2 2>&1 >/dev/null) || status=$?
	echo "$output"
	[[ $status == 0 && ! $output ]]
}

# layers_object TO FILE LINE SYMBOL-LINE: whether the check of the layers fails,
# and says TO, once the module's FILE and its symbols have gained those lines.
layers_object() {
	local copy=$top/.build/layers

	rm -rf "$copy" && mkdir -p "$copy" && cp -r module uapi "$symbols" "$copy"
	echo "$3" >>"$copy/module/$2"
	echo "$4" >>"$copy/symbols"
	! selftests/layers.sh "$copy/module" "$copy/symbols" >"$copy/output" &&
		grep -F "$1" "$copy/output"
}

# each CHECKER FILE...: one test, which shows every file that fails.
each() {
	local checker=$1 file status=0

	shift
	for file; do
		"$checker" "$file" || status=1
	done
	(($# && !status))
}

case ${1:-} in
checkpatch)
	linux=$(selftests/rig/cache.sh linux)
	mapfile -t sources < <(files '*.[ch]')
	tap_test checkpatch each checkpatch "${sources[@]}"
	;;
clang-tidy)
	# The files of rig/qemu compile only inside QEMU's tree; floor is a module.
	mapfile -t sources < <(files '*.c' ':!module' ':!selftests/rig/qemu' \
		':!selftests/bench/floor')
	read -ra cflags < <(make -s -C selftests cflags)
	mapfile -t more < <(grep ^- selftests/lint.cflags)
	cflags+=("${more[@]}")
	read -ra more < <(pkg-config --cflags json-c libkmod libpci libzstd muparser ncursesw smartcols)
	cflags+=("${more[@]/#-I/-isystem}")
	tap_test clang-tidy each tidy "${sources[@]}"
	;;
layers)
	symbols=$(dirname "$("$here/module.sh" 6.1)")/symbols
	tap_test "each folder uses only those below it" \
		selftests/layers.sh module "$symbols"
	tap_test "an include from above is found" layers_object \
		'engine/read.c includes sampler/plan.h' \
		engine/read.c '#include "../sampler/plan.h"' ''
	tap_test "a symbol from beside is found" layers_object \
		'dev/config.o uses pcm_sysfs_set of sysfs/sampler.o' \
		dev/config.c '' './dev/config.o: U pcm_sysfs_set'
	tap_test "x86 outside its folder is found" layers_object \
		'engine/tick.c' engine/tick.c 'rdtsc();' ''
	;;
scripts)
	mapfile -t sources < <(files | xargs -d '\n' awk 'FNR == 1 &&
		(/^#!.*[\/ ](ba)?sh$/ || FILENAME ~ /\.(ba)?sh$/) { print FILENAME }
		{ nextfile }')
	tap_test shellcheck shellcheck -x -P SCRIPTDIR "${sources[@]}"
	mapfile -t sources < <(files '*.py')
	((!${#sources[@]})) ||
		tap_test mypy mypy --strict --cache-dir .build/mypy "${sources[@]}"
	;;
sparse)
	tap_test "sparse and W=1 on 6.1" sparse 6.1
	tap_test "sparse and W=1 on 6.12" sparse 6.12
	;;
*)
	die "usage: lint.sh checkpatch | clang-tidy | layers | scripts | sparse"
	;;
esac
tap_end
