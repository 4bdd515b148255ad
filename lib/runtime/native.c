/* Whether this host runs native fragments. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "tinsel/native.h"

#ifdef CONFIG_TINSEL_TCG
#include "qemu/cpuid.h"

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* Those of x86-64-v3, AES and PCLMUL. */
static bool host_has_instructions(void)
{
    const unsigned sse_and_avx_state = 6;
    unsigned a, b, c, d;

    return __get_cpuid(1, &a, &b, &c, &d) &&
           has_all(c, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 |
                          bit_POPCNT | bit_FMA | bit_MOVBE | bit_OSXSAVE |
                          bit_AVX | bit_F16C | bit_AES | bit_PCLMUL) &&
           has_all(xgetbv_low(0), sse_and_avx_state) &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           has_all(b, bit_BMI | bit_AVX2 | bit_BMI2) &&
           __get_cpuid(0x80000001, &a, &b, &c, &d) && has_all(c, bit_LZCNT);
}

bool tinsel_host_is_native(void)
{
    enum {
        NO = 1,
        YES
    };
    static gsize answer;

    if (g_once_init_enter(&answer)) {
        bool is_native = g_strcmp0(g_getenv("TINSEL_FRAGMENTS"), "0") &&
                         tinsel_chunk_type(32) == TCG_TYPE_V256 &&
                         host_has_instructions();

        g_once_init_leave(&answer, is_native ? YES : NO);
    }
    return answer == YES;
}
#else
bool tinsel_host_is_native(void)
{
    return false;
}
#endif
