/*
 * This follows an ABI's structures and constants. It turns off the code in
 * linux-user/ that would reach into QEMU's own CPU for that ABI.
 */
#ifndef TINSEL_CPU_CODE_H
#define TINSEL_CPU_CODE_H

/* Arm's ABI is always the EABI. */
#if defined(TARGET_ARM) && !defined(TARGET_AARCH64)
#define target_stat64 target_eabi_stat64
#define TINSEL_ALIGNS_PAIRS
#endif

#undef TARGET_AARCH64
#undef TARGET_ALPHA
#undef TARGET_ARM
#undef TARGET_I386
#undef TARGET_RISCV
#undef TARGET_X86_64

#undef TARGET_NR_arch_prctl
#undef TARGET_NR_sysmips

#define get_ppc64_abi(image) ((image)->elf_flags & 3)
#define xtensa_set_abi_call0()

#endif
