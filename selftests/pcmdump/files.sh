#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Compressed files, info, --from and --to, --stats, --trigger and phases, on made-up streams.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers
mkstream 2000 >plain.pcm

# One socket with two CPUs, at 1 ms. A CPU has 1.92e6 instructions in each tick.
machine() {
	"$top/selftests/explain/mkmachine.py" sockets=1 cpus=2 channels=1 links=0 stacks=0 \
		interval_us=1000 flags=0 "$@"
}

csv() {
	pcmdump report --format csv "$@"
}

# peak_kib COMMAND...
peak_kib() {
	command time -f %M -o kib "$@" >out 2>err || fail "$*: $(<err)"
	cat kib
}

test_a_compressed_file_reads_as_the_plain_one() {
	keep expected csv plain.pcm
	zstd -q plain.pcm -o any-name
	{ head -c 5001 plain.pcm | zstd; tail -c +5002 plain.pcm | zstd -19; } >frames.zst
	pzstd -q plain.pcm -o parallel.zst
	for file in any-name frames.zst parallel.zst; do
		exits 0 csv $file
		same out expected
	done
	exits 0 csv - < <(dd if=any-name bs=3 status=none)
	same out expected
}

# zstd itself says how much of a cut file is there.
test_a_cut_file_gives_all_that_came_before() {
	zstd -q plain.pcm -o whole.zst
	for percent in 30 57 99; do
		head -c $(($(wc -c <whole.zst) * percent / 100)) whole.zst >cut.zst
		zstd -dc cut.zst >part.pcm 2>/dev/null
		csv part.pcm >expected 2>/dev/null
		exits 1 csv cut.zst
		has err 'cut short'
		same out expected
	done
}

test_bad_compressed_data_is_named() {
	echo hello | zstd >text.zst
	refused 1 'not a pcm recording' csv text.zst
	zstd -c plain.pcm | zstd >twice.zst
	refused 1 'not a pcm recording' csv twice.zst
	zstd --long=31 <plain.pcm >long.zst
	refused 1 'window of over 32 MiB' csv long.zst
	{ zstd -c plain.pcm; echo rubbish; } >tail.zst
	exits 1 csv tail.zst --per total
	has err 'corrupt compressed data'
	is "$(wc -l <out)" 2001
}

# Records of an unknown type, which a reader skips: 1 GiB in 100 KiB
test_a_file_that_unpacks_to_far_more_takes_no_more_memory() {
	python3 -c 'import sys; sys.stdout.buffer.write((b"\x63\0\0\x10" + bytes(4092)) * 4096)' |
		zstd >filler.zst
	{ mkstream 3 | zstd; for _ in {1..64}; do cat filler.zst; done; } >bomb.zst
	(($(wc -c <bomb.zst) < 200000)) || fail "no bomb"
	small=$(peak_kib pcmdump info plain.pcm) large=$(peak_kib pcmdump info bomb.zst)
	has out '^plain_bytes +1073'
	has out '^samples +3$'
	((large < small + 8192)) || fail "$large KiB, against $small"
}

test_info_tells_what_a_recording_holds() {
	mkstream 8 skip label >f.pcm
	keep facts pcmdump info f.pcm --format JSON
	is "$(jq -c '[.format, .cpu, .instances, .start, .duration_s, .interval_s, .samples,
		      .skipped_ticks, .plain_bytes, .groups, .events]' facts)" \
		'["1.1","Round Numbers","2 sockets, 4 cores, 8 cpus, 2 channels","2023-11-14T22:13:20.000Z",0.008,0.001,8,6,'"$(wc -c <f.pcm)"',"core, socket, link","event_mine"]'
	exits 0 pcmdump info "$tests/recordings/1.0.pcm"
	has out '^format +1\.0$'
	exits 1 pcmdump info - < <(head -c -30 f.pcm)
	has err 'cut short'
	has out '^cpu +Round Numbers$'
	refused 1 'not a pcm recording' pcmdump info "$script"
	refused 2 'needs a FILE' pcmdump info
}

test_from_and_to_choose_the_windows() {
	keep all csv plain.pcm --per total
	exits 0 csv plain.pcm --per total --from ' 1.5 S' --to 1503MS
	is "$(tail -n +2 out)" "$(grep -E '^1\.50[123]000,' all)"
	exits 0 csv plain.pcm --per total --from 1 -i 1h --show instructions
	is "$(tail -n +2 out)" 2.000000,total,1000000000,ok,5400000000
	exits 0 pcmdump report plain.pcm --from 1 --to 1.5 --per total --format prometheus
	has out "^pcm_instructions_total.* $((8000 + 1500 * 5400000))$"
	exits 0 csv plain.pcm --from 3
	has err 'ends at 2.000000 s'
	refused 2 'later than --from' csv plain.pcm --from 1 --to 1
}

test_stats_has_the_true_figures() {
	machine ticks=1000 'cpu0/mhz=1000@1-20' 'cpu0/mhz=3000@501-988' 'cpu0/mhz=4000@989-1000' >f.pcm
	exits 0 csv f.pcm --stats --per cpu --show freq_mhz,instructions
	is "$(head -n 1 out)" instance,metric,min,mean,p50,p99,max
	IFS=, read -r _ _ least mean median high most < <(grep ^cpu0,freq_mhz, out)
	is "$(printf '%.6g ' "$least" "$mean" "$most")" "1000 2684 4000 "
	near "$median" 2400
	near "$high" 4000
	is "$(grep ^cpu1,instructions_per_sec, out | cut -d, -f3- | tr , '\n' |
		xargs printf '%.6g\n' | uniq -c | xargs)" "5 1.92e+09"
}

test_percentiles_are_within_their_stated_error() {
	machine ticks=3001 noise=200 seed=5 >f.pcm
	keep rows csv f.pcm --per cpu --show instructions,freq_mhz
	keep stats csv f.pcm --per cpu --show instructions,freq_mhz --stats
	for cpu in cpu0 cpu1; do
		grep ",$cpu," rows | cut -d, -f6 | sort -g | sed -n '1501p; 2971p' >exact
		grep "^$cpu,freq_mhz," stats | cut -d, -f5,6 | tr , '\n' | paste - exact >pairs
		is "$(awk '{ print ($2 > 0 && $1 / $2 > 0.995 && $1 / $2 < 1.005) }' pairs | xargs)" "1 1"
	done
}

test_stats_leaves_unknown_windows_out_and_says_so() {
	exits 0 csv - --stats --per cpu --show ipc < <(mkstream 8 offline)
	has out '^cpu1,ipc(,0\.(2|199[0-9]*|200[0-9]*)){5}$'
	has err 'offline.*left out'
	refused 2 'only table, csv and json' pcmdump report plain.pcm --stats --format trace
}

# fires RULE [OPTION]...: the times and instances, in f.pcm
fires() {
	exits 0 csv f.pcm --trigger "$@"
	tail -n +2 out | cut -d, -f1,2 | xargs echo fired:
}

test_a_rule_fires_once_when_it_has_held_for_its_time() {
	machine ticks=100 'cpu0/mhz=800@10-11' 'cpu1/mhz=800@20-29' 'cpu0/mhz=800@50-52' >f.pcm
	is "$(fires 'cpu*/freq_mhz<1000')" "fired: 0.01,cpu0 0.02,cpu1 0.05,cpu0"
	is "$(fires 'cpu*/freq_mhz<1000 for 3ms')" "fired: 0.022,cpu1 0.052,cpu0"
	is "$(fires 'cpu0/freq_mhz<1000' --holdoff 50ms)" "fired: 0.01,cpu0"
	is "$(fires 'total/freq_mhz>2000 for 30ms')" "fired: 0.082,total"
	is "$(fires 'cpu1/slow>2' -m 'slow=2400/freq_mhz')" "fired: 0.02,cpu1"
	is "$(fires 'total/freq_mhz<1000')" fired:
	has err 'no rule fired'
}

test_only_values_that_are_ok_or_estimated_fire() {
	local status

	for status in taken offline gap faulty; do
		machine 'cpu0/mhz=800@5-5' "cpu0/CYCLES:$status@5-5" >f.pcm
		is "$(fires 'cpu0/freq_mhz<1000' --trigger 'total/cycles<3M')" fired:
	done
	machine 'cpu0/mhz=800@5-5' 'cpu0/CYCLES:estimated@5-5' >f.pcm
	is "$(fires 'cpu0/freq_mhz<1000' --trigger 'total/cycles<3M')" "fired: 0.005,cpu0 0.005,total"
}

test_rules_are_read_as_people_type_them() {
	local rule

	machine 'cpu1/mhz=800@4-6' >f.pcm
	for rule in ' CPU* / Freq_MHz < 1K  FOR 2 MS ' $'cpu?/freq_mhz\t<1e3 for 0.002\r\n' \
		'cpu[13]/freq_mhz<+1000.0for2000us'; do
		is "$(fires "$rule")" "fired: 0.005,cpu1"
	done
	while IFS='|' read -r rule message; do
		refused 2 "$message" csv f.pcm --trigger "$rule"
	done <<-END
		ipc<1|is no rule
		cpu0/ipc|is no rule
		cpu0/ipc<=1|only < and >
		cpu0/ipc<0,1|decimals with a point
		cpu0/ipc<nan|not finite
		cpu0/freq_mhz<800MHz|has no unit
		cpu0/ipc<1 for ever|time
		cpu0/ip<1|ipc
		cpux/ipc<1|cpu0
		cpu0/ipc<1$(printf %0200d 0)|limit of 200
	END
	refused 2 'need --keep' pcmdump record -o f --trigger 'cpu0/ipc<1'
	refused 2 'no other %' pcmdump record -o 'f%d' --keep 1s
	refused 2 'put %n or %t' pcmdump record -o f --keep 1s --max-files 2
}

test_a_phase_has_the_counts_of_its_time() {
	machine ticks=300 'cpu*/mhz=1200@101-200' 'slow[100000' 'slow]200000' 'edge[50500' \
		'edge]150500' 'short[210000' 'short]220000' 'short[230000' 'short]240000' >f.pcm
	exits 0 csv f.pcm --per phase --show instructions,freq_mhz
	is "$(awk -F, -v OFS=, 'NR > 1 { print $2, $3, $4, sprintf("%.6g", $5), $6 }' out)" "\
phase:edge,100000000,ok,2.8704e+08,1794.000
phase:slow,100000000,ok,1.92e+08,1200.000
phase:short,20000000,instructions:estimated freq_mhz:estimated,7.68e+07,2400.000"
	keep trace pcmdump report f.pcm --format trace
	is "$(jq -r '.traceEvents[] | select(.name == "slow") | .ph, .ts + 0' trace | xargs)" \
		"b 100000 e 200000"
}

test_the_names_of_phases_stay_text() {
	local name=$'=a,"b"\e[31m\xff\\}' format

	machine "${name}[1000" "$name]5000" >f.pcm
	for format in table csv json prometheus trace; do
		keep $format pcmdump report f.pcm --per phase --show ipc --format $format
		lacks $format '[^ -~]'
	done
	is "$(python3 -c 'import csv; print(list(csv.reader(open("csv")))[1][1])')" \
		"$(jq -r .instance json)"
	has prometheus '^pcm_ipc\{kind="phase",phase="=a,\\"b\\"'
	exits 0 jq . trace
}

test_mark_needs_nothing_but_the_pipe() {
	is "$(PCM_MARK_FD=3 pcmdump mark BEGIN ' a b ' 3>&1 | cat)" "begin a b"
	exits 0 pcmdump mark end a
	has err 'no effect'
	refused 2 "'begin NAME' or 'end NAME'" pcmdump mark start a
	refused 2 'at most 103' pcmdump mark begin "$(printf %0104d 0)"
	refused 1 "not pcmdump's pipe" env PCM_MARK_FD=1 pcmdump mark begin a
}

run_tests "$script"
