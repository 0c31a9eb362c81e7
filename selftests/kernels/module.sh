#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: module.sh NAME [MAKE-ARGUMENT]...
#
# Build pcm.ko for a kernel of kernel.sh and print its path. Any warning is an
# error. Each set of arguments, such as C=2, has its own directory. Results are
# cached by the sources' content, so checkouts share them. Beside pcm.ko are the
# build's messages, and the symbols of each object.

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

select_kernel "${1:-}"
kernel=$("$here/kernel.sh" "$1")
build=$top/.build/kernels/$(IFS=-; echo "$*" | tr -c 'a-zA-Z0-9.\n' -)
[[ $1 != clang ]] || set -- "$@" CC=clang
shift
# The module does not name the checkout, so that a guest's run repeats in any.
kbuild=(-s W=1 KCFLAGS="-Werror -g0" KCPPFLAGS="-fmacro-prefix-map=\$(M)/="
	CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules)
sources=(Kbuild dkms.conf module uapi)

digest() {
	{
		echo "$kernel ${kbuild[*]}"
		find "${sources[@]}" -type f ! -name have.h \
			\( -name '*.[ch]' -o -name 'Kbuild*' -o -name '*.conf' \) |
			LC_ALL=C sort | xargs -d '\n' sha256sum
	} | sha256sum | cut -c -16
}

compile() {
	unset MAKEFLAGS
	if [[ $suite == "$host_suite" ]]; then
		make -j"$(nproc)" -C "$kernel/headers" M="$build" "${kbuild[@]}"
	else
		"$here/chroot.sh" "$suite" "$build" make -j"$(nproc)" M=/mnt \
			-C "/lib/modules/$(<"$kernel/release")/build" "${kbuild[@]}"
	fi
}

mkdir -p "$build" "$cache/modules"
exec 8>"$build.lock"
flock 8

# Before Linux 6.13, Kbuild can only put objects beside their sources.
rsync -rc --delete --exclude={'.*','*.o','*.mod*','*.have',have.h,'*.log'} \
	"${sources[@]/#/$top/}" "$build"
cd "$build"

result=$cache/modules/$(digest)
mkdir -p "$result"
touch "$result"
exec 9>"$result/lock"
flock 9
if [[ -e $result/pcm.ko ]]; then
	cat "$result/messages" >&2
else
	find "$cache/modules" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf {} +
	# An object whose source has gone would still be listed below.
	find module -name '*.o' -exec sh -c '[ -e "${1%.o}.c" ] || rm "$1"' sh {} \;
	compile 2>&1 | tee "$result/messages" >&2
	(cd module && find . -name '*.o' -exec nm -Ag {} +) >"$result/symbols"
	cp pcm.ko "$result/new"
	mv "$result/new" "$result/pcm.ko"
fi
echo "$result/pcm.ko"
