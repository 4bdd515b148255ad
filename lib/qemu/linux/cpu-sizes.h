/* This follows the cpu-param.h of an ABI's own CPU, which has its page size. */
#if defined(TARGET_ALPHA) && !defined(TARGET_PAGE_BITS)
#define TARGET_PAGE_BITS 13
#endif
#undef TARGET_PAGE_BITS_VARY
