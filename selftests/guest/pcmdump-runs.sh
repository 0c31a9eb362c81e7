#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Measuring commands: -r, diff, marks and "record --", against the model's truth.
# shellcheck disable=SC2317 # run_tests calls the functions
# shellcheck disable=SC2016 # quoted scripts are for awk, jq and other shells

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

modprobe pcm enable=0

# watts NUMBER: of each socket; -1 gives them back to the model.
watts() {
	rigctl set-rate total PKG_JOULES "$1"
}

# value FILE INSTANCE KEY
value() {
	jq -r "select(.instance == \"$2\").$3" "$1"
}

significant() {
	keep changes pcmdump diff "$@" --format csv
	[ "$(wc -l <changes)" -gt 20 ] || fail "too few were compared"
	grep ',yes$' changes | cut -d, -f2 | xargs echo significant:
}

# Each run sets the power of the next: 2 x (60, 70, 80, 90, 100) W.
test_repeating_gives_the_mean_and_the_spread() {
	echo 60 >next
	watts 60
	exits 0 pcmdump -r 5 --format json -o r.json --show package_watts -- \
		sh -c 'sleep 3; n=$(($(cat next) + 10)); echo $n >next; rigctl set-rate total PKG_JOULES $n'
	jq -r 'select(.metric == "package_watts") | [.runs, .mean, .stddev, .min, .max] | @tsv' r.json >line
	read -r runs mean deviation least most <line
	is "$runs" 5
	near "$mean" 160
	near "$deviation" 31.62
	near "$least" 120
	near "$most" 200
	watts -1
}

test_a_run_that_fails_is_the_last() {
	: >runs
	exits 7 pcmdump -r 5 --format csv -o r.csv -- sh -c 'echo >>runs; [ $(wc -l <runs) -lt 3 ] || exit 7'
	is "$(wc -l <runs)" 3
	has err 'run 3 of 5 failed with status 7'
	has r.csv '^total,instructions,2,'
	exits 1 pcmdump -r 5 -o r.csv -- false
	empty r.csv
}

# All else goes on stepping at random.
test_diff_finds_five_percent_more_power_and_nothing_else() {
	for run in a:80 b:80 c:84; do
		watts "${run#*:}"
		exits 0 pcmdump -r 8 --format json -o "${run%:*}.json" -- sleep 1
		exits 0 pcmdump record -i 100ms -d 30s -o "${run%:*}.pcm"
	done
	watts -1
	is "$(significant a.json b.json)" significant:
	is "$(significant a.pcm b.pcm --per total)" significant:
	is "$(significant a.json c.json)" "significant: package_joules package_watts"
	is "$(significant a.pcm c.pcm --per total)" "significant: package_watts"
	near "$(awk -F, '$2 == "package_watts" { print $5 }' changes)" 5
	empty err
}

# What a script in any language does, as a user with no privilege
cat >/phased <<'END'
#!/bin/sh
mark() { echo "$*" >&"$PCM_MARK_FD"; }
sleep 0.2
mark begin load; sleep 0.8; mark end load
printf ' BEGIN  solve, "x"\r\n' >/dev/fd/"$PCM_MARK_FD"
sleep 0.3
pcmdump mark begin blink; pcmdump mark end blink
sleep 0.4
pcmdump mark end 'solve, "x"'
sleep 0.1
exit 3
END
chmod 755 /phased
PHASED='setpriv --reuid=65534 --regid=65534 --clear-groups /phased'

# shellcheck disable=SC2086 # $PHASED is several words
test_phases_are_rows_of_the_summary() {
	exits 3 pcmdump -i 10ms --format json --timestamps -o s.json -- $PHASED
	empty err
	is "$(jq -r .instance s.json | tr '\n' '|')" 'total|phase:load|phase:solve, "x"|phase:blink|'
	end=$(value s.json phase:load monotonic_ns) window=$(value s.json phase:load window_ns)
	near "$window" 8.04e8
	for metric in instructions ipc package_joules mem_bytes; do
		near "$(value s.json phase:load $metric)" \
			"$(rigctl truth total $metric $((end - window)) "$end")" $metric
	done
	is "$(value s.json phase:load status)" ok
	value s.json phase:blink status >words
	has words 'instructions:estimated'
}

# The model's rate changes with the marks, so their times are judged too.
test_a_recorded_command_keeps_its_phases() {
	watts 50
	exits 0 pcmdump record -i 5ms -o f.pcm.zst -- sh -c '
		for i in 1 2; do
			sleep 0.3; rigctl set-rate total PKG_JOULES 100; echo begin hot >&$PCM_MARK_FD
			sleep 0.7; rigctl set-rate total PKG_JOULES 50; echo end hot >&$PCM_MARK_FD
		done; echo mine'
	watts -1
	is "$(cat out)" mine
	keep rows pcmdump report f.pcm.zst --per phase --format json
	near "$(value rows phase:hot package_watts)" 200
	keep trace pcmdump report f.pcm.zst --format trace
	is "$(jq -r '.traceEvents[] | select(.name == "hot").ph' trace | xargs)" "b e b e"
	exits 3 pcmdump record -o f.pcm -- /phased
	exits 127 pcmdump record -o f.pcm -- no-such-program
	exits 0 pcmdump info f.pcm
	has out '^phases +3$'
	refused 1 nowhere/f pcmdump record -o nowhere/f -- echo ran
}

test_repeated_runs_have_their_phases() {
	exits 0 pcmdump -r 3 -i 5ms --format csv -o r.csv -- \
		sh -c 'echo begin a >&$PCM_MARK_FD; sleep 0.5; echo end a >&$PCM_MARK_FD; sleep 0.1'
	near "$(awk -F, '/^phase:a,elapsed_s,3,/ { print $4 }' r.csv)" 0.502
}

test_bad_marks_are_named_and_stop_nothing() {
	exits 0 pcmdump -o s -- sh -c 'printf "start a\nend b\nbegin open\nend open" >&$PCM_MARK_FD; sleep 0.2'
	has err "1 lines .* 'begin NAME' or 'end NAME'"
	has err 'had not begun'
	has err 'want of a newline'
	has s '^phase:open '
	exits 0 pcmdump -o s -- sh -c 'seq 2000 | sed "s/^/begin /" >&$PCM_MARK_FD; sleep 0.2'
	has err '1744 marks are left out'
}

run_tests "$0"
