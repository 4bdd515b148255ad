#include "cpu-param.h"

#ifdef TINSEL_LINUX_ABI
#include_next "target_mman.h"
#else
#if TARGET_TINSEL_PC_BITS < 32
/* A small machine's program and named memories have the lower half. */
#define TASK_UNMAPPED_BASE (1ULL << (TARGET_VIRT_ADDR_SPACE_BITS - 1))
#define ELF_ET_DYN_BASE (1ULL << (TARGET_TINSEL_PC_BITS - 3))
#else
/* Mappings start a sixth of the way up, and relocatable programs a third. */
#define TASK_UNMAPPED_BASE                                                     \
    TARGET_PAGE_ALIGN((1ULL << TARGET_VIRT_ADDR_SPACE_BITS) / 6)
#define ELF_ET_DYN_BASE (2 * TASK_UNMAPPED_BASE)
#endif

#include "../generic/target_mman.h"
#endif
