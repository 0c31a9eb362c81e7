#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The shipped unit under a real systemd, set up as the manual says.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh
# shellcheck source=../pcmdump/systemd.sh
. /tests/systemd.sh

test_the_service_exports_without_privileges() {
	echo pcm:x:321: >>/etc/group
	modprobe pcm reader_gid=321
	start_systemd pcmdump-prometheus.service
	eventually pidof pcmdump
	process=/proc/$(pidof pcmdump)
	file=/proc/$(pidof systemd)/root/run/pcmdump/pcm.prom
	eventually test -s "$file"
	has "$file" '^pcm_package_joules_total\{kind="socket",socket="1"\} [0-9]'
	has "$process/status" '^CapBnd:\s0+$'
	has "$process/status" '^Seccomp:\s2$'
	lacks "$process/status" '^Uid:\s0'

	# With nothing to read, there must be no stale file; then it comes back.
	echo 0 >/sys/class/misc/pcm/enable
	eventually test ! -e "$file"
	echo 1 >/sys/class/misc/pcm/enable
	eventually test -s "$file"
}

run_tests "$0"
