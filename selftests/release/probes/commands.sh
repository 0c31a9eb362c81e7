# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2016 # see() expands them
# Each live command of pcmdump with each of its flags, on snb-ep.

csv='--format csv --timestamps'
event=cpu/event=0xc4,name=mine/u

# What a recording holds
recorded() {
	pcmdump report f.pcm --format csv --timestamps --per cpu && rm f.pcm
}

# The interval that a snapshot for Prometheus tells
interval() {
	grep ^pcm_sampler_interval_seconds
}

see columns "pcmdump -n 1 -i 10ms $csv -g core # loads the module"
modprobe pcm interval_us=20000

both rows '-n --count' "pcmdump $csv FLAG 2"
both rows '-d --duration' "pcmdump $csv FLAG 60ms"
both words '-i --interval' 'pcmdump -n 1 --format prometheus FLAG 5ms | interval'
both columns '-g --groups' "pcmdump -n 1 $csv FLAG link"
both columns '-e --event' "pcmdump -n 1 $csv FLAG $event"
both rows '-C --cpus' "pcmdump -n 1 $csv --per cpu FLAG 1"
both columns '-o --output' "pcmdump -n 1 $csv --show ipc FLAG f >/dev/null && cat f && rm f"
see words 'pcmdump -n 1 --format prometheus | interval'
see words 'pcmdump -n 1 | grep -owE "socket[01]|total"'
see trace 'pcmdump -n 2 --format trace --show ipc,package_watts'
see columns "pcmdump -n 1 $csv -e r412e:u,instructions,uncore_imc/cas_count_read/,br_inst_retired.near_call"
see size 'pcmdump --show pkg_c10_percent'
see size 'pcmdump -i 10us'

see json 'pcmdump --format json --timestamps -o - -- sleep 0.1'
see csv "pcmdump $csv -o - -- sleep 0.1"
see prometheus 'pcmdump --format prometheus --show ipc,package_joules -o - -- sleep 0.1'
see words 'pcmdump --format json -o - -- false | grep -oE "\"(exit_status|scope)\":[^,}]*"'
see words 'pcmdump -i 5ms --format prometheus -o - -- true | interval'
see columns "pcmdump -g link -e $event $csv -o - -- true"
see rows "pcmdump -C 1 --per cpu $csv -o - -- true"
see words 'pcmdump --format csv -- true 2>&1 >/dev/null | grep -o ^time_s'
for command in true "sh -c 'exit 7'" "sh -c 'kill -KILL \$\$'" /tmp no_such; do
	see size "pcmdump -- $command"
done

see watch 'pcmdump watch socket0/package_watts -n 2'
see watch 'pcmdump watch total/ipc -i 100ms -d 300ms'
see watch "pcmdump watch total/event_mine -e $event -n 1 -o f >/dev/null && cat f && rm f"
see watch 'pcmdump watch cpu1/ipc -C 1 -n 1'
see size 'pcmdump watch cpu0/ipc -C 1 -n 1'
see size 'pcmdump watch total/no_such'

see rows 'pcmdump record -o f.pcm -n 3 && recorded'
see rows 'pcmdump record -o - -n 1 -C 1 >f.pcm && recorded'
see columns "pcmdump record -o f.pcm -n 1 -g cache -e $event && recorded"
see words 'pcmdump record -o f.pcm -i 5ms -d 20ms && pcmdump report f.pcm --format prometheus | interval'
see size 'pcmdump record -n 1'
see size 'pcmdump record -n 1 -o /dev/full'

see words 'pcmdump check >f && awk "\$2 ~ /^(fine|partly)/ { print \$1 \":\" \$2 }" f'
see words 'pcmdump list events >f && grep -xE "instructions|uncore_imc/cas_count_read/|BR_INST_RETIRED.NEAR_CALL" f'
see words "pcmdump list -e $event,r412e:k,uncore_imc_0/cas_count_read/"

# A metric that is missing, and a machine on which nothing works
modprobe -r pcm intel_uncore
find /lib/modules -name 'intel-uncore.ko' -exec rm {} +
modprobe --ignore-install pcm
see prometheus 'pcmdump -n 1 -i 10ms --format prometheus | grep pcm_missing'
see subjects 'records /dev/pcm | grep ^missing'
modprobe -r pcm
mv /lib/modules /lib/hidden
see size 'pcmdump check >/dev/null'
see size 'pcmdump -n 1'
