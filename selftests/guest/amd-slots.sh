#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: amd-slots.sh SLOTS PMU
# A core has that many counters, and that PMU has the 12-bit event 0x4e1.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

slots=$1 pmu=$2
pcm=/sys/class/misc/pcm
counters=/sys/kernel/debug/pcm/counters
misses=$pmu/event=0x4e1,umask=0xf7,name=misses/
setting=$pmu/config=0x40000f7e1,name=misses/
read_back='control=0x400[45][03]f7e1 event=0x4e1 umask=0xf7 .* enable=1'

# Where the first node's count shows
case $pmu in
cpu) instance=cpu0 ;;
*) instance=socket0_channel0 ;;
esac

# start WATCHDOG PARAMETER...
start() {
	modprobe -r pcm
	echo "$1" >/proc/sys/kernel/nmi_watchdog
	shift
	modprobe pcm "$@" || fail "modprobe pcm $*"
}

# truth INSTANCE QUANTITY NANOSECONDS, at steady rates
truth() {
	now=$(rigctl now)
	rigctl count "$1" "$2" "$now" $((now + $3))
}

# true_column INSTANCE COLUMN OF QUANTITY: in the last row of the CSV in "out"
true_column() {
	row=$(grep ",$1," out | tail -n 1)
	is "$(echo "$row" | cut -d, -f4)" ok
	near "$(echo "$row" | cut -d, -f$((4 + $2)))" \
		"$(truth "$3" "$4" "$(echo "$row" | cut -d, -f3)")" "$1 $4"
}

dump() {
	pcmdump --format csv --per all -i 100ms -n 2 "$@"
}

# That many events, of which the first five have a truth. On family 15h the
# third needs one of the first three counters.
events() {
	echo rc0 r76 r77e rc2 rc3 rc4 rc5 | cut -d' ' -f"1-$1" | tr ' ' ,
}

test_event_0x4e1_is_counted_through_pcmdump() {
	start 1 enable=0
	exits 0 dump -C 0 -e "$misses"
	true_column $instance 1 socket0_slice0 slice_misses
}

test_event_0x4e1_is_counted_and_read_back_through_the_setting() {
	start 1 groups= cpus=0 interval_us=100000 events="$setting"
	sleep 0.3
	near "$(cat $pcm/$instance/event_misses)" \
		"$(truth socket0_slice0 slice_misses 100000000)"
	has $counters "users=1 status=ok .* $read_back"
}

test_event_0x4e1_is_shared_but_not_with_0x0e1() {
	start 1 groups= cpus=0 events="$setting"
	exits 0 pcmdump -C 0 -e "$misses,$pmu/event=0xe1,umask=0xf7,name=low/" \
		--format csv --per all -o shared -- sh -c "sleep 0.2; cat $counters"
	has out "users=2 status=ok .* $read_back"
	has out "users=1 status=ok .* event=0xe1 umask=0xf7"
	is "$(grep -c event=0x4e1 out)" 1
	has $counters "users=1 status=ok .* $read_back"
	mv shared out
	true_column $instance 1 socket0_slice0 slice_misses
}

test_every_slot_is_usable() {
	start 0 enable=0
	exits 0 pcmdump -e "$(events "$slots")" --format csv --per cpu -o all \
		-- sh -c "sleep 0.2; cat $counters"
	is "$(sed -n 's/^cpu1: .* slot=\([0-9]\) .*/\1/p' out | sort | xargs)" \
		"$(seq 0 $((slots - 1)) | xargs)"
	mv all out
	column=0
	for quantity in instructions cycles l2_misses branches branch_misses; do
		[ $((column += 1)) -gt "$slots" ] ||
			true_column cpu1 $column cpu1 $quantity
	done
}

test_one_more_is_refused_whole() {
	start 0 enable=0
	refused 1 "does not fit on PMU cpu" dump --exact -e "$(events $((slots + 1)))"
	lacks $counters pmu=
}

test_only_the_last_events_take_turns() {
	start 0 enable=0
	exits 0 pcmdump --format csv --per cpu -n 1 -e "$(events $((slots + 1)))"
	is "$(grep ,cpu1, out | cut -d, -f4)" \
		"$(events $((slots + 1)) | tr , '\n' | tail -n 2 | sed 's/.*/event_&:estimated/' | xargs)"
}

test_the_watchdog_costs_a_slot_and_is_named() {
	start 1 enable=0
	refused 1 "NMI watchdog" dump --exact -e "$(events "$slots")"
	exits 0 dump -e "$(events $((slots - 1)))"
}

# On K10, that counter of a node's first core is shared with the northbridge.
test_the_defaults_leave_perf_a_counter() {
	start 1
	cpus=0-3
	[ "$pmu" != cpu ] || cpus=1,3
	exits 0 perf stat -C $cpus -A -x, -e branches sleep 0.5
	is "$(cut -d, -f6 err | sort -u)" 100.00
	near "$(sed -n 's/^CPU1,\([0-9]*\),.*/\1/p' err)" \
		"$(truth cpu1 branches "$(grep ^CPU1, err | cut -d, -f5)")"
	if [ "$slots" -gt 4 ]; then
		has $pcm/cpu0/l2_misses '^[1-9]'
	else
		exits 0 pcmdump check
		has out "l2_misses: the default groups leave its counter to perf"
	fi
}

# On family 15h the next free counter cannot see the L2, and Debian's kernels
# hand it out all the same.
test_l2_hits_beside_the_defaults_are_true_or_refused() {
	start 1
	if dump --show l2_hit_percent >out 2>err; then
		now=$(rigctl now)
		near "$(grep ,cpu0, out | tail -n 1 | cut -d, -f5)" \
			"$(rigctl truth cpu0 l2_hit_percent "$now" $((now + 1000000)))"
	else
		has err "'l2_hits' does not fit on PMU cpu"
	fi
}

rigctl steady 1
run_tests "$0"
