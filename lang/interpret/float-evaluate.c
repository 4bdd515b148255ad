#include "lang/interpret/float-evaluate.h"
#include "lang/interpret/float-number.h"

#define QUIET_BIT ((FloatBits)1 << 127)

/* A larger scale overflows or underflows every format alike. */
#define SCALE_LIMIT 0x10000

/* Quotients and roots get more bits than any format has, then a sticky one. */
#define EXTRA_BITS 256

static Number special(NumberKind kind, bool is_negative)
{
    return (Number){ .kind = kind, .is_negative = is_negative };
}

static Number default_nan(const FloatContext *context)
{
    return (Number){ .kind = NUMBER_QUIET_NAN,
                     .is_negative = context->settings.negative_nan,
                     .payload = context->settings.legacy_nans ? ~QUIET_BIT
                                                              : QUIET_BIT };
}

static Number invalid(FloatContext *context)
{
    context->events |= EVENT_INVALID;
    return default_nan(context);
}

/* The first NaN of either kind, or the first signalling one. */
static const Number *find(const Number *x, unsigned count, NumberKind kind)
{
    for (unsigned i = 0; i < count; i++) {
        if (x[i].kind == kind || x[i].kind == NUMBER_SIGNALLING_NAN) {
            return &x[i];
        }
    }
    return NULL;
}

/* The result of an operation with a NaN among its inputs. */
static Number propagate(FloatContext *context, FloatFormat format,
                        const Number *x, unsigned count)
{
    const Number *signalling = find(x, count, NUMBER_SIGNALLING_NAN);
    Number nan = signalling && context->settings.signalling_first
                     ? *signalling
                     : *find(x, count, NUMBER_QUIET_NAN);
    bool is_default = context->settings.default_nan;

    context->events |= signalling ? EVENT_INVALID : 0;
    nan.kind = NUMBER_QUIET_NAN;
    if (context->settings.legacy_nans) {
        /* Clearing a bit might leave an infinity, so none is made quiet. */
        is_default |= signalling || nan.payload & QUIET_BIT ||
                      !(nan.payload >> (128 - format_fraction_bits(format)));
    } else {
        nan.payload |= QUIET_BIT;
    }
    return is_default ? default_nan(context) : nan;
}

static Int apply(const FloatContext *context, Op op, Int a, long b)
{
    return op_evaluate(context->arena, op, a, int_of(context->arena, b));
}

/* A zero or a finite number, in units of 2 to the `unit`. */
static Int signed_units(const FloatContext *context, Number x, long unit)
{
    if (x.kind == NUMBER_ZERO) {
        return int_of(context->arena, 0);
    }
    return apply(context, OP_MUL,
                 apply(context, OP_SHL, x.magnitude, x.exponent - unit),
                 x.is_negative ? -1 : 1);
}

static Number add(FloatContext *context, Number a, Number b)
{
    if (number_is_nan(a) || number_is_nan(b)) {
        return default_nan(context);
    }
    if (a.kind == NUMBER_INFINITE || b.kind == NUMBER_INFINITE) {
        bool cancel = a.kind == b.kind && a.is_negative != b.is_negative;

        return cancel ? invalid(context) : a.kind == NUMBER_INFINITE ? a : b;
    }

    long unit = MIN(a.exponent, b.exponent);
    Int sum =
        op_evaluate(context->arena, OP_ADD, signed_units(context, a, unit),
                    signed_units(context, b, unit));

    if (mpz_sgn(sum) == 0) {
        return special(NUMBER_ZERO,
                       a.is_negative == b.is_negative
                           ? a.is_negative
                           : context->settings.rounding == ROUND_DOWN);
    }
    return number_make(mpz_sgn(sum) < 0, apply(context, OP_ABS, sum, 0), unit);
}

static Number negate(Number x)
{
    x.is_negative = !x.is_negative;
    return x;
}

static bool is_zero_times_infinity(Number a, Number b)
{
    return (a.kind == NUMBER_ZERO && b.kind == NUMBER_INFINITE) ||
           (a.kind == NUMBER_INFINITE && b.kind == NUMBER_ZERO);
}

static Number multiply(FloatContext *context, Number a, Number b)
{
    bool is_negative = a.is_negative != b.is_negative;

    if (number_is_nan(a) || number_is_nan(b)) {
        return default_nan(context);
    }
    if (is_zero_times_infinity(a, b)) {
        return invalid(context);
    }
    if (a.kind != NUMBER_FINITE || b.kind != NUMBER_FINITE) {
        return special(a.kind == NUMBER_FINITE ? b.kind : a.kind, is_negative);
    }
    return number_make(
        is_negative,
        op_evaluate(context->arena, OP_MUL, a.magnitude, b.magnitude),
        a.exponent + b.exponent);
}

/* A number a little above `floor`, if there is a remainder. */
static Number with_sticky_bit(FloatContext *context, bool is_negative,
                              Int floor, Int remainder, long exponent)
{
    Int doubled = apply(context, OP_SHL, floor, 1);

    return number_make(is_negative,
                       apply(context, OP_OR, doubled, mpz_sgn(remainder) != 0),
                       exponent - 1);
}

static Number divide(FloatContext *context, Number a, Number b)
{
    bool is_negative = a.is_negative != b.is_negative;

    if (a.kind == NUMBER_FINITE && b.kind == NUMBER_FINITE) {
        Int dividend = apply(context, OP_SHL, a.magnitude, EXTRA_BITS);

        return with_sticky_bit(
            context, is_negative,
            op_evaluate(context->arena, OP_DIV, dividend, b.magnitude),
            op_evaluate(context->arena, OP_MOD, dividend, b.magnitude),
            a.exponent - b.exponent - EXTRA_BITS);
    }
    if (a.kind == b.kind) {
        return invalid(context);
    }
    context->events |= a.kind == NUMBER_FINITE && b.kind == NUMBER_ZERO
                           ? EVENT_DIVIDE_BY_ZERO
                           : 0;
    return special(a.kind == NUMBER_INFINITE || b.kind == NUMBER_ZERO
                       ? NUMBER_INFINITE
                       : NUMBER_ZERO,
                   is_negative);
}

static Number square_root(FloatContext *context, Number x)
{
    if (x.is_negative && x.kind != NUMBER_ZERO) {
        return invalid(context);
    }
    if (x.kind != NUMBER_FINITE) {
        return x;
    }

    long shift = EXTRA_BITS + (x.exponent & 1);
    mpz_t root, remainder;

    mpz_inits(root, remainder, NULL);
    mpz_sqrtrem(root, remainder, apply(context, OP_SHL, x.magnitude, shift));
    x = with_sticky_bit(context, false, root, remainder,
                        (x.exponent - shift) / 2);
    mpz_clears(root, remainder, NULL);
    return x;
}

/* The sign of a - b, of which neither is a NaN. */
static int compare(FloatContext *context, Number a, Number b)
{
    Number difference;

    if (a.kind == NUMBER_INFINITE && b.kind == NUMBER_INFINITE) {
        return b.is_negative - a.is_negative;
    }
    difference = add(context, a, negate(b));
    return difference.kind == NUMBER_ZERO ? 0 : difference.is_negative ? -1 : 1;
}

static Number extreme(FloatContext *context, Number a, Number b, bool is_max)
{
    int order = compare(context, a, b);

    if (number_is_nan(a) || number_is_nan(b)) {
        return number_is_nan(a) ? b : a;
    }
    return (order == 0 ? b.is_negative : order > 0) == is_max ? a : b;
}

static Number scaled(const FloatDescriptor *d, Number x, FloatBits bits)
{
    int64_t scale = as_signed((uint64_t)bits, float_scale_bits(*d));

    if (d->options & OPTION_SCALED) {
        x.exponent += CLAMP(scale, -SCALE_LIMIT, SCALE_LIMIT);
    }
    return x;
}

static Number dot(FloatContext *context, const FloatDescriptor *d,
                  const FloatBits *arguments)
{
    Number sum = { 0 };

    for (unsigned i = 0; i < 8U << d->log2_terms; i += 8) {
        Number term = multiply(
            context, number_unpack(context, d->source, arguments[0] >> i),
            number_unpack(context, d->second_source, arguments[1] >> i));

        sum = i == 0 ? term : add(context, sum, term);
    }
    return add(context, scaled(d, sum, arguments[3]),
               number_unpack(context, d->result, arguments[2]));
}

static Number fma_of_nan(FloatContext *context, FloatFormat format,
                         const Number *x)
{
    Number rotated[] = { x[2], x[0], x[1] };

    if (context->settings.invalid_hides_nan && x[2].kind == NUMBER_QUIET_NAN &&
        is_zero_times_infinity(x[0], x[1])) {
        return invalid(context);
    }
    return propagate(context, format,
                     context->settings.addend_first ? rotated : x, 3);
}

/* Whether a NaN among the inputs makes the result a NaN. */
static bool nan_decides(const FloatDescriptor *d, const Number *x)
{
    switch (d->op) {
    case FLOAT_MIN_NUMBER:
    case FLOAT_MAX_NUMBER:
        return find(x, 2, NUMBER_SIGNALLING_NAN) ||
               (number_is_nan(x[0]) && number_is_nan(x[1]));
    case FLOAT_CONVERT:
        return !format_is_integer(d->result) && d->result != FORMAT_FINITE_HALF;
    default:
        return true;
    }
}

static Number exact_result(FloatContext *context, const FloatDescriptor *d,
                           const Number *x, const FloatBits *arguments)
{
    switch (d->op) {
    case FLOAT_ADD:
        return add(context, x[0], x[1]);
    case FLOAT_SUBTRACT:
        return add(context, x[0], negate(x[1]));
    case FLOAT_MULTIPLY:
        return multiply(context, x[0], x[1]);
    case FLOAT_DIVIDE:
        return divide(context, x[0], x[1]);
    case FLOAT_FMA:
        return scaled(d, add(context, multiply(context, x[0], x[1]), x[2]),
                      arguments[3]);
    case FLOAT_SQRT:
        return square_root(context, x[0]);
    case FLOAT_MIN:
    case FLOAT_MIN_NUMBER:
        return extreme(context, x[0], x[1], false);
    case FLOAT_MAX:
    case FLOAT_MAX_NUMBER:
        return extreme(context, x[0], x[1], true);
    case FLOAT_CONVERT:
        return scaled(d, x[0], arguments[1]);
    case FLOAT_ROUND:
        return x[0].kind == NUMBER_FINITE
                   ? number_round_to_integer(context, x[0])
                   : x[0];
    case FLOAT_DOT2:
        return add(context, multiply(context, x[0], x[1]),
                   multiply(context, x[2], x[3]));
    default:
        g_assert_not_reached();
    }
}

static void use_subnormals(FloatContext *context, const Number *x,
                           unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        context->events |= x[i].is_subnormal ? EVENT_SUBNORMAL_USED : 0;
    }
}

static bool holds(FloatContext *context, FloatOp op, const Number *x)
{
    int order;

    if (find(x, 2, NUMBER_QUIET_NAN)) {
        if (op != FLOAT_EQUAL || find(x, 2, NUMBER_SIGNALLING_NAN)) {
            context->events |= EVENT_INVALID;
        }
        return false;
    }
    use_subnormals(context, x, 2);
    order = compare(context, x[0], x[1]);
    return op == FLOAT_EQUAL ? order == 0 : order < (op == FLOAT_LESS_EQUAL);
}

static Number arithmetic(FloatContext *context, const FloatDescriptor *d,
                         Number *x, unsigned count, const FloatBits *arguments)
{
    bool has_product = d->op == FLOAT_MULTIPLY || d->op == FLOAT_FMA;
    Number result;

    if (has_product && (d->options & OPTION_ZERO_WINS) &&
        is_zero_times_infinity(x[0], x[1])) {
        x[0].kind = x[1].kind = NUMBER_ZERO;
    }
    if (find(x, count, NUMBER_QUIET_NAN) && nan_decides(d, x)) {
        return d->op == FLOAT_FMA ? fma_of_nan(context, d->result, x)
                                  : propagate(context, d->result, x, count);
    }
    result = exact_result(context, d, x, arguments);
    if (!(context->events & (EVENT_INVALID | EVENT_DIVIDE_BY_ZERO)) &&
        d->op != FLOAT_ROUND && !format_is_integer(d->result)) {
        use_subnormals(context, x, count);
    }
    return result;
}

static FloatBits evaluate(FloatContext *context, const FloatDescriptor *d,
                          const FloatBits *arguments)
{
    FloatBits sign = wide_sign(d->result);
    unsigned count = float_op_info(d->op).inputs;
    Number x[4] = { 0 };

    for (unsigned i = 0; i < count; i++) {
        x[i] = number_unpack(context, d->source, arguments[i]);
    }
    switch (d->op) {
    case FLOAT_EQUAL:
    case FLOAT_LESS:
    case FLOAT_LESS_EQUAL:
        return holds(context, d->op, x) ? 2 * sign - 1 : 0;
    case FLOAT_INPUT:
        return arguments[0] & (x[0].kind == NUMBER_ZERO ? sign : 2 * sign - 1);
    case FLOAT_DOT:
        return number_pack(context, d->result, dot(context, d, arguments));
    case FLOAT_RAISE:
        context->events = (uint8_t)arguments[0];
        return 0;
    default:
        return number_pack(context, d->result,
                           arithmetic(context, d, x, count, arguments));
    }
}

static FloatSettings under_options(FloatSettings s, const FloatDescriptor *d)
{
    if (d->rounding != ROUND_AS_ENVIRONMENT) {
        s.rounding = d->rounding;
    }
    if (d->options & (OPTION_KEEP_INPUTS | OPTION_FLUSH_INPUTS)) {
        s.flush_inputs = d->options & OPTION_FLUSH_INPUTS;
    }
    if (d->options & (OPTION_KEEP_OUTPUTS | OPTION_FLUSH_OUTPUTS)) {
        s.flush_outputs = d->options & OPTION_FLUSH_OUTPUTS;
    }
    s.default_nan |= (d->options & OPTION_DEFAULT_NAN) != 0;
    s.exact_underflow &= float_may_underflow_exactly(*d);
    return s;
}

FloatBits float_evaluate(uint32_t descriptor, FloatSettings settings,
                         const FloatBits *arguments, unsigned *events)
{
    g_autoptr(Arena) arena = arena_new();
    FloatDescriptor d = descriptor_unpack(descriptor);
    FloatContext context = { .arena = arena,
                             .settings = under_options(settings, &d) };
    FloatBits result = evaluate(&context, &d, arguments);

    *events = context.events & float_shown_events(d);
    return result;
}

typedef union Double {
    double value;
    uint64_t bits;
} Double;

static FloatBits convert_plainly(FloatFormat to, FloatFormat from,
                                 FloatBits bits)
{
    FloatDescriptor descriptor = { .op = FLOAT_CONVERT,
                                   .result = to,
                                   .source = from,
                                   .rounding = ROUND_NEAREST };
    const FloatBits arguments[4] = { bits };
    unsigned events = 0;

    return float_evaluate(descriptor_pack(descriptor), (FloatSettings){ 0 },
                          arguments, &events);
}

double float_to_double(FloatFormat format, FloatBits bits)
{
    return (Double){ .bits = (uint64_t)convert_plainly(FORMAT_DOUBLE, format,
                                                       bits) }
        .value;
}

FloatBits float_from_double(FloatFormat format, double value)
{
    return convert_plainly(format, FORMAT_DOUBLE, (Double){ value }.bits);
}
