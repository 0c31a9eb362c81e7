#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: numbering.sh SOCKETS CPUS
# Under "run -F" with two threads a core, the kernel numbers CPUs as on a server.
# Needs "-f selftests/lib/tap.sh:/tap.sh".
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source=../lib/tap.sh
. /tap.sh

sockets=$1 cpus=$2 half=$(($2 / 2))

# topology_is CPU FILE VALUE
topology_is() {
	value=$(cat "/sys/devices/system/cpu/cpu$1/topology/$2")
	echo "cpu$1 has $2 '$value', and should have '$3'"
	[ "$value" = "$3" ]
}

sockets_alternate() {
	for cpu in $(seq 0 $((cpus - 1))); do
		topology_is "$cpu" physical_package_id $((cpu % sockets)) || return
	done
}

siblings_are_half_apart() {
	for cpu in $(seq 0 $((half - 1))); do
		topology_is "$cpu" thread_siblings_list "$cpu,$((cpu + half))" ||
			return
	done
}

tap_test "$cpus CPUs are online" test "$(nproc)" = "$cpus"
tap_test "the sockets alternate" sockets_alternate
tap_test "second threads are in the upper half" siblings_are_half_apart
tap_end
