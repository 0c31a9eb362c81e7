#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Print Documentation/hardware.rst with the support table as it should be.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/../.."

build=$PWD/.build/selftests
qemu=$(selftests/rig/cache.sh qemu)/qemu-system-x86_64
unset MAKEFLAGS
mkdir -p "$build"

# The suites of "make check" and "check-more", less those that boot without pcm. A
# command that names no machine is given the runner's default.
default=$(sed -n 's/^machine=\([^ ]*\).*/\1/p' selftests/rig/run)
suites=$(sed -E -e 's/(^|\s)#.*//' \
	-e '\,rig/run(\s+-\w+(\s+[^- ]\S*)?)*\s+-n\b,d' \
	-e "\,rig/run\s,{/\s-m\s/!s/\$/ $default/}" selftests/suites/check{,-more}/*)

# A machine shows its row if it has counters, and a suite boots it.
is_run() {
	grep -q '\.boxes = ' "selftests/rig/machines/$1.c" &&
		grep -qE "[[:space:]=(]$1([[:space:];)]|\$)" <<<"$suites"
}

# Prints the properties of one of QEMU's CPUs, as NAME=VALUE.
ask_qemu() {
	local model="{'type': 'full', 'model': {'name': '$1'}}"

	"$qemu" -machine none -nodefaults -display none -qmp stdio <<-EOF |
		{'execute': 'qmp_capabilities'}
		{'execute': 'query-cpu-model-expansion', 'arguments': $model}
		{'execute': 'quit'}
	EOF
		tr -d '" \r' | tr ',{}' '\n' | tr : =
}

# Prints a machine's name, vendor, family, model and stepping.
identify() {
	local cpu properties name

	flock "$build.lock" make -s -C selftests "$build/machines/$1.txt" >&2
	read -r cpu <"$build/machines/$1.txt"
	properties=$(ask_qemu "${cpu%%,*}" && tr , '\n' <<<"$cpu")
	echo "$1"
	for name in vendor family model stepping; do
		sed -n "s/^$name=//p" <<<"$properties" | tail -n 1
	done
}

machines=$(
	for file in selftests/rig/machines/*.c; do
		name=$(basename "$file" .c)
		if is_run "$name"; then
			identify "$name"
		fi
	done
)
sed '/^   :header: "Generation"/q' Documentation/hardware.rst
echo
xargs selftests/tables/host.sh tables/support <<<"$machines"
echo
sed -n '/^\.\. End of the rows/,$p' Documentation/hardware.rst
