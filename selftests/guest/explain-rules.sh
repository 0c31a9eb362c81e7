#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: explain-rules.sh server | client | amd
#
# pcmdump explain, live. Each scenario changes a healthy workload in one way, and
# must give one rule's finding and no other. A server is skl-sp without SMT.
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

# Long enough for each rotated event to have turns
duration=250ms

# healthy [INSTANCE/QUANTITY=RATE]...: but for those, and what is based on them
healthy() {
	rigctl steady 1
	rigctl rates total/THROTTLED=0 total/DRAM_THROTTLED=0 total/LIMIT_THERMAL=0 \
		total/LIMIT_POWER=0 total/LIMIT_CURRENT=0 total/LIMIT_PROCHOT=0 total/SMIS=0 \
		total/REF_CYCLES=1.6e9 total/CYCLES=2e9 total/INSTRUCTIONS=2e9 \
		total/READ_BYTES=3e9 total/WRITE_BYTES=1e9 "$@" || fail "cannot set the rates"
}

# finds PATTERN COMMAND...: the output, left in "out", has just that finding.
finds() {
	pattern=$1
	shift
	exits 0 "$@" --format json
	sed -E 's/\{"rule":"([^"]*)","weight":[0-9]+,"text":"([^"]*)"[^]]*][^]]*]}/<\1: \2>/g' \
		out >found
	has found "\"findings\":\[<$pattern>\],"
	case $(cat found) in *'>,<'*) fail "$(cat found)" ;; esac
}

# lacks_rules 'RULE...': those that the JSON in "out" lists as not measured
lacks_rules() {
	is "$(grep -oE '"rule":"[^"]*","metric"' out | cut -d'"' -f4 | xargs)." "$1."
}

# Until the test ends, batch.slice has cpu0 and web.slice has cpu1.
start_neighbours() {
	mkdir /sys/fs/cgroup/batch.slice /sys/fs/cgroup/web.slice
	trap 'killall burn' EXIT
	burn cpu=0 in=batch.slice 100000 >/dev/null 2>&1 &
	burn cpu=1 in=web.slice 100000 >/dev/null 2>&1 &
}

scenario() {
	expected=$1
	shift
	healthy "$@"
	case $expected in noisy-cgroup*) start_neighbours ;; esac
	finds "$expected" pcmdump explain -d $duration
}

# only RULE PATTERN RATE...
only() {
	rule=$1 text=$2
	shift 2
	tap_test "only $rule" scenario "$rule: $text" "$@"
}

# nothing_stands_out 'RULE...': which this machine cannot measure
nothing_stands_out() {
	healthy
	exits 0 pcmdump explain -d $duration --format json
	empty err
	has out '"findings":\[\]'
	lacks_rules "$1"
}

five_seconds_by_default() {
	healthy
	exits 0 pcmdump explain
	has out '^Over (4\.9|5\.[01])[0-9]* s, whole machine: nothing stands out$'
	[ ! -e /sys/module/pcm ] || fail "the module stayed"
}

a_signal_ends_it_early() {
	healthy socket0/LIMIT_THERMAL=0.5
	pcmdump explain -d 1m >out 2>err &
	sleep 0.6
	kill $!
	wait $! || fail "status $?: $(cat err)"
	has out '^Over 0\.[1-7][0-9]* s, whole machine: 1 finding$'
}

the_recipe_records_what_it_needs() {
	healthy socket1/DRAM_THROTTLED=0.5
	exits 0 pcmdump record -i 50ms -d $duration -o slow.pcm \
		-g core,socket,topdown,power,memory,numa,link-use,io,ddio,branch,tlb
	finds "dram-throttled: socket1's .*" pcmdump explain slow.pcm
	lacks_rules 'current-limit noisy-cgroup'
}

some_cpus() {
	healthy total/DTLB_WALKS=4e7
	finds 'dtlb: cpu0,2 .*' pcmdump explain -d $duration -C 0,2
	has out '"scope":"cpus 0,2"'
}

busy_counters() {
	healthy socket0/LIMIT_THERMAL=0.5
	pcmdump --exact -e cha/event=1/,cha/event=2/,cha/event=3/,cha/event=4/ \
		-i 50ms --format csv >hog &
	until [ -s hog ]; do
		kill -0 $! || fail "the other reader did not start"
		sleep 0.05
	done
	(finds 'heat: socket0 .*' pcmdump explain -d $duration)
	status=$?
	kill $!
	wait
	[ $status = 0 ] || exit 1
	has err 'some groups are left out: .*uncore_cha'
	lacks_rules 'current-limit remote-memory stack-misses io-misses'
}

as_nobody() {
	setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

a_restricted_reader() {
	healthy socket1/LIMIT_PROCHOT=0.5 total/DTLB_WALKS=4e7
	modprobe -r pcm
	modprobe pcm reader_gid=65534 groups=core,socket,power interval_us=300000 ||
		fail "modprobe"
	finds 'prochot: socket1 .*' as_nobody pcmdump explain -d $duration
	has err 'waiting for a whole interval of 0.3 s'
	has out '"dtlb_mpki","subject":null,"why":"without CAP_PERFMON, group tlb must be'
	refused 1 'multiple of 300000 us' as_nobody pcmdump explain -i 1s
}

# The nominal frequency is 2100 MHz, so these CPUs run at 2625 MHz and are 76 %
# busy. A socket has six channels of 12.8 GB/s and three links of 17.8 GB/s.
server() {
	modprobe pcm enable=0
	tap_test "nothing stands out" nothing_stands_out current-limit
	only prochot "socket1 .* PROCHOT signal for 40 % of the time, and ran at 800 MHz" \
		socket1/LIMIT_PROCHOT=0.4 socket1/REF_CYCLES=2.1e9 socket1/CYCLES=8e8
	only heat "socket0 was slowed by heat for 30 % of the time, at 100 C, .*" \
		socket0/LIMIT_THERMAL=0.3 socket0/PKG_HEADROOM=0
	only hot "socket0 ran at 98 C, only 2 C below where it throttles" socket0/PKG_HEADROOM=2
	only power-limit "socket0 was held at its 115 W limit for 74 % of the time, .* 2625 MHz" \
		socket0/POWER_LIMIT=115 socket0/PKG_JOULES=110 socket0/THROTTLED=0.73 \
		socket0/LIMIT_POWER=0.74
	only slow-clock "cpu2-3 ran at 733 MHz, 35 % of nominal, though 100 % busy" \
		socket1/REF_CYCLES=2.1e9 socket1/CYCLES=7.33e8
	only dram-throttled "socket1's memory was held back .* for (49|50|51) % of the time" \
		socket1/DRAM_THROTTLED=0.5
	only memory-busy \
		"socket1's memory ran at 88 % of peak \(68 GB/s\), 41 % of it for the other socket" \
		socket1/READ_BYTES=8.264e9 socket1/WRITE_BYTES=3e9 \
		socket1/REMOTE_READ_BYTES=3.388e9 socket1/REMOTE_WRITE_BYTES=1.23e9 \
		socket1/RETIRING=2e8 socket1/FRONTEND_BOUND=1e8 socket1/BAD_SPECULATION=1e8
	only one-channel "socket0_channel4 carried 50 % of the traffic of 6 channels \(10 GB/s, .*" \
		socket0/READ_BYTES=1e9 socket0_channel4/READ_BYTES=9e9
	only link-busy "socket0_link0-2 sent at 90 % of peak.*" \
		socket0/LINK_OUT_BYTES=12e9 socket0/LINK_OVERHEAD_BYTES=4e9
	only remote-memory "socket0's memory served 24 GB/s, 75 % of it for the other socket" \
		socket0/REMOTE_READ_BYTES=2.5e9 socket0/REMOTE_WRITE_BYTES=0.5e9
	only noisy-cgroup "batch.slice causes 8[01] % of socket0's L3 misses, in [45][0-9] % .*" \
		cpu0/L3_MISSES=81e6 cpu1/L3_MISSES=19e6
	only stack-misses "socket0_stack1 \(NVMe\) wrote 6 GB/s, and 80 % of socket0's .*" \
		socket0/IO_WRITE_BYTES=0 socket0_stack1/IO_WRITE_BYTES=6e9 \
		socket0_stack1/IO_WRITE_MISSED_BYTES=4.8e9
	only io-misses "socket1's devices wrote 12 GB/s, and 75 % of their writes missed the L3" \
		socket1/IO_WRITE_BYTES=2e9 socket1/IO_WRITE_MISSED_BYTES=1.5e9
	only dtlb "cpu1 made 20 page walks for data per 1000 instructions" cpu1/DTLB_WALKS=4e7
	only itlb "cpu0-3 made 3 page walks for code per 1000 instructions" total/ITLB_WALKS=6e6
	only backend-bound "cpu2-3 were 62 % back-end bound" \
		socket1/RETIRING=4e8 socket1/FRONTEND_BOUND=2e8 socket1/BAD_SPECULATION=1.6e8
	only frontend-bound "cpu0 was 50 % front-end bound" \
		cpu0/RETIRING=4e8 cpu0/FRONTEND_BOUND=1e9
	only bad-speculation "cpu3 lost 35 % of the pipeline to wrong guesses, with 15 .*" \
		cpu3/RETIRING=4e8 cpu3/BAD_SPECULATION=7e8 cpu3/BRANCH_MISSES=3e7
	only smi "the firmware stopped the CPUs 1[0-6] times, 4[0-9] a second \(SMIs\)" total/SMIS=45
	only shallow-idle "socket1 was idle, but never got below C2, and drew 60 W" \
		total/REF_CYCLES=1e7 total/READ_BYTES=1e7 total/WRITE_BYTES=1e7 \
		socket0/PKG_C6=1.6e9 socket1/PKG_C6=0 socket1/PKG_C2=1.6e9 socket1/PKG_JOULES=60
	tap_test "a signal ends it early" a_signal_ends_it_early
	tap_test "the recipe records what it needs" the_recipe_records_what_it_needs
	tap_test "some CPUs" some_cpus
	tap_test "busy counters cost only their rules" busy_counters
	tap_test "a restricted reader gets what the settings collect" a_restricted_reader
}

# Its reasons are bits, of which a short run has few samples.
client() {
	tap_test "five seconds by default" five_seconds_by_default
	duration=2s
	only current-limit "socket0 was held back by a limit on current for [45][0-9] % .*" \
		socket0/LIMIT_CURRENT=0.5
}

# The fabric's events wait up to 0.5 s for their first turn.
amd() {
	duration=1s
	tap_test "nothing stands out" nothing_stands_out \
		"prochot heat hot power-limit current-limit dram-throttled link-busy stack-misses io-misses smi shallow-idle"
	only slow-clock "cpu0-1 ran at 600 MHz, 20 % of nominal, though 100 % busy" \
		socket0/REF_CYCLES=3e9 socket0/CYCLES=6e8
}

mount -t cgroup2 none /sys/fs/cgroup
cd /tmp || exit
"$1"
tap_end
