#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Which rows and columns are shown, and their headings, on the streams of mkstream.c.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare helpers

# show WORDS OPTION...: one tick of the stream that mkstream makes of those words
show() {
	# shellcheck disable=SC2086 # they are words
	exits 0 pcmdump report - "${@:2}" < <(mkstream 1 $1)
}

test_the_table_has_an_event_as_typed_and_scaled() {
	show label --per total --show event_mine
	is "$(xargs <out)" "time_s instance My.Event:u (MiB/s) 0.0010 total 28.0k"
}

test_machine_formats_keep_plain_counts() {
	local format

	for format in csv json trace prometheus; do
		show '' --format $format
		mv out unlabelled
		show label --format $format
		same out unlabelled
	done
}

# In a LABEL record, the scale is at 48, the unit at 80 and the text at 112.
test_a_label_stays_text() {
	show $'label 9@112=\e[2J%n 9@80=\a' --per total --show event_mine
	lacks out $'[\e\a]'
	has out '\[2J%n'
	show 'label 9@48=nan' --per total --show event_mine
	has out ' 56\.0k$'
}

test_show_takes_globs() {
	show '' --format csv --show 'L?_Misses, ipc,mem_*sec,*misses,event_*'
	is "$(head -n 1 out | cut -d, -f5-)" \
		l2_misses,l3_misses,ipc,mem_read_bytes_per_sec,mem_bytes_per_sec,event_mine
	show '' --format csv --show 'ipc,link_*'
	has err "no metric that matches 'link_\*'"
}

test_the_rows_of_a_hybrid_have_their_type() {
	show 'hybrid single' --format csv --per cpu,core,total --show ipc --timestamps
	is "$(awk -F, '{ print $2 "=" $NF }' out | sort | xargs)" "cpu0=core cpu1=core \
cpu2=atom cpu3=atom instance=core_type socket0_core0=core socket0_core1=atom total="
	show 'hybrid single' --format json --per cpu,total
	is "$(jq -r .core_type out | sort | xargs)" "atom atom core core null"
	show 'hybrid single' --per cpu --show ipc
	has out ' cpu2 +atom +0\.300$'
	show 'hybrid single' --format prometheus --per cpu
	has out '^pcm_cpu_info\{.*cpu="2".*core_type="atom"\} 1$'
	is "$(grep -c core_type= out)" 4
}

test_other_machines_have_no_type() {
	local format

	for format in table csv json prometheus; do
		show '' --format $format --per all
		lacks out core_type
	done
}

test_one_socket_is_not_shown_twice_in_the_table() {
	show single --show ipc
	is "$(xargs <out)" "time_s instance ipc 0.0010 total 0.250"
	show single --show ipc --per socket,total
	has out socket0
	show single --show ipc --format csv
	has out socket0
	show '' --show ipc
	has out socket0
}

test_a_files_name_gets_a_hint() {
	show '' -o rows.CSV
	has err 'a table.*add --format csv'
	has rows.CSV '^instance '
	show '' -o rows.json
	has err 'add --format json'
	show '' -o rows.csv --format table
	lacks err format
	show '' -o rows.txt
	lacks err format
}

run_tests "$script"
