#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: chroot.sh SUITE [DIRECTORY COMMAND...]
#
# Print the root of a small Debian system with dkms and the headers of the
# suite's kernels, or run COMMAND there as root with DIRECTORY on /mnt.
# Whatever else COMMAND writes goes to a copy in memory, gone when it ends.

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

as_root=(unshare --mount --pid --kill-child)
((EUID == 0)) || as_root+=(--map-root-user --map-auto)

headers() {
	local name

	for name in "${!stock[@]}"; do
		if [[ ${stock[$name]} == "$suite "* ]]; then
			echo "linux-headers-${stock[$name]#* }"
		fi
	done | sort
}

packages() {
	echo dkms make
	headers
	# The packages are built and tried here, beside Intel's "pcm".
	if [[ $suite == "$host_suite" ]]; then
		echo build-essential git openssl pcm
		sed -n '/^Build-Depends:/,/^[A-Z]/s/^ \([^ ,]*\).*/\1/p' \
			"$top/tools/packaging/debian/control" |
			sed 's/-compat$//'
	fi
}

# The suite, from the mirror that this machine uses.
sources() {
	local mirror

	# shellcheck disable=SC2016 # apt expands it
	mirror=$(apt-get indextargets --format '$(REPO_URI)' \
		'Label: Debian' "Codename: $host_suite" | sed -n 1p)
	[[ $mirror ]] || die "apt knows no Debian mirror; run apt-get update"
	printf "deb ${mirror//%/%%} %s main\n" "${suite%-backports}" "$suite" |
		uniq
}

# The same sources as kernel.sh uses, so that the releases agree.
host_sources() {
	# shellcheck disable=SC2016 # apt expands them
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
		'Origin: Debian' 'Component: main' 'Identifier: Packages' |
		sort -u
}

# Headers alone do not boot: keep the image's packages for kernel.sh.
keep_image() {
	cat <<-'EOF2'
	mkdir /var/cache/kernel && cd /var/cache/kernel &&
	apt-cache depends --recurse --important linux-image-amd64 |
	grep -E '^linux-(image|binary|modules|base)-[0-9]' |
	grep -v -e -unsigned | xargs apt-get download
	EOF2
}

bootstrap() {
	local list=sources options=()

	if [[ $suite == "$host_suite" ]]; then
		list=host_sources
	else
		options=(--aptopt="APT::Default-Release \"$suite\""
			--customize-hook="chroot \"\$1\" sh <'$PWD.hook'")
		keep_image >"$PWD.hook"
	fi
	"$list" | "${as_root[@]}" nice -n 19 mmdebstrap --mode=root \
		--variant=apt --include="$(packages | xargs)" "${options[@]}" \
		--dpkgopt=force-unsafe-io "${suite%-backports}" "$PWD" -
}

enter() {
	local root=$1 shared=$2 scratch=$cache/scratch

	shift 2
	mkdir -p "$scratch"
	mount -t tmpfs tmpfs "$scratch"
	cd "$scratch"
	# Not an overlay: without real root, dpkg cannot rename directories there.
	cp -a "$root" root
	mount -t proc proc root/proc
	mount --rbind /dev root/dev
	mount --bind "$shared" root/mnt
	exec env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
		HOME=/root LC_ALL=C.UTF-8 chroot root "$@"
}

if [[ ${1:-} == --enter ]]; then
	enter "${@:2}"
fi

suite=${1:-}
[[ $suite && $(headers) ]] || die "no kernel is from the suite '$suite'"
root=$(cached "$suite" "$(packages)" bootstrap)
if (($# == 1)); then
	echo "$root"
else
	exec "${as_root[@]}" "$0" --enter "$root" "$(realpath "$2")" "${@:3}"
fi
