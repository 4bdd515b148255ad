TESTS += tests/qemu/assembler.test
TESTS += tests/qemu/calls.test
TESTS += tests/qemu/cases.test
TESTS += tests/qemu/command.test
TESTS += tests/qemu/forms.test
TESTS += tests/qemu/sweep.test
LONG_TESTS += tests/qemu/forms-long.test
LONG_TESTS += tests/qemu/sweep-long.test
