# `make qemu` and its parts; doc/building.md describes them.
qemu_dir = $(abs_builddir)/qemu
qemu_scripts = $(abs_top_srcdir)/lib/qemu
qemu_all_targets = hexagon aarch64 arm
QEMU_TARGETS = $(qemu_all_targets) rv64
# Those that have a frontend in QEMU. rv64 is generated whole.
glued_targets = $(filter-out rv64,$(QEMU_TARGETS))
QEMU_JOBS = $(shell nproc)

isa_of_hexagon = hvx
isa_of_aarch64 = a64
isa_of_arm = a32
description_of_hvx = isa/hvx/hvx.isa
description_of_a64 = isa/neon/a64.isa
description_of_a32 = isa/neon/a32.isa

# Code is generated into qemu/generated/shipped/ISA. The debug tree takes
# qemu/generated/test/ISA instead if there is a tests/isa/ISA.isa.
generated_portable = qemu/generated/shipped/$(isa_of_$1)
generated_debug = qemu/generated/$(if \
	$(wildcard $(srcdir)/tests/isa/$(isa_of_$1).isa),test,shipped)/$(isa_of_$1)
generated_stamps = $(foreach t,$(glued_targets),$(call generated_$1,$t).stamp)
rv64_stamp = $(if $(filter rv64,$(QEMU_TARGETS)),$(generated_rv64).stamp)
generated_rv64 = qemu/generated/targets/rv64

descriptions_in = $(wildcard $(addprefix $(srcdir)/$1/,*.isa */*.isa))
generate = $(AM_V_GEN)$(MKDIR_P) $(basename $@) && \
	./tinsel gen $1 -o $(basename $@) && touch $@

qemu/generated/shipped/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*)
	$(call generate,$(srcdir)/$(description_of_$*))

qemu/generated/test/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*) $(call descriptions_in,tests/isa)
	$(call generate,$(srcdir)/tests/isa/$*.isa)

qemu/generated/targets/rv64.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/riscv)
	$(AM_V_GEN)./tinsel target $(srcdir)/isa/riscv/rv64gc.isa -o $(basename $@) && \
		touch $@

# A tree keeps the frontends generated earlier, so that building one emulator
# does not undo another.
qemu_frontends = $(foreach t,$(qemu_all_targets),$(if $(or \
	$(filter $t,$(QEMU_TARGETS)),$(wildcard $(call generated_$1,$t).stamp)), \
	'$t:$(isa_of_$t):$(call generated_$1,$t)'))

rv64_frontend = target:rv64:$(generated_rv64)
glued_list = --target-list=aarch64-linux-user,arm-linux-user,hexagon-linux-user
stock_list = $(glued_list),riscv64-linux-user
rv64_list = $(glued_list),rv64-linux-user
tinsel_list = $(rv64_list),riscv64-linux-user

# $(call build_qemu,TREE,FRONTENDS,CONFIGURE-OPTIONS[,TARGETS]). The lock keeps
# a parallel make to one tree at a time; ninja uses every core by itself.
build_qemu = $(AM_V_at)$(SHELL) '$(qemu_scripts)/lay.sh' '$(qemu_dir)' $1 $2 && \
	QEMU_JOBS='$(QEMU_JOBS)' flock '$(qemu_dir)/lock' \
	$(SHELL) '$(qemu_scripts)/build.sh' '$(qemu_dir)' $1 \
	'$(or $4,$(QEMU_TARGETS))' --cc='$(QEMU_CC)' $3

# $(call build_with_rv64,TREE,KIND-OF-GENERATED-CODE,CONFIGURE-OPTIONS[,TARGETS]).
# The options never depend on QEMU_TARGETS, since new ones start the tree over.
build_with_rv64 = $(call build_qemu,$1,$(call qemu_frontends,$2) $(rv64_frontend),$3,$4)

.PHONY: qemu qemu-source qemu-stock qemu-portable qemu-tinsel qemu-debug
qemu: qemu-stock qemu-portable qemu-tinsel qemu-debug

qemu-source:
	$(if $(filter-out $(qemu_all_targets),$(glued_targets)), \
		$(error QEMU_TARGETS may hold only: $(qemu_all_targets) rv64))
	$(AM_V_at)$(SHELL) '$(qemu_scripts)/get-source.sh' '$(qemu_dir)' \
		'$(USER_QEMU_SOURCE)'

stock_targets = $(QEMU_TARGETS:rv64=riscv64)
qemu-stock: qemu-source
	$(if $(USER_QEMU_STOCK), \
		$(AM_V_at)$(SHELL) '$(qemu_scripts)/use-stock.sh' '$(qemu_dir)' \
			'$(USER_QEMU_STOCK)' $(stock_targets), \
		$(call build_qemu,stock,,$(stock_list),$(stock_targets)))

qemu-portable: qemu-source $(call generated_stamps,portable) $(generated_rv64).stamp
	$(call build_with_rv64,portable,portable,$(rv64_list))

# Unoptimized to build sooner.
debug_options = --enable-debug-tcg -Doptimization=0 $(rv64_list)
qemu-debug: qemu-source $(call generated_stamps,debug) $(generated_rv64).stamp
	$(call build_with_rv64,debug,debug,$(debug_options))

qemu-tinsel: qemu-source $(call generated_stamps,portable) $(generated_rv64).stamp
	$(call build_with_rv64,tinsel,portable,$(tinsel_list))

# QEMU's own frontend, to measure what the patches cost those that we leave alone.
.PHONY: qemu-tinsel-riscv64
qemu-tinsel-riscv64: qemu-tinsel
	$(call build_with_rv64,tinsel,portable,$(tinsel_list),riscv64)

# For the long tests. As it is configured like the debug tree, ccache has most of it.
.PHONY: qemu-no-control-flow
qemu-no-control-flow: qemu-source $(call generated_stamps,portable) $(generated_rv64).stamp
	$(call build_with_rv64,no-control-flow,portable,$(debug_options))

# AArch64 emulators for the long tests. Two are unoptimized, to build sooner.
.PHONY: qemu-lto qemu-system qemu-tci
qemu_a64_alone = aarch64:a64:qemu/generated/shipped/a64

qemu-lto: qemu-source qemu/generated/shipped/a64.stamp
	$(call build_qemu,lto,$(qemu_a64_alone),--target-list=aarch64-linux-user \
		--enable-lto,aarch64)

qemu-system: qemu-source qemu/generated/shipped/a64.stamp
	$(call build_qemu,system,$(qemu_a64_alone),-Doptimization=0 \
		--target-list=aarch64-softmmu --without-default-devices \
		--with-devices-aarch64=minimal --enable-fdt=system \
		--enable-debug-tcg,system-aarch64)

qemu-tci: qemu-source qemu/generated/shipped/a64.stamp
	$(call build_qemu,tci,$(qemu_a64_alone),-Doptimization=0 \
		--target-list=aarch64-linux-user --enable-tcg-interpreter,aarch64)
