#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# intel.sh MACHINE: pcm against the truth and against perf stat, on that machine.
# shellcheck disable=SC2317 # the functions are called by the machine's name

status=0

# perf would take seconds to read its list of this model's events.
export PERF_CPUID=GenuineIntel-0-0-0
# QEMU translates a program anew each time that it is at another address.
echo 0 >/proc/sys/kernel/randomize_va_space

# truthful GROUP,... [OPTION]...: as accuracy has them.
truthful() {
	accuracy "$@" -i 100 -w 3 || status=1
}

like_perf() {
	modprobe pcm enable=0 && versus-perf "$1" || status=1
}

# holds NAME COMMAND...
holds() {
	name=$1
	shift
	if "$@" >output 2>&1; then
		echo "ok 1 $name"
	else
		awk '{ print "# " $0 }' output
		echo "not ok 1 $name"
		status=1
	fi
	echo 1..1
}

watchdog_off() {
	echo 0 >/proc/sys/kernel/nmi_watchdog
}

# The functions that end in _rows print lines of the table of versus-perf.

# core_rows L2_MISSES L3_MISSES
core_rows() {
	cat <<-EOF
		cpu instructions_per_sec instructions
		cpu cycles_per_sec msr/aperf/
		cpu ipc instructions over msr/aperf/
		cpu c0_percent 100*msr/mperf/ over msr/tsc/
		cpu l2_misses_per_sec $1
		cpu l3_misses_per_sec $2
	EOF
}

load_rows() {
	cat <<-EOF
		cpu l2_hit_percent 100*r02d1 over r02d1 r10d1
		cpu l3_hit_percent 100*r04d1 over r04d1 r20d1
		cpu l2_mpki 1000*r10d1 over instructions
		cpu l3_mpki 1000*r20d1 over instructions
	EOF
}

# memory_rows KIND READS WRITES, which perf gives in MiB
memory_rows() {
	cat <<-EOF
		$1 mem_read_bytes_per_sec 1048576*$2
		$1 mem_write_bytes_per_sec 1048576*$3
	EOF
}

server_rows() {
	echo socket package_watts power/energy-pkg/
	memory_rows "$1" uncore_imc_#/cas_count_read/ uncore_imc_#/cas_count_write/
	echo socket dram_watts power/energy-ram/
}

upi_rows() {
	cat <<-EOF
		$1 link_in_bytes_per_sec 7.1111*uncore_upi_#/event=3,umask=0xf/
		$1 link_out_bytes_per_sec 7.1111*uncore_upi_#/event=2,umask=0xf/
	EOF
}

# The L3 profiles. $box is the PMU of the slices.

# on CONFIG [CONFIG1]: an event of each slice
on() {
	echo "${box}_#/config=$1${2:+,config1=$2}/"
}

# ring_rows RING SIDE CONFIG SIDE CONFIG
ring_rows() {
	cat <<-EOF
		slice l3_$1_ring_$2_percent 100*$(on "$3") over $(on 0)
		slice l3_$1_ring_$4_percent 100*$(on "$5") over $(on 0)
	EOF
}

# queue_rows QUEUE OCCUPANCY INSERTS CLOCKS [CONFIG1]
queue_rows() {
	cat <<-EOF
		slice l3_$1_inserts_per_sec $(on "$3" "$5")
		slice l3_$1_latency_clocks $(on "$2" "$5") over $(on "$3" "$5")
		slice l3_$1_depth $(on "$2" "$5") over $(on "$4")
	EOF
}

# queue PROFILE QUEUE OCCUPANCY INSERTS [CONFIG1]
queue() {
	truthful "l3:$1"
	like_perf "l3:$1" <<-EOF
		$(queue_rows "$2" "$3" "$4" 0 "$5")
		slice l3_$2_busy_percent 100*$(on 0x100001f) over $(on 0)
	EOF
}

# ring_profiles HIT_STATES MISS_STATE BOUNCES DATA_READS: those that differ by part
ring_profiles() {
	box=uncore_cbox
	truthful l3:hits -x l3_lookup_hit_percent
	like_perf l3:hits <<-EOF
		slice l3_hits_bytes_per_sec 64*$(on 0x334 "$1")
		$(ring_rows data up 0x31d down 0xc1d)
	EOF
	truthful l3:misses
	like_perf l3:misses <<-EOF
		slice l3_misses_bytes_per_sec 64*$(on 0x334 "$2")
		$(ring_rows address up 0x31b down 0xc1b)
	EOF
	truthful l3:bounces
	like_perf l3:bounces <<-EOF
		slice l3_bounces_per_sec $(on "$3")
		$(ring_rows ack up 0x31c down 0xc1c)
	EOF
	queue read-latency read 0x136 0x135 "$4"
}

# mesh_profiles VERTICAL_BOUNCES HORIZONTAL_BOUNCES: those that need no filter
mesh_profiles() {
	truthful l3:writebacks,l3:bounces -x '*_ring_*'
	like_perf l3:writebacks,l3:bounces <<-EOF
		slice l3_writeback_bytes_per_sec 64*$(on 0x137)
		slice l3_bounces_per_sec $(on "$1") $(on "$2")
	EOF
	truthful l3:ingress
}

# lookup_profiles LOOKUPS MISSES: where a slice counts both at once
lookup_profiles() {
	lookups=$(on "$1") misses=$(on "$2")
	truthful l3:hits,l3:misses -x '*_ring_*'
	like_perf l3:hits,l3:misses <<-EOF
		slice l3_hits_bytes_per_sec 64*$lookups -64*$misses
		slice l3_misses_bytes_per_sec 64*$misses
		slice l3_lookup_hit_percent 100*$lookups -100*$misses over $lookups
	EOF
}

# Whether a comparison with the wrong event fails, and for that reason.
wrong_event_fails() {
	! echo cpu l3_misses_per_sec r4f2e | versus-perf core >wrong &&
		grep 'cpu0/l3_misses_per_sec is .*, but perf has' wrong
}

snb_ep() {
	ring_profiles 0x780000 0x40000 0xe05 0xc1000000
	truthful l3:writebacks
	like_perf l3:writebacks <<-EOF
		slice l3_writeback_bytes_per_sec 64*$(on 0x137)
		$(ring_rows invalidate odd 0xa1e even 0x51e)
	EOF
	queue ingress ingress 0x111 0x113
	queue miss-latency miss 0x336 0x335 0xc1000000
	queue requests request 0x836 0x835
}

skl() {
	truthful core,socket
	like_perf core,socket <<-EOF
		$(core_rows r10d1 r20d1)
		$(memory_rows channel uncore_imc/data_reads/ uncore_imc/data_writes/)
		socket package_watts power/energy-pkg/
		socket dram_watts power/energy-ram/
		socket core_watts power/energy-cores/
	EOF
	holds "a wrong event disagrees with perf stat" wrong_event_fails
	box=uncore_cbox
	truthful l3:hits,l3:misses -x '*_ring_*'
	like_perf l3:hits <<-EOF
		slice l3_hits_bytes_per_sec 64*$(on 0x8f34) -64*$(on 0x8834)
		slice l3_lookup_hit_percent 100*$(on 0x8f34) -100*$(on 0x8834) \
			over $(on 0x8f34)
	EOF
}

hsw_ep() {
	truthful core,socket,link -x '*_channel[23]/*,link_in_*' \
		-x 'core_[jw]*,pkg_c[89]*,pkg_c10*'
	like_perf core,socket,link <<-EOF
		$(core_rows cache-references cache-misses)
		$(server_rows channel)
		link link_out_bytes_per_sec 8*uncore_qpi_#/event=0,umask=2/
	EOF
	truthful cache
	truthful topdown
	ring_profiles 0xfc0000 0x20000 0x1605 0x1820000000000000
	# These have the events that snb_ep compares with perf's.
	for profile in writebacks ingress miss-latency requests; do
		truthful "l3:$profile"
	done
}

# What servers lack from Skylake on
c6_only='c[37]_percent,core_[jw]*,pkg_c[3789]*,pkg_c10*'

skl_sp() {
	truthful core,socket,link -x "$c6_only"
	like_perf core,socket,link <<-EOF
		$(core_rows r10d1 r20d1)
		$(server_rows channel)
		$(upi_rows link)
	EOF

	watchdog_off
	truthful cache
	like_perf cache <<-EOF
		$(load_rows)
	EOF
	# A thread is given half of its core's slots, whatever it used.
	truthful topdown -e 'cpu*/*' -u 'cpu*/*'
	slots='2*r20003c'
	like_perf topdown <<-EOF
		cpu retiring_percent 100*r02c2 over $slots
		cpu frontend_bound_percent 100*r019c over $slots
		cpu bad_speculation_percent 100*r010e -100*r02c2 200*r20010d \
			over $slots
	EOF

	box=uncore_cha
	truthful l3:hits -x 'l3_lookup_hit_percent,*_ring_*'
	like_perf l3:hits <<-EOF
		slice l3_hits_bytes_per_sec 64*$(on 0x334 0x1e00000)
	EOF
	truthful l3:misses -x '*_ring_*'
	like_perf l3:misses <<-EOF
		slice l3_misses_bytes_per_sec 64*$(on 0x334 0x20000)
	EOF
	mesh_profiles 0xea0 0xea1
	queue read-latency read 0x3136 0x3135 0x4043300000000
	queue miss-latency miss 0x2136 0x2135 0x4043300000000
	queue requests request 0x3136 0x3135 0x3b00000000
}

# Skylake-SP with two dies in each socket
clx_ap() {
	truthful core,socket,link -a '*_die*/*_joules,*_die*/*_watts' \
		-a '*_die*/pkg_*,*_die*/thermal_*' -x "$c6_only"
	like_perf core,socket,link <<-EOF
		$(core_rows r10d1 r20d1)
		$(server_rows socket)
		$(upi_rows socket)
	EOF
	truthful l3:read-latency
}

# The kernel offers a third channel of each controller, which does not exist.
icl_sp() {
	truthful core,socket,link -x "$c6_only,*_channel[258]/*,*_channel11/*"
	like_perf core,socket,link <<-EOF
		$(core_rows r10d1 r20d1)
		$(server_rows socket)
		$(memory_rows channel9 uncore_imc_9/cas_count_read/ \
			uncore_imc_9/cas_count_write/)
		$(upi_rows link)
	EOF
	holds "channels that do not exist have no instance" no_instance \
		'_channel([258]|11)' socket
	truthful cache
	truthful topdown

	box=uncore_cha
	lookup_profiles 0x1bc10000ff34 0x1bc100000134
	mesh_profiles 0xeaa 0xeac
	queue read-latency read 0xc817ff00000136 0xc817ff00000135
	queue miss-latency miss 0xc817fe00000136 0xc817fe00000135
	queue requests request 0xc001ff00000136 0xc001ff00000135
}

# cas_rows KIND EVENT...: by code, since the driver of Linux 6.1 has no names
cas_rows() {
	kind=$1 reads='' writes=''
	shift
	for event; do
		reads="$reads 64*uncore_imc_#/event=$event,umask=0xcf/"
		writes="$writes 64*uncore_imc_#/event=$event,umask=0xf0/"
	done
	echo "$kind mem_read_bytes_per_sec $reads"
	echo "$kind mem_write_bytes_per_sec $writes"
}

# golden_cove OPTION...: the cache group, and top-down beside the core group
golden_cove() {
	truthful cache
	like_perf cache <<-EOF
		$(load_rows)
	EOF
	truthful core,topdown "$@"
	like_perf topdown <<-EOF
		cpu retiring_percent 100*r02c2 over r01a4
		cpu backend_bound_percent 100*r02a4 over r01a4
		cpu frontend_bound_percent 100*r019c -100*r10ad over r01a4
	EOF
}

# rapids_queue PROFILE QUEUE MASK: these parts cannot count its busy clocks
rapids_queue() {
	truthful "l3:$1" -x '*_busy_percent'
	like_perf "l3:$1" <<-EOF
		$(queue_rows "$2" "${3}36" "${3}35" 1)
	EOF
}

rapids_l3() {
	box=uncore_cha
	lookup_profiles 0x1fc10000ff34 0x1fc100000134
	truthful l3:writebacks -x '*_ring_*'
	like_perf l3:writebacks <<-EOF
		slice l3_writeback_bytes_per_sec 64*$(on 0x137)
	EOF
	rapids_queue read-latency read 0xc817ff000001
	rapids_queue miss-latency miss 0xc817fe000001
	rapids_queue requests request 0xc001ff0000ff
}

# spr_defaults GROUP,... [ROWS]
spr_defaults() {
	truthful "$1" -x "$c6_only"
	like_perf "$1" <<-EOF
		$(core_rows r10d1 r20d1)
		$(cas_rows channel 5)
		socket package_watts power/energy-pkg/
		socket dram_watts power/energy-ram/
		$2
	EOF
}

spr() {
	spr_defaults core,socket,link "$(upi_rows link)"
	golden_cove -x 'c[37]_percent'
}

# no_instance PATTERN GROUP,...: whether pcm has others, but none of that name
no_instance() {
	modprobe -r pcm && modprobe pcm "groups=$2" &&
		ls /sys/class/misc/pcm >instances &&
		pcmdump -g "$2" -n 1 -i 100ms --per all --format csv >>instances &&
		! grep -E "$1" instances
}

# Whether perf finds traffic on a link that has none.
link_1_is_link_0() {
	rigctl set-rate socket0_link1 link_in_bytes 0
	perf stat -C 0 -x ' ' -e uncore_upi_1/event=3,umask=0xf/ sleep 0.1 2>count
	rigctl set-rate socket0_link1 link_in_bytes -1
	cat count
	grep -q '^[1-9][0-9]* .*uncore_upi_1' count
}

logged() {
	dmesg | grep "pcm: .*$1"
}

# From Linux 6.11 on, the driver binds every link's PMU to the device of link 0.
spr_one_link() {
	spr_defaults core,socket
	holds "this kernel's driver mixes the links up" link_1_is_link_0
	sums='socket?/link_*,total/link_*'
	truthful link -x '*_link[12]/*' -p "$sums" -u "$sums"
	like_perf link <<-EOF
		$(upi_rows socket | tr '#' 0)
	EOF
	holds "the other links have no instance" no_instance '_link[12]' link
	holds "the log says why" logged 'bound to another link'
}

# The kernel has no power PMU for this part.
gnr() {
	holds "each socket has two nodes" test "$(cd /sys/devices/system/node &&
		cat node*/cpu*/topology/physical_package_id | xargs)" = '0 0 1 1'
	truthful core,socket,link -x "$c6_only"
	like_perf core,socket,link <<-EOF
		$(core_rows r10d1 r20d1)
		$(cas_rows channel 5 6)
		$(upi_rows link)
	EOF
	golden_cove -x 'c[37]_percent'
}

# Should CPUID tell of the dies, each has its own table of boxes, and the kernel's
# drivers take the package's registers to be per die.
gnr_dies() {
	truthful socket,link -x 'core_[jw]*,pkg_c[3789]*,pkg_c10*' \
		-a '*_die*/package_*,*_die*/dram_*,*_die*/pkg_c[026]_*'
	like_perf socket,link <<-EOF
		$(cas_rows socket 5 6)
		$(upi_rows socket)
	EOF
	truthful l3:read-latency -x '*_busy_percent'
}

# both SCALE CONFIG [CONFIG]: an event of the P-cores, and one of the E-cores
both() {
	echo "$1*cpu_core/config=$2/ $1*cpu_atom/config=${3:-$2}/"
}

# hybrid_rows E_CORE_L2_MISSES
hybrid_rows() {
	cat <<-EOF
		cpu instructions_per_sec $(both 1 0xc0)
		cpu ipc $(both 1 0xc0) over msr/aperf/
		cpu l2_misses_per_sec $(both 1 0x10d1 "$1")
		cpu l3_misses_per_sec $(both 1 0x412e)
		socket package_watts power/energy-pkg/
		socket core_watts power/energy-cores/
		$(memory_rows channel uncore_imc_free_running_#/data_read/ \
			uncore_imc_free_running_#/data_write/)
	EOF
}

adl() {
	truthful core,socket -x 'c3_percent,dram_*,pkg_c[79]*'
	like_perf core,socket <<-EOF
		$(hybrid_rows 0x10d1)
	EOF
	truthful cache
	like_perf cache <<-EOF
		cpu l2_hit_percent $(both 100 0x2d1) \
			over $(both 1 0x2d1) $(both 1 0x10d1)
		cpu l3_hit_percent $(both 100 0x4f2e) $(both -100 0x412e) \
			over $(both 1 0x4f2e)
		cpu l2_mpki $(both 1000 0x10d1) over $(both 1 0xc0)
		cpu l3_mpki $(both 1000 0x412e) over $(both 1 0xc0)
	EOF
	truthful topdown
	slots='cpu_core/config=0x1a4/ 5*cpu_atom/config=0x3c/'
	like_perf topdown <<-EOF
		cpu retiring_percent $(both 100 0x2c2 0xc2) over $slots
		cpu backend_bound_percent $(both 100 0x2a4 0x74) over $slots
		cpu frontend_bound_percent $(both 100 0x19c 0x71) \
			-100*cpu_core/config=0x10ad/ over $slots
	EOF
	hybrid || status=1
}

lnl() {
	truthful core,socket -x 'c3_percent,pkg_c[789]*'
	like_perf core,socket <<-EOF
		$(hybrid_rows 0x80d1)
		socket dram_watts power/energy-ram/
	EOF
	# The E-cores have no L3, and the truth of a sum would include them.
	sums='socket0/l3_hit_percent,total/l3_hit_percent'
	truthful cache -x 'cpu[23]/l3_hit_percent,*_core[23]/l3_hit_percent' \
		-p "$sums" -u "$sums"
	like_perf cache <<-EOF
		cpu l2_hit_percent $(both 100 0x2d1) \
			over $(both 1 0x2d1) $(both 1 0x10d1 0x80d1)
		socket l3_hit_percent 100*cpu_core/config=0x4f2e/ \
			-100*cpu_core/config=0x412e/ over cpu_core/config=0x4f2e/
		cpu l2_mpki $(both 1000 0x10d1 0x80d1) over $(both 1 0xc0)
		cpu l3_mpki $(both 1000 0x412e) over $(both 1 0xc0)
	EOF
	truthful topdown
	slots='cpu_core/config=0x1a4/ 8*cpu_atom/config=0x3c/'
	like_perf topdown <<-EOF
		cpu retiring_percent $(both 100 0x2c2) over $slots
		cpu backend_bound_percent $(both 100 0x2a4) over $slots
		cpu frontend_bound_percent $(both 100 0x19c) over $slots
	EOF
}

# left_out REASON METRIC|GROUP...: whether "pcmdump check" gives it for each
left_out() {
	reason=$1
	shift
	pcmdump check | tr -s ' \n' ' ' >reasons
	cat reasons
	for each; do
		grep -qE " $each(,[^:]*| no)?: $reason" reasons || return
	done
}

intel_unknown() {
	truthful core -x 'l[23]_misses,smi,c[1367]_percent'
	like_perf core <<-EOF
		cpu instructions_per_sec instructions
		cpu ipc instructions over cycles
		cpu c0_percent 100*msr/mperf/ over msr/tsc/
	EOF
	holds "what is left out has a reason" left_out \
		'pcm does not know this CPU' l2_misses l3_misses smi \
		c1_percent c3_percent c6_percent c7_percent socket link cache \
		topdown l3:hits l3:misses l3:writebacks l3:bounces l3:ingress \
		l3:read-latency l3:miss-latency l3:requests
}

# Whether the reasons that left_out last saw do without that word
not_blamed() {
	[ -s reasons ] && ! grep -o ".\{40\}$1" reasons
}

# Only counters 0 to 3 count retired loads, which a generic driver does not know.
# With top-down on those, pcm may refuse or leave out the misses, but not be wrong.
misses_are_not_wrong() {
	modprobe -r pcm && modprobe pcm groups=topdown || return
	rigctl set-rate total l2_misses 0
	pcmdump -g core --per total -n 1 -i 100ms --format csv >rows 2>error
	rigctl set-rate total l2_misses -1
	cat rows error
	grep -q 'does not fit' error || awk -F, '
		NR == 1 { for (i = 1; i <= NF; i++) misses[i] = $i ~ /^l[23]_misses$/ }
		NR > 1 { for (i = 1; i <= NF; i++) wrong += misses[i] && $i > 0 }
		END { exit wrong || NR < 2 }' rows
}

# Five events need those four counters, and this driver would give them turns on any.
walks_are_refused() {
	modprobe -r pcm && modprobe pcm || return
	! pcmdump -g core,tlb -n 1 -i 100ms 2>error && grep 'walks. does not fit' error
}

# A kernel that does not know this part has only generic PMUs for it.
gnr_too_new() {
	holds "the uncore's PMUs have no names" \
		test -d /sys/bus/event_source/devices/uncore_type_6_0
	truthful core,socket,link -x "$c6_only,mem_*,link_*"
	holds "the driver is said to be too old" left_out \
		'[^:]* driver for it is not loaded, or is older than this CPU' \
		mem_bytes link l3_hits_bytes_per_sec
	holds "the BIOS is not blamed" not_blamed BIOS
	holds "no misses are counted on a counter that cannot" misses_are_not_wrong
	holds "nor are page walks" walks_are_refused
}

# A kernel that does not know this part has one PMU for both kinds of core.
lnl_too_new() {
	truthful core,socket -x 'c3_percent,pkg_c[789]*,mem_*,l2_misses'
	holds "the kernel is blamed, and not the CPU" left_out '[^:]*kernel' \
		l2_misses l2_hit_percent topdown mem_bytes
}

cloud() {
	hidden='smi,c[1367]_percent,thermal_*'
	truthful core,socket,link -x "$hidden,mem_*,*_joules,*_watts,pkg_*,link_*"
	like_perf core <<-EOF
		cpu instructions_per_sec instructions
		cpu cycles_per_sec cycles
		cpu c0_percent 100*ref-cycles over msr/tsc/
		cpu l2_misses_per_sec r10d1
		cpu l3_misses_per_sec r20d1
	EOF
	holds "what the hypervisor hides is put down to it" left_out \
		'the hypervisor does not pass' smi c1_percent c6_percent \
		thermal_headroom_celsius mem_bytes package_watts dram_watts \
		pkg_c0_percent pkg_c6_percent link l3_hits_bytes_per_sec
	holds "what the host lacks too is not" left_out \
		'this CPU model has no such counter' c3_percent core_watts \
		pkg_c7_percent
	holds "nor is what needs both a hidden counter and one that the host lacks" \
		left_out 'this CPU model has no such counter' \
		l3_data_ring_up_percent l3:bounces l3:ingress l3_read_busy_percent
	golden_cove -x "$hidden"
}

"$(echo "$1" | tr - _)" || status=1
exit "$status"
