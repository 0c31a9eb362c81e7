#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: try.sh install|deb|dkms KERNEL...
#
# Install pcm as a user would: from a clone, in a throwaway Debian that has
# those kernels, with a script of inside/. Then boot the first kernel with what
# was built. With "dkms", also run guest suites of "make check" there: those
# that match $GUEST_SUITES, or else all whose machines every kernel knows.
# shellcheck disable=SC2317 # tap_test calls the functions

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=../lib/tap.sh
. "$top/selftests/lib/tap.sh"
cd "$top"

# The working tree, not its last commit, is what is being tested.
publish() {
	local git=(git --git-dir="$work/pcm.git" --work-tree="$top")

	git init -q --bare "$work/pcm.git"
	"${git[@]}" add --all
	"${git[@]}" -c user.name=test -c user.email=test@example.invalid \
		-c commit.gpgsign=false commit -q --no-verify -m "Working tree"
}

# The options and command of each suite that runs pcm in one guest.
guest_suites() {
	local name program arguments

	cat selftests/suites/check/*.list |
		while read -r name program arguments; do
			# shellcheck disable=SC2053 # it is a pattern
			[[ $name == ${GUEST_SUITES:-@(module-*|faults-!(sparse)|guards)} &&
				$program == selftests/rig/run &&
				" $arguments" != *" -n "* ]] || continue
			echo "$arguments"
		done | sed -E 's/(^| )-k [^ ]+ /\1/' | sort -u
}

run_guest_suites() {
	local arguments suites

	mapfile -t suites < <(guest_suites)
	tap_test "there are guest suites" test "${#suites[@]}" -gt 0
	for arguments in "${suites[@]}"; do
		echo "# $arguments"
		bash -c "${run[*]@Q} $arguments" ||
			tap_test "exit status of: $arguments" false
	done
}

(($# >= 2)) || die "usage: try.sh install|deb|dkms KERNEL..."
way=$1
shift
select_kernel "$1"
releases=()
for name; do
	kernel=$("$here/kernel.sh" "$name")
	releases+=("$(<"$kernel/release")")
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/out"
publish
git clone -q "file://$work/pcm.git" "$work/clone"
"$here/chroot.sh" "$suite" "$work" env -C /mnt/clone \
	"selftests/kernels/inside/$way.sh" "${releases[@]}"

run=(selftests/rig/run -k "$1" -K "$work/out/${releases[0]}.ko")
main_job=(-f selftests/lib/tap.sh:/tap.sh main-job.sh)
if [[ $way == deb ]]; then
	tap_test "lintian" lintian --fail-on error,warning "$work"/out/*.deb
fi
if [[ $way == dkms ]]; then
	"${run[@]}" "${main_job[@]}"
	run_guest_suites
else
	"${run[@]}" -n -w "$work/out/pcmdump" "${main_job[@]}"
fi
((tap_count == 0)) || tap_end
