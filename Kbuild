# SPDX-License-Identifier: GPL-2.0

obj-m := pcm.o

pcm-sources := $(wildcard $(addprefix $(src)/module/,*.c hw/x86/cpus/*.c metrics/*.c))
pcm-y := $(patsubst $(src)/%.c,%.o,$(sort $(pcm-sources)))

pcm-version := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' $(src)/dkms.conf)
ccflags-y += -DPCM_VERSION='"$(pcm-version)"'
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

include $(src)/module/compat/Kbuild.include
