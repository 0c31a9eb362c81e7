#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: spellings.sh MACHINE...
# Run guest/spellings.sh on each, with the perf that has the same lists as pcmdump.
set -eu
cd "$(dirname "$0")/.."

perf=$(rig/cache.sh perf)/perf
status=0
for machine; do
	smp=(-s 1)
	[[ $machine != adl ]] || smp=()
	rig/run -m "$machine" -k 6.12 "${smp[@]}" -w "$perf" -f lib/tap.sh:/tests/tap.sh \
		-f pcmdump/lib.sh:/tests/lib.sh -f names/spellings.txt:/tests/spellings.txt \
		spellings.sh "$machine" || status=1
done
exit $status
