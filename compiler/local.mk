# Everything but main.c goes into libcompiler_a_SOURCES.
libcompiler_a_SOURCES += compiler/check.c
libcompiler_a_SOURCES += compiler/command.h
libcompiler_a_SOURCES += compiler/run/command.c
libcompiler_a_SOURCES += compiler/run/results.c
libcompiler_a_SOURCES += compiler/run/session.h
libcompiler_a_SOURCES += compiler/run/settings.c
libcompiler_a_SOURCES += compiler/tables/decoder.c
libcompiler_a_SOURCES += compiler/tables/pool.c
libcompiler_a_SOURCES += compiler/tables/pool.h
libcompiler_a_SOURCES += compiler/tables/tables.c
libcompiler_a_SOURCES += compiler/tables/tables.h
libcompiler_a_SOURCES += compiler/test/command.c
libcompiler_a_SOURCES += compiler/test/differences.c
libcompiler_a_SOURCES += compiler/test/differences.h
libcompiler_a_SOURCES += compiler/test/image.c
libcompiler_a_SOURCES += compiler/test/image.h
libcompiler_a_SOURCES += compiler/test/inputs.c
libcompiler_a_SOURCES += compiler/test/inputs.h
libcompiler_a_SOURCES += compiler/test/judge.c
libcompiler_a_SOURCES += compiler/test/judge.h
libcompiler_a_SOURCES += compiler/test/packets.c
libcompiler_a_SOURCES += compiler/test/packets.h
libcompiler_a_SOURCES += compiler/test/predict.c
libcompiler_a_SOURCES += compiler/test/predict.h
libcompiler_a_SOURCES += compiler/test/program.c
libcompiler_a_SOURCES += compiler/test/program.h
libcompiler_a_SOURCES += compiler/test/report.c
libcompiler_a_SOURCES += compiler/test/report.h
libcompiler_a_SOURCES += compiler/test/runner.c
libcompiler_a_SOURCES += compiler/test/runner.h
libcompiler_a_SOURCES += compiler/test/session.c
libcompiler_a_SOURCES += compiler/test/session.h
libcompiler_a_SOURCES += compiler/test/sweep.c
libcompiler_a_SOURCES += compiler/test/sweep.h
libcompiler_a_SOURCES += compiler/test/target.c
libcompiler_a_SOURCES += compiler/test/target.h
libcompiler_a_SOURCES += compiler/test/usage.c
libcompiler_a_SOURCES += compiler/test/usage.h
libcompiler_a_SOURCES += compiler/test/values.c
libcompiler_a_SOURCES += compiler/test/values.h

# An installed tinsel reads its own copy of lib/.
AM_CPPFLAGS += -DTINSEL_BINDIR='"$(bindir)"' -DTINSEL_DATADIR='"$(pkgdatadir)"'
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(pkgdatadir)'
	cp -R '$(srcdir)/lib/.' '$(DESTDIR)$(pkgdatadir)'
	chmod -R u+w '$(DESTDIR)$(pkgdatadir)'
uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)'

