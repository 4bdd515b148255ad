check_PROGRAMS += tests/doc/raised
tests_doc_raised_LDADD = $(tinsel_LDADD)

TESTS += tests/doc/export.test
TESTS += tests/doc/flags.test
TESTS += tests/doc/scale.test
TESTS += tests/doc/state.test
LONG_TESTS += tests/doc/readers.test
EXTRA_DIST += tests/doc/hostile.isa
