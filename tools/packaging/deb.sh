#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build the Debian packages from a copy of the source, into .build/deb/.

set -euo pipefail
umask 022

cd "$(dirname "$0")/../.."
# shellcheck source=/dev/null
version=$(. ./dkms.conf && echo "$PACKAGE_VERSION")
out=$PWD/.build/deb
work=$out/pcm-dkms-$version

rm -rf "$out"
mkdir -p "$work"
cp -r Kbuild Makefile dkms.conf module uapi tools Documentation "$work"
cd "$work"
mv tools/packaging/debian .

# Generated, so that dkms.conf is the only place that has the version.
cat >debian/changelog <<EOF2
pcm-dkms ($version) unstable; urgency=medium

  * Built from the source of pcm $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R \
	${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})
EOF2

unset MAKEFLAGS
dpkg-buildpackage --build=binary --no-sign --no-pre-clean
rm -r "$work"
ls "$out"/*.deb
