TESTS += tests/target/command.test
LONG_TESTS += tests/target/board.test tests/target/linux.test

.PHONY: bench-rv64
bench-rv64: qemu-rv64 qemu-stock-riscv64
	$(AM_V_at)riscv64-linux-gnu-gcc -O2 -static -o qemu/rv64-speed \
		$(srcdir)/tests/target/guest/speed.c -lm
	$(AM_V_at)$(SHELL) $(srcdir)/tests/target/bench.sh qemu/rv64-speed \
		qemu/stock-riscv64/qemu-riscv64 qemu/rv64/qemu-rv64
