#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The pins must let the interface grow, and notice any other change. This edits
# a transcript as such changes would.
# shellcheck disable=SC2317 # run_tests calls the functions

here=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR source=../pcmdump/lib.sh
. "$here/../pcmdump/lib.sh"
# shellcheck source=../lib/tap.sh
. "$here/../lib/tap.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

cat >transcript <<'END'
@@ sysfs 0 files
./cpu0/ipc 400:0:0
./cpu0/ipc:1.250
@@ csv 0 csv
time_s,instance,ipc,smi
0.100000,cpu0,1.250,7
@@ json 0 json
{"instance":"cpu0","ipc":1.250,"smi":7}
@@ prometheus 0 prometheus
pcm_ipc{kind="cpu",cpu="0"} 1.250
@@ size 2 usage
@@ size 0 true # the end
END
python3 -B "$here/pins.py" write <transcript >pins

# after STATUS EDIT: a script for sed
after() {
	sed -E "$2" transcript >edited
	! cmp -s transcript edited || fail "$2 changes nothing"
	exits "$1" python3 -B "$here/pins.py" check pins <edited
	has out '^1\.\.6$'
}

test_other_values_pass() {
	after 0 's/1\.250/10.375/; s/,7/,80/'
}

test_additions_pass() {
	after 0 '/^\.\/cpu0/ { p; s/ipc/new/ }'
	after 0 '/^\.\/cpu0/ { p; s/cpu0/new0/ }'
	after 0 's/smi$/&,new/; s/,7$/&,1/'
	after 0 's/"ipc"/"new":1,&/'
	after 0 '/^pcm_ipc/ { p; s/ipc/new/ }'
	after 0 '/^pcm_ipc/ { p; s/cpu/new/g }'
}

test_other_changes_fail() {
	after 1 's|/ipc|/new|'
	after 1 's/ 400/ 444/'
	after 1 's/:1\.250$/& IPC/'
	after 1 's/ipc,smi/smi,ipc/; s/1\.250,7/7,1.250/'
	after 1 's/,smi$/,new&/; s/,7$/,1&/'
	after 1 's/,"smi":7//'
	after 1 's/"smi":7/"smi":"7"/'
	after 1 's/cpu="0"/&,new="1"/'
	after 1 '/^pcm_ipc/ { p; s/cpu="0"/&,new="1"/ }'
	after 1 's/size 2/size 1/'
}

test_silence_fails() {
	after 1 d
	after 1 '/^@@/!d'
	after 1 '/the end/d'
}

run_tests "$here/guards.sh"
