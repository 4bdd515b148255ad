# Emulators generated whole, each in a tree of its own; see doc/targets.md.
MODE = linux-user
emulator_of = $(if $(filter softmmu,$2),system-)$1

# $(call build_target,NAME,DESCRIPTION,MODE)
define build_target
$(AM_V_GEN)./tinsel target '$2' -o 'qemu/generated/targets/$1'
@test -f 'qemu/generated/targets/$1/$1-$3.mak' || { echo \
	'$2 does not describe an isa $1 with an abi for $3' >&2; exit 1; }
$(call build_qemu,$(call emulator_of,$1,$3),'target:$1:qemu/generated/targets/$1', \
	--target-list='$1-$3' $(TARGET_OPTIONS),$(call emulator_of,$1,$3))
endef

.PHONY: qemu-target qemu-rv64 qemu-system-rv64 qemu-stock-riscv64
qemu-target: tinsel qemu-source
	$(if $(and $(NAME),$(DESCRIPTION)),,$(error set NAME and DESCRIPTION))
	$(call build_target,$(NAME),$(DESCRIPTION),$(MODE))

qemu-rv64: tinsel qemu-source
	$(call build_target,rv64,$(srcdir)/isa/riscv/rv64gc.isa,$(MODE))

qemu-system-rv64: tinsel qemu-source
	$(call build_target,rv64,$(srcdir)/isa/riscv/rv64gc.isa,softmmu)

qemu-stock-riscv64: qemu-source
	$(call build_qemu,stock-riscv64,,--target-list=riscv64-linux-user,riscv64)
