# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the scripts use the variables
# What the scripts of this directory share: the kernels and the cache.

set -euo pipefail
shopt -s inherit_errexit

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
top=$(realpath "$here/../..")
cache=${PCM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pcm}/kernels
PATH=$PATH:/usr/sbin:/sbin

# The release that the tests run on. Its kernels need no chroot.
readonly host_suite=bookworm

# Each of Debian's kernels: its suite, and what follows "linux-image-".
declare -rA stock=(
	[5.10]="bullseye amd64"
	[6.1]="bookworm amd64"
	[6.1-rt]="bookworm rt-amd64"
	[6.12]="bookworm 6.12-amd64"
	[7.x]="trixie-backports amd64"
)

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# select_kernel NAME: set $suite and $flavour.
select_kernel() {
	if [[ $1 == debug || $1 == clang ]]; then
		suite=$host_suite flavour=
	elif [[ $1 && ${stock[$1]:-} ]]; then
		read -r suite flavour <<<"${stock[$1]}"
	else
		die "no kernel '$1'; choose from: debug clang ${!stock[*]}"
	fi
}

# cached NAME RECIPE FUNCTION: print the directory that FUNCTION fills, and
# call it there only if none was finished yet for the same RECIPE text.
cached() {
	local dir

	dir=$cache/$1-$(sha256sum <<<"$2" | cut -c -12)
	mkdir -p "$cache"
	if [[ ! -e $dir.done ]]; then
		(
			flock 9
			[[ ! -e $dir.done ]] || exit 0
			echo "preparing $1, once; see $dir.log" >&2
			rm -rf --one-file-system "$dir"
			mkdir "$dir"
			cd "$dir"
			trap 'tail -n 20 "$dir.log" >&3' EXIT
			exec 3>&2 &>"$dir.log"
			"$3" 9>&-
			trap - EXIT
			touch "$dir.done"
		) 9>"$dir.lock"
	fi
	echo "$dir"
}
