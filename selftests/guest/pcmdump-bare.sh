#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# pcmdump on a machine with no PMU, and on a kernel that refuses the module.
# shellcheck disable=SC2317 # run_tests calls the functions

# shellcheck source-path=SCRIPTDIR source=../lib/tap.sh
. /tests/tap.sh
# shellcheck source=../pcmdump/lib.sh
. /tests/lib.sh

test_without_a_pmu_each_group_has_a_reason() {
	exits 1 pcmdump check
	has out 'PMU'
	lacks out 'fine|no reason'
	refused 1 'PMU' pcmdump -n 1
	refused 1 'PMU' pcmdump watch total/ipc
	refused 2 'no core PMU' pcmdump -e r412e
}

test_without_a_pmu_nothing_is_recorded() {
	echo keep >f.pcm
	refused 1 'PMU' pcmdump record -i 10ms -d 50ms -o f.pcm
	is "$(cat f.pcm)" keep
	refused 1 'nothing to record' pcmdump record -n 1 -o -
}

test_without_a_pmu_a_command_still_runs() {
	echo stale >run.json
	exits 7 pcmdump --format json -o run.json -- sh -c 'echo ran; exit 7'
	is "$(cat out)" ran
	has err 'PMU'
	has err 'without measuring'
	empty run.json
	exits 0 pcmdump --show ipc -- true
	refused 127 'cannot run' pcmdump -- nonsense
}

test_a_module_that_is_not_installed() {
	mv /lib/modules /lib/hidden
	exits 1 pcmdump check
	mv /lib/hidden /lib/modules
	has out 'not installed for this kernel'
}

# As under Secure Boot. This cannot be undone, so it comes last.
test_an_unsigned_module_under_lockdown() {
	mount -t securityfs security /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	exits 1 pcmdump check
	has out 'mokutil'
}

run_tests "$0"
