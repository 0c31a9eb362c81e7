# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2016,SC2154 # see() expands them; see guest.sh
# The module's parameters and settings, on snb-ep.

parameters=/sys/module/pcm/parameters
event=cpu/config=0xc4,name=mine/u

# The modes and the contents of the settings and the parameters
settings() {
	for file in "$pcm"/* "$parameters"/*; do
		[ ! -f "$file" ] || [ "$file" = "$pcm/dev" ] ||
			[ "$file" = "$pcm/uevent" ] ||
			echo "$file $(stat -c %a "$file") =$(cat "$file")"
	done
	stat -c '%n %A:%u:%g' /dev/pcm
}

# What the settings have led to
effects() {
	echo "cpus $(cd "$pcm" && echo cpu[0-9]* | tr ' ' ,)"
	echo "window_ms $((($(cat "$pcm/cpu1/window_ns") + 500000) / 1000000))"
	(cd "$pcm/total" && stat -c 'total %n=%a:%u:%g' ipc status event_*)
	[ -e "$pcm/total/mem_bytes" ] || echo mem_bytes absent
}

modprobe pcm
see subjects settings
for profile in misses writebacks bounces ingress read-latency miss-latency requests; do
	see sysfs "echo l3:$profile >$pcm/groups && files 'l3_*'"
done
for setting in interval_us=20000 groups=core cpus=1 events=$event; do
	see words "echo ${setting#*=} >$pcm/${setting%%=*} && cat $pcm/${setting%%=*}"
done
sleep 0.1
see subjects 'effects # of the writes'
see words "echo >$pcm/cpus && cat $pcm/cpus"
for setting in interval_us=99 groups=no_such cpus=x events=x enable=x; do
	see words "echo ${setting#*=} | dd of=$pcm/${setting%%=*} 2>&1 | grep -o 'Invalid argument'"
done
see words "echo 0 >$pcm/enable && cat $pcm/enable $pcm/total/status"
see words "cat $pcm/total/ipc 2>&1 | grep -o 'No data available'"
modprobe -r pcm

see size "modprobe pcm interval_us=20000 groups=core cpus=1 events=$event reader_gid=65534"
sleep 0.1
see subjects 'settings # from parameters'
see subjects 'effects # of the parameters'
modprobe -r pcm
see words "modprobe pcm enable=0 && cat $pcm/enable $parameters/enable"
modprobe -r pcm
