#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: fuzz.sh LIBFUZZER_OPTION...
#
# Run each fuzzer from its seeds. An input that fails is left in
# .build/selftests/pcmdump; give it to the fuzzer there to see it again.

# shellcheck source-path=SCRIPTDIR source=host.sh
. "$(dirname "$0")/host.sh"
prepare fuzzers
"$tests/pmus.sh" .
export PMUS=$work/xeon LIBPFM_FORCE_PMU=snb_ep
export PCM_EVENT_LISTS=$top/.build/share/pcm/event-lists

mkdir stream text
keep stream/plain mkstream 1
keep stream/holes mkstream 4 skip offline
keep stream/growing mkstream 3 late future
keep stream/labelled mkstream 2 label hybrid single
keep stream/troubled "$top/selftests/explain/mkmachine.py" cpus=1 channels=3 links=1 stacks=1 \
	ticks=1 socket0/throttled=80 socket0/remote=80 socket1/misses=80 '*stack0/writes=6' \
	socket1_stack0+NVMe socket1_channel0/traffic=12 socket1_link0/use=90 'cpu*/itlb=3'
keep stream/owners "$top/selftests/who/recordings.py" sample
keep stream/marked "$top/selftests/explain/mkmachine.py" sockets=1 cpus=1 ticks=3 'a b[100' 'a b]900'
keep stream/packed zstd -c stream/holes
: >nothing
keep stream/frames zstd -c --no-check --fast=9 stream/plain nothing
n=0
for seed in 250us '0.5 s' 1e3ms 0-3,8 core,l3:hits cpu,all ipc,event_a r412e:u \
	"cpu/event=0xc0,umask=3,inv,name='a'/k,cycles" imc_0/cas_count_read/ \
	uncore_cbox/config1=1,filter_state=2/ uops_issued.any:c=1 \
	'{LLC-load-misses,unc_m_cas_count.rd}:pp' 'cpu/inst_retired.any,period=3/uH' \
	'cpu*/ipc<0.1 for 1ms' 'total / mem_bytes_per_sec > 2e1G' 'begin a b' 1.5GiB \
	'a=100*b/(b+{r1:u})' 'x = max(1e3, ipc^2) >= window_s ? -c.d : sqrt(0.5)'; do
	echo -n "$seed" >"text/$n"
	n=$((n + 1))
done

for name in stream text; do
	tap_test "fuzz $name" "fuzz-$name" -close_fd_mask=2 -timeout=60 \
		-verbosity=0 -artifact_prefix="$build/" "$@" $name
done
tap_end
