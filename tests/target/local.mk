TESTS += tests/target/abi.test tests/target/command.test tests/target/modal.test
LONG_TESTS += tests/target/board.test tests/target/linux.test tests/target/tree.test
