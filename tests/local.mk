# A test prints TAP. It is a shell script NAME.test or one of check_PROGRAMS.
TEST_EXTENSIONS = .test
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) \
	$(top_srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(LOG_DRIVER)
TEST_LOG_COMPILER = $(SHELL)

# How clang builds a guest program for each emulator.
guest_flags_hexagon = --target=hexagon-unknown-linux-musl -mv73 -mhvx -mhvx-length=128b
guest_flags_aarch64 = --target=aarch64-linux-gnu -march=armv8.6-a+crypto
guest_flags_arm = --target=arm-linux-gnueabihf -march=armv8.6-a -mfpu=crypto-neon-fp-armv8

# Tests find everything through these. QEMU_* name folders. A sanitizer's own
# exit status would be that of bad input.
AM_TESTS_ENVIRONMENT = export \
	top_srcdir='$(abs_top_srcdir)' \
	top_builddir='$(abs_top_builddir)' \
	TINSEL='$(abs_top_builddir)/tinsel' \
	QEMU_SOURCE='$(qemu_dir)/source' \
	QEMU_STOCK='$(qemu_dir)/stock' \
	QEMU_PORTABLE='$(qemu_dir)/portable' \
	QEMU_TINSEL='$(qemu_dir)/tinsel' \
	QEMU_DEBUG='$(qemu_dir)/debug' \
	QEMU_SYSTEM='$(qemu_dir)/system' \
	QEMU_TCI='$(qemu_dir)/tci' \
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	TINSEL_VERIFY=1 \
	CC='$(CC)' \
	QEMU_CC='$(QEMU_CC)' \
	MAKE='$(MAKE_COMMAND)' \
	CLANG='$(CLANG)' \
	LLVM_MC='$(LLVM_MC)' \
	LLVM_NM='$(LLVM_NM)' \
	LLVM_OBJCOPY='$(LLVM_OBJCOPY)' \
	LLVM_OBJDUMP='$(LLVM_OBJDUMP)';

# A build in the source tree leaves its products among these.
EXTRA_DIST += $(filter-out %.o %.Po %.log %.trs $(check_PROGRAMS),$(call files_in,tests))

.PHONY: check-long
check-long:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(LONG_TESTS)' \
		TEST_SUITE_LOG=test-suite-long.log

TESTS += tests/tap.test

include tests/arm/local.mk
include tests/asm/local.mk
include tests/bench/local.mk
include tests/compiler/local.mk
include tests/doc/local.mk
include tests/float/local.mk
include tests/fuzz/local.mk
include tests/helpers/local.mk
include tests/hexagon/local.mk
include tests/lang/local.mk
include tests/lint/local.mk
include tests/mips/local.mk
include tests/qemu/local.mk
include tests/random/local.mk
include tests/riscv/local.mk
include tests/target/local.mk
include tests/tutorial/local.mk
include tests/setup/local.mk
include tests/smt/local.mk
include tests/tcg/local.mk
