/*
 * The body of the host routines, included once for each native format. The
 * host rounds to nearest and flushes nothing.
 */

#define Reals VECTOR(REAL, LANES)
#define Mask VECTOR(SIGNED, LANES)
#define Unsigneds VECTOR(UNSIGNED, LANES)
#define Work NAME(Work)
#define FRACTION_BITS format_fraction_bits(NATIVE)
#define SIGN_BIT ((SIGNED)format_sign(NATIVE))

enum {
    NAME(lanes) = LANES
};

typedef struct Work {
    FloatDescriptor descriptor;
    FloatRoundMode rounding;
    unsigned count;
    const void *arguments[4];
    /* A result may be rounded: to nearest, and inexact need not be raised. */
    bool may_round;
    Mask right;   /* the lanes that need no softfloat */
    Mask inexact; /* the lanes that are known to raise inexact */
} Work;

INLINE Reals NAME(abs)(Reals x)
{
    return AVX(andnot)(-(Reals){ 0 }, x);
}

INLINE Reals NAME(select)(Mask mask, Reals yes, Reals no)
{
    return AVX(blendv)(no, yes, (Reals)mask);
}

INLINE Mask NAME(is_finite)(Reals x)
{
    return NAME(abs)(x) < (REAL)__builtin_inf();
}

INLINE unsigned NAME(lane_bits)(Mask mask)
{
    return AVX(movemask)((Reals)mask);
}

INLINE __m256i NAME(load)(const Work *w, int index, FloatFormat format)
{
    return load_bytes(w->arguments[index], w->count * format_bits(format) / 8);
}

/* Subnormals and NaNs are softfloat's. */
INLINE Reals NAME(input)(Work *w, int index)
{
    FloatFormat format = w->descriptor.source;
    Reals x = NAME(widen)(format, NAME(load)(w, index, format));

    w->right &= (NAME(abs)(x) >= (REAL)least_normal(format)) | (x == 0);
    return x;
}

/* Exact, for the lanes that stay right, unless it overflows. */
INLINE Reals NAME(scale)(Work *w, int index, Reals x)
{
    FloatFormat format =
        FORMAT_S8 + ctz32(format_bits(w->descriptor.result) / 8);
    Reals one = (Reals){ 0 } + 1;
    Mask scale;
    Reals scaled;

    if (!(w->descriptor.options & OPTION_SCALED)) {
        return x;
    }
    scale = (Mask)NAME(widen_integers)(format, NAME(load)(w, index, format));
    scaled = x * (Reals)((Unsigneds)one + ((Unsigneds)scale << FRACTION_BITS));
    w->right &= (scale >= -SCALE_LIMIT) & (scale <= SCALE_LIMIT) &
                ((x == 0) | ((NAME(abs)(x) > (REAL)least_normal(NATIVE)) &
                             (NAME(abs)(scaled) > (REAL)least_normal(NATIVE))));
    return scaled;
}

/* Rounds to the result's format. A zero is right only in `zero_lanes`. */
INLINE __m256i NAME(output)(Work *w, Reals x, Mask zero_lanes)
{
    FloatFormat format = w->descriptor.result;
    __m256i bits = NAME(narrow)(format, x);
    Reals rounded = NAME(widen)(format, bits);

    w->right &= (NAME(is_finite)(rounded) &
                 (NAME(abs)(x) > (REAL)least_normal(format))) |
                ((x == 0) & zero_lanes);
    if (format != NATIVE && !w->may_round) {
        w->right &= rounded == x;
    }
    return bits;
}

INLINE Mask NAME(is_sum)(Reals a, Reals b, Reals sum)
{
    return (sum - a == b) & (sum - b == a);
}

/* Near the subnormals, the error of a product would itself be rounded away. */
INLINE Mask NAME(is_product)(Reals a, Reals b, Reals product)
{
    REAL least = least_normal(NATIVE) * (UINT64_C(8) << FRACTION_BITS);

    return (AVX(fmsub)(a, b, product) == 0) &
           ((NAME(abs)(product) >= least) | (a == 0) | (b == 0));
}

/* Moves an even sum one step towards the exact one. */
INLINE Reals NAME(make_odd)(Work *w, Reals a, Reals b, Reals sum)
{
    Reals part = sum - a;
    Reals error = (a - (sum - part)) + (b - part);
    Mask bits = (Mask)sum;
    Mask step = ((bits ^ (Mask)error) < 0) | 1;

    w->right &= NAME(is_finite)(error);
    w->inexact = error != 0;
    return (Reals)(bits + (step & w->inexact & ((bits & 1) == 0)));
}

INLINE __m256i NAME(add)(Work *w, Reals a, Reals b)
{
    Reals sum = a + b;

    if (unlikely(!w->may_round)) {
        if (w->descriptor.result == NATIVE &&
            (w->rounding == float_round_to_odd ||
             w->rounding == float_round_to_odd_inf)) {
            sum = NAME(make_odd)(w, a, b, sum);
        } else {
            w->right &= NAME(is_sum)(a, b, sum);
        }
        if (w->rounding == float_round_down) {
            w->right &= sum != 0; /* it may be negative */
        }
    }
    return NAME(output)(w, sum, sum == 0);
}

INLINE __m256i NAME(multiply)(Work *w, Reals a, Reals b)
{
    if (unlikely(!w->may_round)) {
        w->right &= NAME(is_product)(a, b, a * b);
    }
    return NAME(output)(w, a * b, (a == 0) | (b == 0));
}

INLINE __m256i NAME(divide)(Work *w, Reals a, Reals b)
{
    Reals quotient = a / b;

    if (unlikely(!w->may_round)) {
        w->right &= NAME(is_product)(quotient, b, a);
    }
    return NAME(output)(w, quotient, a == 0);
}

INLINE __m256i NAME(sqrt)(Work *w, Reals a)
{
    Reals root = AVX(sqrt)(a);

    if (unlikely(!w->may_round)) {
        w->right &= NAME(is_product)(root, root, a);
    }
    return NAME(output)(w, root, a == 0);
}

INLINE __m256i NAME(fma)(Work *w, Reals a, Reals b, Reals c)
{
    Reals sum = AVX(fmadd)(a, b, c);
    Reals product = a * b;

    if (unlikely(!w->may_round)) {
        /* Keeps the compiler from fusing the product into the tests. */
        asm("" : "+x"(product));
        w->right &=
            NAME(is_product)(a, b, product) & NAME(is_sum)(product, c, sum);
        if (w->rounding == float_round_down) {
            w->right &= sum != 0;
        }
    } else if (w->descriptor.result != NATIVE) {
        /* Rounding twice goes wrong only by way of a tie. */
        SIGNED tie = (SIGNED)1 << (FRACTION_BITS - 1 -
                                   format_fraction_bits(w->descriptor.result));

        w->right &= ((Mask)sum & (2 * tie - 1)) != tie;
    }
    return NAME(output)(w, NAME(scale)(w, 3, sum), (a == 0) | (b == 0));
}

INLINE __m256i NAME(extreme)(Work *w, Reals a, Reals b, bool is_max)
{
    /* Equal values differ at most in the sign of a zero. */
    Mask tied = is_max ? (Mask)a & (Mask)b : (Mask)a | (Mask)b;
    Reals x = NAME(select)(a == b, (Reals)tied,
                           is_max ? AVX(max)(a, b) : AVX(min)(a, b));

    return NAME(narrow)(w->descriptor.result, x);
}

INLINE Reals NAME(integral)(Work *w, Reals x)
{
    Mask below_half = (Mask)((Reals){ 0 } + (REAL)0.5) - 1;
    Reals r = x;

    switch (w->rounding) {
    case float_round_nearest_even:
        r = AVX(round)(x, _MM_FROUND_TO_NEAREST_INT);
        break;
    case float_round_up:
        r = AVX(round)(x, _MM_FROUND_TO_POS_INF);
        break;
    case float_round_down:
        r = AVX(round)(x, _MM_FROUND_TO_NEG_INF);
        break;
    case float_round_to_zero:
        r = AVX(round)(x, _MM_FROUND_TO_ZERO);
        break;
    case float_round_ties_away:
        r = AVX(round)(x + (Reals)(below_half | ((Mask)x & SIGN_BIT)),
                       _MM_FROUND_TO_ZERO);
        break;
    default:
        w->right = (Mask){ 0 };
    }
    w->inexact = r != x;
    return r;
}

INLINE __m256i NAME(to_integer)(Work *w, Reals x)
{
    FloatFormat format = w->descriptor.result;
    bool is_signed = format_is_signed_integer(format);
    REAL top = format_sign(format);
    Reals r = NAME(integral)(w, NAME(scale)(w, 1, x));

    w->right &= is_signed ? (r >= -top) & (r < top) : (r >= 0) & (r < 2 * top);
    r = (Reals)((Mask)r & w->right);
    if (is_signed || format == FORMAT_U16) {
        return NAME(narrow_integers)(
            format, (__m256i) __builtin_convertvector(r, Mask));
    }
    return (__m256i) __builtin_convertvector(r, Unsigneds);
}

INLINE Reals NAME(from_integer)(Work *w)
{
    FloatFormat format = w->descriptor.source;
    __m256i n = NAME(widen_integers)(format, NAME(load)(w, 0, format));
    Reals x = format_is_signed_integer(format) || format == FORMAT_U16
                  ? __builtin_convertvector((Mask)n, Reals)
                  : __builtin_convertvector((Unsigneds)n, Reals);

    if (!w->may_round) {
        w->right &= NAME(abs)(x) < (REAL)(UINT64_C(2) << FRACTION_BITS);
    }
    return x;
}

INLINE __m256i NAME(convert)(Work *w)
{
    Reals x = format_is_integer(w->descriptor.source) ? NAME(from_integer)(w)
                                                      : NAME(input)(w, 0);

    if (format_is_integer(w->descriptor.result)) {
        return NAME(to_integer)(w, x);
    }
    return NAME(output)(w, NAME(scale)(w, 1, x), x == 0);
}

INLINE __m256i NAME(binary)(Work *w, Reals a, Reals b)
{
    FloatOp op = w->descriptor.op;

    switch (op) {
    case FLOAT_ADD:
    case FLOAT_SUBTRACT:
        return NAME(add)(w, a, op == FLOAT_ADD ? b : -b);
    case FLOAT_MULTIPLY:
        return NAME(multiply)(w, a, b);
    case FLOAT_DIVIDE:
        return NAME(divide)(w, a, b);
    case FLOAT_FMA:
        return NAME(fma)(w, a, b, NAME(input)(w, 2));
    case FLOAT_EQUAL:
    case FLOAT_LESS:
    case FLOAT_LESS_EQUAL:
        return NAME(narrow_integers)(w->descriptor.result,
                                     (__m256i)(op == FLOAT_EQUAL  ? a == b
                                               : op == FLOAT_LESS ? a < b
                                                                  : a <= b));
    default:
        return NAME(extreme)(w, a, b,
                             op == FLOAT_MAX || op == FLOAT_MAX_NUMBER);
    }
}

INLINE __m256i NAME(compute)(Work *w)
{
    FloatFormat format = w->descriptor.result;

    switch (w->descriptor.op) {
    case FLOAT_CONVERT:
        return NAME(convert)(w);
    case FLOAT_SQRT:
        return NAME(sqrt)(w, NAME(input)(w, 0));
    case FLOAT_ROUND:
        return NAME(narrow)(format, NAME(integral)(w, NAME(input)(w, 0)));
    case FLOAT_INPUT:
        return NAME(narrow)(format, NAME(input)(w, 0));
    default:
        return NAME(binary)(w, NAME(input)(w, 0), NAME(input)(w, 1));
    }
}

/* Most of this folds away, since `variant` is a constant. */
INLINE void NAME(run)(Variant variant, FLOAT_PARAMETERS, int64_t active)
{
    float_status *status = at_first(state, places);
    Work w = {
        .descriptor = descriptor_unpack(shape),
        .count = variant.lanes ? variant.lanes : shape >> 32,
        .arguments = { at_first(state, ab), at_second(state, ab),
                       at_first(state, cd), at_second(state, cd) },
        .right = ~(Mask){ 0 },
    };
    unsigned lanes = (1U << w.count) - 1;
    bool wants_inexact =
        !variant.lanes && !has_inexact(status) &&
        !(w.descriptor.options & (OPTION_NO_EVENTS | OPTION_NO_INEXACT));

    if (!variant.lanes && active != -1) {
        lanes &= _mm_movemask_epi8(_mm256_castsi256_si128(
            load_bytes((char *)state + active, w.count)));
        if (!lanes) {
            return;
        }
    }
    w.descriptor.op = variant.op;
    w.descriptor.result = variant.result;
    w.descriptor.source = variant.source;
    w.rounding = rounding_in_force(w.descriptor.rounding, status);
    w.may_round = variant.lanes ||
                  (w.rounding == float_round_nearest_even && !wants_inexact);

    store_bytes(at_second(state, places),
                w.count * format_bits(variant.result) / 8, NAME(compute)(&w));
    if (wants_inexact && (lanes & NAME(lane_bits)(w.right & w.inexact))) {
        float_raise(float_flag_inexact, status);
    }
    lanes &= ~NAME(lane_bits)(w.right);
    if (unlikely(lanes)) {
        tinsel_float_soft_lanes(state, places, ab, cd, shape, lanes);
    }
}

#undef Reals
#undef Mask
#undef Unsigneds
#undef Work
#undef FRACTION_BITS
#undef SIGN_BIT
#undef NAME
#undef NATIVE
#undef REAL
#undef SIGNED
#undef UNSIGNED
#undef LANES
#undef AVX
