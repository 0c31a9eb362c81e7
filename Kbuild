# SPDX-License-Identifier: GPL-2.0

obj-m := pcm.o

pcm-folders := sysfs dev debugfs sampler engine hw hw/x86 hw/x86/cpus metrics base
pcm-sources := $(src)/module/main.c $(wildcard $(pcm-folders:%=$(src)/module/%/*.c))
pcm-y := $(patsubst $(src)/%.c,%.o,$(sort $(pcm-sources)))

pcm-version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' $(src)/dkms.conf)
ccflags-y += -I$(src)/module
ccflags-y += -DPCM_VERSION='"$(pcm-version)"'
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

include $(src)/module/compat/Kbuild.include
