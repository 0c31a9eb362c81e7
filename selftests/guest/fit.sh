#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Usage: fit.sh MACHINE
# groups-fit, with the metrics that the machine lacks and those that must rotate.

speculation='bad_speculation_percent,frontend_bound_percent'
topdown="retiring_percent,$speculation,backend_bound_percent"
no_c3_c7='c[37]_percent'

# With two threads a core, these parts count slots only for both together.
shared_slots() {
	groups-fit "$@" -r "$topdown" -u "cpu*/retiring_*,cpu*/bad_*,cpu*/*_bound_percent"
}

case $1 in
snb-ep) shared_slots -x l2_hit_percent ;;
hsw-ep | skl) shared_slots -r l2_hit_percent ;;
skl-sp) shared_slots -r l2_hit_percent -x "$no_c3_c7" ;;
icl-sp) groups-fit -r "$speculation,backend_bound_percent" -x "$no_c3_c7" ;;
spr | gnr) groups-fit -r "$speculation" -x "$no_c3_c7" ;;
cloud) groups-fit -r "$speculation,backend_bound_percent" -x 'smi,c[1367]_percent,thermal_*' ;;
adl)
	groups-fit -r "$speculation" -x c3_percent \
		-r '*[ue][23]/backend_*,socket0/backend_*,total/backend_*'
	;;
lnl)
	sums=socket0/l3_hit_percent,total/l3_hit_percent
	groups-fit -x 'c3_percent,cpu[23]/l3_hit_percent,*_core[23]/l3_hit_percent' \
		-p $sums -u $sums
	;;
zen[45]) groups-fit -r "l2_hit_percent,$topdown" -x 'smi,c[1367]_percent,thermal_*' ;;
*) exit 2 ;;
esac
