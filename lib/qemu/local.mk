qemu_dir = $(abs_builddir)/qemu
