#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pcmdump diff, on made-up results and recordings.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers

# result CPU RUNS MEAN DEVIATION [STATUS]
result() {
	echo "{\"runs\": $2, \"cpu\": \"$1\", \"cpus\": \"8\", \"kernel\": \"6.1\", \"scope\": \"all\"}"
	echo "{\"instance\": \"total\", \"metric\": \"ipc\", \"runs\": $2, \"mean\": $3," \
		"\"stddev\": $4, \"status\": \"${5:-ok}\"}"
}

# The margin is t * sqrt(2 * 4 / runs), and tables give t for 2 * runs - 2 degrees of freedom.
test_the_interval_is_that_of_students_table() {
	for case in 2:4.303 3:2.776 6:2.228 16:2.042; do
		result x "${case%:*}" 100 2 >a
		result x "${case%:*}" 110 2 >b
		exits 0 pcmdump diff a b --format json
		empty err
		is "$(jq .change_percent out)" 10
		is "$(jq "(.high_percent - .low_percent) / 2 / (8 / ${case%:*} | sqrt) * 1000 | round" out)" \
			"$(tr -d . <<<"${case#*:}")"
	done
	result x 3 100 0 >a
	result x 5 110 2 >b
	exits 0 pcmdump diff a b --format csv
	near "$(cut -d, -f7 out | tail -n 1)" 12.483
}

# alarms KIND PAIRS PERCENT FOUND [WORD]...: the false ones must be at most 5 %.
alarms() {
	keep counts "$tests/alarms.py" "${@:1:3}" "${@:5}"
	read -r found false <counts
	is "$found" "$4"
	((20 * false <= $2)) || fail "$false false alarms in $2"
}

test_five_percent_more_power_is_found() {
	alarms runs 100 5 100
	alarms recordings 40 5 40
}

test_false_alarms_are_as_rare_as_stated() {
	alarms runs 400 0 0
	alarms recordings 100 0 0
}

test_a_workload_that_drifts_raises_no_more() {
	alarms recordings 100 0 0 memory=80
}

test_other_machines_get_a_warning() {
	result one 3 100 1 >a
	result other 3 100 1 >b
	exits 0 pcmdump diff a b
	has err "differ in their cpu: 'one' and 'other'"
	has out '0 of 1 changes are significant, with 95 % confidence'
	exits 0 pcmdump diff <(mkstream 8) <(mkstream 8 single)
	has err "differ in their cpus: '8' and '4'"
}

test_what_cannot_be_judged_is_unknown() {
	result x 1 100 null >a
	result x 3 200 1 >b
	result x 3 100 1 partial >c
	for file in a c; do
		exits 0 pcmdump diff $file b --format csv
		has out ',unknown$'
	done
}

test_results_may_be_laid_out_anew() {
	result x 3 100 1 >a
	keep expected pcmdump diff a a
	jq . a | sed 's/$/\r/' >b
	exits 0 pcmdump diff a b
	same out expected
}

test_bad_input_is_named_and_loses_nothing() {
	result x 3 100 1 >a
	mkstream 8 >f.pcm
	echo '{"instance": "total", "ipc": 1}' >single
	refused 2 'not one of each' pcmdump diff a f.pcm
	refused 1 'pcmdump -r COUNT --format json' pcmdump diff a single
	refused 1 'No such file' pcmdump diff a absent
	refused 2 'needs two' pcmdump diff a
	refused 2 overwrite pcmdump diff a a -o a
	refused 2 overwrite pcmdump diff f.pcm f.pcm -o f.pcm
	refused 2 'needs a command' pcmdump -r 3
	refused 2 'limit of' pcmdump -r 99999999 -- true
}

run_tests "$script"
