# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# A real systemd in the guest, in namespaces of its own, with the shipped units.

# eventually COMMAND...
eventually() {
	for _ in $(seq 100); do
		"$@" && return
		sleep 0.2
	done
	fail "never: $*; $(dmesg | tail -n 30)"
}

# start_systemd UNIT
start_systemd() {
	units=/etc/systemd/system
	mkdir -p $units /var/tmp
	echo '[Unit]' | tee $units/sysinit.target $units/basic.target >$units/multi-user.target
	for unit in /tests/units/*.in; do
		sed 's|@PREFIX@|/usr|' "$unit" >"$units/$(basename "$unit" .in)"
	done
	# Without it, this is a first boot, which enables every unit.
	printf '%032d\n' 1 >/etc/machine-id
	mount -t cgroup2 cgroup /sys/fs/cgroup
	container=other unshare -pfm --mount-proc systemd --system --log-target=kmsg \
		--default-standard-output=null --unit="$1" >/dev/null 2>&1 &
}
