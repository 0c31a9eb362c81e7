#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: kernel.sh NAME
#
# Print a directory that holds a kernel for the guests: vmlinuz, config,
# release and lib/modules/RELEASE/. Nothing is installed on this machine.
# NAME is one of the stock kernels in lib.sh, "debug" (see debug.config), or
# "clang", which has headers only.

# shellcheck source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

# Turn the packages in the current directory into the layout above.
unpack() {
	local deb file release

	mkdir -p boot usr/lib
	ln -s usr/lib lib
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink
		rm "$deb"
	done
	release=$(basename lib/modules/*)
	echo "$release" >release
	# Newer packages keep these beside the modules.
	for file in vmlinuz config; do
		find boot/ "lib/modules/$release" -maxdepth 1 -type f \
			-name "$file*" -exec cp {} "$file" \;
	done
	depmod -b . "$release"
}

# The kernel's own packages among those that the named ones depend on.
with_parts() {
	apt-cache depends --recurse --important "$@" |
		grep -E '^linux-(image|headers|kbuild)-[0-9]' |
		grep -v -e -unsigned
}

# The headers come along, moved so that they work from the cache.
fetch_host_kernel() {
	with_parts "linux-image-$flavour" "linux-headers-$flavour" |
		xargs apt-get download
	unpack
	ln -s "usr/src/linux-headers-$(<release)" headers
	sed -i "s|/usr/src/|$PWD&|" headers/Makefile
}

# The headers stay in the chroot, which has the compiler that they need.
fetch_foreign_kernel() {
	cp "$root"/var/cache/kernel/*.deb .
	unpack
}

unpack_source() {
	mkdir headers
	tar -xf /usr/src/linux-source-6.12.tar.xz -C headers --strip-components=1
}

# Debian's headers are configured for gcc, with flags that clang refuses.
prepare_clang_headers() {
	unpack_source
	cp "$stock_kernel/config" headers/.config
	cp "$stock_kernel/headers/Module.symvers" headers
	headers/scripts/config --file headers/.config -d DEBUG_INFO_BTF
	make -C headers -j"$(nproc)" CC=clang olddefconfig modules_prepare
}

build_debug_kernel() {
	unpack_source
	make -C headers tinyconfig
	cat "$here/debug.config" >>headers/.config
	make -C headers olddefconfig
	if grep "^CONFIG_.*[^n]$" "$here/debug.config" |
		grep -vxFf headers/.config; then
		die "Kconfig dropped the options above"
	fi
	nice -n 19 make -C headers -j"$(nproc)" bzImage modules
	make -C headers modules_install INSTALL_MOD_PATH="$PWD"
	make -sC headers kernelrelease >release
	cp headers/arch/x86/boot/bzImage vmlinuz
	cp headers/.config config
}

select_kernel "${1:-}"
unset MAKEFLAGS
if [[ $1 == debug ]]; then
	cached debug "$(grep ^CONFIG_ "$here/debug.config")" build_debug_kernel
elif [[ $1 == clang ]]; then
	stock_kernel=$("$0" 6.12)
	cached clang "$stock_kernel" prepare_clang_headers
elif [[ $suite == "$host_suite" ]]; then
	cached "$1" "$suite $flavour" fetch_host_kernel
else
	root=$("$here/chroot.sh" "$suite")
	cached "$1" "$root" fetch_foreign_kernel
fi
