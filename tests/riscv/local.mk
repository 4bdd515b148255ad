TESTS += tests/riscv/syntax.test
