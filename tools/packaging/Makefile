# SPDX-License-Identifier: GPL-2.0
# The module's half of "make install", and "make deb".

.PHONY: deb install uninstall

deb:
	./deb.sh

install uninstall:
	DESTDIR='$(DESTDIR)' ./dkms.sh $@
