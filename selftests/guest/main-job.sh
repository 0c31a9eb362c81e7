#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# modprobe, cat and pcmdump, as a new user types them, against the model.
# Needs "-f selftests/lib/tap.sh:/tap.sh".
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source=../lib/tap.sh
. /tap.sh

# is_true INSTANCE METRIC VALUE: within 1 %. Steady rates suit any window.
is_true() {
	now=$(rigctl now)
	truth=$(rigctl truth "$1" "$2" "$((now - 500000000))" "$now")
	echo "$1/$2 is '$3', truly $truth"
	awk -v value="$3" -v truth="$truth" 'BEGIN {
		exit !(value + 0 > 0.99 * truth && value + 0 < 1.01 * truth) }'
}

csv_cell() {
	awk -F, -v instance="$1" -v metric="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		$column["instance"] == instance { print $column[metric] }' run.csv
}

rigctl steady 1
sleep 1
echo "# Linux $(uname -r)"
tap_test modprobe modprobe pcm
sleep 2
tap_test pcmdump pcmdump --format csv --per all -n 1 -o run.csv
for value in cpu1/ipc total/freq_mhz socket1/package_watts \
	socket0/mem_bytes_per_sec; do
	instance=${value%/*} metric=${value#*/}
	tap_test "cat $value" is_true "$instance" "$metric" \
		"$(cat "/sys/class/misc/pcm/$value")"
	tap_test "pcmdump $value" is_true "$instance" "$metric" \
		"$(csv_cell "$instance" "$metric")"
done
tap_test "modprobe -r" modprobe -r pcm
tap_end
