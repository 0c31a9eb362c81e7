#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# -m, on streams whose truth mkstream.c spells out.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
mkstream 8 label >plain.pcm

# rows FILE INSTANCE OPTION...: the status and the values of each
rows() {
	keep all pcmdump report "$1" --format csv --per all "${@:3}"
	grep ",$2," all | cut -d, -f4-
}

# gives EXPRESSION VALUE: on cpu1
gives() {
	is "$(rows plain.pcm cpu1 -n 1 -m "a=$1")" "ok,$2"
}

# mistake EXPRESSION POSITION WORDS
mistake() {
	refused 2 "a: at character $2\\b.*$3" pcmdump report plain.pcm -m "a=$1"
}

test_arithmetic() {
	gives '100*l3_misses/(l2_misses+l3_misses)' 13.0434783
	gives '1+2*3^2-4/8' 18.5
	gives 'l3_misses-l2_misses' -17000
	gives 'max(ipc,0.1,-1)+abs(-2)+sqrt(9)+log2(8)' 8.2
	gives 'ipc>=0.1&&ipc!=1?7:8' 7
}

test_the_window_is_an_operand() {
	gives instructions/window_s/1e6 300
	gives window_ns+0*ipc 1000000
	is "$(rows plain.pcm cpu1 -i 4ms -m a=instructions/window_s/1e6 -m b=1e3*window_s)" "\
ok,300,4
ok,300,4"
}

test_an_event_goes_by_any_of_its_names_and_is_a_plain_count() {
	gives 'event_mine+mine+{mine}+{My.Event:u}+{my.event:U}' 35
}

test_a_formula_may_use_an_earlier_one() {
	is "$(rows plain.pcm cpu1 -n 1 -m a=2*ipc -m b=a+1 --show b,ipc)" ok,0.200,0.4,1.4
	refused 2 "a: at character 1: .*'b'" pcmdump report plain.pcm -m a=b -m b=1
}

test_each_row_has_its_own_operands() {
	is "$(rows plain.pcm total -n 1 -m a=mem_bytes/instructions*1000)" ok,35.5555556
	is "$(rows plain.pcm socket1 -n 1 -m a=mem_bytes/instructions*1000)" ok,32.8205128
	lacks all ',(cpu|socket._)'
	refused 1 "no a: no row has all" pcmdump report plain.pcm --per cpu -m a=mem_bytes
}

test_case_and_spaces_do_not_matter() {
	exits 0 pcmdump report plain.pcm -n 1 --format csv --per total \
		-m $' Twice = MAX ( 2 * IPC ,\t1E-3 )\r\n'
	is "$(<out)" "\
time_s,instance,window_ns,status,twice
0.001000,total,1000000,ok,0.9"
}

test_a_result_has_the_worst_status() {
	mkstream 5 offline >offline.pcm
	is "$(rows offline.pcm cpu1 -m a=2*ipc | xargs)" \
		"ok,0.4 a:offline, a:offline, a:gap, ok,0.4"
	is "$(rows offline.pcm socket0 -m a=instructions/1e5 | sed -n 2p)" a:partial,12
	is "$(rows plain.pcm socket0 -n 1 -m a=package_watts+0*ipc)" a:estimated,62.5
}

test_a_late_count_is_taken_for_its_window() {
	mkstream 7 stall >stall.pcm
	is "$(rows stall.pcm total -m a=mem_bytes/window_ns | sed -n 5,7p | xargs)" \
		"a:pending, a:estimated,0.192 ok,0.192"
}

test_a_division_by_zero_is_absent() {
	local expression

	for expression in ipc/smi smi/smi '1/(1/smi)' 'sqrt(-ipc)' 'log2(smi)' '10^400*ipc'; do
		is "$(rows plain.pcm cpu1 -n 1 -m "a=$expression" -m b=a+1)" "a:idle b:idle,,"
	done
	gives 'smi>0?ipc/smi:0' 0
}

test_every_format() {
	local report=(pcmdump report plain.pcm -n 1 --per total -m 'less=ipc-2' -m none=1/smi)

	exits 0 "${report[@]}"
	is "$(xargs <out)" "time_s instance less none 0.0010 total -1.550 idle"
	exits 0 "${report[@]}" --format json
	is "$(jq -c '[.less, .none, .status]' out)" '[-1.55,null,"none:idle"]'
	exits 0 "${report[@]}" --format trace
	is "$(jq '.traceEvents[] | select(.name == "less" and .ph == "C") | .args[]' out |
		sort -u)" -1.55
	exits 0 "${report[@]}" --format prometheus
	has out '^pcm_formula_less\{kind="total"\} -1.55$'
	lacks out '^pcm_formula_none'
}

test_a_mistake_has_its_position() {
	mistake 'ipc+' 5 'something is missing'
	mistake 'ipc+*2' 5 'cannot stand here'
	mistake '2 ipc' 3 'cannot stand here'
	mistake '(ipc' 5 'a \) is missing'
	mistake 'ipc)' 4 'closes nothing'
	mistake '1+instrctions' 3 'did you mean instructions'
	mistake '2*{cycles' 3 'closing \} is missing'
	mistake '1+{cycles}' 3 'collected with -e'
	mistake '0,5*ipc' 2 'decimals with a point'
	mistake 'ipc=1' 4 'not an operator'
	mistake '"ipc"' 1 'not an operator'
	mistake '' 1 'something is missing'
}

test_a_name_is_plain_and_new() {
	local name

	refused 2 NAME=EXPRESSION pcmdump report plain.pcm -m 2*ipc
	for name in '' 1a 'a b' 'a,b' 'a"' $'a\e' "$(printf a%032d 0)"; do
		refused 2 "a name is a letter" pcmdump report plain.pcm -m "$name=1"
	done
	for name in ipc status window_ns event_a core_type; do
		refused 2 "$name is taken" pcmdump report plain.pcm -m $name=1
	done
	refused 2 "a is taken" pcmdump report plain.pcm -m a=1 -m A=2
}

test_input_past_a_limit_is_refused() {
	local open close

	open=$(printf '(%.0s' {1..32}) close=$(printf ')%.0s' {1..32})
	gives "${open}ipc$close" 0.2
	mistake "(${open}ipc$close)" 33 'over 32 deep'
	gives "ipc$(printf %1019s +0)" 0.2
	refused 2 "over 1024 characters" pcmdump report plain.pcm -m "a=ipc$(printf %1020s +0)"
	mistake "$(seq -s+ -f x%g 10 74)" 257 'limit of 64 operands'
	# shellcheck disable=SC2046 # one option a word
	refused 2 "limit of 64 formulas" pcmdump report plain.pcm $(seq -f -mf%g=1 65)
}

run_tests "$script"
