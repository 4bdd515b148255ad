TESTS += tests/compiler/accepted.test
TESTS += tests/compiler/explain.test
TESTS += tests/compiler/gen.test
check_PROGRAMS += tests/compiler/verify-code
tests_compiler_verify_code_LDADD = $(tinsel_LDADD)
TESTS += tests/compiler/clobbers.test
