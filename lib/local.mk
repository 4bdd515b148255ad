include lib/qemu/local.mk
include lib/target/local.mk

# Descriptions import from lib/, so the two are installed side by side.
AM_CPPFLAGS += -DTINSEL_BINDIR='"$(bindir)"' -DTINSEL_DATADIR='"$(pkgdatadir)/lib"'
compiler/support/invocation.o: Makefile
installed_files = $(filter-out %.mk,$(call files_in,isa lib))

install-data-local:
	cd '$(srcdir)' && for file in $(installed_files); do \
		$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'/"$${file%/*}" && \
		$(INSTALL_DATA) $$file '$(DESTDIR)$(pkgdatadir)'/$$file || exit; \
	done

# Files that the user added stay, and so do the folders that hold them.
uninstall-local:
	for file in $(installed_files); do \
		rm -f '$(DESTDIR)$(pkgdatadir)'/$$file || exit; \
	done
	cd '$(DESTDIR)$(pkgdatadir)' 2>/dev/null || exit 0; \
	for folder in $(sort $(dir $(installed_files))); do \
		test ! -d $$folder || rmdir -p --ignore-fail-on-non-empty $$folder || exit; \
	done

bin_SCRIPTS = tinsel-qemu
CLEANFILES += tinsel-qemu
tinsel-qemu: lib/qemu/tinsel-qemu.sh Makefile
	$(AM_V_GEN)sed -e 's|[@]INSTALLED_LIB@|$(pkgdatadir)/lib|' \
		-e 's|[@]CLANG@|$(CLANG)|' \
		-e 's|[@]SOURCE_LIB@|$(abs_top_srcdir)/lib|' $< >$@ && chmod +x $@
