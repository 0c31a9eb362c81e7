#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On skl-sp with one CPU a socket: power, memory, numa and io against turbostat,
# perf iostat and Intel's tools. Those program the boxes themselves, so each runs
# alone, and the rates are held still.
# shellcheck disable=SC2016,SC2317 # programs for awk; run_tests calls the functions

# shellcheck source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

# perf would take seconds to read its list of this model's events.
export PERF_CPUID=GenuineIntel-0-0-0

# measure GROUP,...: what pcm says, for ours()
measure() {
	keep ours.csv pcmdump -g "$1" -i 1s -n 2 --per all --format csv
}

# ours INSTANCE METRIC
ours() {
	awk -F, -v instance="$1" -v metric="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == metric) column = i }
		$2 == instance && column { value = $column }
		END { print value }' ours.csv
}

# agrees INSTANCE METRIC AWK: the program prints a tool's value from its output.
agrees() {
	theirs=$(awk -v socket="${1#socket}" "$3" out)
	echo "$1/$2 $(ours "$1" "$2") $theirs" >>compared
	near "$(ours "$1" "$2")" "$theirs" "$1/$2"
}

# after TEXT: a program for the number that follows it in a line of that socket
after() {
	echo '$0 ~ "^S" socket "[;C]" && sub(/.*'"$1"' */, "") { print $0 + 0; exit }'
}

# column HEADING: the same for turbostat's table
column() {
	echo '$1 == "Package" { for (i = 1; i <= NF; i++) at[$i] = i }
		at["CPU"] && $1 == socket { print $at["'"$1"'"] }'
}

test_turbostat_agrees_on_power() {
	measure power
	turbostat -n 1 -i 1 --show Package,CPU,CoreTmp,PkgTmp,PKG_%,RAM_% >out 2>&1 ||
		fail "$(cat out)"
	for socket in socket0 socket1; do
		agrees "$socket" temperature_celsius "$(column PkgTmp)"
		agrees "$socket" throttled_percent "$(column PKG_%)"
		agrees "$socket" dram_throttled_percent "$(column RAM_%)"
		agrees "$socket" power_limit_watts \
			'$0 ~ "cpu" socket ": PKG Limit #1: ENabled" { print substr($6, 2) }'
		agrees "$socket" power_limit_short_watts \
			'$0 ~ "cpu" socket ": PKG Limit #2: ENabled" { print substr($6, 2) }'
		near "$(ours "${socket}_core0" temperature_celsius)" \
			"$(awk -v socket="${socket#socket}" "$(column CoreTmp)" out)"
	done
}

test_pcm_power_agrees_on_limits_and_the_uncore() {
	measure power
	exits 0 pcm-power 1 -m -1 -p 3 -i=1
	for socket in socket0 socket1; do
		agrees "$socket" limit_thermal_percent "$(after 'Thermal freq limit cycles:')"
		agrees "$socket" limit_power_percent "$(after 'Power freq limit cycles:')"
		agrees "$socket" uncore_freq_mhz "$(after 'Uncore Freq:' | sed 's/+ 0/* 1000/')"
	done
	exits 0 pcm-power 1 -m -1 -p 2 -i=1
	for socket in socket0 socket1; do
		agrees "$socket" limit_prochot_percent "$(after 'External prochot cycles:')"
	done
}

test_pcm_latency_agrees_on_memory() {
	measure memory
	# It never ends by itself.
	timeout -s INT 8 pcm-latency >out 2>err
	for socket in socket0 socket1; do
		agrees "$socket" mem_read_latency_ns \
			'/^DDR read/ { ddr = 1 } ddr && $1 == "Socket" socket ":" { print $2; exit }'
	done
}

# A DDR4 channel moves 16 bytes in a clock, and a socket has six.
test_pcm_memory_and_pcm_power_agree_on_the_peak() {
	measure memory
	exits 0 pcm-power 1 -m 0 -i=1
	clocks=$(awk -v socket=0 "$(after DRAMClocks:)" out)
	exits 0 pcm-memory 1 -i=1
	agrees total mem_busy_percent '/System Memory Throughput/ {
		sub(/.*: */, ""); print 100 * $1 * 1e6 / (2 * 6 * 16 * '"$clocks"') }'
}

# It counts reads alone, and at the cores: the remote ones are the other socket's.
test_pcm_numa_agrees() {
	rigctl set-rate total write_bytes 0
	measure numa
	exits 0 pcm-numa 1 -csv -i=1
	rigctl steady 1
	for socket in socket0 socket1; do
		agrees "$socket" mem_local_bytes_per_sec \
			'split($0, at, ",") > 5 && at[1] == socket { print 64 * at[5] }'
		agrees "$socket" mem_remote_bytes_per_sec \
			'split($0, at, ",") > 5 && at[1] == 1 - socket "" { print 64 * at[6] }'
	done
	agrees total mem_remote_percent \
		'split($0, at, ",") > 5 && at[1] == "*" { print 100 * at[6] / (at[5] + at[6]) }'
}

# It shows whole MiB, by root bus, and without NUMA nodes only the first socket.
test_perf_iostat_agrees() {
	rigctl set-rate total mmio_read_bytes 3e8
	rigctl set-rate total mmio_write_bytes 7e8
	rigctl set-rate socket0_stack4 mmio_write_bytes 2e8
	measure io
	pcmdump -g io -n 1 -i 10ms --per stack >stacks
	perf stat --iostat -- sleep 1 >out 2>&1 || fail "$(cat out)"
	for stack in $(seq 0 5 | sed s/^/socket0_stack/); do
		bus=$(sed -n "s/^$stack, bus \(.......\):.*/\1/p" stacks) at=1
		for metric in io_read io_write mmio_read mmio_write; do
			at=$((at + 1))
			agrees "$stack" "${metric}_bytes_per_sec" \
				'$1 == "'"$bus"'" { print 1048576 * $'"$at"' }'
		done
	done
}

# These tools cannot take the wrap of a counter, so let each pass first.
rigctl steady 1
rigctl wrap-in 0
pcmdump -g power,memory -n 1 -i 100ms >/dev/null
run_tests "$0"
status=$?
awk '$3 { off = 100 * ($2 / $3 - 1); if (off < 0) off = -off; if (off > most) { most = off; at = $1 } }
	END { printf "# %d values; %s is furthest, by %.2f %%\n", NR, at, most }' compared
exit $status
