# `make qemu` and its parts; doc/building.md describes them.
qemu_dir = $(abs_builddir)/qemu
qemu_scripts = $(abs_top_srcdir)/lib/qemu
# Those that have a frontend in QEMU, and those that are generated whole.
all_glued_targets = hexagon aarch64 arm
all_whole_targets = rv64 mips32
QEMU_TARGETS = $(all_glued_targets) $(all_whole_targets)
glued_targets = $(filter-out $(all_whole_targets),$(QEMU_TARGETS))
QEMU_JOBS = $(shell nproc)

isa_of_hexagon = hvx
isa_of_aarch64 = a64
isa_of_arm = a32
description_of_hvx = isa/hvx/hvx.isa
description_of_a64 = isa/neon/a64.isa
description_of_a32 = isa/neon/a32.isa
description_of_rv64 = isa/riscv/rva23.isa
description_of_mips32 = isa/mips/mips32.isa

# $(call stock_names,TARGETS): what QEMU calls its own emulators of them.
stock_of_rv64 = riscv64
stock_of_mips32 = mipsel
stock_names = $(foreach t,$1,$(or $(stock_of_$t),$t))

# Code is generated into qemu/generated/shipped/ISA. The debug tree takes
# qemu/generated/test/ISA instead if there is a tests/isa/ISA.isa.
generated_portable = qemu/generated/shipped/$(isa_of_$1)
generated_debug = qemu/generated/$(if \
	$(wildcard $(srcdir)/tests/isa/$(isa_of_$1).isa),test,shipped)/$(isa_of_$1)
generated_stamps = $(foreach t,$(glued_targets),$(call generated_$1,$t).stamp)
generated_whole = qemu/generated/targets/$1
whole_stamps = $(foreach t,$(all_whole_targets),$(call generated_whole,$t).stamp)

descriptions_in = $(wildcard $(addprefix $(srcdir)/$1/,*.isa */*.isa))
generate = $(AM_V_GEN)$(MKDIR_P) $(basename $@) && \
	./tinsel gen $1 -o $(basename $@) && touch $@

qemu/generated/shipped/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*)
	$(call generate,$(srcdir)/$(description_of_$*))

qemu/generated/test/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*) $(call descriptions_in,tests/isa)
	$(call generate,$(srcdir)/tests/isa/$*.isa)

qemu/generated/targets/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*)
	$(AM_V_GEN)./tinsel target $(srcdir)/$(description_of_$*) -o $(basename $@) && \
		touch $@

# A tree keeps the frontends generated earlier, so that building one emulator
# does not undo another.
qemu_frontends = $(foreach t,$(all_glued_targets),$(if $(or \
	$(filter $t,$(QEMU_TARGETS)),$(wildcard $(call generated_$1,$t).stamp)), \
	'$t:$(isa_of_$t):$(call generated_$1,$t)'))

whole_frontends = $(foreach t,$1,target:$t:$(call generated_whole,$t))

# $(call target_list,TARGETS)
target_list = --target-list=$(shell echo $(1:%=%-linux-user) | tr ' ' ,)
listed_targets = $(sort $(all_glued_targets)) $(all_whole_targets)
stock_list = $(call target_list,$(call stock_names,$(listed_targets)))
portable_list = $(call target_list,$(listed_targets))
tinsel_list = $(call target_list,$(listed_targets) riscv64)

# $(call build_qemu,TREE,FRONTENDS,CONFIGURE-OPTIONS[,TARGETS]). The lock keeps
# a parallel make to one tree at a time; ninja uses every core by itself.
build_qemu = $(AM_V_at)$(SHELL) '$(qemu_scripts)/lay.sh' '$(qemu_dir)' $1 $2 && \
	QEMU_JOBS='$(QEMU_JOBS)' flock '$(qemu_dir)/lock' \
	$(SHELL) '$(qemu_scripts)/build.sh' '$(qemu_dir)' $1 \
	'$(or $4,$(QEMU_TARGETS))' --cc='$(QEMU_CC)' $3

# $(call build_tree,TREE,KIND-OF-GENERATED-CODE,CONFIGURE-OPTIONS[,TARGETS]).
# The options never depend on QEMU_TARGETS, since new ones start the tree over.
build_tree = $(call build_qemu,$1,$(call qemu_frontends,$2) \
	$(call whole_frontends,$(all_whole_targets)),$3,$4)

.PHONY: qemu qemu-source qemu-stock qemu-portable qemu-tinsel qemu-debug
qemu: qemu-stock qemu-portable qemu-tinsel qemu-debug

qemu-source:
	$(if $(filter-out $(all_glued_targets),$(glued_targets)), \
		$(error QEMU_TARGETS may hold only: $(all_glued_targets) $(all_whole_targets)))
	$(AM_V_at)$(SHELL) '$(qemu_scripts)/get-source.sh' '$(qemu_dir)' \
		'$(USER_QEMU_SOURCE)'

stock_targets = $(call stock_names,$(QEMU_TARGETS))
qemu-stock: qemu-source
	$(if $(USER_QEMU_STOCK), \
		$(AM_V_at)$(SHELL) '$(qemu_scripts)/use-stock.sh' '$(qemu_dir)' \
			'$(USER_QEMU_STOCK)' $(stock_targets), \
		$(call build_qemu,stock,,$(stock_list),$(stock_targets)))

qemu-portable: qemu-source $(call generated_stamps,portable) $(whole_stamps)
	$(call build_tree,portable,portable,$(portable_list))

# Unoptimized to build sooner.
debug_options = --enable-debug-tcg -Doptimization=0 $(portable_list)
qemu-debug: qemu-source $(call generated_stamps,debug) $(whole_stamps)
	$(call build_tree,debug,debug,$(debug_options))

qemu-tinsel: qemu-source $(call generated_stamps,portable) $(whole_stamps)
	$(call build_tree,tinsel,portable,$(tinsel_list))

# QEMU's own frontend, to measure what the patches cost those that we leave alone.
.PHONY: qemu-tinsel-riscv64
qemu-tinsel-riscv64: qemu-tinsel
	$(call build_tree,tinsel,portable,$(tinsel_list),riscv64)

# For the long tests. As it is configured like the debug tree, ccache has most of it.
.PHONY: qemu-no-control-flow
qemu-no-control-flow: qemu-source $(call generated_stamps,portable) $(whole_stamps)
	$(call build_tree,no-control-flow,portable,$(debug_options))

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
