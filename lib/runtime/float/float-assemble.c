/*
 * The code of a guarded floating-point operation. It is right, and raises no
 * new flag, if the environment rounds to nearest and has recorded an inexact
 * result, no input is small without being zero, and the result is finite.
 * "Small" is chosen for each operation so that its result cannot be tiny.
 */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "fpu/softfloat.h"
#include "tinsel/float-builder.h"
#include "tinsel/float-guarded.h"

#include <math.h>

static bool is_to_odd(const FloatDescriptor *d)
{
    return d->rounding == ROUND_ODD || d->rounding == ROUND_ODD_TO_INFINITY;
}

static int least_exponent(FloatFormat format)
{
    return format == FORMAT_HALF ? -14 : format == FORMAT_DOUBLE ? -1022 : -126;
}

static double least_allowed(const Builder *b)
{
    int least = least_exponent(b->native);
    int fraction = (int)format_fraction_bits(b->native);
    FloatOp op = b->d.op;
    int exponent = least;

    if (op == FLOAT_MULTIPLY && is_to_odd(&b->d)) {
        exponent = (least + fraction) / 2; /* so no error rounds to zero */
    } else if (op == FLOAT_MULTIPLY || op == FLOAT_DIVIDE || op == FLOAT_FMA ||
               format_is_integer(b->d.result) || b->d.options & OPTION_SCALED) {
        exponent = least / 2;
    } else if (op == FLOAT_ADD || op == FLOAT_SUBTRACT) {
        exponent = least + fraction;
    }
    if (!format_is_integer(b->d.source)) {
        exponent = MAX(exponent, least_exponent(b->d.source));
    }
    if (!format_is_integer(b->d.result)) {
        exponent = MAX(exponent, least_exponent(b->d.result));
    }
    return ldexp(1, exponent);
}

static Xmm input(Builder *b, unsigned index)
{
    Xmm x = b->a->inlined.inputs[index] - TINSEL_XMM0;

    if (b->d.source != b->native) {
        x = put(b, is_double(b) ? CVTPS2PD : CVTPH2PS, fresh(b), 0, x);
    }
    refuse_small(b, x);
    return x;
}

/* By at most 64 binades, which takes no checked number to zero. */
static Xmm scaled(Builder *b, unsigned index, Xmm x)
{
    Xmm scale = b->a->inlined.inputs[index] - TINSEL_XMM0;
    Xmm t;

    if (!(b->d.options & OPTION_SCALED)) {
        return x;
    }
    t = fresh(b);
    if (format_bits(b->d.result) == 16) {
        scale = put(b, PMOVSXWD, t, 0, scale);
    }
    put_sum(b, XMM_SCRATCH, scale, integer(b, 64));
    put_shift(b, SHIFT_RIGHT, XMM_SCRATCH, XMM_SCRATCH, 7);
    put(b, is_double(b) ? PCMPGTQ : PCMPGTD, XMM_SCRATCH, XMM_SCRATCH,
        integer(b, 0));
    refuse_marked(b);
    put_shift(b, SHIFT_LEFT, t, scale, format_fraction_bits(b->native));
    return put_real(b, MULPS, t, x, put_sum(b, t, t, real(b, 1)));
}

/* To nearest. It may return `x` itself. */
static Xmm narrowed(Builder *b, Xmm x)
{
    Xmm to = b->d.result == b->native ? x : fresh(b);

    if (b->d.result == FORMAT_HALF) {
        put_vex(b->a, CVTPS2PH, x, 0, to, 0);
    } else if (b->d.result == FORMAT_BFLOAT) {
        put(b, PAND, to, put_shift(b, SHIFT_RIGHT, to, x, 16), integer(b, 1));
        put_sum(b, to, put_sum(b, to, to, integer(b, 0x7fff)), x);
        put_pack(b, PACKUSDW, put_shift(b, SHIFT_RIGHT, to, to, 16));
    } else if (b->d.result != b->native) {
        put_real(b, CVTPS2PD, to, 0, x);
    }
    return to;
}

static Xmm output(Builder *b, Xmm x)
{
    FloatFormat format = b->d.result;
    bool is_unscaled_input =
        b->d.op == FLOAT_CONVERT && !format_is_integer(b->d.source);

    if ((format != b->native && !is_unscaled_input) ||
        b->d.options & OPTION_SCALED) {
        refuse_small(b, x);
    }
    refuse_large(b, x,
                 format == b->native     ? INFINITY
                 : format == FORMAT_HALF ? 65520
                                         : 0x1p127);
    return narrowed(b, x);
}

static void note_rounding(Builder *b)
{
    b->needs_nearest = b->d.rounding == ROUND_AS_ENVIRONMENT;
    b->needs_inexact = !(b->d.options & (OPTION_NO_EVENTS | OPTION_NO_INEXACT));
}

static Xmm integral(Builder *b, Xmm x)
{
    static const int modes[] = {
        [ROUND_NEAREST] = 8, [ROUND_DOWN] = 9,  [ROUND_UP] = 10,
        [ROUND_ZERO] = 11,   [ROUND_AWAY] = 11, [ROUND_AS_ENVIRONMENT] = 8,
    };
    Xmm to = fresh(b);

    note_rounding(b);
    if (b->d.rounding == ROUND_AWAY) {
        put(b, PAND, to, x, real(b, -0.0));
        put(b, POR, to, to, integer(b, bits_of(b, 0.5) - 1));
        x = put_real(b, ADDPS, to, to, x);
    }
    put_vex(b->a, is_double(b) ? ROUNDPD : ROUNDPS, to, 0, x,
            modes[b->d.rounding]);
    return to;
}

static Xmm to_integer(Builder *b, Xmm x)
{
    const double magic = 0x3p51; /* added to an integer, it ends in its bits */
    FloatFormat format = b->d.result;
    bool is_signed = format_is_signed_integer(format);
    Xmm r = integral(b, x);

    refuse_large(b, r,
                 is_double(b)                ? 0x1p51
                 : format_bits(format) == 32 ? 0x1p31
                 : is_signed                 ? 0x1p15
                                             : 0x1p16);
    if (!is_signed) {
        refuse_if(b, IS_LESS, r, real(b, 0));
    }
    if (is_double(b)) {
        put_real(b, ADDPS, r, r, real(b, magic));
        return put_sum(b, r, r, integer(b, -bits_of(b, magic)));
    }
    put(b, CVTTPS2DQ, r, 0, r);
    return format_bits(format) == 32
               ? r
               : put_pack(b, is_signed ? PACKSSDW : PACKUSDW, r);
}

/*
 * With no instruction for it, each half of the integer becomes the fraction of
 * a number, and only the sum of the two is rounded.
 */
static Xmm from_integer(Builder *b)
{
    FloatFormat format = b->d.source;
    bool is_signed = format_is_signed_integer(format);
    unsigned half = format_bits(b->native) / 2;
    double low = ldexp(1, (int)format_fraction_bits(b->native));
    double high = ldexp(low, (int)half);
    double bias = is_signed ? ldexp(1, 2 * (int)half - 1) : 0;
    Xmm n = b->a->inlined.inputs[0] - TINSEL_XMM0;
    Xmm x = fresh(b);

    if (format_bits(format) == 16) {
        return put(b, CVTDQ2PS, x, 0,
                   put(b, is_signed ? PMOVSXWD : PMOVZXWD, x, 0, n));
    }
    if (format == FORMAT_S32) {
        return put(b, CVTDQ2PS, x, 0, n);
    }
    put(b, PXOR, x, put_shift(b, SHIFT_RIGHT, x, n, half),
        real(b, high + bias));
    put_real(b, SUBPS, x, x, real(b, high + bias + low));
    put(b, PAND, XMM_SCRATCH, n, integer(b, MAKE_64BIT_MASK(0, half)));
    return put_real(b, ADDPS, x, x,
                    put(b, POR, XMM_SCRATCH, XMM_SCRATCH, real(b, low)));
}

static Xmm convert(Builder *b)
{
    bool is_from_integer = format_is_integer(b->d.source);
    Xmm x = scaled(b, 1, is_from_integer ? from_integer(b) : input(b, 0));

    if (format_is_integer(b->d.result)) {
        return to_integer(b, x);
    }
    if (is_to_odd(&b->d)) {
        /* Of a double: gathers the bits that a single lacks into its last. */
        const uint64_t lost = MAKE_64BIT_MASK(0, 29);
        Xmm t = put(b, PAND, fresh(b), x, integer(b, lost));

        put(b, POR, t, put_sum(b, t, t, integer(b, lost)), x);
        x = put(b, PAND, t, t, integer(b, ~lost));
    }
    if (is_from_integer ||
        format_bits(b->d.result) < format_bits(b->d.source)) {
        note_rounding(b);
    }
    return is_from_integer && b->d.result == b->native ? x : output(b, x);
}

/* Of singles: moves an even sum one step towards the exact one. */
static void make_odd(Builder *b, Xmm sum, Xmm x, Xmm y)
{
    Xmm error = put_real(b, SUBPS, fresh(b), sum, x);
    Xmm t = XMM_SCRATCH;

    put_real(b, SUBPS, t, x, put_real(b, SUBPS, t, sum, error));
    put_real(b, ADDPS, error, t, put_real(b, SUBPS, error, y, error));
    refuse_large(b, error, INFINITY);
    refuse_large(b, sum, INFINITY);

    /* Truncating first leaves only the lowest bit to set. */
    put_shift(b, SHIFT_ARITHMETIC, t, put(b, PXOR, t, error, sum), 31);
    put_compare(b, IS_UNEQUAL, error, error, real(b, 0));
    put_sum(b, sum, sum, put(b, PAND, t, t, error));
    put(b, POR, sum, sum, put_shift(b, SHIFT_RIGHT, error, error, 31));
}

static Xmm fused_multiply_add(Builder *b, Xmm x, Xmm y)
{
    Xmm z = input(b, 2);
    Xmm r = put_fused(b, FMADD231PS, fresh(b), x, y, z);

    if (b->d.result == FORMAT_HALF) {
        /* Rounding twice goes wrong only by way of a tie. */
        put(b, PAND, XMM_SCRATCH, r, integer(b, 0x1fff));
        put(b, PCMPEQD, XMM_SCRATCH, XMM_SCRATCH, integer(b, 0x1000));
        refuse_marked(b);
    }
    if (b->d.options & OPTION_SCALED) {
        refuse_small(b, r);
    }
    return scaled(b, 3, r);
}

static Xmm arithmetic(Builder *b, Xmm x, Xmm y)
{
    static const unsigned opcodes[] = { [FLOAT_ADD] = ADDPS,
                                        [FLOAT_SUBTRACT] = SUBPS,
                                        [FLOAT_MULTIPLY] = MULPS,
                                        [FLOAT_DIVIDE] = DIVPS };
    FloatOp op = b->d.op;
    Xmm r = op == FLOAT_FMA ? fused_multiply_add(b, x, y)
                            : put_real(b, opcodes[op], fresh(b), x, y);

    note_rounding(b);
    if (op == FLOAT_DIVIDE) {
        refuse_large(b, y, ldexp(1, -least_exponent(b->native) / 2));
    } else if (is_to_odd(&b->d) && op == FLOAT_ADD) {
        make_odd(b, r, x, y);
        return r;
    } else if (is_to_odd(&b->d)) {
        refuse_if(b, IS_UNEQUAL, put_fused(b, FMSUB231PS, XMM_SCRATCH, x, y, r),
                  real(b, 0));
    }
    return output(b, r);
}

static Xmm ordering(Builder *b, Xmm x, Xmm y)
{
    FloatOp op = b->d.op;
    bool is_max = op == FLOAT_MAX || op == FLOAT_MAX_NUMBER;
    Xmm r = fresh(b);

    refuse_if(b, IS_UNORDERED, x, y);
    if (op >= FLOAT_EQUAL) {
        put_compare(b,
                    op == FLOAT_EQUAL  ? IS_EQUAL
                    : op == FLOAT_LESS ? IS_LESS
                                       : IS_LESS_OR_EQUAL,
                    r, x, y);
        return b->d.result == b->native ? r : put_pack(b, PACKSSDW, r);
    }
    /* Of two zeros each order gives the second, and their signs are merged. */
    put_real(b, is_max ? MAXPS : MINPS, r, x, y);
    put_real(b, is_max ? MAXPS : MINPS, XMM_SCRATCH, y, x);
    return narrowed(b, put(b, is_max ? PAND : POR, r, r, XMM_SCRATCH));
}

static Xmm compute(Builder *b)
{
    FloatOp op = b->d.op;
    Xmm x;

    if (op == FLOAT_CONVERT) {
        return convert(b);
    }
    x = input(b, 0);
    switch (op) {
    case FLOAT_SQRT:
        note_rounding(b);
        return output(b, put_real(b, SQRTPS, fresh(b), 0, x));
    case FLOAT_ROUND:
        refuse_if(b, IS_UNORDERED, x, x);
        return narrowed(b, integral(b, x));
    case FLOAT_INPUT:
        return b->a->inlined.inputs[0] - TINSEL_XMM0;
    default:
        return (op <= FLOAT_FMA ? arithmetic : ordering)(b, x, input(b, 1));
    }
}

static bool is_arithmetic_format(FloatFormat format)
{
    return format == FORMAT_HALF || format == FORMAT_SINGLE ||
           format == FORMAT_DOUBLE;
}

static bool can_convert(const FloatDescriptor *d)
{
    FloatFormat from = d->source, to = d->result;

    if (format_is_integer(from) || format_is_integer(to)) {
        return format_bits(from) == format_bits(to) &&
               is_arithmetic_format(MAX(from, to));
    }
    if (from == FORMAT_DOUBLE && to == FORMAT_SINGLE) {
        return !(d->options & OPTION_SCALED);
    }
    return from == FORMAT_SINGLE
               ? is_arithmetic_format(to) || to == FORMAT_BFLOAT
           : from == FORMAT_HALF ? to == FORMAT_HALF || to == FORMAT_SINGLE
                                 : from == FORMAT_DOUBLE && to == from;
}

static bool can_compute(const FloatDescriptor *d)
{
    if (d->op >= FLOAT_DOT2 ||
        !(d->op == FLOAT_CONVERT ? can_convert(d)
                                 : is_arithmetic_format(d->source))) {
        return false;
    }
    if (is_to_odd(d) && d->op == FLOAT_CONVERT) {
        return d->source == FORMAT_DOUBLE && d->result == FORMAT_SINGLE;
    }
    if (is_to_odd(d)) {
        return (d->op == FLOAT_ADD || d->op == FLOAT_MULTIPLY) &&
               d->source == FORMAT_SINGLE;
    }
    return d->rounding == ROUND_AS_ENVIRONMENT ||
           d->rounding == ROUND_NEAREST ||
           (d->rounding <= ROUND_AWAY &&
            (d->op == FLOAT_ROUND || format_is_integer(d->result)));
}

/* Leaves ecx zero if the environment is as the code needs it. */
static void test_status(Builder *b, int32_t offset)
{
    float_status wanted = { 0 }, tested;

    if (b->needs_inexact) {
        float_raise(float_flag_inexact, &wanted);
    }
    tested = wanted;
    if (b->needs_nearest) {
        set_float_rounding_mode(float_round_nearest_even_max, &tested);
    }
    /* Nearest is 0 and that mode is all ones; both lie in the first dword. */
    put_bytes(b->a, 0x8d8b | (uint64_t)offset << 16,
              6); /* mov ecx, [rbp + offset] */
    put_bytes(b->a, 0xe181 | (uint64_t)ldl_he_p(&tested) << 16,
              6); /* and ecx */
    put_bytes(b->a, 0xf183 | (uint64_t)ldl_he_p(&wanted) << 16,
              3); /* xor ecx */
}

/* Ends with the zero flag clear if a lane needs the slow path. */
static void guard(Builder *b, const FloatSite *site, bool has_result)
{
    Assembly *a = b->a;
    bool tests_status = b->needs_inexact || b->needs_nearest;

    if (b->has_checks) {
        put(b, PCMPGTD, b->least, b->least, integer(b, good_above(b)));
        put_real(b, MOVMSKPS, EAX, 0, b->least);
        put_bytes(a, 0xd0f7, 2); /* not eax */
    } else {
        put_bytes(a, has_result ? 0xc031 : 0xffc883,
                  3 - has_result); /* eax = 0 or -1 */
    }
    if (tests_status) {
        test_status(b, site->status);
    }
    if (site->is_masked) {
        if (tests_status) {
            put_bytes(a, 0xc809c919d9f7,
                      6); /* neg ecx; sbb ecx, ecx; or eax, ecx */
        }
        put(b, PMOVMSKB | VEX_128, ECX, 0,
            a->inlined.inputs[site->argument_count] - TINSEL_XMM0);
        put_bytes(a, 0xc821, 2); /* and eax, ecx */
    }
    put_bytes(a, 0x25 | MAKE_64BIT_MASK(8, site->lanes),
              5); /* and eax, lanes */
    if (tests_status && !site->is_masked) {
        put_bytes(a, 0xc809, 2); /* or eax, ecx */
    }
}

bool tinsel_float_assemble(Assembly *a, const FloatSite *site)
{
    Builder b = { .a = a, .d = descriptor_unpack(site->descriptor) };
    unsigned bits = MAX(format_bits(b.d.source), format_bits(b.d.result));
    bool has_result = can_compute(&b.d);
    Xmm result;

    a->inlined =
        (TinselInline){ .code = a->code,
                        .relocations = a->relocations,
                        .clobbers = 1 << EAX | 1 << ECX,
                        .input_count = site->argument_count + site->is_masked,
                        .output_count = 1 };
    for (unsigned i = 0; i < a->inlined.input_count; i++) {
        a->inlined.inputs[i] = TINSEL_XMM0 + new_register(a);
    }
    if (has_result) {
        a->inlined.is_256 = site->lanes > 4;
        b.native = bits == 64 ? FORMAT_DOUBLE : FORMAT_SINGLE;
        b.small = least_allowed(&b);
        result = compute(&b);
        /* The slow path needs the inputs as they were. */
        if (!(a->inlined.clobbers >> (TINSEL_XMM0 + result) & 1)) {
            result = put(&b, MOVAPS | VEX_128, fresh(&b), 0, result);
        }
    } else {
        result = fresh(&b);
    }
    a->inlined.outputs[0] = TINSEL_XMM0 + result;
    guard(&b, site, has_result);
    return has_result;
}
