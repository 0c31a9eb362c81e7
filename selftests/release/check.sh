#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: check.sh PART...
#
# Whatever a probe saw of any release, it must see of this checkout too.
set -uo pipefail

here=$(dirname "$(realpath "$0")")
status=0
for part; do
	for pins in "$here"/*/"$part.pins"; do
		"$here/probe.sh" "$here/../.." "${pins%/*}" "$part" |
			python3 -B "$here/pins.py" check "$pins" || status=1
	done
done
exit $status
