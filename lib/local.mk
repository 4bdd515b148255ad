include lib/qemu/local.mk
include lib/target/local.mk

# Descriptions import from lib/, so the two are installed side by side.
AM_CPPFLAGS += -DTINSEL_BINDIR='"$(bindir)"' -DTINSEL_DATADIR='"$(pkgdatadir)/lib"'
compiler/main.o: Makefile
installed_files = $(filter-out %.mk,$(call files_in,isa lib))

install-data-local:
	cd '$(srcdir)' && for file in $(installed_files); do \
		$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'/"$${file%/*}" && \
		$(INSTALL_DATA) $$file '$(DESTDIR)$(pkgdatadir)'/$$file || exit; \
	done

uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)/isa' '$(DESTDIR)$(pkgdatadir)/lib'

bin_SCRIPTS = tinsel-qemu
CLEANFILES += tinsel-qemu
tinsel-qemu: lib/qemu/tinsel-qemu.sh Makefile
	$(AM_V_GEN)sed -e 's|[@]INSTALLED_LIB@|$(pkgdatadir)/lib|' \
		-e 's|[@]CLANG@|$(CLANG)|' \
		-e 's|[@]SOURCE_LIB@|$(abs_top_srcdir)/lib|' $< >$@ && chmod +x $@
