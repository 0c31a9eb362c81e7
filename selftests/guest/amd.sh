#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: amd.sh MACHINE
# Every metric of an AMD machine, against the model's truth and perf stat.

status=0
watchdog=/proc/sys/kernel/nmi_watchdog

# What no AMD part has, by group
no_core='smi,c[1367]_percent,thermal_*'
no_socket='dram_*,pkg_c*'
no_slice='*_ring_*'
unsplit='mem_read_*,mem_write_*'
core_energy='*_core*/core_[jw]*'

check() {
	"$@" || status=1
}

# Events that take turns see only part of a window, so they are within 1 % only
# while their rates hold still.
steadily() {
	rigctl steady 1
	check "$@"
	rigctl steady 0
}

versus() {
	modprobe -r pcm
	modprobe pcm enable=0
	check versus-perf "$@"
}

aperf_lines() {
	cat <<-EOF
		cpu instructions_per_sec instructions
		cpu cycles_per_sec msr/aperf/
		cpu ipc instructions over cycles
		cpu c0_percent 100*msr/mperf/ over msr/tsc/
		cpu freq_mhz $1*msr/aperf/ over msr/mperf/
	EOF
}

# sum KIND METRIC SCALE PMU CONFIG...
sum() {
	line="$1 $2" scale=$3 pmu=$4
	shift 4
	for config; do
		line="$line $scale*$pmu/config=$config/"
	done
	echo "$line"
}

k10() {
	absent="$no_core,c0_percent,freq_mhz,l3_misses"
	check accuracy core -x "$absent,l2_misses" -i 1000 -i 10
	steadily accuracy socket,link,l3:hits,l3:misses -i 1000 -e '*' \
		-x "$no_socket,$unsplit,*_joules,*_watts,link_in_*,$no_slice"
	echo 0 >$watchdog
	check accuracy core,cache -x "$absent,l3_*" -i 100
	versus core <<-EOF
		cpu instructions_per_sec instructions
		cpu cycles_per_sec cycles
		cpu ipc instructions over cycles
	EOF
	# perf would count the northbridge once on each of its cores.
	echo 0 | tee /sys/devices/system/cpu/cpu[13]/online >/dev/null
	versus socket,l3:misses <<-EOF
		$(sum socket mem_bytes_per_sec 64 cpu 0x3fe0)
		$(sum socket l3_misses_bytes_per_sec 64 cpu 0x40000f7e1)
	EOF
	versus link <<-EOF
		$(sum socket link_out_bytes_per_sec 4 cpu 0x2f6 0x2f7 0x2f8 \
			0x1000002f9)
	EOF
	echo 1 | tee /sys/devices/system/cpu/cpu[13]/online $watchdog >/dev/null
}

fam15h() {
	check accuracy core,socket,cache,l3:hits,l3:misses -i 1000 -i 10 \
		-x "$no_core,l3_misses,l3_hit_percent,l3_mpki,$no_slice" \
		-x "$no_socket,$unsplit,*_joules,*_watts"
	versus core,socket,l3:misses <<-EOF
		$(aperf_lines 2800)
		$(sum socket mem_bytes_per_sec 64 amd_nb 0x3fe0)
		$(sum socket l3_misses_bytes_per_sec 64 amd_nb 0x40000f7e1)
	EOF
	# Alone, so that perf has it on a counter that sees the L2
	versus core <<-EOF
		cpu l2_misses_per_sec r77e
	EOF
}

fam15h_nodes() {
	check accuracy socket,l3:hits,l3:misses -i 100 \
		-x "$no_socket,$unsplit,*_joules,*_watts,$no_slice"
}

zen2() {
	check accuracy core,socket,cache,l3:hits,l3:misses,l3:miss-latency \
		-i 1000 -a "$core_energy" -e 'mem_*' -t '10:mem_*' \
		-x "$no_core,$no_socket,$unsplit,$no_slice" \
		-x 'l3_miss_latency_ns,l3_miss_depth,l3_miss_busy_*'
	steadily accuracy socket,link -i 1000 -a "$core_energy" \
		-e 'mem_*,link_*' -x "$no_socket,$unsplit,link_in_*"
	versus core,socket,l3:misses,l3:miss-latency <<-EOF
		$(aperf_lines 3700)
		cpu l2_misses_per_sec r964
		cpu l3_misses_per_sec r5843
		socket package_watts power/energy-pkg/
		$(sum socket l3_misses_bytes_per_sec 64 amd_l3 0x104)
		$(sum socket l3_miss_latency_clocks 16 amd_l3 0x90) over \
			amd_l3/config=0x1f9a/
	EOF
	# Four at a time, so that perf has no need to estimate
	versus socket <<-EOF
		$(sum channel0 mem_bytes_per_sec 64 amd_df 0x3807)
		$(sum channel1 mem_bytes_per_sec 64 amd_df 0x3847)
		$(sum channel2 mem_bytes_per_sec 64 amd_df 0x3887)
		$(sum channel3 mem_bytes_per_sec 64 amd_df 0x38c7)
	EOF
	versus socket <<-EOF
		$(sum channel4 mem_bytes_per_sec 64 amd_df 0x100003807)
		$(sum channel5 mem_bytes_per_sec 64 amd_df 0x100003847)
		$(sum channel6 mem_bytes_per_sec 64 amd_df 0x100003887)
		$(sum channel7 mem_bytes_per_sec 64 amd_df 0x1000038c7)
	EOF
	versus link <<-EOF
		$(sum socket link_out_bytes_per_sec 32 amd_df 0x7000002c7 \
			0x800000207 0x800000247 0x800000287)
	EOF
	check rotation
}

hygon() {
	check accuracy core,socket,cache,l3:hits,l3:misses,l3:miss-latency \
		-i 1000 -a "$core_energy" -x "$no_core,$no_socket,mem_*,$no_slice" \
		-x 'l3_miss_latency_ns,l3_miss_depth,l3_miss_busy_*'
}

# epyc MHZ WIDTH ABSENT <LINK-LINES: a server of Zen 4 or Zen 5
epyc() {
	links=$(cat)
	check accuracy core,socket,link,cache,l3:hits,l3:misses,l3:miss-latency \
		-i 1000 -i 10 -w 3 -a "$core_energy" \
		-x "$no_core,$no_socket,$no_slice$3" \
		-x 'l3_miss_latency_clocks,l3_miss_[dbi]*'
	check accuracy topdown -i 100
	versus core,socket,link,l3:misses,l3:miss-latency <<-EOF
		$(aperf_lines "$1")
		cpu l2_misses_per_sec r964
		cpu l3_misses_per_sec rdc43
		socket package_watts power/energy-pkg/
		socket mem_read_bytes_per_sec 64*amd_umc_#/config=0x10a/
		socket mem_write_bytes_per_sec 64*amd_umc_#/config=0x20a/
		$(sum socket l3_misses_bytes_per_sec 64 amd_l3 0x104)
		$(sum socket l3_miss_latency_ns 10 amd_l3 0x303c00000003fac) \
			over amd_l3/config=0x303c00000003fad/
		$links
	EOF
	versus topdown <<-EOF
		cpu retiring_percent 100*rc1 over $2*cycles
		cpu bad_speculation_percent 100*r7aa -100*rc1 over $2*cycles
		cpu frontend_bound_percent 100*r1000001a0 over $2*cycles
		cpu backend_bound_percent 100*r100001ea0 over $2*cycles
	EOF
}

zen4() {
	epyc 3000 6 ',link_in_*' <<-EOF
		$(sum socket link_out_bytes_per_sec 64 amd_df 0xb0f003e5f \
			0xb0f003e9f 0xb0f003edf 0xc0f003e1f 0xc0f003e5f \
			0xc0f003e9f 0xc0f003edf 0xd0f003e1f)
	EOF
}

zen5() {
	epyc 2600 8 '' <<-EOF
		$(sum socket link_in_bytes_per_sec 64 amd_df 0xd0f003f5f \
			0xd0f003f9f 0xd0f003fdf 0xe0f003f1f 0xe0f003f5f 0xe0f003f9f)
		$(sum socket link_out_bytes_per_sec 64 amd_df 0xd0f003e5f \
			0xd0f003e9f 0xd0f003edf 0xe0f003e1f 0xe0f003e5f 0xe0f003e9f)
	EOF
}

# fabric ABSENT: without amd_umc, the channels share what the links leave.
fabric() {
	steadily accuracy socket,link -i 1000 -a "$core_energy" -e 'mem_*' \
		-x "$no_socket$1"
}

case $1 in
k10) k10 ;;
fam15h) fam15h ;;
fam15h-nodes) fam15h_nodes ;;
zen2) zen2 ;;
hygon) hygon ;;
zen4) if [ -d /sys/devices/amd_umc_0 ]; then zen4; else fabric ',link_in_*'; fi ;;
zen5) if [ -d /sys/devices/amd_umc_0 ]; then zen5; else fabric ''; fi ;;
*) exit 2 ;;
esac
exit $status
