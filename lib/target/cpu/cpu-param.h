/* The page size and address space of a generated target. */
#ifndef TINSEL_CPU_PARAM_H
#define TINSEL_CPU_PARAM_H

#include TARGET_TINSEL_SIZES
#ifdef CONFIG_LINUX_USER
#include TARGET_TINSEL_LINUX
#endif

#ifdef TINSEL_PAGE_BITS
#undef TARGET_PAGE_BITS
#define TARGET_PAGE_BITS TINSEL_PAGE_BITS
#elif !defined(TARGET_PAGE_BITS)
#define TARGET_PAGE_BITS 12
#endif

#ifdef TARGET_VIRT_ADDR_SPACE_BITS
/* It is that of the `linux_abi`. */
#elif TARGET_TINSEL_FLAT_BITS > 48
#define TARGET_VIRT_ADDR_SPACE_BITS 48
#else
#define TARGET_VIRT_ADDR_SPACE_BITS TARGET_TINSEL_FLAT_BITS
#endif

#endif
