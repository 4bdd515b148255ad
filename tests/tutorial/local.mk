TESTS += tests/tutorial/description.test
LONG_TESTS += tests/tutorial/emulator.test tests/tutorial/extending.test
