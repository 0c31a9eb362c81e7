#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make install" and "make uninstall", with the real DKMS.
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

stages() {
	local to=(DESTDIR="/root/a stage" PREFIX=/opt/pcm)

	make -j"$(nproc)" install "${to[@]}" &&
		ls "/root/a stage"/{opt/pcm/bin/pcmdump,usr/src/pcm-*/Kbuild} &&
		make uninstall "${to[@]}" &&
		! find "/root/a stage" ! -type d | grep . &&
		[[ ! $(dkms status) ]]
}

register_older_version() {
	mkdir /usr/src/pcm-0.0.1 &&
		sed '/^PACKAGE_VERSION=/s/=.*/="0.0.1"/' dkms.conf \
			>/usr/src/pcm-0.0.1/dkms.conf &&
		dkms add -m pcm -v 0.0.1
}

upgrades() {
	register_older_version && make install &&
		! dkms status | grep -F 0.0.1
}

needs_headers() {
	local status=0

	find /lib/modules -name build -exec mv {} {}.hidden \;
	make install || status=$?
	find /lib/modules -name build.hidden -execdir mv {} build \;
	return "$status"
}

is_signed() {
	modinfo -k "${releases[0]}" -F signer pcm | grep DKMS
}

list_files >/root/before
tap_test "DESTDIR and PREFIX are honoured" stages
tap_test "without headers, the message names them" \
	refuses "install linux-headers-" needs_headers
tap_test "make install replaces an older version" upgrades
test_builds
tap_test "the module is signed" is_signed
tap_test "pcmdump, its page and the header are installed" tools_work /usr/local
tap_test "make uninstall" make uninstall
tap_test "make uninstall, with nothing installed" make uninstall
tap_test "no trace is left" files_are_as_before
tap_end
