TESTS += tests/setup/qemu-trees.test
