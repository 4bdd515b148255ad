/* Whether this host runs the code that LLVM compiled for it. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "tinsel/native.h"

#ifdef TINSEL_HOST_IS_X86_ELF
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

#else
#define host_has_instructions() false
#endif

typedef enum HostCode {
    HOST_CODE_NONE = 1,
    HOST_CODE_CALLED,
    HOST_CODE_ALL,
} HostCode;

static HostCode host_code(void)
{
    static gsize answer;

    if (g_once_init_enter(&answer)) {
        g_once_init_leave(
            &answer,
            tinsel_chunk_type(32) != TCG_TYPE_V256 || !host_has_instructions()
                ? HOST_CODE_NONE
            : g_strcmp0(g_getenv("TINSEL_FRAGMENTS"), "0") ? HOST_CODE_ALL
                                                           : HOST_CODE_CALLED);
    }
    return answer;
}

bool tinsel_host_runs_routines(void)
{
    return host_code() != HOST_CODE_NONE;
}

bool tinsel_host_is_native(void)
{
#ifdef CONFIG_TINSEL_TCG
    return host_code() == HOST_CODE_ALL;
#else
    return false;
#endif
}
