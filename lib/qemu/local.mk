# `make qemu` and its parts; doc/building.md describes them.
qemu_dir = $(abs_builddir)/qemu
qemu_scripts = $(abs_top_srcdir)/lib/qemu
qemu_all_targets = hexagon aarch64 arm
QEMU_TARGETS = $(qemu_all_targets)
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
generated_stamps = $(foreach t,$(QEMU_TARGETS),$(call generated_$1,$t).stamp)

descriptions_in = $(wildcard $(addprefix $(srcdir)/$1/,*.isa */*.isa))
generate = $(AM_V_GEN)$(MKDIR_P) $(basename $@) && \
	./tinsel gen $1 -o $(basename $@) && touch $@

qemu/generated/shipped/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*)
	$(call generate,$(srcdir)/$(description_of_$*))

qemu/generated/test/%.stamp: tinsel $(call descriptions_in,lib) \
		$(call descriptions_in,isa/*) $(call descriptions_in,tests/isa)
	$(call generate,$(srcdir)/tests/isa/$*.isa)

# A tree keeps the frontends generated earlier, so that building one emulator
# does not undo another.
qemu_frontends = $(foreach t,$(qemu_all_targets),$(if $(or \
	$(filter $t,$(QEMU_TARGETS)),$(wildcard $(call generated_$1,$t).stamp)), \
	'$t:$(isa_of_$t):$(call generated_$1,$t)'))

# $(call build_qemu,TREE,FRONTENDS,CONFIGURE-OPTIONS[,TARGETS]). The lock keeps
# a parallel make to one tree at a time; ninja uses every core by itself.
build_qemu = $(AM_V_at)$(SHELL) '$(qemu_scripts)/lay.sh' '$(qemu_dir)' $1 $2 && \
	QEMU_JOBS='$(QEMU_JOBS)' flock '$(qemu_dir)/lock' \
	$(SHELL) '$(qemu_scripts)/build.sh' '$(qemu_dir)' $1 \
	'$(or $4,$(QEMU_TARGETS))' --cc='$(QEMU_CC)' $3

.PHONY: qemu qemu-source qemu-stock qemu-portable qemu-tinsel qemu-debug
qemu: qemu-stock qemu-portable qemu-tinsel qemu-debug

qemu-source:
	$(if $(filter-out $(qemu_all_targets),$(QEMU_TARGETS)), \
		$(error QEMU_TARGETS may hold only: $(qemu_all_targets)))
	$(AM_V_at)$(SHELL) '$(qemu_scripts)/get-source.sh' '$(qemu_dir)' \
		'$(USER_QEMU_SOURCE)'

qemu-stock: qemu-source
	$(if $(USER_QEMU_STOCK), \
		$(AM_V_at)$(SHELL) '$(qemu_scripts)/use-stock.sh' '$(qemu_dir)' \
			'$(USER_QEMU_STOCK)' $(QEMU_TARGETS), \
		$(call build_qemu,stock))

qemu-portable: qemu-source $(call generated_stamps,portable)
	$(call build_qemu,portable,$(call qemu_frontends,portable))

# Unoptimized to build sooner.
qemu-debug: qemu-source $(call generated_stamps,debug)
	$(call build_qemu,debug,$(call qemu_frontends,debug), \
		--enable-debug-tcg -Doptimization=0)

qemu-tinsel: qemu-source $(call generated_stamps,portable)
	$(call build_qemu,tinsel,$(call qemu_frontends,portable))

# Two AArch64 emulators for the long tests, unoptimized to build sooner.
.PHONY: qemu-system qemu-tci
qemu_a64_alone = aarch64:a64:qemu/generated/shipped/a64

qemu-system: qemu-source qemu/generated/shipped/a64.stamp
	$(call build_qemu,system,$(qemu_a64_alone),-Doptimization=0 \
		--target-list=aarch64-softmmu --without-default-devices \
		--with-devices-aarch64=minimal --enable-fdt=system \
		--enable-debug-tcg,system-aarch64)

qemu-tci: qemu-source qemu/generated/shipped/a64.stamp
	$(call build_qemu,tci,$(qemu_a64_alone),-Doptimization=0 \
		--target-list=aarch64-linux-user --enable-tcg-interpreter,aarch64)
