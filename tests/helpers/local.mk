.PHONY: qemu-helpers
qemu-helpers: qemu-source tinsel
	$(AM_V_at)CLANG='$(CLANG)' QEMU_JOBS='$(QEMU_JOBS)' flock '$(qemu_dir)/lock' \
		$(SHELL) '$(qemu_scripts)/hexagon-helpers.sh' '$(qemu_dir)' \
		'$(abs_builddir)/tinsel' --cc='$(QEMU_CC)'

bench/hexagon/scalar-%.o: $(bench_guest)/%.c $(bench_headers)
	$(call bench_compile,hexagon) -fno-vectorize -fno-slp-vectorize -c -o $@ $<

bench/scalar-hexagon: $(addprefix bench/hexagon/,main.o scalar-plain-kernels.o \
		scalar-call-programs.o)
	$(call bench_link,hexagon)

check_PROGRAMS += tests/helpers/scalars
tests_helpers_scalars_LDADD = $(tinsel_LDADD)

TESTS += tests/helpers/command.test
LONG_TESTS += tests/helpers/hexagon.test tests/helpers/riscv.test
