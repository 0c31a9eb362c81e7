#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: guest.sh jobs | bare
# Run guest/pcmdump-NAME.sh on its machine.
set -eu
cd "$(dirname "$0")/.."

run=(rig/run -f lib/tap.sh:/tests/tap.sh -f pcmdump/lib.sh:/tests/lib.sh)
if [[ $1 == bare ]]; then
	exec "${run[@]}" -m nopmu pcmdump-bare.sh
fi
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
"${run[@]}" -t 900 -w jq -w perf -w script -w setpriv -O "$out" pcmdump-jobs.sh
pcmdump/prometheus.sh "$out"
