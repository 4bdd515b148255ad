# `make bench` and its parts; doc/performance.md describes them.
BENCH_TREE = tinsel
BENCH_SUITES = forms kernels codecs startup riscv vectors mips others helpers
guest_flags_riscv64 = --target=riscv64-linux-gnu -march=rv64gc -mno-relax
guest_flags_rv64 = $(guest_flags_riscv64)
guest_flags_rvv = --target=riscv64-linux-gnu -march=rv64gcv -mno-relax
guest_flags_host = -march=native

bench_guest = $(srcdir)/tests/bench/guest
bench_headers = $(bench_guest)/bench.h $(bench_guest)/linux.h
bench_clang = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(CLANG) $(guest_flags_$1) -I$(srcdir)
bench_compile = $(call bench_clang,$1) -ffreestanding -fno-pic -O2
bench_link = $(call bench_clang,$1) -nostdlib -static -fuse-ld=lld -o $@ $^
# A32 has vectors only for floats that need not follow IEEE 754 to the letter.
bench_vectorize = $(call bench_compile,$1) -fvectorize -ffast-math -S -o $@ $<

# The timing code stays scalar, so that it runs alike under every emulator.
bench/%/main.o: $(bench_guest)/main.c $(bench_headers)
	$(call bench_compile,$*) -fno-vectorize -fno-slp-vectorize -c -o $@ $<

bench/%/plain.s: $(bench_guest)/plain-kernels.c $(bench_headers)
	$(call bench_vectorize,$*)

bench/hexagon/own.s: $(bench_guest)/hvx-kernels.c $(bench_headers)
	$(call bench_vectorize,hexagon)

bench/%/own.s: $(bench_guest)/neon-kernels.c $(bench_headers)
	$(call bench_vectorize,$*)

bench/%/intrinsic.s: $(bench_guest)/neon-intrinsics.c $(bench_headers)
	$(call bench_vectorize,$*)

bench/hexagon/%-storeless.s: bench/hexagon/%.s $(srcdir)/tests/bench/drop-stores.sed
	$(AM_V_GEN)sed -E -f $(srcdir)/tests/bench/drop-stores.sed $< >$@

bench/kernels-%: bench/%/main.o bench/%/plain.s bench/%/own.s
	$(call bench_link,$*)

bench/rvv/intrinsic.s: $(bench_guest)/rvv-intrinsics.c $(bench_headers)
	$(call bench_compile,rvv) -fno-vectorize -fno-slp-vectorize -S -o $@ $<

bench/intrinsics-rvv: bench/rvv/main.o bench/rvv/intrinsic.s
	$(call bench_link,rvv)

bench/kernels-aarch64: bench/aarch64/intrinsic.s
bench/kernels-arm: bench/arm/intrinsic.s

bench/storeless-hexagon: $(addprefix bench/hexagon/,main.o plain-storeless.s own-storeless.s)
	$(call bench_link,hexagon) -Wa,--no-warn

bench/riscv64/%-programs.o: $(bench_guest)/%-programs.c $(bench_headers)
	$(call bench_compile,riscv64) -fno-math-errno -c -o $@ $<

bench/riscv-%: bench/riscv64/main.o bench/riscv64/%-programs.o
	$(call bench_link,riscv64)

# For the suite `others`: no NEON, or vectors that tinsel does not describe.
bench_unvectorized = -fno-vectorize -fno-slp-vectorize -fno-math-errno
bench/unvectorized-%: bench/%/main.o $(bench_guest)/call-programs.c \
		$(bench_guest)/float-programs.c
	$(call bench_link,$*) -ffreestanding -fno-pic -O2 $(bench_unvectorized)

bench_scalable = $(bench_guest)/plain-kernels.c $(bench_guest)/neon-kernels.c
bench/sve-aarch64: bench/aarch64/main.o $(bench_scalable)
	$(call bench_link,aarch64) -ffreestanding -fno-pic -O2 -ffast-math -march=armv9-a \
		-mllvm -scalable-vectorization=preferred -mllvm -sve-tail-folding=all

bench/rvv-riscv64: bench/riscv64/main.o $(bench_scalable)
	$(call bench_link,riscv64) -ffreestanding -fno-pic -O2 -ffast-math -march=rv64gcv

check_PROGRAMS += tests/bench/forms tests/bench/launch tests/bench/vector-forms
tests_bench_vector_forms_LDADD = libcompiler.a $(LDADD)
tests_bench_forms_LDADD = libcompiler.a $(LDADD)

bench/%/loops.s: tests/bench/forms $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*) $(srcdir)/lib/frontends/%/guest.ini
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		tests/bench/forms $(srcdir)/$(description_of_$(isa_of_$*)) >$@

bench/rv64/loops.s: $(srcdir)/tests/bench/riscv-loops.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && awk -f $< >$@

bench/rvv/loops.s: tests/bench/vector-forms $(call descriptions_in,isa/riscv/vector)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $< $(srcdir)/$(description_of_rv64) >$@

bench/%/forms.o: $(bench_guest)/forms.S $(bench_guest)/forms-%.S bench/%/loops.s
	$(call bench_clang,$*) -I. -DTARGET_MACROS='"forms-$*.S"' \
		-DLOOPS='"bench/$*/loops.s"' -c -o $@ $<

bench/forms-%: bench/%/main.o bench/%/forms.o
	$(call bench_link,$*)

.PRECIOUS: bench/%/loops.s bench/%/forms.o bench/%/main.o bench/%/plain.s bench/%/own.s

bench_programs_sample = $(glued_targets:%=bench/kernels-%)
bench_programs_forms = $(glued_targets:%=bench/forms-%)
bench_programs_kernels = $(bench_programs_sample) bench/storeless-hexagon \
	bench/kernels-host
bench_programs_startup = $(bench_programs_sample) tests/bench/launch
bench_programs_helpers = $(if $(filter hexagon,$(QEMU_TARGETS)), \
	qemu-helpers bench/scalar-hexagon bench/forms-hexagon)
bench_programs_riscv = $(if $(filter rv64,$(QEMU_TARGETS)),bench/riscv-call bench/riscv-float \
	bench/forms-rv64)
bench_programs_vectors = $(if $(filter rv64,$(QEMU_TARGETS)),bench/forms-rvv bench/kernels-rvv \
	bench/intrinsics-rvv bench/kernels-rv64 bench/kernels-host)
bench_programs_mips = $(if $(filter mips32,$(QEMU_TARGETS)),mips-programs)
bench_other_frontend = $(if $(and $(filter rv64,$(QEMU_TARGETS)),$(filter tinsel,$(BENCH_TREE))),riscv64)
bench_programs_others = bench/sve-aarch64 bench/unvectorized-aarch64 \
	bench/unvectorized-arm $(if $(bench_other_frontend), \
	qemu-tinsel-riscv64 bench/unvectorized-riscv64 bench/rvv-riscv64)
bench_without_emulator = $(if $(filter rv64,$(QEMU_TARGETS)),,riscv vectors) \
	$(if $(filter mips32,$(QEMU_TARGETS)),,mips)
run_bench = $(AM_V_at)$(AM_TESTS_ENVIRONMENT) other_frontend=$(bench_other_frontend) \
	$(SHELL) $(srcdir)/tests/bench/bench.sh '$(qemu_dir)/$(BENCH_TREE)' '$(glued_targets)'

.PHONY: bench bench-programs sample codecs
bench-programs: $(bench_programs_forms) $(bench_programs_kernels) \
	$(bench_programs_startup)

bench: qemu-stock qemu-$(BENCH_TREE) $(foreach s,$(BENCH_SUITES),$(bench_programs_$s))
	$(run_bench) $(filter-out $(bench_without_emulator),$(BENCH_SUITES))

sample: qemu-stock qemu-$(BENCH_TREE) $(bench_programs_sample)
	$(run_bench) sample

codecs: codecs/ready
codecs/ready: $(srcdir)/tests/bench/get-codecs.sh $(srcdir)/tests/bench/scene.awk
	$(AM_V_at)$(SHELL) $< codecs && touch $@

LONG_TESTS += tests/bench/codecs.test
TESTS += tests/bench/bench.test
