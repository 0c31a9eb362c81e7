#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tables have room to grow. A copy of the module and of pcmdump gets 300 more
# metrics, and a second gauge whose number is above those of raw events.
set -euo pipefail

copy=$PWD/.build/room
unset MAKEFLAGS

# add_after FILE PATTERN LINES
add_after() {
	grep -q "$2" "$copy/new/$1" || { echo "no $2 in $1" >&2; return 1; }
	sed -i "/$2/r /dev/stdin" "$copy/new/$1" <<<"$3"
}

metrics() {
	printf '{ ROW(CORE, CPUS, "spare_%d", "x", "x"), COUNT(Q(INSTRUCTIONS)) },\n' \
		{1..300}
	echo '{ ROW(CORE, CPUS, "twice_headroom", "x", "x"), .factor = 1,'
	echo '  .formula = PCM_MINIMUM, .numerator = { Q(TWICE) } },'
}

mkdir -p "$copy/new"
rsync -rlp --delete --relative Kbuild dkms.conf module uapi tools \
	selftests/kernels "$copy/new"
add_after uapi/pcm.h 'PCM_Q_EVENT\s*= 128' 'PCM_Q_TWICE = 200,'
add_after module/metrics/names.c 'pcm_quantities.* = {' \
	'[PCM_Q_TWICE] = { "twice", "x", .gauge = true },'
add_after module/metrics/table.c 'pcm_metrics.. = {' "$(metrics)"
add_after module/hw/x86/cpus/find.c 'pcm_architectural_msrs.. = {' \
	'{ PCM_MSR_SCALED(TWICE, 2, 1, CORE, CORE_SENSOR, 0x19c) },'
# Only the files that differ from the last run's are built again.
rsync -rlpc --delete --exclude .build "$copy/new/" "$copy/tree"

make -s -C "$copy/tree/tools" CFLAGS=-O1 >&2
module=$("$copy/tree/selftests/kernels/module.sh" 6.1)
selftests/rig/run -n -s 2,sockets=1,cores=2,threads=1 -K "$module" \
	-w "$copy/tree/.build/tools/pcmdump" -f selftests/lib/tap.sh:/tests/tap.sh \
	-f selftests/pcmdump/lib.sh:/tests/lib.sh room.sh
