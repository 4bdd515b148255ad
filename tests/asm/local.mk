TESTS += tests/asm/round-trip.test
TESTS += tests/asm/source.test
