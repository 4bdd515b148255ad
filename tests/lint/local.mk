TESTS += tests/lint/includes.test
TESTS += tests/lint/enums.test

# `make lint`. Every C file is either linked into a program of ours, compiled
# into QEMU, or a guest program, and clang-tidy sees each as its compiler does.
lint_find = $(shell cd $(srcdir) && find lang compiler lib tests -type f \( $1 \))
lint_c_files = $(call lint_find,-name '*.[ch]' -o -name '*.c.inc')
lint_scripts = bootstrap .ci/run doc/man.sh doc/editors/tinsel \
	$(call lint_find,-name '*.sh' -o -name '*.test')
lint_host_files = $(filter $(SOURCES) lang/% compiler/% tests/fuzz/%,$(filter %.c,$(lint_c_files)))
lint_guest_files = $(filter-out $(lint_host_files) lib/runtime/% \
	lib/target/% tests/tcg/%plugin.c \
	$(call lint_find,-name 'glue*'),$(filter %.c,$(lint_c_files)))
lint_inputs = $(srcdir)/.clang-tidy $(addprefix $(srcdir)/,$(filter %.h,$(lint_c_files)))

# A guest's path tells its architecture; one that names none is built for all.
lint_path_has = $(filter $2,$(subst /, ,$(subst -, ,$(basename $1))))
lint_guest_targets = $(or $(strip \
	$(if $(call lint_path_has,$1,o32),mipsel, \
	$(if $(call lint_path_has,$1,rvv),rvv, \
	$(if $(call lint_path_has,$1,target),riscv64, \
	$(if $(call lint_path_has,$1,hexagon hvx),hexagon, \
	$(if $(call lint_path_has,$1,aarch64 a64),aarch64, \
	$(if $(call lint_path_has,$1,a32 t32),arm, \
	$(if $(call lint_path_has,$1,arm neon),aarch64 arm)))))))),$(all_glued_targets))

lint_flags_mipsel = --target=mipsel-linux-gnu -fhosted -isystem /usr/mipsel-linux-gnu/include
lint_flags_riscv64 = -fhosted -isystem /usr/riscv64-linux-gnu/include

tidy = $(CLANG_TIDY) --quiet --config-file=$(srcdir)/.clang-tidy \
	--extra-arg=-fno-caret-diagnostics --extra-arg=-Wall --extra-arg=-Wextra \
	$(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=$(LINT_DEPTH))
# Paths that the analyzer explores in a function. Its own default is 225000.
LINT_DEPTH = 20000

.PHONY: lint lint-format lint-shell lint-host lint-guest lint-qemu lint-board format
lint: lint-format lint-shell lint-host lint-guest lint-qemu

format:
	$(AM_V_at)cd $(srcdir) && $(CLANG_FORMAT) -i $(lint_c_files)

lint-format:
	$(AM_V_at)cd $(srcdir) && $(CLANG_FORMAT) --dry-run --Werror $(lint_c_files)

lint-shell:
	$(AM_V_at)cd $(srcdir) && shellcheck --source-path=. $(lint_scripts)

lint-host: $(lint_host_files:%=lint/%.host)
lint/%.host: % $(lint_inputs) | $(generated_sources)
	@echo '  TIDY    ' $*
	$(AM_V_at)$(tidy) $< -- $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -std=gnu11
	$(AM_V_at)$(MKDIR_P) $(@D) && touch $@

lint-guest: $(lint_guest_files:%=lint/%.guest)
lint/%.guest: % $(lint_inputs)
	@echo '  TIDY    ' $*
	$(AM_V_at)$(foreach t,$(call lint_guest_targets,$*), \
		$(tidy) $< -- $(guest_flags_$t) -ffreestanding -I$(srcdir) \
		-I$(srcdir)/lib/frontends/$t $(lint_flags_$t) &&) \
		$(MKDIR_P) $(@D) && touch $@

lint_plugins = $(filter tests/tcg/%plugin.c,$(lint_c_files))
lint-guest: $(lint_plugins:%=lint/%.guest)
$(lint_plugins:%=lint/%.guest): lint/%.guest: % $(lint_inputs) | qemu-source
	$(AM_V_at)$(tidy) $< -- $(AM_CPPFLAGS) -isystem '$(qemu_dir)/source/include/plugins'
	$(AM_V_at)$(MKDIR_P) $(@D) && touch $@

lint-qemu: qemu-tinsel
	$(AM_V_at)$(SHELL) $(srcdir)/tests/lint/qemu.sh '$(qemu_dir)/trees/tinsel' \
		$(tidy)

# Not part of `make lint`, since only a system emulator compiles these two.
lint-board: qemu-system-rv64
	$(AM_V_at)LINT_FILES='tinsel/(board|system)\.c' \
		$(SHELL) $(srcdir)/tests/lint/qemu.sh '$(qemu_dir)/trees/system-rv64' $(tidy)
