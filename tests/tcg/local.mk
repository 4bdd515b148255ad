TESTS += tests/tcg/host-state.test tests/tcg/native.test
LONG_TESTS += tests/tcg/lto-long.test tests/tcg/system-long.test tests/tcg/tci-long.test
LONG_TESTS += tests/tcg/no-control-flow-long.test
LONG_TESTS += tests/tcg/arm64-host-long.test

# The portable tree for an arm64 host. It is unoptimized, to build sooner.
arm64_pkg_config = qemu/arm64-libraries/pkg-config
$(arm64_pkg_config):
	$(AM_V_at)$(SHELL) $(srcdir)/tests/tcg/get-arm64-libraries.sh $(@D)

.PHONY: qemu-arm64-portable
qemu-arm64-portable: export PKG_CONFIG = $(abs_builddir)/$(arm64_pkg_config)
qemu-arm64-portable: qemu-source $(arm64_pkg_config) \
		$(call generated_stamps,portable) $(whole_stamps)
	$(call build_tree,arm64-portable,portable,$(debug_options) \
		--cross-prefix=aarch64-linux-gnu- --cc='$(CCACHE) aarch64-linux-gnu-gcc' \
		--disable-plugins --disable-hexagon-idef-parser)
