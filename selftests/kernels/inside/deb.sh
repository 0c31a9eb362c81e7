#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make deb", and its packages beside Debian's "pcm".
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

builds() {
	make deb && cp .build/deb/*.deb /mnt/out
}

intel_pcm_is_intact() {
	dpkg --status pcm | grep -x 'Status: install ok installed' &&
		! dpkg --verify pcm | grep .
}

list_files >/root/before
tap_test "make deb" builds
tap_test "the packages install" dpkg --install /mnt/out/{pcm-dkms,pcmdump}_*.deb
test_builds
tap_test "pcmdump, its page and the header are installed" tools_work /usr
tap_test "Intel's pcm is intact" intel_pcm_is_intact
tap_test "make uninstall leaves the package's files alone" \
	refuses "remove it with apt" make uninstall
tap_test "the packages purge" dpkg --purge pcm-dkms pcmdump
tap_test "no trace is left" files_are_as_before
tap_end
