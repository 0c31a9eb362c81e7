#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: module.sh NAME [MAKE-ARGUMENT]...
#
# Build pcm.ko for a kernel of kernel.sh and print its path. Any warning is an
# error. Each set of arguments, such as C=2, has its own directory.

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

select_kernel "${1:-}"
kernel=$("$here/kernel.sh" "$1")
build=$top/.build/kernels/$(IFS=-; echo "$*" | tr -c 'a-zA-Z0-9.\n' -)
[[ $1 != clang ]] || set -- "$@" CC=clang
shift

mkdir -p "$build"
exec 9>"$build.lock"
flock 9

# Before Linux 6.13, Kbuild can only put objects beside their sources.
rsync -rc --delete --exclude={'.*','*.o','*.mod*','*.have',have.h,'*.log'} \
	"$top"/{Kbuild,dkms.conf,module,uapi} "$build"

kbuild=(make -s -j"$(nproc)" W=1 KCFLAGS=-Werror
	CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules)
unset MAKEFLAGS
if [[ $suite == "$host_suite" ]]; then
	"${kbuild[@]}" -C "$kernel/headers" M="$build"
else
	"$here/chroot.sh" "$suite" "$build" "${kbuild[@]}" M=/mnt \
		-C "/lib/modules/$(<"$kernel/release")/build"
fi >&2
echo "$build/pcm.ko"
