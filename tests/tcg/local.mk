TESTS += tests/tcg/native.test
LONG_TESTS += tests/tcg/system-long.test tests/tcg/tci-long.test
