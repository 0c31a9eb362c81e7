#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: dkms.sh install|uninstall
#
# Put the module's source where DKMS looks for it and build it for each kernel
# that has headers, or undo that. With DESTDIR, only copy or remove the source.

set -euo pipefail
shopt -s nullglob
PATH=$PATH:/usr/sbin:/sbin
umask 022

cd "$(dirname "$0")/../.."
# shellcheck source=/dev/null
version=$(. ./dkms.conf && echo "$PACKAGE_VERSION")
sources=${DESTDIR:-}/usr/src

# What dkms returns for a kernel that dkms.conf excludes.
readonly excluded=77

die() {
	echo "pcm: $*" >&2
	exit 1
}

check_system() {
	((EUID == 0)) || die "registering with DKMS needs root: use sudo"
	if dpkg-query -S "$sources/pcm-*/dkms.conf" &>/dev/null; then
		die "the pcm-dkms package is installed: remove it with apt"
	fi
}

# Any version, so that an upgrade leaves no older module behind.
remove() {
	local conf dir

	for conf in "$sources"/pcm-*/dkms.conf; do
		grep -qx 'PACKAGE_NAME="pcm"' "$conf" || continue
		dir=${conf%/*}
		if [[ ! ${DESTDIR:-} &&
			$(dkms status -m pcm -v "${dir##*/pcm-}") ]]; then
			dkms remove -m pcm -v "${dir##*/pcm-}" --all
		fi
		rm -r "$dir"
	done
}

copy_source() {
	local file

	find Kbuild dkms.conf module uapi -type f ! -name have.h \
		\( -name '*.[ch]' -o -name 'Kbuild*' -o -name dkms.conf \) |
		while read -r file; do
			install -Dm644 "$file" "$sources/pcm-$version/$file"
		done
}

# One kernel that fails does not keep the module from the others.
build() {
	local release failed=()

	dkms add -m pcm -v "$version"
	for release; do
		dkms install -m pcm -v "$version" -k "$release" ||
			(($? == excluded)) || failed+=("$release")
	done
	((${#failed[@]} == 0)) || die "the build failed for ${failed[*]}"
	[[ -e /lib/modules/$(uname -r)/build ]] ||
		echo "pcm: not built for the running kernel, $(uname -r):" \
			"install its headers" >&2
}

install_module() {
	local makefile releases=()

	command -v dkms >/dev/null || die "dkms is missing: install it first"
	for makefile in /lib/modules/*/build/Makefile; do
		releases+=("$(basename "${makefile%/build/Makefile}")")
	done
	((${#releases[@]})) ||
		die "no kernel has headers: install linux-headers-$(uname -r)"
	remove
	copy_source
	build "${releases[@]}"
}

# The make that called us must not pass its variables on to Kbuild.
unset MAKEFLAGS
[[ ${DESTDIR:-} ]] || check_system
case ${1:-},${DESTDIR:+staged} in
install,) install_module ;;
install,staged) copy_source ;;
uninstall,*) remove ;;
*) die "usage: dkms.sh install|uninstall" ;;
esac
