TESTS += tests/target/abi.test tests/target/command.test tests/target/modal.test
TESTS += tests/target/abi.test tests/target/command.test
TESTS += tests/target/real-encodings.test
TESTS += tests/target/words.test
LONG_TESTS += tests/target/board.test tests/target/linux.test tests/target/tree.test
LONG_TESTS += tests/target/real.test

# One tree has an emulator for each description in real/. MACHINES are built.
real_names = $(basename $(notdir $(wildcard $(srcdir)/tests/target/real/*.isa)))
real_list = $(shell echo $(real_names:=-linux-user) | tr ' ' ,)
MACHINES = $(real_names)

qemu/generated/real/%.stamp: $(srcdir)/tests/target/real/%.isa tinsel
	$(AM_V_GEN)./tinsel target $< -o $(basename $@) && touch $@

.PHONY: qemu-real
qemu-real: qemu-source $(real_names:%=qemu/generated/real/%.stamp)
	$(call build_qemu,real,$(foreach n,$(real_names),'target:$n:qemu/generated/real/$n'), \
		--target-list=$(real_list) --enable-debug-tcg -Doptimization=0,$(MACHINES))
