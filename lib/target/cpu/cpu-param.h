/* The page size and address space of a generated target. */
#ifndef TINSEL_CPU_PARAM_H
#define TINSEL_CPU_PARAM_H

#include TARGET_TINSEL_SIZES
#ifdef CONFIG_LINUX_USER
#include TARGET_TINSEL_LINUX
#endif

#ifndef TINSEL_PAGE_BITS
#define TINSEL_PAGE_BITS 12
#endif
/* `tinsel test` needs small pages, so larger ones are chosen at the start. */
#if TINSEL_PAGE_BITS != 12 && defined(CONFIG_LINUX_USER)
#define TARGET_PAGE_BITS_VARY
#else
#define TARGET_PAGE_BITS TINSEL_PAGE_BITS
#endif

#ifdef TARGET_VIRT_ADDR_SPACE_BITS
/* It is that of the `linux_abi`. */
#elif TARGET_TINSEL_FLAT_BITS > 48
#define TARGET_VIRT_ADDR_SPACE_BITS 48
#else
#define TARGET_VIRT_ADDR_SPACE_BITS TARGET_TINSEL_FLAT_BITS
#endif

#endif
