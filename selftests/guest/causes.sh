#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: causes.sh MACHINE
# The groups that give causes, against the model's truth: first those that fit on
# the counters, then all at once beside the default groups, which must stay exact.
# shellcheck disable=SC2317 # the functions are called by the machine's name

status=0
all=core,socket,link,power,memory,numa,link-use,io,ddio,branch,tlb,flops

# QEMU translates a program anew each time that it is at another address.
echo 0 >/proc/sys/kernel/randomize_va_space

exact() {
	rigctl steady 0
	accuracy "$@" -i 100 -w 3 || status=1
}

steadily() {
	rigctl steady 1
	accuracy "$@" -i 1000 || status=1
}

together() {
	steadily "$all" "$@"
}

xeon_states='c[37]_percent,core_[jw]*,pkg_c[3789]*,pkg_c10*'
xeon_socket='core_[jw]*,pkg_c[3789]*,pkg_c10*'
xeon_power='limit_current_*,graphics_*'
other_memory='hbm_*,cxl_*'
numa='mem_local_*,mem_remote_*'
link_use='link_busy_*,link_l0p_*,link_l1_*'
core_causes='branch_*,?tlb_mpki,flops*'

hsw_ep() {
	lacks="$xeon_power,platform_*,$other_memory,mem_read_latency_ns"
	exact socket,power,memory,numa,link-use,tlb -x "$lacks,core_[jw]*,pkg_c[89]*,pkg_c10*" \
		-x '*_channel[23]/*'
	together -x "$lacks,core_[jw]*,pkg_c[89]*,pkg_c10*,link_in_*,*io_*_bytes*,flops*" \
		-x '*_channel[23]/*' -r 'link_l0p_*,link_l1_*,ddio_*,branch_*,?tlb_mpki'
}

skl_sp() {
	lacks="$xeon_power,platform_*"
	exact socket,power,numa,link-use,io,tlb -x "$lacks,$xeon_socket"
	together -x "$lacks,$xeon_states,$other_memory" \
		-r "mem_read_latency_ns,mem_page_conflict_*,mem_remote_*,$link_use,ddio_*,$core_causes"
}

clx_ap() {
	exact socket,power -x "$xeon_power,platform_*,$xeon_socket" \
		-a '*_die*/package_*,*_die*/dram_*,*_die*/pkg_c[026]_*' \
		-a '*_die*/temperature_*,*_die*/power_limit_*,*_die*/throttled_*'
}

icl_sp() {
	lacks="$xeon_power,platform_*,*_channel[258]/*,*_channel11/*"
	exact socket,power,ddio,link-use,io,tlb,flops -x "$lacks,$xeon_socket"
	exact numa,branch
	together -x "$lacks,$xeon_states,$other_memory" \
		-r "mem_read_latency_ns,mem_page_conflict_*,mem_remote_*,$link_use,ddio_*,?tlb_mpki,flops*"
}

# Only the first socket shows the board's energy, which is in whole joules.
spr() {
	lacks="$xeon_power,socket1/platform_*,link_busy_*"
	exact socket,power,link-use,io,tlb,flops -x "$lacks,$xeon_socket" -e 'platform_*'
	together -x "$lacks,$xeon_states,$other_memory,mem_read_latency_ns" \
		-r "mem_page_*,uncore_freq_*,mem_remote_*,link_l0p_*,link_l1_*,ddio_*,?tlb_mpki,flops*"
}

xeon_max() {
	steadily socket,memory -x "$xeon_socket,cxl_read_*,mem_read_latency_ns" -r 'mem_page_*'
}

gnr() {
	lacks="$xeon_power,platform_*,power_limit_*,link_busy_*"
	no_room='mem_busy_*,mem_page_*,mem_read_latency_ns'
	exact socket,power,memory,link-use,io,tlb,flops -x "$lacks,$xeon_socket,$no_room,hbm_*"
	exact numa,branch
	together -x "$lacks,$xeon_states,$no_room,hbm_*" \
		-r "uncore_freq_*,mem_remote_*,link_l0p_*,link_l1_*,ddio_*,?tlb_mpki,flops*"
}

# The reasons for a limit are sampled bits, which power-readings judges.
client() {
	"$@" -e 'limit_*' -u 'limit_*' -x "$other_memory,mem_busy_*,mem_read_latency_ns"
}

# Its board does not meter DRAM, and its E-cores do not count arithmetic.
adl() {
	lacks='dram_*,pkg_c[79]*,*_channel*/mem_page_*,*[ue][23]/flops*'
	sums='socket0/flops*,total/flops*'
	client exact socket,power,memory,branch,flops -x "$lacks" -p "$sums" -u "$sums"
	client together -x "$lacks,c3_percent,$numa,link_*,*io_*" -p "$sums" -u "$sums" \
		-r '*[ue][23]/?tlb_mpki,*[ue][01]/flops*,socket0/?tlb_mpki,total/?tlb_mpki' -r "$sums"
}

lnl() {
	client steadily socket,power,memory,branch,tlb,flops -x 'pkg_c[789]*,uncore_freq_mhz' \
		-r 'mem_page_*'
}

skl() {
	client exact socket,power,memory,flops -x 'mem_page_*'
}

cloud() {
	exact power,branch,tlb -x 'temp*,power_*,*throttled*,limit_*,uncore_*,platform_*,graphics_*'
}

zen_lacks='smi,c[1367]_percent,thermal_*,dram_*,pkg_c*,*_core*/temperature_*,power_limit_*'
zen_lacks="$zen_lacks,throttled_*,limit_*,uncore_*,platform_*,graphics_*,$other_memory"
zen_lacks="$zen_lacks,mem_read_latency_ns,mem_page_conflict_*,$link_use,mmio_*,ddio_*"

zen2() {
	exact branch,flops
	together -a '*_core*/core_[jw]*' -r "mem_bytes*,link_out_*,branch_*,?tlb_mpki,flops*" \
		-x "$zen_lacks,mem_read_*,mem_write_*,mem_busy_*,mem_page_*,$numa,link_in_*,io_*"
}

epyc() {
	exact branch,flops
	together -a '*_core*/core_[jw]*' -x "$zen_lacks" "$@" \
		-r "mem_busy_*,mem_page_hit_*,$numa,io_*,branch_*,?tlb_mpki,flops*"
}

zen4() {
	epyc -x 'link_in_*'
}

zen5() {
	epyc
}

"$(echo "$1" | tr - _)" || status=1
exit "$status"
