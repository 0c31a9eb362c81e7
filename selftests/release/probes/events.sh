# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154 # guest.sh sets them
# The instances on which raw events appear.

# One for each core and uncore PMU that the kernel has, named after it
raw_events() {
	for pmu in $(cd /sys/bus/event_source/devices && echo *); do
		case $pmu in
		uncore_ubox) ;; # The models lack its registers.
		*free_running*) echo "$pmu/config=0x10ff,name=$pmu/" ;;
		cpu* | uncore_* | amd_*) echo "$pmu/config=0x1,name=$pmu/" ;;
		esac
	done | xargs | tr ' ' ,
}

modprobe pcm groups=none
# Only names and modes: a box that the model does not count for has no value.
see sysfs "raw_events >$pcm/events && files 'event_*' 2>&- | grep ' ' | grep -v _total"
see prometheus "pcmdump $once --format prometheus -e \$(raw_events)"
see words "pcmdump -i 10ms -n 1 --per pmu,total --format csv -e \$(raw_events) | cut -d, -f2"
modprobe -r pcm
