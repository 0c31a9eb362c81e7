# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build
MAKEFLAGS += --no-print-directory

all: module tools

module:
	@test -d $(KDIR) || { \
		echo "No kernel headers in $(KDIR): install them, or set KDIR." >&2; \
		exit 1; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

tools:
	$(MAKE) -C tools

install uninstall:
	$(MAKE) -C tools/packaging $@
	$(MAKE) -C tools $@

deb:
	$(MAKE) -C tools/packaging $@

fuzz:
	$(MAKE) -C selftests packages
	$(MAKE) -C selftests/pcmdump $@

bench check check-hardware check-kernels check-more check-replay demo lint soak:
	@$(MAKE) -C selftests $@

clean:
	test ! -d $(KDIR) || $(MAKE) -C $(KDIR) M=$(CURDIR) clean
	$(RM) -r .build

.PHONY: all module tools install uninstall deb clean
.PHONY: bench check check-hardware check-kernels check-replay demo fuzz lint
.PHONY: check-more soak
