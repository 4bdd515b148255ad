TESTS += tests/compiler/explain.test
TESTS += tests/compiler/gen.test
