include lib/qemu/local.mk
