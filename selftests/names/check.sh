#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: check.sh MACHINE...
# Every name in the kernel's list of each machine encodes as perf encodes it.

# shellcheck source-path=SCRIPTDIR source=../pcmdump/host.sh
. "$(dirname "$0")/../pcmdump/host.sh"
preload=$top/.build/selftests/names/no-events.so
prepare fuzzers
flock "$top/.build/selftests.lock" make -s -C "$top/selftests" "$preload" || exit
perf=$("$top/selftests/rig/cache.sh" perf)/perf || exit
lists=$("$top/selftests/rig/cache.sh" linux)/tools/perf/pmu-events/arch/x86 || exit

# Not the build's own file, which is from the newest source that is installed
export PCM_EVENT_LISTS=$work/event-lists
"$top/tools/event-lists/convert.py" "$lists" >"$PCM_EVENT_LISTS" || exit

compare() {
	"$top/selftests/names/compare.py" "$lists" "$work/$1" "$perf" "$preload" \
		"$build/events" >figures
}

# A hybrid needs both types of core; two CPUs give the others all their PMUs.
encodes_as_perf() {
	local smp=(-s 2)

	[[ $1 != @(adl|lnl) ]] || smp=()
	"$top/selftests/rig/run" -n -k 6.12 -m "$1" "${smp[@]}" -O "$1" copy-pmus.sh &&
		compare "$1"
}

# The same length, since the file has offsets
a_wrong_code_is_found() {
	sed -i 's/\tevent=0xc0/\tevent=0xc1/' "$PCM_EVENT_LISTS"
	! compare "$1" && has figures 'perf has cpu.*/0xc0,.*pcm has .*config=0xc1'
}

for machine; do
	: >figures
	tap_test "$machine" encodes_as_perf "$machine"
	tail -n 20 figures | sed 's/^/# /'
done
tap_test "a wrong code is found" a_wrong_code_is_found "$machine"
tap_end
