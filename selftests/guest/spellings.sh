#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: spellings.sh MACHINE
# Its lines of /tests/spellings.txt count as in perf, or say what to type.
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

tab=$(printf '\t')

# counts_as_perf EVENTS SCALE: on a hybrid, perf has a line for each type of core.
counts_as_perf() {
	keep ours pcmdump -e "$1" --format csv --per total -i 100ms -n 2
	# Its first interval starts when its events do, which is before its clock does.
	exits 0 perf stat -a -x "$tab" -e "$1" -I 100 --interval-count 2 -o theirs
	awk -F, -v scale="$2" 'END {
		for (i = 5; i <= NF && $i != ""; i++) print $i * scale * 1e9 / $3 }' ours >rates
	awk -F "$tab" -v n="$(wc -l <rates)" 'NF > 2 && !first { first = $1 }
		NF > 2 && $1 > first { rate[n > 1 ? i++ : 0] += $2 / ($1 - first) }
		END { for (i = 0; i < n; i++) print rate[i] }' theirs | paste rates - >pairs
	has ours ',ok,'
	has pairs .
	while read -r our their; do
		near "$our" "$their" "$(cat ours theirs)"
	done <pairs
}

# says_what_to_type EVENTS WORDS: and those work.
says_what_to_type() {
	refused 2 . pcmdump -e "$1" -n 1
	is "$(sed 's/.* type //' err)" "$2"
	case $2 in
	perf*) eval "exits 0 $2 true" ;;
	*) eval "exits 0 pcmdump -n 1 -i 10ms $2" ;;
	esac
}

another_event_differs() {
	perf() { command perf stat -a -x "$tab" -e rc5 -I 100 --interval-count 2 -o theirs; }
	! (counts_as_perf rc4 1) >wrong && has wrong ' is not '
}

# QEMU translates a program anew each time that it is at another address.
echo 0 >/proc/sys/kernel/randomize_va_space
rigctl steady 1
modprobe pcm enable=0
grep "^$1$tab" /tests/spellings.txt >lines
while IFS=$tab read -r _ events outcome; do
	case $outcome in
	[0-9]*) tap_test "$events" counts_as_perf "$events" "$outcome" ;;
	*) tap_test "$events" says_what_to_type "$events" "$outcome" ;;
	esac
done <lines
tap_test "the machine has lines" has lines .
tap_test "another event would differ" another_event_differs
tap_end
