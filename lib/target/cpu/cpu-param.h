/* The page size and address space of a generated target. */
#ifndef TINSEL_CPU_PARAM_H
#define TINSEL_CPU_PARAM_H

#define TARGET_PAGE_BITS 12
#ifdef TARGET_TINSEL_64
#define TARGET_VIRT_ADDR_SPACE_BITS 48
#else
#define TARGET_VIRT_ADDR_SPACE_BITS 32
#endif

#endif
