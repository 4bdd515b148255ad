# A program that the tests here run. It prints no TAP of its own.
check_PROGRAMS += tests/smt/samples
tests_smt_samples_LDADD = $(tinsel_LDADD)

check_PROGRAMS += tests/smt/floats
tests_smt_floats_LDADD = $(tinsel_LDADD)

TESTS += tests/smt/floats
TESTS += tests/smt/export.test
TESTS += tests/smt/prove.test
LONG_TESTS += tests/smt/export-long.test
LONG_TESTS += tests/smt/faults.test
LONG_TESTS += tests/smt/prove-long.test

# For faults.test: tinsel, with rule.c in place of the source that it copies.
%/faulty-tinsel: %/rule.c
	$(COMPILE) -c -o $*/rule.o $<
	$(LINK) $*/rule.o $(tinsel_OBJECTS) $(tinsel_LDADD) $(LIBS)
