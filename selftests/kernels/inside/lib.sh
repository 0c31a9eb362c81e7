# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The scripts here are started by try.sh, in a throwaway system. They get the
# releases to build for, print TAP, and leave what they built in /mnt/out.

set -uo pipefail
# shellcheck source=../../lib/tap.sh
. selftests/lib/tap.sh

[[ -d /mnt/pcm.git ]] || { echo "run this through try.sh" >&2; exit 2; }
releases=("$@")
for release; do
	[[ ! -d /lib/modules/$release ]] || continue
	echo "Debian has moved on from $release: delete the cached kernels" >&2
	exit 2
done

# Leave only those kernels, each with the index that its image would bring.
for directory in /lib/modules/*; do
	if [[ " $* " == *" ${directory##*/} "* ]]; then
		depmod "${directory##*/}" 2>/dev/null
	else
		rm -r "$directory"
	fi
done

# All but logs, the package manager's state and the key that DKMS shares.
list_files() {
	find / -xdev -regextype egrep \
		-regex '/(root|var/(cache|log|lib/(apt|dpkg|dkms/mok.*)))' -prune \
		-o -type d -printf '%p/ %m\n' -o -printf '%p %m %s %l\n' |
		sort -T /root
	md5sum /lib/modules/*/modules.*
}

files_are_as_before() {
	diff /root/before <(list_files)
}

# refuses TEXT COMMAND...
refuses() {
	local output status=0

	output=$("${@:2}" 2>&1) || status=$?
	echo "$output"
	((status)) && [[ $output == *"$1"* ]]
}

# dkms_built RELEASE: installed where modprobe looks, and without a warning.
dkms_built() {
	local module log

	log=$(echo /var/lib/dkms/pcm/*/"$1"/x86_64/log/make.log)
	dkms status -m pcm -k "$1" | grep ': installed' &&
		module=$(modinfo -k "$1" -n pcm) &&
		cp "$module" "/mnt/out/$1.ko" &&
		grep 'LD .*pcm.ko' "$log" && ! grep -i warning "$log"
}

test_builds() {
	local release

	for release in "${releases[@]}"; do
		tap_test "DKMS builds cleanly for $release" dkms_built "$release"
	done
}

# tools_work PREFIX
tools_work() {
	local version

	version=$(modinfo -k "${releases[0]}" -F version pcm) &&
		[[ $version && $(pcmdump --version) == *" $version" ]] &&
		cp "$1/bin/pcmdump" /mnt/out &&
		[[ $(pcmtop --version) == *" $version" ]] &&
		ls "$1"/share/man/man1/{pcmdump,pcmtop}.1* &&
		grep -qm1 ^mem_load_retired.l3_miss "$1/share/pcm/event-lists" &&
		cc -Wall -Werror -o /root/reader \
			"$1/share/doc/pcmdump/examples/reader.c"
}
