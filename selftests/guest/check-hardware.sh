#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: check-hardware.sh snb-ep|zen2|gnr|icl-sp
# What "make check-hardware" runs, as an owner of that machine would see it.
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

# The model's counts do not follow the load, and emulating it is slow.
export LOAD_SECONDS=4 LOAD_BUSY_MS=0 LOST_MS=20
check="/tests/hardware/check.sh /usr/bin/load"

state() {
	cut -d' ' -f1 /proc/modules
	cat /proc/sys/kernel/nmi_watchdog /proc/sys/kernel/perf_event_paranoid
	cat /sys/class/misc/pcm/enable /sys/class/misc/pcm/groups
	ls -A "$TMPDIR"
} 2>&1

# runs STATUS [VARIABLE=VALUE]...
runs() {
	before=$(state) expected=$1
	shift
	# shellcheck disable=SC2086 # a command and its argument
	env "$@" $check >out 2>err
	status=$?
	cat out err
	is $status "$expected"
	is "$(state)" "$before"
}

# agrees PEER METRIC...
agrees() {
	peer=$1
	shift
	for metric; do
		has out "^$metric +[0-9.e+]+ +$peer +[0-9.e+]+ +ok \((at least|within [2-6]\.)"
	done
}

agrees_on_any_machine() {
	runs 0
	agrees perf instructions cycles package_joules link_out_bytes
	agrees turbostat ipc c0_percent freq_mhz package_watts core_watts
	agrees "the load" instructions mem_bytes
	has out '^sample,perf_4_events,,[0-9]+,[0-9]+$'
	has out "^l2_misses +perf's cache events are defined differently"
}

agrees_on_snb_ep() {
	agrees_on_any_machine
	agrees perf mem_read_bytes mem_write_bytes link_in_bytes dram_joules
	agrees turbostat c3_percent c6_percent c7_percent pkg_c2_percent \
		pkg_c6_percent dram_watts
}

# With a module that is not installed, and no uncore driver loaded
agrees_on_zen2() {
	mv /lib/modules/*/pcm.ko /run
	check="$check /run/pcm.ko"
	rmmod amd_uncore
	agrees_on_any_machine
	agrees perf mem_bytes
}

agrees_on_gnr() {
	runs 0
	agrees perf instructions cycles mem_read_bytes mem_write_bytes
	agrees turbostat ipc c0_percent freq_mhz
	agrees "the load" instructions mem_bytes
	is "$(grep 'in separate runs' out | cut -d' ' -f1 | xargs)" \
		"mem_read_bytes mem_write_bytes"
}

# falsify HIGH LOW: a pcmdump with one metric a tenth too high, and one too low
falsify() {
	mkdir -p /run/false
	export HIGH="$1" LOW="$2"
	cat >/run/false/pcmdump <<-'EOF'
		#!/bin/sh
		/usr/bin/pcmdump "$@" || exit
		until [ "$1" = -o ]; do [ $# -gt 1 ] && shift || exit 0; done
		awk -F, -v OFS=, '
			NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
			NR > 1 { $at[ENVIRON["HIGH"]] *= 1.1; $at[ENVIRON["LOW"]] *= 0.9 }
			{ print }' "$2" >/run/false/csv
		mv /run/false/csv "$2"
	EOF
	chmod +x /run/false/pcmdump
}

fails_on_wrong_numbers() {
	falsify cycles freq_mhz
	modprobe pcm groups=core
	rigctl set-rate total write_bytes 1e4
	runs 1 PATH="/run/false:$PATH"
	modprobe -r pcm
	has out '^cycles .* perf .* DIFFERS'
	has out '^freq_mhz .* turbostat .* DIFFERS'
	has out '^mem_write_bytes .* the load .* DIFFERS'
	has out ' 3 differ$'
}

fails_on_wrong_memory() {
	falsify mem_read_bytes mem_write_bytes
	runs 1 PATH="/run/false:$PATH"
	has out '^mem_read_bytes .* perf .* DIFFERS .*separate runs'
	has out '^mem_write_bytes .* perf .* DIFFERS .*separate runs'
	has out ' 2 differ$'
}

# The sysfs sampler holds the counters even when perf runs alone.
tells_of_the_sampler() {
	modprobe pcm
	runs 0
	modprobe -r pcm
	lacks out '^mem_.* perf +[0-9]'
	has out "^mem_read_bytes +perf says .*; stop pcm's sampler"
}

# costs NAME NS: with the kernel's code for the read, which is all that "free" has
costs() {
	found=$(awk -F, -v name="$1" '$2 == name { print $4 }' out)
	code=$(awk -F, -v name="$1" '$2 == name { print $4 }' free)
	error=$((found - code - $2))
	[ "${error#-}" -le 1 ] && [ "$code" -le $(($2 / 10)) ] && return
	fail "$1 costs '$found' ns, and '$code' when it is free, but its price is $2"
}

# The model charges a nanosecond for each cycle of a price. A PCI counter has two halves.
finds_the_prices() {
	modprobe pcm enable=0
	prices >free
	rigctl charge 1
	exits 0 env LOST_MS=200 /tests/hardware/costs.sh /usr/bin
	rigctl charge 0
	cp out costs
	costs rdpmc 30
	costs cpu_msr 250
	costs package_msr 2000
	costs slice 2000
	costs channel 1000
	costs link 4000
	has out '^cpu,6-106,'
	is "$(awk -F, '{ print NF }' out | uniq)" 5
	# An interrupt alone takes over 700 instructions, and the core group has five MSRs.
	# shellcheck disable=SC2016 # for awk
	exits 0 awk -F, '{ ns[$2] = $4 } END {
		exit !(ns["pcm_4_events"] > 700 && ns["pcm_core_group"] > ns["pcm_4_events"] + 1000 &&
		       ns["perf_4_events"] > ns["pcm_4_events"]) }' costs
}

names_what_is_missing() {
	mkdir /run/hidden
	mv /usr/bin/perf /usr/bin/turbostat /lib/modules/*/pcm.ko /run/hidden
	runs 2
	has err 'perf is missing'
	has err 'turbostat is missing'
	has err 'pcm module is missing'
	lacks err 'pcmdump is missing'
}

export TMPDIR=/run/tmp
mkdir $TMPDIR
modprobe -r msr
# turbostat cannot take the wrap of a 64-bit counter.
rigctl wrap-in 0

case $1 in
snb-ep)
	tap_test "pcm agrees with perf stat and turbostat" agrees_on_snb_ep
	sed 's/^/# /' out
	tap_test "a wrong number fails the check" fails_on_wrong_numbers
	tap_test "missing tools are named" names_what_is_missing
	;;
icl-sp)
	tap_test "the prices that the model was given are found" finds_the_prices
	sed 's/^/# /' costs
	;;
zen2)
	tap_test "pcm agrees with perf stat and turbostat" agrees_on_zen2
	sed 's/^/# /' out
	;;
gnr)
	# Separate runs agree only if the traffic is the same in each.
	rigctl steady 1
	LOAD_SECONDS=2
	tap_test "pcm agrees with perf stat, on memory in a run apart" agrees_on_gnr
	sed 's/^/# /' out
	tap_test "wrong memory traffic fails the check" fails_on_wrong_memory
	tap_test "a sampler that keeps perf out is named" tells_of_the_sampler
	;;
esac
tap_end
