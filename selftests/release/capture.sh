#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: capture.sh CHECKOUT [PART]...
#
# Pin the release that CHECKOUT holds, in a directory named after its version:
# its header, its example reader, and what the probes see of it on its own rig.
# Run this at each release, and for the earlier ones after changing a probe.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
checkout=${1:?usage: capture.sh CHECKOUT [PART]...}
shift
(($#)) || set -- header recording snb-ep skl-sp clx-ap zen4 adl

die() {
	echo "capture.sh: $*" >&2
	exit 1
}

commit=$(git -C "$checkout" rev-parse HEAD)
git -C "$checkout" diff --quiet HEAD || die "$checkout has uncommitted changes"
version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$checkout/dkms.conf")
release=$here/${version:?}
# New code keeps the old version for a while, and must not pin itself.
[[ ! -e $release/commit || $(<"$release/commit") == "$commit" ]] ||
	die "$version is commit $(<"$release/commit"), not $commit"

mkdir -p "$release/linux"
echo "$commit" >"$release/commit"
cp "$checkout/uapi/pcm.h" "$release/linux"
cp "$checkout/tools/examples/reader.c" "$release"
for part; do
	transcript=$("$here/probe.sh" "$checkout" "$release" "$part")
	pins=$(python3 -B "$here/pins.py" write <<<"$transcript")
	echo "$pins" >"$release/$part.pins"
done
