#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: cache.sh qemu | linux | newest | perf | old-umc | boot KERNEL
#
# Print a directory of the cache, after filling it if need be:
#   qemu     qemu-system-x86_64, from Debian's source and the files in qemu/
#   linux    the test headers, checkpatch.pl and the event lists of Linux 6.12
#   newest   the event lists of Debian's newest Linux, for CPUs that 6.12 lacks
#   perf     the perf of Linux 6.12, with those lists and no optional library
#   old-umc  old-uncore.ko: AMD's driver of Linux 6.12, less its reset of UMCs
#   boot     a kernel of ../kernels/kernel.sh, unpacked to boot quickly

# shellcheck source-path=SCRIPTDIR source=../kernels/lib.sh
. "$(dirname "$0")/../kernels/lib.sh"
cache=${cache%/*}/rig
rig=$top/selftests/rig

# use_archive TYPE SUITE: point $apt at it. apt keeps its state here, so the
# machine's own sources stay as they are.
use_archive() {
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror

	apt=(-o Dir::Etc::SourceList="$PWD/sources.list"
		-o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/lists"
		-o Dir::Cache="$PWD/apt")
	# shellcheck disable=SC2016 # apt expands it
	mirror=$(apt-get indextargets --format '$(REPO_URI)' \
		'Label: Debian' "Codename: $host_suite" | sed -n 1p)
	[[ $mirror ]] || die "apt knows no Debian mirror; run apt-get update"
	echo "$1 [signed-by=$keyring] $mirror $2 main" >sources.list
	mkdir -p lists/partial apt
	apt-get "${apt[@]}" update
}

build_qemu() {
	unset MAKEFLAGS
	PATH=/usr/bin:/bin # meson needs Debian's Python
	mkdir work
	(
		cd work
		use_archive deb-src "$host_suite"
		apt-get "${apt[@]}" source --only-source qemu
		cd qemu-*/
		patch -p1 <"$rig/qemu/hooks.patch"
		cp "$rig"/qemu/*.h include
		cp "$rig"/qemu/*.c target/i386
		printf 'CONFIG_%s=y\n' Q35 SERIAL_ISA \
			>configs/devices/x86_64-softmmu/rig.mak
		./configure --target-list=x86_64-softmmu --enable-tcg \
			--without-default-features --enable-fdt=system \
			--without-default-devices --with-devices-x86_64=rig \
			--with-git-submodules=ignore --disable-debug-info \
			--disable-werror --disable-stack-protector \
			--disable-qom-cast-debug
		nice ninja -C build qemu-system-x86_64
	)
	mv work/qemu-*/build/qemu-system-x86_64 .
	rm -r work
}

# What the CPU tables are compared with
cpu_files=(tools/perf/pmu-events/arch/x86 tools/power/x86/turbostat/turbostat.c
	arch/x86/events/{rapl.c,intel/{core.c,cstate.c,uncore_snb.c}}
	arch/x86/include/asm/{intel-family.h,msr-index.h}
	drivers/powercap/intel_rapl_{common,msr}.c)
linux_files=(scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch}
	tools/testing/selftests/kselftest{.h,_harness.h,/ktap_helpers.sh}
	arch/x86/events/amd/uncore.c drivers/thermal/intel/intel_tcc.c
	"${cpu_files[@]}")

extract_linux() {
	tar -xf /usr/src/linux-source-6.12.tar.xz --strip-components=1 \
		"${linux_files[@]/#/linux-source-6.12/}"
}

extract_newest() {
	local package

	mkdir work
	cd work
	use_archive deb "$suite"
	package=$(apt-cache "${apt[@]}" depends linux-source |
		sed -n 's/^ *Depends: //p')
	apt-get "${apt[@]}" download "$package"
	dpkg-deb --fsys-tarfile ./*.deb | tar -xO "./usr/src/$package.tar.xz" |
		tar -xJC .. --strip-components=1 "${cpu_files[@]/#/$package/}"
	cd ..
	rm -r work
}

perf_options=(DEBUG=1 WERROR=0 EXTRA_CFLAGS=-g0 PYTHON=python3
	NO_{AUXTRACE,BACKTRACE,CAPSTONE,DEMANGLE,JVMTI,SDT,SHELLCHECK,SLANG,ZLIB,LZMA}"=1"
	NO_LIB{AUDIT,BABELTRACE,BPF,CAP,CRYPTO,DEBUGINFOD,ELF,LLVM,NUMA,PERL,PFM4}"=1"
	NO_LIB{PYTHON,TRACEEVENT,UNWIND,ZSTD}"=1" BUILD_BPF_SKEL=0)

build_perf() {
	mkdir work
	tar -xf /usr/src/linux-source-6.12.tar.xz -C work --strip-components=1 \
		linux-source-6.12/{Makefile,scripts,tools,arch/arm64/tools,include/uapi}
	unset MAKEFLAGS
	PATH=/usr/bin:/bin nice make -C work/tools/perf -j"$(nproc)" "${perf_options[@]}" perf
	strip -o perf work/tools/perf/perf
	rm -r work
}

# As first released, the driver read a UMC like any other box; Debian has no such
# kernel any more. Boot with initcall_blacklist=amd_uncore_init to load this one.
build_old_umc() {
	local source=$linux/arch/x86/events/amd/uncore.c

	grep -q '= amd_uncore_umc_read,' "$source" ||
		die "this driver has no reset to take out"
	sed -e 's/= amd_uncore_umc_read,/= amd_uncore_read,/' \
		-e 's/\bamd_uncore_init\b/old_uncore_init/' "$source" >old-uncore.c
	echo 'obj-m := old-uncore.o' >Kbuild
	unset MAKEFLAGS
	make -C "$kernel/headers" M="$PWD" KCFLAGS='-g0 -Wno-unused-function' \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
}

# An emulated CPU needs seconds to unpack a kernel. QEMU can boot the ELF file
# inside a bzImage directly if it has a PVH entry point.
unpack_kernel() {
	local image=$kernel/vmlinuz sectors offset length unpack=xzcat

	if ! grep -q ^CONFIG_PVH=y "$kernel/config"; then
		cp "$image" kernel
		return
	fi
	! grep -q ^CONFIG_KERNEL_ZSTD=y "$kernel/config" || unpack=zstdcat
	! grep -q ^CONFIG_KERNEL_GZIP=y "$kernel/config" || unpack='zcat'
	sectors=$(od -An -tu1 -j $((0x1f1)) -N1 "$image")
	read -r offset length < <(od -An -tu4 -j $((0x248)) -N8 "$image")
	# Except with gzip, the payload ends with four bytes of size.
	[[ $unpack == zcat ]] || ((length -= 4))
	dd if="$image" iflag=skip_bytes,count_bytes bs=1M count="$length" \
		skip=$(((sectors + 1) * 512 + offset)) | "$unpack" >kernel
}

case ${1:-} in
qemu)
	cached qemu "$(cat "$rig"/qemu/*)" build_qemu
	;;
linux)
	cached linux "${linux_files[*]}" extract_linux
	;;
newest)
	select_kernel 7.x
	cached newest "$suite ${cpu_files[*]}" extract_newest
	;;
perf)
	cached perf "${perf_options[*]} $("$0" linux)" build_perf
	;;
old-umc)
	linux=$("$0" linux)
	kernel=$("$here/kernel.sh" 6.12)
	cached old-umc "$kernel $linux" build_old_umc
	;;
boot)
	kernel=$("$here/kernel.sh" "${2:-}")
	cached "boot-$2" "$(cksum <"$kernel/vmlinuz")" unpack_kernel
	;;
*)
	die "usage: cache.sh qemu | linux | newest | perf | old-umc | boot KERNEL"
	;;
esac
