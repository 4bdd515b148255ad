/*
 * Floating point on the vector unit of an x86-64-v3 host. A routine computes
 * all lanes at once and proves for each that softfloat would give the same bits
 * and no new flag. The other lanes go to softfloat.
 */
#include "qemu/osdep.h"
#include "tinsel/float-call.h"

#ifdef __x86_64__

#include <float.h>
#include <immintrin.h>

#define TARGET_V3 __attribute__((target("avx2,fma,f16c")))
#define INLINE static inline QEMU_ALWAYS_INLINE TARGET_V3
#define ROUTINE static TARGET_V3 __attribute__((noinline))
#define VECTOR(type, count)                                                    \
    type __attribute__((vector_size(sizeof(type) * (count))))

/* A scale of at most this size is a normal power of two. */
#define SCALE_LIMIT 64

/*
 * Loads no more than the caller stored, since a wider load would wait for the
 * store to reach the cache.
 */
INLINE __m256i load_bytes(const void *from, unsigned bytes)
{
    if (unlikely(bytes > 16)) {
        return _mm256_loadu_si256(from);
    }
    return _mm256_zextsi128_si256(bytes > 8   ? _mm_loadu_si128(from)
                                  : bytes > 4 ? _mm_loadl_epi64(from)
                                  : bytes > 2
                                      ? _mm_cvtsi32_si128(ldl_he_p(from))
                                      : _mm_cvtsi32_si128(lduw_he_p(from)));
}

INLINE void store_bytes(void *to, unsigned bytes, __m256i value)
{
    if (unlikely(bytes > 16)) {
        _mm256_storeu_si256(to, value);
    } else {
        _mm_storeu_si128(to, _mm256_castsi256_si128(value));
    }
}

INLINE double least_normal(FloatFormat format)
{
    return format == FORMAT_HALF     ? 0x1p-14
           : format == FORMAT_DOUBLE ? DBL_MIN
                                     : FLT_MIN;
}

/*
 * What a routine is compiled for. One with a fixed count of lanes serves the
 * usual case alone: all are active, and is_usual() holds.
 */
typedef struct Variant {
    FloatOp op;
    FloatFormat result, source;
    unsigned lanes; /* 0 for any */
} Variant;

INLINE bool has_inexact(const float_status *status)
{
    return get_float_exception_flags(status) & float_flag_inexact;
}

/* Whether the rounding is to nearest and inexact is known, where they matter.
 */
INLINE bool is_usual(Variant v, uint32_t descriptor, const float_status *status)
{
    FloatDescriptor d = descriptor_unpack(descriptor);
    bool is_widening = v.op == FLOAT_CONVERT && !format_is_integer(v.source) &&
                       format_bits(v.result) >= format_bits(v.source);

    if (v.op == FLOAT_ROUND || format_is_integer(v.result)) {
        return has_inexact(status) ||
               (d.options & (OPTION_NO_EVENTS | OPTION_NO_INEXACT));
    }
    if (is_widening || v.op == FLOAT_INPUT ||
        (v.op >= FLOAT_MIN && v.op <= FLOAT_LESS_EQUAL)) {
        return true;
    }
    return has_inexact(status) && d.rounding == ROUND_AS_ENVIRONMENT &&
           get_float_rounding_mode(status) == float_round_nearest_even;
}

/* Half precision, bfloat16 and their integers are computed as singles. */
#define NAME(name) single_##name
#define NATIVE FORMAT_SINGLE
#define REAL float
#define SIGNED int32_t
#define UNSIGNED uint32_t
#define LANES 8
#define AVX(name) _mm256_##name##_ps

INLINE __m256 single_widen(FloatFormat format, __m256i bits)
{
    return format == FORMAT_HALF ? _mm256_cvtph_ps(_mm256_castsi256_si128(bits))
           : format == FORMAT_BFLOAT
               ? (__m256)_mm256_slli_epi32(
                     _mm256_cvtepu16_epi32(_mm256_castsi256_si128(bits)), 16)
               : (__m256)bits;
}

INLINE __m256i single_widen_integers(FloatFormat format, __m256i bits)
{
    __m128i low = _mm256_castsi256_si128(bits);

    return format == FORMAT_S16   ? _mm256_cvtepi16_epi32(low)
           : format == FORMAT_U16 ? _mm256_cvtepu16_epi32(low)
                                  : bits;
}

INLINE __m256i single_narrow_integers(FloatFormat format, __m256i x)
{
    if (format_bits(format) == 32) {
        return x;
    }
    x &= _mm256_set1_epi32(UINT16_MAX);
    return _mm256_zextsi128_si256(_mm_packus_epi32(
        _mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
}

/* Rounds to nearest. */
INLINE __m256i single_narrow(FloatFormat format, __m256 x)
{
    VECTOR(uint32_t, 8) bits = (VECTOR(uint32_t, 8))x;

    if (format == FORMAT_HALF) {
        return _mm256_zextsi128_si256(
            _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
    }
    if (format == FORMAT_BFLOAT) {
        bits = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
    return single_narrow_integers(format, (__m256i)bits);
}

#include "tinsel/float-host.c.inc"

/* So are singles as doubles, when one is converted to the other. */
#define NAME(name) double_##name
#define NATIVE FORMAT_DOUBLE
#define REAL double
#define SIGNED int64_t
#define UNSIGNED uint64_t
#define LANES 4
#define AVX(name) _mm256_##name##_pd

INLINE __m256d double_widen(FloatFormat format, __m256i bits)
{
    return format == FORMAT_SINGLE
               ? _mm256_cvtps_pd((__m128)_mm256_castsi256_si128(bits))
               : (__m256d)bits;
}

INLINE __m256i double_widen_integers(FloatFormat format, __m256i bits)
{
    return format == FORMAT_S32
               ? _mm256_cvtepi32_epi64(_mm256_castsi256_si128(bits))
               : bits;
}

INLINE __m256i double_narrow_integers(FloatFormat format G_GNUC_UNUSED,
                                      __m256i x)
{
    return x;
}

INLINE __m256i double_narrow(FloatFormat format, __m256d x)
{
    return format == FORMAT_SINGLE
               ? _mm256_zextsi128_si256((__m128i)_mm256_cvtpd_ps(x))
               : (__m256i)x;
}

#include "tinsel/float-host.c.inc"

/* The routines: X(operation, result, source, computed as). */
/* clang-format off */
#define ARITHMETIC(X, F, as)                                                   \
    X(ADD, F, F, as)        X(SUBTRACT, F, F, as)   X(MULTIPLY, F, F, as)      \
    X(DIVIDE, F, F, as)     X(FMA, F, F, as)        X(SQRT, F, F, as)          \
    X(MIN, F, F, as)        X(MAX, F, F, as)        X(MIN_NUMBER, F, F, as)    \
    X(MAX_NUMBER, F, F, as) X(EQUAL, F, F, as)      X(LESS, F, F, as)          \
    X(LESS_EQUAL, F, F, as) X(CONVERT, F, F, as)    X(ROUND, F, F, as)         \
    X(INPUT, F, F, as)
#define BOTH_WAYS(X, F, G, as) X(CONVERT, F, G, as) X(CONVERT, G, F, as)
#define ROUTINES(X)                                                            \
    ARITHMETIC(X, HALF, single)                                                \
    ARITHMETIC(X, SINGLE, single)                                              \
    ARITHMETIC(X, DOUBLE, double)                                              \
    BOTH_WAYS(X, HALF, S16, single)    BOTH_WAYS(X, HALF, U16, single)         \
    BOTH_WAYS(X, SINGLE, S32, single)  BOTH_WAYS(X, SINGLE, U32, single)       \
    BOTH_WAYS(X, DOUBLE, S64, double)  BOTH_WAYS(X, DOUBLE, U64, double)       \
    BOTH_WAYS(X, SINGLE, HALF, single) BOTH_WAYS(X, SINGLE, BFLOAT, single)    \
    BOTH_WAYS(X, DOUBLE, SINGLE, double)
/* clang-format on */

/* How many lanes of the wider format fill some bits. */
static inline unsigned lanes_in(unsigned bits, FloatFormat a, FloatFormat b)
{
    return bits / MAX(format_bits(a), format_bits(b));
}

#define DEFINE_USUAL(name, suffix, op, to, from, as, lanes)                    \
    ROUTINE void name##suffix(FLOAT_PARAMETERS, int64_t active)                \
    {                                                                          \
        Variant variant = { op, to, from, lanes };                             \
                                                                               \
        if (likely(is_usual(variant, shape, at_first(state, places)))) {       \
            as##_run(variant, state, places, ab, cd, shape, active);           \
        } else {                                                               \
            name(state, places, ab, cd, shape, active);                        \
        }                                                                      \
    }

#define DEFINE_NAMED(name, op, to, from, as)                                   \
    ROUTINE void name(FLOAT_PARAMETERS, int64_t active)                        \
    {                                                                          \
        as##_run((Variant){ op, to, from, 0 }, state, places, ab, cd, shape,   \
                 active);                                                      \
    }                                                                          \
    DEFINE_USUAL(name, _1, op, to, from, as, 1)                                \
    DEFINE_USUAL(name, _64, op, to, from, as, lanes_in(64, to, from))          \
    DEFINE_USUAL(name, _128, op, to, from, as, lanes_in(128, to, from))

#define DEFINE_ROUTINES(op, to, from, as)                                      \
    DEFINE_NAMED(tinsel_float_##op##_##to##_##from, FLOAT_##op, FORMAT_##to,   \
                 FORMAT_##from, as)

ROUTINES(DEFINE_ROUTINES)

typedef struct Routines {
    Variant widest;
    TCGHelperInfo any, one_lane, bits64, bits128;
} Routines;

#define LIST_ROUTINES(op, to, from, as)                                        \
    { { FLOAT_##op, FORMAT_##to, FORMAT_##from, as##_lanes },                  \
      FLOAT_ROUTINE_INFO(tinsel_float_##op##_##to##_##from),                   \
      FLOAT_ROUTINE_INFO(tinsel_float_##op##_##to##_##from##_1),               \
      FLOAT_ROUTINE_INFO(tinsel_float_##op##_##to##_##from##_64),              \
      FLOAT_ROUTINE_INFO(tinsel_float_##op##_##to##_##from##_128) },

static Routines routines[] = { ROUTINES(LIST_ROUTINES) };

TCGHelperInfo *tinsel_float_host_routine(FloatDescriptor d, unsigned lanes,
                                         bool is_masked)
{
    /* Every processor with AVX2 and FMA has F16C. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        return NULL;
    }
    for (Routines *r = routines; r < routines + ARRAY_SIZE(routines); r++) {
        if (r->widest.op == d.op && r->widest.result == d.result &&
            r->widest.source == d.source && lanes <= r->widest.lanes) {
            return is_masked                                    ? &r->any
                   : lanes == 1                                 ? &r->one_lane
                   : lanes == lanes_in(64, d.result, d.source)  ? &r->bits64
                   : lanes == lanes_in(128, d.result, d.source) ? &r->bits128
                                                                : &r->any;
        }
    }
    return NULL;
}

#else

TCGHelperInfo *tinsel_float_host_routine(FloatDescriptor d G_GNUC_UNUSED,
                                         unsigned lanes G_GNUC_UNUSED,
                                         bool is_masked G_GNUC_UNUSED)
{
    return NULL;
}

#endif
