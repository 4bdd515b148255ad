TESTS += tests/tutorial/description.test
LONG_TESTS += tests/tutorial/emulator.test
