TESTS += tests/doc/export.test
LONG_TESTS += tests/doc/readers.test
EXTRA_DIST += tests/doc/hostile.isa
