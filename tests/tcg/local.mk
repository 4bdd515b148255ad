TESTS += tests/tcg/host-state.test tests/tcg/native.test
LONG_TESTS += tests/tcg/lto-long.test tests/tcg/system-long.test tests/tcg/tci-long.test
LONG_TESTS += tests/tcg/no-control-flow-long.test
