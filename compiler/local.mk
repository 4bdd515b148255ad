# Everything but main.c goes into libcompiler_a_SOURCES.
libcompiler_a_SOURCES += compiler/compile.c
libcompiler_a_SOURCES += compiler/compile.h
libcompiler_a_SOURCES += compiler/output.c
libcompiler_a_SOURCES += compiler/output.h
libcompiler_a_SOURCES += compiler/gen.c
libcompiler_a_SOURCES += compiler/explain.c
libcompiler_a_SOURCES += compiler/llvm/build.c
libcompiler_a_SOURCES += compiler/llvm/expression.c
libcompiler_a_SOURCES += compiler/llvm/function.c
libcompiler_a_SOURCES += compiler/llvm/interface.h
libcompiler_a_SOURCES += compiler/llvm/lanes.c
libcompiler_a_SOURCES += compiler/llvm/loop.c
libcompiler_a_SOURCES += compiler/llvm/lower.h
libcompiler_a_SOURCES += compiler/llvm/lowering.h
libcompiler_a_SOURCES += compiler/llvm/optimize.c
libcompiler_a_SOURCES += compiler/llvm/place.c
libcompiler_a_SOURCES += compiler/llvm/statement.c
libcompiler_a_SOURCES += compiler/llvm/survey.c
libcompiler_a_SOURCES += compiler/llvm/survey.h
libcompiler_a_SOURCES += compiler/graph/fold.c
libcompiler_a_SOURCES += compiler/graph/graph.h
libcompiler_a_SOURCES += compiler/graph/node.c
libcompiler_a_SOURCES += compiler/graph/print.c
libcompiler_a_SOURCES += compiler/graph/read-call.c
libcompiler_a_SOURCES += compiler/graph/read-memory.c
libcompiler_a_SOURCES += compiler/graph/read-order.c
libcompiler_a_SOURCES += compiler/graph/read-value.c
libcompiler_a_SOURCES += compiler/graph/read.c
libcompiler_a_SOURCES += compiler/graph/read.h
libcompiler_a_SOURCES += compiler/graph/reader.h
libcompiler_a_SOURCES += compiler/graph/view.c
libcompiler_a_SOURCES += compiler/select/compare.c
libcompiler_a_SOURCES += compiler/select/cost.c
libcompiler_a_SOURCES += compiler/select/count.c
libcompiler_a_SOURCES += compiler/select/fetch.c
libcompiler_a_SOURCES += compiler/select/flag.c
libcompiler_a_SOURCES += compiler/select/limb.c
libcompiler_a_SOURCES += compiler/select/merge.c
libcompiler_a_SOURCES += compiler/select/permute.c
libcompiler_a_SOURCES += compiler/select/plan.h
libcompiler_a_SOURCES += compiler/select/schedule.c
libcompiler_a_SOURCES += compiler/select/selector.h
libcompiler_a_SOURCES += compiler/select/shift.c
libcompiler_a_SOURCES += compiler/select/spill.c
libcompiler_a_SOURCES += compiler/select/sum.c
libcompiler_a_SOURCES += compiler/select/tidy.c
libcompiler_a_SOURCES += compiler/select/value.c
libcompiler_a_SOURCES += compiler/select/value.h
libcompiler_a_SOURCES += compiler/emit/bound.c
libcompiler_a_SOURCES += compiler/emit/emitter.h
libcompiler_a_SOURCES += compiler/emit/files.c
libcompiler_a_SOURCES += compiler/emit/print.c
libcompiler_a_SOURCES += compiler/emit/text.c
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

