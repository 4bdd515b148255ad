/* Every floating-point built-in, lane by lane, on QEMU's softfloat. */
#include "qemu/osdep.h"
#include "tinsel/emitter.h"
#include "tinsel/float-wide.h"

/* A larger scale overflows or underflows every format alike. */
#define SCALE_LIMIT 0x10000

/* The least product of two 8-bit values is a multiple of 2 to this power. */
#define DOT_UNIT_EXPONENT (-38)

/* Calls the softfloat function of an arithmetic format. */
#define BY_FORMAT(format, name, ...)                                           \
    ((format) == FORMAT_SINGLE   ? float32_##name(__VA_ARGS__)                 \
     : (format) == FORMAT_DOUBLE ? float64_##name(__VA_ARGS__)                 \
     : (format) == FORMAT_HALF   ? float16_##name(__VA_ARGS__)                 \
                                 : bfloat16_##name(__VA_ARGS__))

typedef struct Call {
    FloatDescriptor descriptor;
    const char *arguments[4];
    float_status status; /* the environment's, under the call's options */
} Call;

static uint64_t argument(const Call *call, int index, unsigned bits, int lane)
{
    return ldn_he_p(call->arguments[index] + lane * bits / 8, bits / 8);
}

static uint64_t source(const Call *call, int index, int lane)
{
    return argument(call, index, format_bits(call->descriptor.source), lane);
}

static int scale_of(const Call *call, int index, int lane)
{
    unsigned bits = float_scale_bits(call->descriptor);
    int64_t scale;

    if (!(call->descriptor.options & OPTION_SCALED)) {
        return 0;
    }
    scale = sextract64(argument(call, index, bits, lane), 0, bits);
    return MIN(MAX(scale, -SCALE_LIMIT), SCALE_LIMIT);
}

static FloatParts64 unpack_integer(FloatFormat format, uint64_t x)
{
    bool is_negative =
        format_is_signed_integer(format) && (x & format_sign(format));
    uint64_t magnitude = is_negative ? 2 * format_sign(format) - x : x;
    int zeros = clz64(magnitude);

    if (magnitude == 0) {
        return (FloatParts64){ .cls = float_class_zero };
    }
    return (FloatParts64){ .cls = float_class_normal,
                           .sign = is_negative,
                           .exp = 63 - zeros,
                           .frac = magnitude << zeros };
}

/* Only NaNs and extremes need the call here and in pack(), which is dear. */
static FloatParts64 unpack(FloatFormat format, uint64_t x, float_status *s)
{
    if (format_is_integer(format)) {
        return unpack_integer(format, x);
    }

    unsigned width = format_fraction_bits(format);
    uint64_t field = x & format_exponent_mask(format);

    if (field != 0 && field != format_exponent_mask(format)) {
        return (FloatParts64){ .cls = float_class_normal,
                               .sign = x & format_sign(format),
                               .exp =
                                   (int)(field >> width) - format_bias(format),
                               .frac = x << (63 - width) | BIT_ULL(63) };
    }
    if (field == (x & (format_sign(format) - 1)) && format != FORMAT_E4M3) {
        return (FloatParts64){ .cls =
                                   field ? float_class_inf : float_class_zero,
                               .sign = x & format_sign(format) };
    }
    return format == FORMAT_E5M2   ? float8_e5m2_unpack_canonical(x, s)
           : format == FORMAT_E4M3 ? float8_e4m3_unpack_canonical(x, s)
                                   : BY_FORMAT(format, unpack_canonical, x, s);
}

/* To odd or to nearest, of a number that is not tiny and cannot overflow. */
static uint64_t pack_normal(FloatFormat format, FloatParts64 p, bool to_odd,
                            float_status *s)
{
    unsigned width = format_fraction_bits(format);
    uint64_t dropped = p.frac << (width + 1);
    uint64_t bits = ((uint64_t)(p.exp + format_bias(format) - 1) << width) +
                    (p.frac >> (63 - width));

    if (dropped) {
        float_raise(float_flag_inexact, s);
        bits += to_odd ? !(bits & 1) : (dropped | (bits & 1)) > BIT_ULL(63);
    }
    return bits | (p.sign ? format_sign(format) : 0);
}

static uint64_t pack(FloatFormat format, FloatParts64 p, float_status *s)
{
    FloatRoundMode mode = get_float_rounding_mode(s);
    bool saturate = mode == float_round_nearest_even_max;
    bool to_odd = mode == float_round_to_odd;

    if (p.cls == float_class_normal && ABS(p.exp) < format_bias(format) &&
        (mode == float_round_nearest_even || saturate || to_odd)) {
        return pack_normal(format, p, to_odd, s);
    }
    if (p.cls == float_class_zero ||
        (p.cls == float_class_inf && format != FORMAT_E4M3 && !saturate)) {
        return (p.cls == float_class_inf ? format_exponent_mask(format) : 0) |
               (p.sign ? format_sign(format) : 0);
    }
    switch (format) {
    case FORMAT_E5M2:
        return float8_e5m2_round_pack_canonical(&p, s, saturate);
    case FORMAT_E4M3:
        return float8_e4m3_round_pack_canonical(&p, s, saturate);
    default:
        return BY_FORMAT(format, round_pack_canonical, &p, s);
    }
}

static FloatParts64 scaled(FloatParts64 p, int scale, float_status *s)
{
    if (float_cmask(p.cls) & (float_cmask_denormal | float_cmask_anynan)) {
        FloatParts64 copy = p;

        return parts64_scalbn(&copy, scale, s);
    }
    p.exp += scale;
    return p;
}

static bool is_finite_nonzero(FloatParts64 p)
{
    return float_cmask(p.cls) & float_cmask_anynorm;
}

/* `p` is rounded, with events in `rounding` that count only if it fits. */
static uint64_t pack_integer(FloatFormat format, FloatParts64 p,
                             const float_status *rounding, float_status *s)
{
    uint64_t top = format_sign(format);
    uint64_t limit = format_is_signed_integer(format) ? top - !p.sign
                     : p.sign                         ? 0
                                                      : 2 * top - 1;
    uint64_t magnitude = 0;

    if (float_cmask(p.cls) & float_cmask_anynan) {
        float_raise(float_flag_invalid, s);
        return 0;
    }
    if (is_finite_nonzero(p) && p.exp < 64) {
        magnitude = p.frac >> (63 - p.exp);
    }
    if (p.cls != float_class_zero && (magnitude == 0 || magnitude > limit)) {
        float_raise(float_flag_invalid, s);
        magnitude = limit;
    } else {
        *s = *rounding;
    }
    return p.sign ? -magnitude : magnitude;
}

static uint64_t convert(FloatFormat to, FloatFormat from, uint64_t x, int scale,
                        float_status *s)
{
    FloatParts64 p;

    if (from == FORMAT_FINITE_HALF) {
        return to == FORMAT_SINGLE ? float16_to_float32(x, false, s)
                                   : float16_to_float64(x, false, s);
    }
    if (to == FORMAT_FINITE_HALF) {
        return from == FORMAT_SINGLE ? float32_to_float16(x, false, s)
                                     : float64_to_float16(x, false, s);
    }
    p = unpack(from, x, s);
    if (format_is_integer(to)) {
        float_status rounding = *s;

        p = parts64_round_to_int(&p, get_float_rounding_mode(s), scale,
                                 &rounding, &float64_params);
        return pack_integer(to, p, &rounding, s);
    }
    return pack(to, scaled(p, scale, s), s);
}

/* Turns an infinite factor into a zero if the other one counts as zero. */
static uint64_t factor(Call *call, int index, int lane)
{
    FloatFormat format = call->descriptor.source;
    uint64_t x = source(call, index, lane);
    uint64_t sign = format_sign(format);

    if ((call->descriptor.options & OPTION_ZERO_WINS) &&
        (x & ~sign) == format_exponent_mask(format) &&
        unpack(format, source(call, !index, lane), &call->status).cls ==
            float_class_zero) {
        return x & sign;
    }
    return x;
}

static uint64_t fused_multiply_add(Call *call, int lane)
{
    FloatFormat format = call->descriptor.source;
    float_status *s = &call->status;
    uint64_t a = factor(call, 0, lane);
    uint64_t b = factor(call, 1, lane);
    uint64_t c = source(call, 2, lane);
    int scale = scale_of(call, 3, lane);
    FloatParts64 pa, pb, pc;

    if (scale == 0) {
        return BY_FORMAT(format, muladd, a, b, c, 0, s);
    }
    pa = unpack(format, a, s);
    pb = unpack(format, b, s);
    pc = unpack(format, c, s);
    pc = parts64_muladd(&pa, &pb, &pc, 0, s);
    return pack(format, scaled(pc, scale, s), s);
}

/* The first product is exact, since the format has at most 32 bits. */
static uint64_t dot2(Call *call, int lane)
{
    FloatFormat format = call->descriptor.source;
    float_status *s = &call->status;
    FloatParts64 p[4];
    FloatParts64 first;

    for (int i = 0; i < 4; i++) {
        p[i] = unpack(format, source(call, i, lane), s);
    }
    first = parts64_mul(&p[0], &p[1], s);
    return pack(format, parts64_muladd(&p[2], &p[3], &first, 0, s), s);
}

/* What it drops leaves a sticky bit, which no narrow fraction reaches. */
static FloatParts64 narrowed(FloatParts128 p)
{
    return (FloatParts64){ .cls = p.cls,
                           .sign = p.sign,
                           .exp = p.exp,
                           .frac = p.frac_hi | (p.frac_lo != 0) };
}

/* Adds `sum` units, scaled, to a finite addend, keeping a sticky bit. */
static FloatParts64 add_units(Int128 sum, int scale, FloatParts64 addend,
                              float_status *s)
{
    Int128 magnitude = int128_nonneg(sum) ? sum : int128_neg(sum);
    int zeros = clz128(magnitude);
    Int128 fraction = int128_lshift(magnitude, zeros);
    FloatParts128 a = { .cls = float_class_normal,
                        .sign = !int128_nonneg(sum),
                        .exp = 127 - zeros + DOT_UNIT_EXPONENT + scale,
                        .frac_hi = int128_gethi(fraction),
                        .frac_lo = int128_getlo(fraction) };
    FloatParts128 b = { .cls = addend.cls,
                        .sign = addend.sign,
                        .exp = addend.exp,
                        .frac_hi = addend.frac };

    /* With bits to spare below it, the narrower sum is as exact and faster. */
    if (!a.frac_lo && !(a.frac_hi & 0xff)) {
        FloatParts64 narrow = {
            .cls = a.cls, .sign = a.sign, .exp = a.exp, .frac = a.frac_hi
        };

        return parts64_addsub(&narrow, &addend, s, false);
    }
    return narrowed(parts128_addsub(&a, &b, s, false));
}

/*
 * Finite products of 8-bit values add up exactly in fixed point. The others are
 * zeros, infinities and NaNs, whose sum needs no rounding either.
 */
static uint64_t dot(Call *call, int lane)
{
    const FloatDescriptor *d = &call->descriptor;
    float_status *s = &call->status;
    unsigned bits = 8U << d->log2_terms;
    uint64_t left = argument(call, 0, bits, lane);
    uint64_t right = argument(call, 1, bits, lane);
    FloatParts64 total =
        unpack(d->result, argument(call, 2, format_bits(d->result), lane), s);
    Int128 sum = int128_zero();
    bool has_finite_term = false;

    for (unsigned i = 0; i < bits; i += 8) {
        FloatParts64 a = unpack(d->source, (uint8_t)(left >> i), s);
        FloatParts64 b = unpack(d->second_source, (uint8_t)(right >> i), s);

        if (is_finite_nonzero(a) && is_finite_nonzero(b)) {
            /* Each significand is its top four bits, over 8. */
            Int128 term =
                int128_lshift(int128_make64((a.frac >> 60) * (b.frac >> 60)),
                              a.exp + b.exp - 6 - DOT_UNIT_EXPONENT);

            sum = (a.sign == b.sign ? int128_add : int128_sub)(sum, term);
            has_finite_term = true;
        } else {
            total = parts64_muladd(&a, &b, &total, 0, s);
        }
    }
    if (int128_nz(sum)) {
        total = add_units(sum, scale_of(call, 3, lane), total, s);
    } else if (has_finite_term) {
        FloatParts64 cancelled = {
            .cls = float_class_zero,
            .sign = get_float_rounding_mode(s) == float_round_down,
        };

        total = parts64_addsub(&total, &cancelled, s, false);
    }
    return pack(d->result, total, s);
}

static uint64_t binary(FloatOp op, FloatFormat f, uint64_t a, uint64_t b,
                       float_status *s)
{
    switch (op) {
    case FLOAT_ADD:
        return BY_FORMAT(f, add, a, b, s);
    case FLOAT_SUBTRACT:
        return BY_FORMAT(f, sub, a, b, s);
    case FLOAT_MULTIPLY:
        return BY_FORMAT(f, mul, a, b, s);
    case FLOAT_DIVIDE:
        return BY_FORMAT(f, div, a, b, s);
    case FLOAT_MIN:
        return BY_FORMAT(f, min, a, b, s);
    case FLOAT_MAX:
        return BY_FORMAT(f, max, a, b, s);
    case FLOAT_MIN_NUMBER:
        return BY_FORMAT(f, minnum, a, b, s);
    case FLOAT_MAX_NUMBER:
        return BY_FORMAT(f, maxnum, a, b, s);
    case FLOAT_EQUAL:
        return BY_FORMAT(f, eq_quiet, a, b, s) ? UINT64_MAX : 0;
    case FLOAT_LESS:
        return BY_FORMAT(f, lt, a, b, s) ? UINT64_MAX : 0;
    case FLOAT_LESS_EQUAL:
        return BY_FORMAT(f, le, a, b, s) ? UINT64_MAX : 0;
    default:
        g_assert_not_reached();
    }
}

static uint64_t compute(Call *call, int lane)
{
    FloatOp op = call->descriptor.op;
    FloatFormat f = call->descriptor.source;
    float_status *s = &call->status;

    switch (op) {
    case FLOAT_FMA:
        return fused_multiply_add(call, lane);
    case FLOAT_SQRT:
        return BY_FORMAT(f, sqrt, source(call, 0, lane), s);
    case FLOAT_CONVERT:
        return convert(call->descriptor.result, f, source(call, 0, lane),
                       scale_of(call, 1, lane), s);
    case FLOAT_ROUND:
        return BY_FORMAT(f, round_to_int, source(call, 0, lane), s);
    case FLOAT_INPUT:
        return BY_FORMAT(f, squash_input_denormal, source(call, 0, lane), s);
    case FLOAT_DOT2:
        return dot2(call, lane);
    case FLOAT_DOT:
        return dot(call, lane);
    case FLOAT_RAISE:
        float_raise(flags_of_events(source(call, 0, lane)), s);
        return 0;
    case FLOAT_MULTIPLY:
        return binary(op, f, factor(call, 0, lane), factor(call, 1, lane), s);
    default:
        return binary(op, f, source(call, 0, lane), source(call, 1, lane), s);
    }
}

static FloatBits any_source(const Call *call, int index, int lane)
{
    FloatBits x;

    if (!format_is_wide(call->descriptor.source)) {
        return source(call, index, lane);
    }
    memcpy(&x, call->arguments[index] + lane * sizeof(x), sizeof(x));
    return x;
}

static FloatParts128 unpack_any(FloatFormat format, FloatBits x,
                                float_status *s)
{
    if (format_is_wide(format)) {
        return tinsel_unpack_wide(format, x, s);
    }
    const FloatParts64 p = unpack(format, (uint64_t)x, s);

    return (FloatParts128){ p.cls, p.sign, p.exp, p.frac, 0 };
}

static FloatBits convert_wide(FloatFormat to, FloatFormat from, FloatBits x,
                              int scale, float_status *s)
{
    FloatParts128 p = unpack_any(from, x, s);
    float_status rounding = *s;

    if (format_is_integer(to)) {
        p = parts128_round_to_int(&p, get_float_rounding_mode(s), scale,
                                  &rounding, &float128_params);
        return pack_integer(to, narrowed(p), &rounding, s);
    }
    return format_is_wide(to) ? tinsel_pack_wide(to, p, scale, s)
                              : pack(to, scaled(narrowed(p), scale, s), s);
}

static FloatBits compute_wide(Call *call, int lane)
{
    const FloatDescriptor *d = &call->descriptor;
    const int count = (int)float_op_info(d->op).inputs;
    const int scale = scale_of(call, count, lane);
    FloatBits x[ARRAY_SIZE(call->arguments)] = { 0 };

    for (int i = 0; i < count; i++) {
        x[i] = any_source(call, i, lane);
    }
    return d->op == FLOAT_CONVERT
               ? convert_wide(d->result, d->source, x[0], scale, &call->status)
               : tinsel_compute_wide(d, x, scale, &call->status);
}

/*
 * A legacy NaN is never made quiet. So the result is the default NaN if an
 * input signals, or would not be a quiet NaN in the result's format.
 */
static bool loses_legacy_nan(const Call *call, int lane)
{
    const FloatDescriptor *d = &call->descriptor;
    const unsigned width = format_fraction_bits(d->result);
    float_status unused = call->status;
    bool loses = false;

    for (int i = 0; i < (int)float_op_info(d->op).inputs && width &&
                    d->source != FORMAT_FINITE_HALF;
         i++) {
        const FloatParts128 p =
            unpack_any(d->source, any_source(call, i, lane), &unused);
        const FloatBits kept =
            ((FloatBits)p.frac_hi << 64 | p.frac_lo) << 1 >> (128 - width);

        loses |= p.cls == float_class_snan ||
                 (p.cls == float_class_qnan && (!kept || kept >> (width - 1)));
    }
    return loses;
}

/* With wide formats, and the two settings that softfloat lacks. */
static __attribute__((noinline)) void
compute_with_care(Call *call, int lane, bool exact_underflow, char *to)
{
    const FloatFormat format = call->descriptor.result;
    float_status *s = &call->status;
    const bool default_nan = get_default_nan_mode(s);

    if (!default_nan && get_snan_rule(s) == float_snan_bit_is_one) {
        set_default_nan_mode(loses_legacy_nan(call, lane), s);
    }
    const FloatBits result = float_is_wide(call->descriptor)
                                 ? compute_wide(call, lane)
                                 : compute(call, lane);

    set_default_nan_mode(default_nan, s);
    if (exact_underflow && float_may_underflow_exactly(call->descriptor) &&
        !(result & wide_exponent_mask(format)) &&
        result & (wide_sign(format) - 1)) {
        float_raise(float_flag_underflow, s);
    }
    memcpy(to, &result, format_lane_bits(format) / 8);
}

static void apply_options(const FloatDescriptor *d, float_status *s)
{
    if (d->rounding != ROUND_AS_ENVIRONMENT) {
        set_float_rounding_mode(status_rounding(d->rounding), s);
    }
    if (d->options & (OPTION_KEEP_INPUTS | OPTION_FLUSH_INPUTS)) {
        set_flush_inputs_to_zero(d->options & OPTION_FLUSH_INPUTS, s);
    }
    if (d->options & (OPTION_KEEP_OUTPUTS | OPTION_FLUSH_OUTPUTS)) {
        set_flush_to_zero(d->options & OPTION_FLUSH_OUTPUTS, s);
    }
    if (d->options & OPTION_DEFAULT_NAN) {
        set_default_nan_mode(true, s);
    }
}

static char *place(void *state, uint64_t offset)
{
    return (char *)state + (int32_t)offset;
}

void QEMU_FLATTEN tinsel_float_soft(void *state, uint64_t places, uint64_t ab,
                                    uint64_t cd, int64_t active,
                                    const TinselFloat *operation)
{
    float_status *status = (float_status *)place(state, places);
    Call call = { descriptor_unpack(operation->descriptor),
                  { place(state, ab), place(state, ab >> 32), place(state, cd),
                    place(state, cd >> 32) },
                  *status };
    const int bytes = (int)format_lane_bits(call.descriptor.result) / 8;
    const FloatExceptionFlags shown =
        call.descriptor.options & OPTION_NO_EVENTS
            ? 0
            : ~flags_of_events(~float_shown_events(call.descriptor));

    const bool exact_underflow = status->rebias_underflow;
    const bool needs_care = float_is_wide(call.descriptor) || exact_underflow ||
                            get_snan_rule(status) == float_snan_bit_is_one;

    call.status.rebias_underflow = false;
    apply_options(&call.descriptor, &call.status);
    for (int lane = 0; lane < (int)operation->lanes; lane++) {
        char *to = place(state, places >> 32) + lane * bytes;

        if (active != -1 && !place(state, active)[lane]) {
            continue;
        }
        if (needs_care) {
            compute_with_care(&call, lane, exact_underflow, to);
        } else {
            stn_he_p(to, bytes, compute(&call, lane));
        }
    }
    float_raise(get_float_exception_flags(&call.status) & shown, status);
}

bool tinsel_float_status_is_known(void)
{
    const union {
        float_status status;
        uint64_t word;
    } sample = { {
        .float_exception_flags = float_flag_inexact |
                                 float_flag_output_denormal_flushed |
                                 float_flag_input_denormal_used,
        .float_rounding_mode = float_round_down,
        .flush_to_zero = true,
        .default_nan_mode = true,
        .rebias_underflow = true,
        .float_snan_rule = float_snan_bit_is_one,
        .float_2nan_prop_rule = float_2nan_prop_s_ab,
        .float_3nan_prop_rule = float_3nan_prop_cab,
        .default_nan_pattern = 0xc0,
    } };

    return sample.word ==
           (EVENT_INEXACT | EVENT_OUTPUT_FLUSHED | STATUS_SUBNORMAL_USED |
            status_rounding(ROUND_DOWN) << STATUS_ROUNDING_SHIFT |
            STATUS_FLUSH_OUTPUTS | STATUS_DEFAULT_NAN | STATUS_USUAL_NAN_RULES |
            STATUS_ADDEND_FIRST | STATUS_NEGATIVE_NAN | STATUS_EXACT_UNDERFLOW |
            STATUS_LEGACY_NANS);
}
