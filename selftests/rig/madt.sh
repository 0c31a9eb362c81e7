#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: madt.sh TOPOLOGY
#
# Print the body of an ACPI MADT for QEMU's Q35 with that -smp. Linux numbers
# CPUs in the order of this table. QEMU's own keeps siblings together; this one
# alternates between the sockets, and lists every core before any second thread.

# shellcheck source-path=SCRIPTDIR source=../kernels/lib.sh
. "$(dirname "$0")/../kernels/lib.sh"

topology=$1

# level NAME: its count in the topology, which is 1 unless given.
level() {
	[[ ,$topology =~ ,$1=([0-9]+) ]] && echo "${BASH_REMATCH[1]}" || echo 1
}

# Each level takes whole bits of an APIC id.
id_range() {
	local range=1

	while ((range < $1)); do ((range *= 2)); done
	echo "$range"
}

bytes() {
	printf '%b' "$(printf '\\x%02x' "$@")"
}

sockets=$(level sockets) dies=$(level dies)
cores=$(level cores) threads=$(level threads)
cpus=$((sockets * dies * cores * threads))
[[ ${topology%%,*} == "$cpus" ]] ||
	die "'$topology' must start with the product of its levels, $cpus"
die_ids=$(id_range "$dies") core_ids=$(id_range "$cores")
thread_ids=$(id_range "$threads")

# The local APICs are at 0xfee00000, and there is an 8259.
bytes 0 0 0xe0 0xfe 1 0 0 0
for ((cpu = 0; cpu < cpus; cpu++)); do
	socket=$((cpu % sockets))
	core=$((cpu / sockets % cores))
	die=$((cpu / sockets / cores % dies))
	thread=$((cpu / sockets / cores / dies))
	# QEMU's number for the CPU is its id in the DSDT.
	uid=$((((socket * dies + die) * cores + core) * threads + thread))
	id=$((((socket * die_ids + die) * core_ids + core) * thread_ids + thread))
	((id < 255)) || die "'$topology' needs APIC ids above 254"
	bytes 0 8 "$uid" "$id" 1 0 0 0
done
# As QEMU has them: the I/O APIC, the timer's and PCI's interrupts, and the NMI.
bytes 1 12 0 0 0 0 0xc0 0xfe 0 0 0 0
bytes 2 10 0 0 2 0 0 0 0 0
for irq in 5 9 10 11; do
	bytes 2 10 0 "$irq" "$irq" 0 0 0 0x0d 0
done
bytes 4 6 0xff 0 0 1
