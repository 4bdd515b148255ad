/* Instructions on lanes of singles or doubles, and the checks of a guard. */
#ifndef TINSEL_FLOAT_BUILDER_H
#define TINSEL_FLOAT_BUILDER_H

#include "tinsel/float-assembler.h"
#include "tinsel/float-descriptor.h"

enum {
    /* With PREFIX_66 these are for doubles. */
    MOVAPS = MAP_0F | 0x28,
    MOVMSKPS = MAP_0F | 0x50,
    SQRTPS = MAP_0F | 0x51,
    ADDPS = MAP_0F | 0x58,
    MULPS = MAP_0F | 0x59,
    CVTPS2PD = MAP_0F | 0x5a,
    SUBPS = MAP_0F | 0x5c,
    MINPS = MAP_0F | 0x5d,
    DIVPS = MAP_0F | 0x5e,
    MAXPS = MAP_0F | 0x5f,
    CMPPS = MAP_0F | 0xc2,

    CVTDQ2PS = MAP_0F | 0x5b,
    CVTTPS2DQ = MAP_0F | PREFIX_F3 | 0x5b,
    PCMPGTD = MAP_0F | PREFIX_66 | 0x66,
    PACKSSDW = MAP_0F | PREFIX_66 | 0x6b,
    PSHIFTD = MAP_0F | PREFIX_66 | 0x72,
    PSHIFTQ = MAP_0F | PREFIX_66 | 0x73,
    PCMPEQD = MAP_0F | PREFIX_66 | 0x76,
    PADDQ = MAP_0F | PREFIX_66 | 0xd4,
    PMOVMSKB = MAP_0F | PREFIX_66 | 0xd7,
    PAND = MAP_0F | PREFIX_66 | 0xdb,
    PANDN = MAP_0F | PREFIX_66 | 0xdf,
    POR = MAP_0F | PREFIX_66 | 0xeb,
    PXOR = MAP_0F | PREFIX_66 | 0xef,
    PADDD = MAP_0F | PREFIX_66 | 0xfe,
    CVTPH2PS = MAP_0F38 | PREFIX_66 | 0x13,
    PMOVSXWD = MAP_0F38 | PREFIX_66 | 0x23,
    PACKUSDW = MAP_0F38 | PREFIX_66 | 0x2b,
    PMOVZXWD = MAP_0F38 | PREFIX_66 | 0x33,
    PCMPGTQ = MAP_0F38 | PREFIX_66 | 0x37,
    PMINSD = MAP_0F38 | PREFIX_66 | 0x39,
    FMADD231PS = MAP_0F38 | PREFIX_66 | 0xb8, /* for doubles with VEX_W */
    FMSUB231PS = MAP_0F38 | PREFIX_66 | 0xba,
    ROUNDPS = MAP_0F3A | PREFIX_66 | 0x08,
    ROUNDPD = MAP_0F3A | PREFIX_66 | 0x09,
    CVTPS2PH = MAP_0F3A | PREFIX_66 | 0x1d,
    EXTRACTI128 = MAP_0F3A | PREFIX_66 | 0x39,
};

enum {
    IS_EQUAL = 0,
    IS_LESS = 1,
    IS_LESS_OR_EQUAL = 2,
    IS_UNORDERED = 3,
    IS_UNEQUAL = 4,
};

enum {
    SHIFT_RIGHT = 2,
    SHIFT_ARITHMETIC = 4,
    SHIFT_LEFT = 6,
};

enum {
    EAX,
    ECX,
};

typedef struct Builder {
    Assembly *a;
    FloatDescriptor d;
    FloatFormat native; /* single or double */
    double small;       /* what every nonzero number checked must exceed */
    /* A lane is right while this exceeds good_above(), as signed dwords. */
    Xmm least;
    bool has_checks, needs_nearest, needs_inexact;
} Builder;

static inline bool is_double(const Builder *b)
{
    return b->native == FORMAT_DOUBLE;
}

static inline uint64_t bits_of(const Builder *b, double number)
{
    union {
        double as_double;
        float as_float;
        uint64_t bits;
    } u = { .bits = 0 };

    if (is_double(b)) {
        u.as_double = number;
    } else {
        u.as_float = (float)number;
    }
    return u.bits;
}

static inline Xmm integer(Builder *b, uint64_t lane)
{
    return new_constant(b->a,
                        is_double(b) ? lane : (uint32_t)lane * 0x100000001);
}

static inline Xmm real(Builder *b, double number)
{
    return integer(b, bits_of(b, number));
}

static inline Xmm fresh(Builder *b)
{
    Xmm x = new_register(b->a);

    b->a->inlined.clobbers |= 1U << (TINSEL_XMM0 + x);
    return x;
}

/* These give their result's register. One with a single source has `x` 0. */
static inline Xmm put(Builder *b, unsigned opcode, Xmm to, Xmm x, Xmm y)
{
    put_vex(b->a, opcode, to, x, y, NO_IMMEDIATE);
    return to;
}

static inline Xmm put_real(Builder *b, unsigned opcode, Xmm to, Xmm x, Xmm y)
{
    return put(b, opcode | (is_double(b) ? PREFIX_66 : 0), to, x, y);
}

static inline Xmm put_sum(Builder *b, Xmm to, Xmm x, Xmm y)
{
    return put(b, is_double(b) ? PADDQ : PADDD, to, x, y);
}

static inline Xmm put_shift(Builder *b, int kind, Xmm to, Xmm x, unsigned count)
{
    put_vex(b->a, is_double(b) ? PSHIFTQ : PSHIFTD, kind, to, x, (int)count);
    return to;
}

static inline Xmm put_compare(Builder *b, int predicate, Xmm to, Xmm x, Xmm y)
{
    put_vex(b->a, CMPPS | (is_double(b) ? PREFIX_66 : 0), to, x, y, predicate);
    return to;
}

static inline Xmm put_fused(Builder *b, unsigned opcode, Xmm to, Xmm x, Xmm y,
                            Xmm z)
{
    put(b, MOVAPS, to, 0, z);
    return put(b, opcode | (is_double(b) ? VEX_W : 0), to, x, y);
}

/* Packs dwords into words. */
static inline Xmm put_pack(Builder *b, unsigned opcode, Xmm x)
{
    if (b->a->inlined.is_256) {
        put_vex(b->a, EXTRACTI128, x, 0, XMM_SCRATCH, 1);
    }
    return put(b, opcode | VEX_128, x, x,
               b->a->inlined.is_256 ? XMM_SCRATCH : x);
}

static inline uint64_t good_above(const Builder *b)
{
    return format_sign(b->native) + 2 * bits_of(b, b->small) - 1;
}

/* Where a check leaves its value for end_check(). */
static inline Xmm begin_check(Builder *b)
{
    if (b->has_checks) {
        return XMM_SCRATCH;
    }
    b->has_checks = true;
    b->least = fresh(b);
    return b->least;
}

static inline void end_check(Builder *b, Xmm value)
{
    if (value != b->least) {
        put(b, PMINSD, b->least, b->least, value);
    }
}

/* Doubling drops the sign, and the sum moves zero from the bottom to the top.
 */
static inline void refuse_small(Builder *b, Xmm x)
{
    Xmm t = put_sum(b, begin_check(b), x, x);

    end_check(b, put_sum(b, t, t, integer(b, format_sign(b->native) - 1)));
}

/* NaNs too. */
static inline void refuse_large(Builder *b, Xmm x, double limit)
{
    uint64_t all = format_sign(b->native) - 1;
    uint64_t offset = good_above(b) - all + bits_of(b, limit);
    Xmm t = put(b, PANDN, begin_check(b), x, integer(b, all));

    /* Or else the sum would wrap. */
    g_assert(all - bits_of(b, limit) < 2 * bits_of(b, b->small));
    end_check(b, put_sum(b, t, t, integer(b, offset)));
}

/* The lanes that are set in the scratch register. */
static inline void refuse_marked(Builder *b)
{
    Xmm t = begin_check(b);

    put_vex(b->a, PSHIFTD, SHIFT_LEFT, t, XMM_SCRATCH, 31);
    end_check(b, t);
}

static inline void refuse_if(Builder *b, int predicate, Xmm x, Xmm y)
{
    put_compare(b, predicate, XMM_SCRATCH, x, y);
    refuse_marked(b);
}

#endif
