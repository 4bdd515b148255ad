TESTS += tests/asm/listing.test
TESTS += tests/asm/memories.test
TESTS += tests/asm/modes.test
TESTS += tests/asm/other-assembler.test
TESTS += tests/asm/round-trip.test
TESTS += tests/asm/size.test
TESTS += tests/asm/source.test
