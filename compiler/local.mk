# Every source but main.c. Makefile.am distributes the headers.
libcompiler_a_SOURCES += \
	compiler/check.c \
	compiler/compile.c \
	compiler/explain.c \
	compiler/gen.c \
	compiler/output.c \
	compiler/progress.c

libcompiler_a_SOURCES += \
	compiler/asm/assembler.c \
	compiler/asm/command.c \
	compiler/asm/executable.c \
	compiler/asm/expression.c \
	compiler/asm/match.c \
	compiler/asm/solve.c

libcompiler_a_SOURCES += \
	compiler/doc/command.c \
	compiler/doc/document.c \
	compiler/doc/example.c \
	compiler/doc/family.c \
	compiler/doc/html.c \
	compiler/doc/json.c \
	compiler/doc/lanes.c \
	compiler/doc/latex.c \
	compiler/doc/manual.c \
	compiler/doc/notation.c \
	compiler/doc/pages.c \
	compiler/doc/picture.c \
	compiler/doc/rst.c \
	compiler/doc/semantics.c

libcompiler_a_SOURCES += \
	compiler/emit/bound.c \
	compiler/emit/call.c \
	compiler/emit/files.c \
	compiler/emit/print.c \
	compiler/emit/text.c

libcompiler_a_SOURCES += \
	compiler/graph/fold.c \
	compiler/graph/idiom.c \
	compiler/graph/node.c \
	compiler/graph/print.c \
	compiler/graph/read-call.c \
	compiler/graph/read-memory.c \
	compiler/graph/read-order.c \
	compiler/graph/read-value.c \
	compiler/graph/read.c \
	compiler/graph/view.c

libcompiler_a_SOURCES += \
	compiler/helpers/build.c \
	compiler/helpers/calls.c \
	compiler/helpers/command.c \
	compiler/helpers/globals.c \
	compiler/helpers/idioms.c \
	compiler/helpers/load.c \
	compiler/helpers/lookups.c \
	compiler/helpers/map.c \
	compiler/helpers/optimize.c \
	compiler/helpers/pointers.c \
	compiler/helpers/reduce.c \
	compiler/helpers/screen.c \
	compiler/helpers/state.c \
	compiler/helpers/wrap.c \
	compiler/helpers/write.c

libcompiler_a_SOURCES += \
	compiler/llvm/build.c \
	compiler/llvm/divide.c \
	compiler/llvm/expression.c \
	compiler/llvm/function.c \
	compiler/llvm/lanes.c \
	compiler/llvm/loop.c \
	compiler/llvm/optimize.c \
	compiler/llvm/place.c \
	compiler/llvm/statement.c \
	compiler/llvm/survey.c

libcompiler_a_SOURCES += \
	compiler/native/arithmetic.c \
	compiler/native/bytes.c \
	compiler/native/field.c \
	compiler/native/function.c \
	compiler/native/horizontal.c \
	compiler/native/ir.c \
	compiler/native/object.c \
	compiler/native/ports.c \
	compiler/native/table.c \
	compiler/native/verify.c

libcompiler_a_SOURCES += \
	compiler/prove/algebra.c \
	compiler/prove/bits.c \
	compiler/prove/blast.c \
	compiler/prove/circuit.c \
	compiler/prove/command.c \
	compiler/prove/flag.c \
	compiler/prove/layout.c \
	compiler/prove/products.c \
	compiler/prove/proof.c \
	compiler/prove/sat.c \
	compiler/prove/smt-solver.c \
	compiler/prove/solver.c \
	compiler/prove/sweep.c \
	compiler/prove/tcg-ops.c \
	compiler/prove/tcg.c

libcompiler_a_SOURCES += \
	compiler/run/command.c \
	compiler/run/results.c \
	compiler/run/settings.c \
	compiler/run/trial.c

libcompiler_a_SOURCES += \
	compiler/select/action.c \
	compiler/select/compare.c \
	compiler/select/cost.c \
	compiler/select/count.c \
	compiler/select/fetch.c \
	compiler/select/flag.c \
	compiler/select/limb.c \
	compiler/select/merge.c \
	compiler/select/offload.c \
	compiler/select/permute.c \
	compiler/select/schedule.c \
	compiler/select/shift.c \
	compiler/select/spill.c \
	compiler/select/step.c \
	compiler/select/sum.c \
	compiler/select/tidy.c \
	compiler/select/value.c

libcompiler_a_SOURCES += \
	compiler/smt/cases.c \
	compiler/smt/environment.c \
	compiler/smt/export.c \
	compiler/smt/float.c \
	compiler/smt/formula.c \
	compiler/smt/meaning.c \
	compiler/smt/number.c \
	compiler/smt/operate.c \
	compiler/smt/place.c \
	compiler/smt/print.c \
	compiler/smt/real.c

libcompiler_a_SOURCES += \
	compiler/tables/decoder.c \
	compiler/tables/pool.c \
	compiler/tables/tables.c

libcompiler_a_SOURCES += \
	compiler/target/command.c \
	compiler/target/events.c \
	compiler/target/files.c \
	compiler/target/forms.c \
	compiler/target/needs.c \
	compiler/target/state.c

libcompiler_a_SOURCES += \
	compiler/test/command.c \
	compiler/test/differences.c \
	compiler/test/generated.c \
	compiler/test/image.c \
	compiler/test/inputs.c \
	compiler/test/judge.c \
	compiler/test/packets.c \
	compiler/test/predict.c \
	compiler/test/program.c \
	compiler/test/report.c \
	compiler/test/runner.c \
	compiler/test/session.c \
	compiler/test/sweep.c \
	compiler/test/target.c \
	compiler/test/usage.c \
	compiler/test/values.c
