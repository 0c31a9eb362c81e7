#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The runner must fail a guest that goes wrong, whatever its command returns,
# and must repeat a run exactly.

# shellcheck source=../../lib/tap.sh
. selftests/lib/tap.sh

out=$(mktemp -d)
trap 'rm -r "$out"' EXIT

# ends_with STATUS TEXT RUN-ARGUMENT...
ends_with() {
	local output status=0

	output=$(selftests/rig/run -n -m nopmu -a slub_debug=- "${@:3}" 2>&1) ||
		status=$?
	echo "$output"
	[[ $status == "$1" && $output == *"$2"* ]]
}

# The guest's clocks, and its kernel's chance
fingerprint() {
	RIG_SEED=$1 selftests/rig/run -n -m nopmu -a slub_debug=- \
		'date; cat /proc/sys/kernel/random/uuid; rigctl now'
}

seed_decides() {
	local first

	first=$(fingerprint 1) && echo "$first" &&
		[[ $first == "$(fingerprint 1)" && $first != "$(fingerprint 2)" ]]
}

tap_test "output and status come back from parallel CPUs" \
	ends_with 3 "2 CPUs" -p -O "$out" \
	'nproc | sed "s/$/ CPUs/"; seq 50000 >/out/file; sleep 999 & exit 3'
tap_test "files come back" cmp "$out/file" <(seq 50000)
tap_test "a stack trace in the kernel's log fails" \
	ends_with 125 "kernel warned" 'echo t >/proc/sysrq-trigger'
tap_test "the start of a long report is shown" \
	ends_with 125 "BUG: the first" \
	'echo "BUG: the first" >/dev/kmsg; for i in 1 2 3; do echo t >/proc/sysrq-trigger; done'
tap_test "a missing end fails" \
	ends_with 125 "did not reach its end" 'poweroff -f'
tap_test "a guest that hangs is stopped" \
	ends_with 125 "stopped after 1 s" -t 1 'while :; do :; done'
tap_test "a run depends on its seed alone" seed_decides
tap_end
