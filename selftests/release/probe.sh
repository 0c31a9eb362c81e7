#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: probe.sh CHECKOUT RELEASE PART
#
# Print the transcript of one PART of the interface that CHECKOUT builds, with
# the readers of the directory RELEASE. A PART is header, recording or a machine.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$1") release=$(realpath "$2") part=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C

# write_script PROBE...: a transcript without the last line was broken off.
write_script() {
	local name

	cat "$here/see.sh"
	for name; do
		cat "$here/probes/$name.sh"
	done
	echo 'see size "true # the end"'
} >script

# boot OPTION...: sockets or dies have one CPU each, so that it does not matter
# how the rig numbers them.
boot() {
	cc -O2 -I"$release" -o reader "$release/reader.c"
	cc -O2 -Wall -Werror -I"$release" -o records "$here/records.c"
	"$checkout/selftests/rig/run" "$@" -w ./reader -w ./records \
		-f script:/script '. /script'
}

case $part in
header)
	write_script header
	cp "$checkout/uapi/pcm.h" .
	sh script
	;;
recording)
	write_script recording
	mkdir -p "$checkout/.build"
	flock "$checkout/.build/selftests.lock" \
		make -s -j"$(nproc)" -C "$checkout/tools" >&2
	cp "$here/../pcmdump/recordings/1.0.pcm" .
	PATH=$checkout/.build/tools:$checkout/tools/pcmplot:$PATH sh script
	;;
snb-ep)
	write_script guest machine events settings commands
	boot -m snb-ep -s 2,sockets=2,cores=1,threads=1
	;;
skl-sp)
	write_script guest events
	boot -m skl-sp -s 1
	;;
clx-ap)
	write_script guest machine events
	boot -m skl-sp -s 2,sockets=1,dies=2,cores=1,threads=1
	;;
zen4)
	write_script guest machine events
	boot -m zen4 -k 6.12 -s 1
	;;
adl)
	write_script guest machine events
	boot -m adl
	;;
*)
	echo "probe.sh: no part '$part'" >&2
	exit 2
	;;
esac
