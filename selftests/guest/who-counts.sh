#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With "-o executed=1" and two CPUs: cgroups and processes get the instructions that
# their loops are known to have, and those that perf stat gives them.
# shellcheck disable=SC2016,SC2317 # scripts for sh and awk; run_tests calls the functions

# shellcheck source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

export PERF_CPUID=GenuineIntel-0-0-0
root=/sys/fs/cgroup

# count ROW [FILE]: the instructions of the rows whose names match, in pcmdump's CSV
count() {
	awk -F, -v row="^$1\$" '$2 ~ row { sum += $5; found = 1 }
		END { if (found) printf "%.0f\n", sum }' "${2:-rows}"
}

# counts ROW EXPECTED [FILE]
counts() {
	echo "$1 $(count "$1" "${3:-}") $2" >>compared
	near "$(count "$1" "${3:-}")" "$2" "$1"
}

# measure OPTION... -- COMMAND...
measure() {
	exits 0 pcmdump --show instructions --format csv -o rows "$@"
}

test_cgroup_v1_alone_is_named_and_processes_work() {
	mkdir /tmp/v1
	exits 0 mount -t cgroup -o none,name=old cgroup /tmp/v1
	refused 1 'only cgroup v1.*--per process works' pcmdump --per cgroup -n 1
	measure --per process -- burn 150
	counts 'process:[0-9]+:burn' 150e6
}

# perf's cgroup events need some controller.
test_then_cgroup_v2_is_mounted() {
	exits 0 mount -t cgroup2 none "$root"
	exits 0 mkdir -p "$root/a" "$root/b" "$root/c/d"
	echo +pids >"$root/cgroup.subtree_control"
}

test_sharing_migrating_forking_and_moving() {
	pcmdump record --per process -i 50ms -d 20s -o all.pcm 2>/dev/null &
	sleep 0.1
	measure --per cgroup -- sh -c '
		burn in=a cpu=0 100 &
		burn in=b cpu=0 40 cpu=1 40 cpu=0 40 in=c/d 60 &
		burn in=c fork thread 30 &
		wait'
	kill $!
	wait
	counts cgroup:/a 100e6
	counts cgroup:/b 120e6
	counts cgroup:/c 120e6
	counts cgroup:/c/d 60e6
	keep rows pcmdump report all.pcm --depth 1 --show instructions --format csv
	counts cgroup:/c 180e6
	keep rows pcmdump report all.pcm -G b -G c/d --per process --show instructions --format csv
	counts 'process:[0-9]+:burn' 180e6
}

# It keeps its CPU throughout, and no tick comes.
test_a_running_task_is_moved_by_another() {
	taskset 1 pcmdump record --per cgroup -i 1h -d 20s -o moved.pcm 2>/dev/null &
	recorder=$!
	sleep 0.1
	taskset 1 perf stat -a -x, -e instructions -G b -o perf.csv -- sh -c '
		burn cpu=1 in=a 300 &
		sleep 0.15
		echo $! >/sys/fs/cgroup/b/cgroup.procs
		wait' || fail "perf"
	kill "$recorder"
	wait
	keep rows pcmdump report moved.pcm --per cgroup --show instructions --format csv
	counts 'cgroup:/[ab]' 300e6
	counts cgroup:/b "$(awk -F, '$3 == "instructions" { print $1 }' perf.csv)"
}

test_perf_stat_agrees_on_cgroups() {
	measure --per cgroup -- perf stat -a -x, -e instructions --for-each-cgroup a,c -o perf.csv -- \
		sh -c 'burn in=a fork 40 cpu=1 20 & burn in=c/d cpu=1 50 cpu=0 50 in=c 50; wait'
	counts cgroup:/a "$(awk -F, '$4 == "a" { print $1 }' perf.csv)"
	counts 'cgroup:/c(/d)?' "$(awk -F, '$4 == "c" { print $1 }' perf.csv)"
}

test_perf_stat_agrees_on_processes() {
	burn 1000 >/dev/null 2>&1 &
	measure --per process -- perf stat -x, -e instructions -o perf.csv -- \
		sh -c 'exec burn fork thread 20 cpu=1 30'
	kill $!
	grep -v ":$!:" rows >others
	counts 'process:[0-9]+:burn' "$(awk -F, '$3 == "instructions" { print $1 }' perf.csv)" others
}

test_own_has_the_descendants_and_no_one_else() {
	burn 1000 >/dev/null 2>&1 &
	# Its three forks and its exec cost the kernel over 1 % more.
	measure --own -- burn 1 fork daemon 1
	start=$(($(count own) - 3000000))
	measure --own -- burn 50 fork daemon 100
	counts own $((250000000 + start))
	[ "$start" -lt 3000000 ] || fail "the start took $start instructions"
	[ "$(count total)" -gt 300000000 ] || fail "the neighbour did not run: $(cat rows)"
	measure --own --per process -- burn fork 2
	is "$(grep -c :burn, rows)" 2
	kill $!
}

test_own_stands_beside_the_machine_and_keeps_the_status() {
	exits 3 pcmdump --own --format json -- sh -c 'burn 60; exit 3'
	has err '"instance":"own".*"instructions":6.*"l3_misses":[0-9].*"scope":"command"'
	has err '"instance":"total".*"mem_bytes":[0-9].*"package_joules":[0-9].*"scope":"whole machine"'
	exits 0 pcmdump --own -- sh -c '(true &); (true &); sleep 0.05; ps -o stat,comm'
	lacks out '^Z'
	has err "all but the command's own rows cover the whole machine"
}

test_a_millisecond_is_counted_and_named() {
	measure --per cgroup -- sh -c "mkdir $root/brief && burn in=brief 1 && rmdir $root/brief"
	[ "$(count cgroup:/brief)" -ge 1000000 ] || fail "$(cat rows)"
}

test_hostile_names_from_the_kernel_stay_text() {
	name=$(printf 'a,"\033[2J\377')
	long=$(printf '%04000d' 7)
	exits 0 sh -c 'cd /sys/fs/cgroup && mkdir "$@"' - "$name" "$long"
	cp /usr/bin/burn "$name"
	measure --per cgroup -- sh -c 'cd /sys/fs/cgroup; for dir; do
		(cd "$dir" && echo 0 >cgroup.procs && burn 1); done' - "$name" "$long"
	has rows ',"cgroup:/a,""\\x1b\[2J\\xff",'
	grep -qF ",cgroup:/$long," rows || fail "no long name"
	measure --per process -- "./$name" 1
	has rows ',"process:[0-9]+:a,""\\x1b\[2J\\xff",'
}

test_events_that_would_take_turns_are_refused() {
	refused 1 'does not fit' pcmdump --per cgroup -n 1 -e r1,r2,r3,r4,r5,r6,r7,r8,r9
	measure -e r00c4,instructions --show event_instructions -G a -- burn in=a 100
	near "$(awk -F, '$2 == "cgroup:/a" { print $6 }' rows)" 100e6
}

test_absent_owners_are_warned_of() {
	exits 0 pcmdump -n 1 -i 10ms -G nowhere -p 99999
	has err 'no cgroup /nowhere yet'
	has err 'no process 99999'
}

modprobe pcm enable=0
echo 0 >/proc/sys/kernel/randomize_va_space
run_tests "$0"
status=$?
awk '$3 { off = 100 * ($2 / $3 - 1); if (off < 0) off = -off; if (off > most) { most = off; at = $1 } }
	END { printf "# %d counts; %s is furthest, by %.2f %%\n", NR, at, most }' compared
exit $status
