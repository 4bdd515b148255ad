# Emulators generated whole, each in a tree of its own; see doc/targets.md.
MODE = linux-user
target_emulator = $(if $(filter softmmu,$(MODE)),system-)$(NAME)
target_folder = qemu/generated/own/$(target_emulator)
taken_names = debug download generated helpers lock lto meson portable real small source stock \
taken_names = abis debug download generated helpers lock lto meson portable real source stock \
	system tci tinsel trees

.PHONY: qemu-target qemu-system-rv64
qemu-target: tinsel qemu-source
	$(if $(and $(NAME),$(DESCRIPTION)),,$(error set NAME and DESCRIPTION))
	$(if $(filter-out linux-user softmmu,$(MODE)),$(error MODE is linux-user or softmmu))
	$(if $(filter $(taken_names),$(target_emulator)), \
		$(error qemu/$(target_emulator) is taken: rename the isa))
	$(AM_V_GEN)./tinsel target '$(DESCRIPTION)' -o '$(target_folder)'
	@test -f '$(target_folder)/$(NAME)-$(MODE).mak' || { echo \
		'$(DESCRIPTION) does not describe an isa $(NAME) with an abi for $(MODE)' >&2; exit 1; }
	$(call build_qemu,$(target_emulator),'target:$(NAME):$(target_folder)', \
		--target-list='$(NAME)-$(MODE)' $(TARGET_OPTIONS),$(target_emulator))

qemu-system-rv64: qemu-source $(call generated_whole,rv64).stamp
	$(call build_qemu,system-rv64,$(call whole_frontends,rv64), \
		--target-list=rv64-softmmu -Doptimization=0 --enable-debug-tcg,system-rv64)
