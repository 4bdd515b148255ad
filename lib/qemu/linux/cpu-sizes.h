/* This follows the cpu-param.h of an ABI's own CPU, and takes its page size. */
#if !defined(TINSEL_PAGE_BITS) &&                                              \
    ((defined(TARGET_PAGE_BITS) && TARGET_PAGE_BITS == 13) ||                  \
     defined(TARGET_ALPHA))
#define TINSEL_PAGE_BITS 13
#endif
#undef TARGET_PAGE_BITS
#undef TARGET_PAGE_BITS_VARY
