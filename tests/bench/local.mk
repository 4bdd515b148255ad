# `make bench` and its parts; doc/performance.md describes them.
BENCH_TREE = tinsel
BENCH_SUITES = forms kernels codecs startup riscv helpers
guest_flags_riscv64 = --target=riscv64-linux-gnu -march=rv64gc -mno-relax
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

bench/hexagon/%-storeless.s: bench/hexagon/%.s $(srcdir)/tests/bench/drop-stores.sed
	$(AM_V_GEN)sed -E -f $(srcdir)/tests/bench/drop-stores.sed $< >$@

bench/kernels-%: bench/%/main.o bench/%/plain.s bench/%/own.s
	$(call bench_link,$*)

bench/storeless-hexagon: $(addprefix bench/hexagon/,main.o plain-storeless.s own-storeless.s)
	$(call bench_link,hexagon) -Wa,--no-warn

bench/riscv64/%-programs.o: $(bench_guest)/%-programs.c $(bench_headers)
	$(call bench_compile,riscv64) -fno-math-errno -c -o $@ $<

bench/riscv-%: bench/riscv64/main.o bench/riscv64/%-programs.o
	$(call bench_link,riscv64)

check_PROGRAMS += tests/bench/forms tests/bench/launch
tests_bench_forms_LDADD = libcompiler.a $(LDADD)

bench/%/loops.s: tests/bench/forms $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*) $(srcdir)/lib/frontends/%/guest.ini
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		tests/bench/forms $(srcdir)/$(description_of_$(isa_of_$*)) >$@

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
bench_has_rv64 = $(and $(rv64_stamp),$(filter-out portable,$(BENCH_TREE)))
bench_programs_riscv = $(if $(bench_has_rv64),bench/riscv-call bench/riscv-float)
run_bench = $(AM_V_at)$(AM_TESTS_ENVIRONMENT) \
	$(SHELL) $(srcdir)/tests/bench/bench.sh '$(qemu_dir)/$(BENCH_TREE)' '$(glued_targets)'

.PHONY: bench bench-programs sample codecs
bench-programs: $(bench_programs_forms) $(bench_programs_kernels) \
	$(bench_programs_startup)

bench: qemu-stock qemu-$(BENCH_TREE) $(foreach s,$(BENCH_SUITES),$(bench_programs_$s))
	$(run_bench) $(filter-out $(if $(bench_has_rv64),,riscv),$(BENCH_SUITES))

sample: qemu-stock qemu-$(BENCH_TREE) $(bench_programs_sample)
	$(run_bench) sample

codecs: codecs/ready
codecs/ready: $(srcdir)/tests/bench/get-codecs.sh $(srcdir)/tests/bench/scene.awk
	$(AM_V_at)$(SHELL) $< codecs && touch $@

LONG_TESTS += tests/bench/codecs.test
TESTS += tests/bench/bench.test
