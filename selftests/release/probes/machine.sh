# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154 # guest.sh sets them
# What depends on the machine: instances, their files, columns and series.

modprobe pcm
see sysfs 'files "*"'
see csv "pcmdump $once --format csv --timestamps"
see json "pcmdump $once --format json --timestamps"
see prometheus "pcmdump $once --format prometheus"
see csv 'pcmdump -i 10ms -n 1 --per die,total --format csv --show package_joules'
see subjects 'records /dev/pcm'

# The release's own example must find instructions at the rate that is set.
rigctl set-rate total INSTRUCTIONS 5e8
echo 100000 >"$pcm/interval_us"
# shellcheck disable=SC2016 # see() expands it
see subjects 'head -c 65536 /dev/pcm | reader | awk "{ printf \"%s %.2f\\n\", \$1, \$2 / \$4 }"'
rigctl set-rate total INSTRUCTIONS -1

for group in cache topdown l3:hits; do
	echo none >"$pcm/groups"
	echo "$group" >"$pcm/groups"
	# A group that the machine lacks may come later.
	[ ! -e "$pcm/total/status" ] || see sysfs "files '*' # $group"
done
modprobe -r pcm
