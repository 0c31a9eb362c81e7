#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pcmtop on recordings, in a terminal. mkserver.c gives the numbers.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../pcmdump/host.sh
. "$(dirname "$0")/../pcmdump/host.sh"
# shellcheck source=terminal.sh
. "$top/selftests/pcmtop/terminal.sh"
flock "$top/.build/selftests.lock" make -s -C "$top/selftests" \
	"$top/.build/selftests/pcmtop/mkserver" >&2 || exit
PATH=$top/.build/selftests/pcmtop:$PATH
prepare helpers

mkserver 1 4 50 held >small.pcm
mkserver 2 384 30 held >large.pcm
# Of cpu0 to cpu7 in the first second: 10 % to 80 %, in eighths
octet=▁▂▃▄▅▅▆▇
held='^! socket0 .* 200 W limit for 74 % of the time'
hints='^q quit  h help'
escape=$'\033'

# view COLUMNS LINES ARGUMENTS: paused, at the first window
view() {
	start "$1" "$2" "exec pcmtop --pause $3"
	shows 'every .* (paused|end)$' "$hints"
}

# first_row PATTERN: in the table, below its headings
has_first_row() {
	screen_has && grep -A2 -E '^[a-z]+ [0-9]+-[0-9]+ of ' screen | tail -n 1 | grep -qE "$1"
}

first_row() {
	await "first row $1" has_first_row "$1"
}

test_cgroups_and_processes_of_a_recording() {
	keep who.pcm "$top/selftests/who/recordings.py" sample
	view 100 30 who.pcm
	press w
	shows '^cgroup 1-6 of 6: cpu_percent, highest first' '^/batch.slice/job1 +100 ' \
		'^/web.slice/nginx +60.0 ' '^idle +214 '
	first_row '^/batch.slice/job1 '
	press Right
	shows 'at 2.0 s' '^cgroup 1-3 of 3'
	press Left w
	shows '^process 1-6 of 6' '^20:make +100 '
	press w
	shows '^cpu 1-4 of 4'
	view 100 30 '--depth 1 -G batch.slice who.pcm'
	shows '^/batch.slice +125 ' '^other +61.0 '
	view 100 30 '-p 10 who.pcm'
	shows '^process 1-3 of 3' '^10:nginx +60.0 '
	view 80 24 small.pcm
	press w
	shows '^The recording lacks them'
}

test_hostile_names_do_not_reach_the_terminal() {
	keep hostile.pcm "$top/selftests/who/recordings.py" hostile
	view 100 30 '--per cgroup hostile.pcm'
	press t
	shows '^cgroup 1-15 of 15' '^/\\x1b\[2J\\x1b]0;x\\x07 +1.3 ' '^/%s%n ' \
		'^\.\.\..*\\xff",\\x0a +2.1 '
}

test_four_cpus_at_80_by_24() {
	view 80 24 small.pcm
	shows '^pcmtop  small.pcm  Round Numbers +at 1.0 s  every 1 s  paused$' \
		'^  Nothing stands out' \
		'^Sockets +MHz .* temp_C watts limit .* mem_B/s peak% .* remote% io_B/s$' \
		'^socket0 +2000 +█ +60 +100 +200 +▅ +20.0G +40.0 +▄ +25.0 +3.00G$' \
		'^4 CPUs: c0_percent .* 0 ▁▂▃▄▅▆▇█ 100$' \
		'^socket0 +cpu0 ▁▁ +10.0 +cpu1 ▂▂ +20.0 +cpu2 ▃▃ +30.0 +cpu3 ▄▄ +40.0$' \
		'^cpu3 +40.0 +▄ +40 +800M +1.00G +1.25 '
	press End
	shows "$held" 'at 5.0 s  every 1 s  end$' '^socket0 +2000 █████ +60 +140 +200 ▅▅▅▆▆ '
	lacks screen 'Nothing stands out'
}

test_each_of_384_cpus_has_its_cell() {
	local size

	for size in '80 24' '100 30' '132 25'; do
		# shellcheck disable=SC2086 # two words
		view $size large.pcm
		shows '^socket1 .*2100 .* 61 .* 110 +200 ' "^socket1 +192 $octet " '^cpu7 +80.0 ' \
			"$hints"
		is "$(grep -o $octet screen | wc -l)" 48
	done
	view 132 43 large.pcm
	shows '^socket1 +192 ▁▁▁▂▂▂▃▃▃▄▄▄ ' '^cpu7 +80.0 ' "$hints"
	is "$(grep -o '▁▁▁▂▂▂▃▃▃▄▄▄ ▅▅▅▅▅▅▆▆▆▇▇▇' screen | wc -l)" 48
}

test_eight_sockets_at_80_by_24() {
	mkserver 8 384 30 held full >eight.pcm
	view 80 24 eight.pcm
	shows '^socket7 +2700 .* 67 +170 +200 .* 44.0G +88.0 ' "^socket7 +336 $octet" \
		'^Findings: 3 of 8, f for all' "^! socket0's memory .* 88 % of peak" "$hints"
	is "$(grep -o $octet screen | wc -l)" 48
	press o
	first_row '^cpu0 +10.0 '
	press Escape r
	shows '^core 1-7 of 192' '^socket7 +2700 '
}

test_cpus_share_cells_only_when_they_must() {
	mkserver 8 1024 10 >huge.pcm
	view 80 24 huge.pcm
	shows '^1024 CPUs: c0_percent, highest of 3 ' '^socket7 +896 ▃▅▇▄▆▇▅▇ '
	mkserver 32 128 10 >many.pcm
	view 60 16 many.pcm
	shows '^and 29 more' "^socket24 +96 $octet" "$hints"
	is "$(grep -o $octet screen | wc -l)" 16
}

test_m_chooses_the_metric() {
	view 80 24 small.pcm
	press m
	shows '^4 CPUs: thermal_headroom_celsius' 'cpu0 ██ +40 '
	press '>' M '>'
	shows '^4 CPUs: ipc .* 2.00$' 'cpu0 ██ +2.00 .* cpu3 ▆▆ +1.25$'
	first_row '^cpu0 +2.00 '
	press '<'
	first_row '^cpu3 +1.00G '
}

test_r_chooses_the_kind_of_row() {
	local row

	view 80 24 small.pcm
	for row in 'socket0_core1 +35.0' 'socket0_channel0 +40.0 .* 10.0G' \
		'socket0_stack0 NVMe +2.00G .* 1.00G' 'socket0 +25.0' 'total +25.0' 'cpu3 +40.0'; do
		press r
		first_row "^$row"
	done
}

test_o_chooses_the_order() {
	view 80 24 large.pcm
	press t
	shows '^cpu 1-20 of 384: c0_percent, highest first' '^cpu159 +80.0'
	press o
	shows 'lowest first' '^cpu152 +10.0'
	press o
	shows 'by name' '^cpu19 +40.0'
	press o
	first_row '^cpu7 +80.0'
}

test_the_table_scrolls() {
	view 80 24 large.pcm
	press t o o Down Down Up
	first_row '^cpu1 '
	press NPage NPage PPage
	first_row '^cpu21 '
	term send-keys -N 30 NPage
	shows '^cpu 365-384 of 384' '^cpu383 '
	press t
	shows '^384 CPUs'
}

test_plus_and_minus_choose_the_interval() {
	view 80 24 small.pcm
	press Right Right +
	shows 'at 4.0 s  every 2 s' 'cpu0 .. +12.5 ' '^socket0 .* 125 +200 '
	press - - - -
	shows 'at 2.1 s  every 100 ms' 'cpu0 .. +12.0 '
	press -
	shows '^This is the shortest interval'
	term send-keys -N 12 '='
	shows '^This is the longest interval' 'at 5.0 s  every 3600 s  end'
	view 80 24 "-i ' 2 S ' small.pcm"
	shows 'at 2.0 s  every 2 s' 'cpu0 .. +10.5 '
}

test_a_recording_plays_pauses_and_steps() {
	mkserver 1 4 6 >short.pcm
	start 80 24 'exec pcmtop -i 100ms short.pcm'
	shows 'at 0.6 s  every 100 ms  end'
	press Left ,
	shows 'at 0.4 s .* paused'
	press Home . Right
	shows 'at 0.3 s .* paused'
	press ']'
	shows 'at 0.6 s'
	press Left Left
	shows 'at 0.4 s'
	press Space
	shows 'at 0.6 s .* end'
	mkserver 1 4 5000 >long.pcm
	view 80 24 long.pcm
	press p
	shows playing
	press Space '['
	shows 'at 1.0 s .* paused'
}

test_it_goes_back_further_than_it_remembers() {
	mkserver 1 4 5000 >long.pcm
	view 80 24 long.pcm
	press End
	shows 'at 500.0 s .* end' 'cpu0 .. +19.0 '
	term send-keys -N 303 Left
	shows 'at 197.0 s .* paused' 'cpu0 .. +16.0 ' '^socket0 .* 160 +200 ▅▆▆▇▇ '
	press Home
	shows 'at 1.0 s' 'cpu0 .. +10.0 '
	press ']'
	shows 'at 500.0 s .* end'
	press - - -
	shows 'at 500.0 s  every 100 ms'
}

test_it_steps_over_a_hole() {
	mkserver 1 4 3020 hole >hole.pcm
	view 80 24 hole.pcm
	press Right
	shows 'at 300.0 s'
	press End
	shows 'at 302.0 s'
	press Left Left Left
	shows 'at 1.0 s'
	mkserver 1 4 3000 hole >hole.pcm
	view 80 24 hole.pcm
	press End
	shows 'at 300.0 s .* end'
}

test_a_late_row_joins_its_window() {
	mkserver 1 4 30 skip late >late.pcm
	view 80 24 late.pcm
	shows 'at 1.0 s' '^socket0 +2000 ' 'cpu2 .. +30.2 '
	press Right r r r
	shows '^socket0_stack1 unknown devices +2.00G '
	press Left
	shows '^socket0_stack1 unknown devices +- '
}

test_unknown_values_are_never_numbers() {
	mkserver 1 4 30 faults >faults.pcm
	view 80 24 faults.pcm
	lacks screen '[~*?]'
	press Right
	shows '~ estimated  \* partial  \? unknown$' \
		'^socket0 +\*2000 .* 60 +\? +200 +▅\? +~20.0G ~40.0 ' \
		'cpu1 \?\? +\? ' '^cpu1 +offline +▂\? '
	press o
	first_row '^cpu0 '
	press Right
	shows '^socket0 .* 120 +200 +▅\?▅ +20.0G '
}

test_a_finding_from_an_estimate_is_marked() {
	mkserver 1 4 30 faults full >full.pcm
	view 80 24 full.pcm
	has screen "^! socket0's memory"
	press Right
	shows "^~ socket0's memory"
}

test_what_a_recording_lacks_is_left_out() {
	mkserver 1 4 10 plain >plain.pcm
	view 80 24 plain.pcm
	shows '^Sockets +MHz .* headroom_C .* watts .* mem_B/s' 'Not everything could be measured'
	lacks screen 'limit|peak|remote|io_B'
	start 80 24 "exec pcmtop $tests/recordings/1.0.pcm"
	shows ' end$' '^socket0 +[0-9]'
}

test_the_pages_of_findings_and_help() {
	view 80 24 small.pcm
	press End f
	shows '^All findings' "$held" '^    .*powercap' 'this model has no slots'
	press h
	shows '^Keys' '^Left Right +step' '^q +quit'
	press Down Down
	shows 'c0_percent: Time busy'
	press '?'
	shows '^4 CPUs'
	press F1
	shows '^Keys'
	press Escape
	shows '^4 CPUs'
	press a
	shows '^A recording has only'
	press x
	shows '^That key does nothing'
}

test_ctrl_l_repairs_the_screen() {
	view 80 24 small.pcm
	printf '\033[2J\033[Hscribble' >"$(term display -p '#{pane_tty}')"
	shows scribble
	press C-l
	shows '^4 CPUs' "$hints"
	lacks screen scribble
}

test_it_follows_the_size() {
	start 80 24 'LINES=50 COLUMNS=200 exec pcmtop --pause large.pcm'
	shows '^ +336 ' "$hints"
	term resize-window -x 140 -y 50
	shows '^pcmtop.{128}paused$' '^Sockets +busy% ' '^ +288 '
	term resize-window -x 59 -y 20
	shows '^Too small: pcmtop needs 60 by 16, and has 59 by 20'
	term resize-window -x 3 -y 2
	shows '^Too$'
	term resize-window -x 80 -y 24
	shows '^pcmtop.{68}paused$' '^ +336 ' "$hints"
	press q
	ends 0
}

# The last line is drawn last.
has_attributes() {
	term capture-pane -pe >attributes && grep -q 'q quit' attributes
}

test_no_color_and_ascii() {
	local colour="$escape\\[([0-9]+;)*(3[0-8]|4[0-8]|9[0-7])[;m]"

	view 80 24 large.pcm
	mv screen with
	await attributes has_attributes
	has attributes "$colour"
	start 80 24 'NO_COLOR=1 exec pcmtop --pause large.pcm'
	shows paused "$hints"
	same screen with
	await attributes has_attributes
	lacks attributes "$colour"
	start 80 24 'LC_ALL=C exec pcmtop --pause large.pcm'
	shows '^socket1 +192 _\.:=\+\+x# ' "$hints"
	LC_ALL=C lacks screen '[^ -~]'
}

test_text_from_a_recording_stays_text() {
	mkserver 1 4 10 escape >$'a\033[2Jb.pcm'
	view 80 24 'a*b.pcm'
	press r r r
	shows '^pcmtop  a\?\[2Jb.pcm  \?\]2;title\?%n ' '^socket0_stack0 \?\[2J%s\?\? +2.00G'
}

test_a_pipe() {
	mkfifo pipe
	# The writer stays, as a recorder on another machine would.
	start 80 24 '{ cat small.pcm; cat pipe; } | pcmtop --pause -'
	shows 'standard input .* at 1.0 s'
	press End
	shows 'at 5.0 s .* reading'
	press +
	shows '^A pipe cannot be read again'
	press Left
	shows 'at 4.0 s .* paused'
	press Home
	shows 'at 1.0 s .* paused'
	press q
	: >pipe
	ends 0
}

test_the_terminal_is_restored_however_it_ends() {
	local end

	for end in 'press q 0' 'press Q 0' 'press C-c 0' 'signal INT 0' 'signal TERM 0' \
		'signal HUP 0' 'signal QUIT 131' 'signal SEGV 139' 'signal ABRT 134'; do
		view 80 24 small.pcm
		is "$(modes)" '1 0 1 1'
		${end% *}
		ends "${end##* }"
	done
}

# curses ignores the key while it draws.
suspends() {
	press C-z
	screen_has Stopped
}

test_it_can_be_suspended() {
	start 80 24 'PS1=ready exec dash -i'
	press 'pcmtop --pause small.pcm' Enter
	shows "$hints"
	await "a stop" suspends
	is "$(modes)" '0 1 0 0'
	term resize-window -x 100 -y 30
	press fg Enter
	shows '^pcmtop.{88}paused$'
	press Right
	shows 'at 2.0 s'
}

is_gone() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

test_it_ends_with_its_terminal() {
	view 80 24 small.pcm
	term respawn-pane -k cat
	await "the end" is_gone "$(cat "$terminal/pid")"
}

test_an_error_in_the_stream() {
	head -c -20 small.pcm >cut.pcm
	view 80 24 cut.pcm
	press End
	shows '^Nothing more can be read: cut short' 'at 5.0 s'
	press q
	ends 1
	has screen '^pcmtop: cut.pcm: cut short inside the record'

	{ mkserver 1 4 0 && printf '%08d' 0; } >corrupt.pcm
	start 80 24 'exec pcmtop corrupt.pcm'
	ends 1
	has screen '^pcmtop: corrupt.pcm: corrupt at byte'
}

# turned_down STATUS PATTERN COMMAND
turned_down() {
	start 100 24 "$3"
	ends "$1"
	has screen "^pcmtop: .*$2"
}

test_refusals() {
	refused 1 'not a terminal' pcmtop small.pcm
	refused 2 "'soon' is not a time" pcmtop -i soon small.pcm
	refused 2 'at most 1h' pcmtop -i 2h small.pcm
	refused 2 'at least 100ms' pcmtop -i 10ms
	refused 2 'exclude each other' pcmtop -a --exact
	refused 2 'not apply to a recording' pcmtop --exact small.pcm
	refused 2 'one FILE' pcmtop a b
	refused 2 'pcmtop --help' pcmtop --nonsense
	mkserver 1 4 0 >empty.pcm
	turned_down 1 'has no samples' 'pcmtop empty.pcm'
	turned_down 1 'No such file' 'pcmtop absent.pcm'
	turned_down 1 'not a pcm recording' "pcmtop $script"
	turned_down 1 'not a recording' 'pcmtop -'
	turned_down 1 'unknown terminal' 'TERM=nonesuch pcmtop small.pcm'
	turned_down 1 'cannot move its cursor' 'TERM=dumb pcmtop small.pcm'
}

test_only_pcmtop_needs_curses() {
	keep libraries ldd "$(command -v pcmtop)"
	has libraries libncursesw
	keep libraries ldd "$(command -v pcmdump)"
	lacks libraries 'curses|tinfo'
}

run_tests "$script"
