#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: pcmdump-causes.sh known | unknown
# What pcmdump adds to the groups that give causes: on skl-sp or icl-sp, whose
# kernel knows the buses of the stacks, or on gnr, whose kernel does not.
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

once='-n 1 -i 100ms'
nvme='0000:2c:00.0 Samsung .*NVMe'

# shellcheck disable=SC2086 # it is several words
show() {
	exits 0 pcmdump $once "$@"
}

power_shows_energy_and_memory_its_bytes() {
	show -g power --format csv
	has out 'package_watts,.*dram_watts,.*temperature_celsius'
	lacks out 'mem_|pkg_c'
	show -g memory --format csv
	has out 'mem_read_bytes,.*mem_bytes_per_sec'
	lacks out 'watts|pkg_c'
	show -g memory --show mem_bytes --per channel
	lacks err 'no effect'
}

a_table_names_the_devices() {
	show -g io --per stack
	has out "^socket0_stack1, bus 0000:2b: $nvme"
	has out '^socket1_stack1, bus 0000:4b: 0000:4c:00.0 Samsung'
	has out '^socket0_stack2, .*30:00.0 Mellanox.*; 0000:30:00.1 Mellanox'
	has out '^socket1_stack2, bus 0000:4f: no devices$'
	show -g io
	lacks out 'devices|bus'
}

each_format_names_them() {
	show -g io --per stack --format json
	has out "socket0_stack1\".*\"bus\":\"0000:2b\",\"devices\":\"$nvme"
	show -g io --per stack --format prometheus
	has out '^pcm_io_read_bytes_total\{kind="stack",socket="0",stack="2"\} [1-9]'
	has out '^pcm_stack_info\{.*socket="0",stack="2",bus="0000:2f",classes="Ethernet"\} 1'
	for format in csv trace; do
		show -g io --per stack --format $format
		has err "^pcmdump: socket0_stack1, bus 0000:2b: $nvme"
		lacks out Samsung
	done
}

a_recording_keeps_them() {
	show record -g io -o io.pcm
	mount -t tmpfs none /sys/bus
	pcmdump report io.pcm --per stack >out
	umount /sys/bus
	has out "^socket0_stack1, bus 0000:2b: $nvme"
}

their_names_stay_text() {
	show record -g io -o io.pcm
	at=$(grep -abo Samsung io.pcm | head -n 1)
	printf '"\033[2J\n\377' | dd of=io.pcm bs=1 seek="${at%:*}" conv=notrunc
	exits 0 pcmdump report io.pcm --per stack
	has out '^socket0_stack1, .*00.0 "..2J.. Electronics'
	lacks out '[^[:print:]]'
	exits 0 pcmdump report io.pcm --per stack --format json
	has out '00.0 \\"..2J.. Electronics'
}

# As if the machine had booted on its second socket: kernels then number dies differently.
no_bus_is_guessed() {
	mount -t tmpfs none /sys/devices/system/cpu/cpu0/topology
	echo 1 >/sys/devices/system/cpu/cpu0/topology/physical_package_id
	echo 0 >/sys/devices/system/cpu/cpu0/topology/die_id
	status=0
	(unknown_devices_are_said_to_be) || status=1
	umount /sys/devices/system/cpu/cpu0/topology
	return $status
}

unknown_devices_are_said_to_be() {
	show -g io --per stack
	is "$(grep -c '^devices unknown: the kernel does not tell' out)" 1
	show -g io --per stack --format json
	has out 'socket0_stack1".*"bus":null,"devices":null'
}

a_full_box_gives_that_reason() {
	show -g memory --show mem_bytes,mem_busy_percent,mem_page_hit_percent
	has err 'no mem_busy_percent: other metrics take all the counters of its box'
	has err 'no mem_page_hit_percent: other metrics take all'
	lacks out '~'
}

each_is() {
	for each; do
		tap_test "$(echo "$each" | tr _ ' ')" "$each"
	done
}

modprobe pcm
each_is power_shows_energy_and_memory_its_bytes
case $1 in
known)
	each_is a_table_names_the_devices each_format_names_them a_recording_keeps_them \
		their_names_stay_text no_bus_is_guessed
	;;
*) each_is unknown_devices_are_said_to_be a_full_box_gives_that_reason ;;
esac
tap_end
