TESTS += tests/target/abi.test tests/target/command.test tests/target/modal.test
TESTS += tests/target/real-encodings.test
LONG_TESTS += tests/target/scalable.test tests/target/words.test
LONG_TESTS += tests/target/board.test tests/target/linux.test tests/target/tree.test
LONG_TESTS += tests/target/real.test tests/target/small.test tests/target/crowded.test
LONG_TESTS += tests/target/abis.test tests/target/kernel.test tests/target/mips-linux.test

# One tree has an emulator for each description in real/. MACHINES names those to build.
real_names = $(basename $(notdir $(wildcard $(srcdir)/tests/target/real/*.isa)))
real_list = $(shell echo $(real_names:=-linux-user) | tr ' ' ,)

qemu/generated/real/%.stamp: $(srcdir)/tests/target/real/%.isa tinsel
	$(AM_V_GEN)./tinsel target $< -o $(basename $@) && touch $@

.PHONY: qemu-real
qemu-real: qemu-source $(real_names:%=qemu/generated/real/%.stamp)
	$(call build_qemu,real,$(foreach n,$(real_names),'target:$n:qemu/generated/real/$n'), \
		--target-list=$(real_list) --enable-debug-tcg -Doptimization=0,$(or $(MACHINES),$(real_names)))

small_names = big16 little40 words24
small_emulators = $(small_names) system-big16 system-words24
small_list = $(shell echo $(small_names:=-linux-user) | tr ' ' ,),big16-softmmu,words24-softmmu

qemu/generated/small/%.stamp: $(srcdir)/tests/target/small/%.isa \
		$(srcdir)/tests/target/small/common.isa tinsel
	$(AM_V_GEN)./tinsel target $< -o $(basename $@) && touch $@

.PHONY: qemu-small
qemu-small: qemu-source $(small_names:%=qemu/generated/small/%.stamp)
	$(call build_qemu,small,$(foreach n,$(small_names),'target:$n:qemu/generated/small/$n'), \
		--target-list=$(small_list) --enable-debug-tcg -Doptimization=0,$(small_emulators))
