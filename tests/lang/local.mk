check_PROGRAMS += tests/lang/test-integer
TESTS += tests/lang/test-integer
