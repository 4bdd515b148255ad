/* Which ELF files the emulator loads. */
#ifndef TINSEL_TARGET_ELF_H
#define TINSEL_TARGET_ELF_H

#define ELF_MACHINE TINSEL_ELF_MACHINE
#define HAVE_ELF_HWCAP 1
#define HAVE_ELF_PLATFORM 1
#define HAVE_ELF_BASE_PLATFORM 1

#ifdef TARGET_TINSEL_64
#define ELF_CLASS ELFCLASS64
#else
#define ELF_CLASS ELFCLASS32
#endif

#endif
