#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: pmus.sh DIRECTORY
#
# Make xeon/, hybrid/ and zen/ there: excerpts of /sys/bus/event_source/devices
# as the kernel's drivers present it.
set -eu
cd "$1"

# pmu PATH TYPE FILE=TEXT...
pmu() {
	local path=$1 file

	mkdir -p "$path"/{format,events}
	echo "$2" >"$path/type"
	shift 2
	for file; do
		echo "${file#*=}" >"$path/${file%%=*}"
	done
}

common=(format/umask=config:8-15 format/edge=config:18 format/inv=config:23)
core=("${common[@]}" format/cmask=config:24-31 events/instructions=event=0xc0)
intel=("${core[@]}" format/event=config:0-7 format/offcore_rsp=config1:0-63
	events/cpu-cycles=event=0x3c "events/cache-misses=event=0x2e,umask=0x41")

pmu xeon/cpu 4 "${intel[@]}"
pmu xeon/msr 9 format/event=config:0-63 events/tsc=event=0x00
for box in 0 1; do
	pmu xeon/uncore_imc_$box 2$box "${common[@]}" format/event=config:0-7 \
		"events/cas_count_read=event=0x04,umask=0x03" \
		events/cas_count_read.scale=6.103515625e-5 events/clockticks=event=0xff
	pmu xeon/uncore_qpi_$box 3$box "${common[@]}" format/event=config:0-7,21 \
		events/clockticks=event=0x14
	pmu xeon/uncore_cbox_$box 4$box "${common[@]}" format/event=config:0-7 \
		format/filter_state=config1:18-22
done
pmu hybrid/cpu_core 4 "${intel[@]}" "events/topdown-retiring=event=0x00,umask=0x80" \
	"events/slots=event=0x00,umask=0x4"
pmu hybrid/cpu_atom 8 "${intel[@]}" events/topdown-retiring=event=0xc2
pmu zen/cpu 4 "${core[@]}" format/event=config:0-7,32-35
pmu zen/amd_df 11 format/event=config:0-7,32-35,59-60 format/umask=config:8-15
