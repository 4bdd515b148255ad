TESTS += tests/riscv/syntax.test
LONG_TESTS += tests/riscv/forms.test
