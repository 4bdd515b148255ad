/*
 * Follows lang/interpret/float-evaluate.c. Where that is exact, this keeps
 * enough bits to round correctly, and a sticky one for the rest.
 */
#include "compiler/smt/real.h"

#define SPARE_BITS 3
#define SCALE_LIMIT 0x10000
/* A sum of products of 8-bit formats is exact in this many bits. */
#define DOT_BITS 72

typedef struct Operation {
    RealContext context;
    FloatDescriptor d;
    unsigned precision; /* of the result */
    const Formula *arguments[FLOAT_MAX_ARGUMENTS];
    Real x[FLOAT_MAX_ARGUMENTS];
    unsigned count; /* of x */
} Operation;

static Bit truth(const Operation *o, bool value)
{
    return formula_constant(o->context.terms, 1, value);
}

static Bit differ(Bit a, Bit b)
{
    return formula_binary(FORMULA_XOR, a, b);
}

/* Makes it a zero, an infinity or the default NaN; the later kinds win. */
static Real unless(const Operation *o, Real x, Bit is_zero, Bit is_infinite,
                   Bit is_nan)
{
    x.is_nan = is_nan;
    x.is_infinite = but_not(is_infinite, is_nan);
    x.is_zero = but_not(is_zero, either(is_infinite, is_nan));
    x.is_negative = formula_ite(
        is_nan, o->context.settings[SETTING_NEGATIVE_NAN], x.is_negative);
    Bit is_legacy = o->context.settings[SETTING_LEGACY_NANS];

    x.payload = formula_concat(formula_repeat(is_legacy, PAYLOAD_BITS - 1),
                               formula_not(is_legacy));
    return x;
}

static Real default_nan(const Operation *o)
{
    return unless(o, o->x[0], truth(o, false), truth(o, false), truth(o, true));
}

static Bit invalid_if(Operation *o, Bit condition)
{
    real_raise(&o->context, EVENT_INVALID, condition);
    return condition;
}

static Real add(Operation *o, Real a, Real b, unsigned precision)
{
    unsigned bits = MAX(a.magnitude->bits, b.magnitude->bits);
    Bit subtracts = differ(a.is_negative, b.is_negative);

    bits = MAX(bits, precision) + SPARE_BITS;
    a = real_normalize(a, bits);
    b = real_normalize(b, bits);
    Bit swaps = either(
        a.is_zero, but_not(formula_binary(FORMULA_SLT, a.exponent, b.exponent),
                           b.is_zero));
    Real large = real_choose(swaps, b, a), small = real_choose(swaps, a, b);
    const Formula *aligned = shift_with_sticky_bit(
        small.magnitude,
        formula_binary(FORMULA_SUB, large.exponent, small.exponent));
    const Formula *total = formula_binary(
        FORMULA_ADD, formula_resize(large.magnitude, bits + 2, false),
        negated_if(subtracts, formula_resize(aligned, bits + 2, false)));
    Real sum = real_make(
        differ(large.is_negative, top_bit(total)),
        formula_extract(negated_if(top_bit(total), total), 0, bits + 1),
        large.exponent);
    Bit is_infinite = either(a.is_infinite, b.is_infinite);

    sum.is_negative = formula_ite(
        is_infinite, formula_ite(a.is_infinite, a.is_negative, b.is_negative),
        formula_ite(both(sum.is_zero, subtracts),
                    real_rounds(&o->context, ROUND_DOWN), sum.is_negative));
    Bit cancel =
        invalid_if(o, both(subtracts, both(a.is_infinite, b.is_infinite)));
    return unless(o, sum, sum.is_zero, is_infinite,
                  either(cancel, either(a.is_nan, b.is_nan)));
}

static Bit is_zero_times_infinity(Real a, Real b)
{
    return either(both(a.is_zero, b.is_infinite),
                  both(a.is_infinite, b.is_zero));
}

static Real multiply(Operation *o, Real a, Real b)
{
    unsigned bits = a.magnitude->bits + b.magnitude->bits;
    Real product = real_make(
        differ(a.is_negative, b.is_negative),
        formula_binary(FORMULA_MUL, formula_resize(a.magnitude, bits, false),
                       formula_resize(b.magnitude, bits, false)),
        formula_binary(FORMULA_ADD, a.exponent, b.exponent));

    return unless(o, product, either(a.is_zero, b.is_zero),
                  either(a.is_infinite, b.is_infinite),
                  either(invalid_if(o, is_zero_times_infinity(a, b)),
                         either(a.is_nan, b.is_nan)));
}

/* A number a little above `floor`, if there is a remainder. */
static Real with_sticky_bit(Bit is_negative, const Formula *floor,
                            const Formula *remainder, const Formula *exponent)
{
    return real_make(is_negative, formula_concat(formula_any(remainder), floor),
                     plus(exponent, -1));
}

static Real divide(Operation *o, Real a, Real b)
{
    const unsigned extra = o->precision + SPARE_BITS;

    a = real_normalize(a, a.magnitude->bits + extra);
    b = real_normalize(b, b.magnitude->bits);
    const Formula *divisor =
        formula_resize(b.magnitude, a.magnitude->bits, false);
    const Formula *floor = formula_binary(FORMULA_UDIV, a.magnitude, divisor);
    Real quotient = with_sticky_bit(
        differ(a.is_negative, b.is_negative),
        formula_extract(floor, 0, extra + 1),
        formula_binary(FORMULA_SUB, a.magnitude,
                       formula_binary(FORMULA_MUL, floor, divisor)),
        formula_binary(FORMULA_SUB, a.exponent, b.exponent));

    real_raise(&o->context, EVENT_DIVIDE_BY_ZERO,
               both(real_is_finite(a), b.is_zero));
    return unless(o, quotient, either(a.is_zero, b.is_infinite),
                  either(a.is_infinite, b.is_zero),
                  invalid_if(o, either(both(a.is_zero, b.is_zero),
                                       both(a.is_infinite, b.is_infinite))));
}

/* Digit by digit. */
static Real square_root(Operation *o, Real x)
{
    const unsigned bits = o->precision + SPARE_BITS;

    x = real_normalize(x, 2 * bits - 1);
    const Formula *zero = truth(o, false);
    const Formula *rest = formula_ite(formula_extract(x.exponent, 0, 1),
                                      formula_concat(zero, x.magnitude),
                                      formula_concat(x.magnitude, zero));
    const Formula *root = like(rest, 0);

    for (int64_t i = bits - 1; i >= 0; i--) {
        const Formula *trial = formula_binary(
            FORMULA_SHL,
            formula_concat(formula_constant(rest->owner, 2, 1),
                           formula_extract(root, 0, 2 * bits - 2)),
            like(rest, 2 * i));
        Bit fits = formula_not(formula_binary(FORMULA_ULT, rest, trial));
        rest =
            formula_ite(fits, formula_binary(FORMULA_SUB, rest, trial), rest);
        root = formula_concat(fits, formula_extract(root, 0, 2 * bits - 1));
    }
    return unless(o,
                  with_sticky_bit(x.is_negative, formula_extract(root, 0, bits),
                                  rest,
                                  formula_binary(FORMULA_ASHR, x.exponent,
                                                 like(x.exponent, 1))),
                  x.is_zero, x.is_infinite,
                  invalid_if(o, but_not(x.is_negative, x.is_zero)));
}

/* A signed integer that is ordered as the input is. */
static const Formula *rank_of(const Operation *o, unsigned input)
{
    const unsigned bits = format_bits(o->d.source);
    const Formula *absolute = formula_resize(
        formula_extract(o->arguments[input], 0, bits - 1), bits, false);

    return formula_ite(o->x[input].is_zero, like(absolute, 0),
                       negated_if(o->x[input].is_negative, absolute));
}

static Bit is_less(const Operation *o, unsigned first, unsigned second)
{
    return formula_binary(FORMULA_SLT, rank_of(o, first), rank_of(o, second));
}

static Real extreme(const Operation *o, bool is_max)
{
    Real a = o->x[0], b = o->x[1];
    Bit is_greater =
        either(is_less(o, 1, 0), but_not(b.is_negative, is_less(o, 0, 1)));
    Bit takes_a = either(b.is_nan, differ(is_greater, truth(o, !is_max)));

    return real_choose(but_not(takes_a, a.is_nan), a, b);
}

static Real scaled(const Operation *o, Real x, unsigned argument)
{
    if (!(o->d.options & OPTION_SCALED)) {
        return x;
    }
    const Formula *scale = formula_resize(
        formula_resize(o->arguments[argument], float_scale_bits(o->d), false),
        64, true);
    const Formula *least = like(scale, -SCALE_LIMIT),
                  *most = like(scale, SCALE_LIMIT);

    scale = formula_ite(
        formula_binary(FORMULA_SLT, scale, least), least,
        formula_ite(formula_binary(FORMULA_SLT, most, scale), most, scale));
    x.exponent = formula_binary(FORMULA_ADD, x.exponent,
                                formula_extract(scale, 0, EXPONENT_BITS));
    return x;
}

static Real dot_term(Operation *o, unsigned index)
{
    RealContext *context = &o->context;
    Real a = real_unpack(context, o->d.source,
                         formula_extract(o->arguments[0], 8 * index, 8));

    return multiply(
        o, a,
        real_unpack(context, o->d.second_source,
                    formula_extract(o->arguments[1], 8 * index, 8)));
}

static Real dot(Operation *o)
{
    Real sum = dot_term(o, 0);

    for (unsigned i = 1; i < 1U << o->d.log2_terms; i++) {
        sum = add(o, sum, dot_term(o, i), DOT_BITS);
    }
    return add(o, scaled(o, sum, 3),
               real_unpack(&o->context, o->d.result, o->arguments[2]),
               o->precision);
}

static Bit any_nan(const Operation *o, bool only_signalling)
{
    Bit found = truth(o, false);

    for (unsigned i = 0; i < o->count; i++) {
        found =
            either(found, only_signalling ? o->x[i].signals : o->x[i].is_nan);
    }
    return found;
}

/* The NaN that wins when the inputs are looked at in turn from `first`. */
static Real first_nan(const Operation *o, unsigned first)
{
    g_assert(o->count > 0);
    Bit wants_signal =
        both(any_nan(o, true), o->context.settings[SETTING_SIGNALLING_FIRST]);
    Real nan = o->x[(first + o->count - 1) % o->count];

    for (unsigned i = o->count - 1; i--;) {
        Real x = o->x[(first + i) % o->count];
        nan =
            real_choose(formula_ite(wants_signal, x.signals, x.is_nan), x, nan);
    }
    return nan;
}

static Real propagate(Operation *o)
{
    const Formula *const *settings = o->context.settings;
    Bit is_default = settings[SETTING_DEFAULT_NAN];
    Real nan = first_nan(o, 0);

    if (o->d.op == FLOAT_FMA) {
        Bit is_hidden = both(both(settings[SETTING_INVALID_HIDES_NAN],
                                  but_not(o->x[2].is_nan, o->x[2].signals)),
                             is_zero_times_infinity(o->x[0], o->x[1]));
        is_default = either(is_default, invalid_if(o, is_hidden));
        nan = real_choose(settings[SETTING_ADDEND_FIRST], first_nan(o, 2), nan);
    }
    invalid_if(o, any_nan(o, true));
    const unsigned width = MAX(format_fraction_bits(o->d.result), 1);
    Bit stays_quiet = but_not(
        formula_any(formula_extract(nan.payload, PAYLOAD_BITS - width, width)),
        either(any_nan(o, true), top_bit(nan.payload)));

    is_default =
        either(is_default, but_not(settings[SETTING_LEGACY_NANS], stays_quiet));
    nan.payload =
        formula_concat(formula_extract(nan.payload, 0, PAYLOAD_BITS - 1),
                       formula_not(settings[SETTING_LEGACY_NANS]));
    return real_choose(is_default, default_nan(o), nan);
}

/* Whether a NaN among the inputs makes the result a NaN. */
static Bit nan_decides(const Operation *o)
{
    switch (o->d.op) {
    case FLOAT_MIN_NUMBER:
    case FLOAT_MAX_NUMBER:
        return either(any_nan(o, true), both(o->x[0].is_nan, o->x[1].is_nan));
    default:
        return both(any_nan(o, false),
                    truth(o, o->d.op != FLOAT_CONVERT ||
                                 (!format_is_integer(o->d.result) &&
                                  o->d.result != FORMAT_FINITE_HALF)));
    }
}

static Real unrounded_result(Operation *o)
{
    Real a = o->x[0], b = o->x[1];

    switch (o->d.op) {
    case FLOAT_SUBTRACT:
        b.is_negative = formula_not(b.is_negative);
        return add(o, a, b, o->precision);
    case FLOAT_ADD:
        return add(o, a, b, o->precision);
    case FLOAT_MULTIPLY:
        return multiply(o, a, b);
    case FLOAT_DIVIDE:
        return divide(o, a, b);
    case FLOAT_FMA:
        return scaled(o, add(o, multiply(o, a, b), o->x[2], o->precision), 3);
    case FLOAT_SQRT:
        return square_root(o, a);
    case FLOAT_MIN:
    case FLOAT_MIN_NUMBER:
        return extreme(o, false);
    case FLOAT_MAX:
    case FLOAT_MAX_NUMBER:
        return extreme(o, true);
    case FLOAT_CONVERT:
        return scaled(o, a, 1);
    case FLOAT_ROUND:
        return real_round_to_integer(&o->context, a);
    case FLOAT_DOT2:
        a = multiply(o, a, b);
        return add(o, a, multiply(o, o->x[2], o->x[3]), o->precision);
    default:
        g_assert_not_reached();
    }
}

static void use_subnormals(Operation *o, Bit condition)
{
    for (unsigned i = 0; i < o->count; i++) {
        real_raise(&o->context, EVENT_SUBNORMAL_USED,
                   both(condition, o->x[i].is_subnormal));
    }
}

static Bit holds(Operation *o)
{
    Bit is_ordered = formula_not(any_nan(o, false));
    Bit is_at_most = but_not(is_ordered, is_less(o, 1, 0));

    invalid_if(o, any_nan(o, o->d.op == FLOAT_EQUAL));
    use_subnormals(o, is_ordered);
    return o->d.op == FLOAT_LESS_EQUAL ? is_at_most
           : o->d.op == FLOAT_LESS     ? both(is_ordered, is_less(o, 0, 1))
                                       : but_not(is_at_most, is_less(o, 0, 1));
}

static void let_zero_win(Real *x)
{
    Bit wins = is_zero_times_infinity(x[0], x[1]);

    for (unsigned i = 0; i < 2; i++) {
        x[i].is_zero = either(x[i].is_zero, wins);
        x[i].is_infinite = but_not(x[i].is_infinite, wins);
    }
}

static Real arithmetic(Operation *o)
{
    RealContext *context = &o->context;

    if ((o->d.op == FLOAT_MULTIPLY || o->d.op == FLOAT_FMA) &&
        o->d.options & OPTION_ZERO_WINS) {
        let_zero_win(o->x);
    }
    context->guard = nan_decides(o);
    Real nan = propagate(o);
    context->guard = formula_not(context->guard);
    Real result = real_choose(context->guard, unrounded_result(o), nan);
    if (o->d.op != FLOAT_ROUND && !format_is_integer(o->d.result)) {
        use_subnormals(
            o, formula_not(either(
                   context->events[__builtin_ctz(EVENT_INVALID)],
                   context->events[__builtin_ctz(EVENT_DIVIDE_BY_ZERO)])));
    }
    context->guard = truth(o, true);
    return result;
}

static const Formula *evaluate(Operation *o)
{
    const Formula *first = o->arguments[0];

    for (unsigned i = 0; i < o->count; i++) {
        o->x[i] = real_unpack(&o->context, o->d.source, o->arguments[i]);
    }
    switch (o->d.op) {
    case FLOAT_EQUAL:
    case FLOAT_LESS:
    case FLOAT_LESS_EQUAL:
        return formula_repeat(holds(o), format_bits(o->d.result));
    case FLOAT_INPUT:
        first = formula_extract(first, 0, format_bits(o->d.source) - 1);
        return formula_concat(
            formula_ite(o->x[0].is_zero, like(first, 0), first),
            o->x[0].is_negative);
    case FLOAT_DOT:
        return real_pack(&o->context, o->d.result, dot(o));
    case FLOAT_RAISE:
        for (unsigned i = 0; i < EVENT_BITS; i++) {
            o->context.events[i] = formula_extract(first, i, 1);
        }
        return like(first, 0);
    default:
        return real_pack(&o->context, o->d.result, arithmetic(o));
    }
}

static void read_settings(Operation *o, const Formula *all)
{
    const Formula **settings = o->context.settings;
    const unsigned options = o->d.options;

    settings[SETTING_ROUNDING] =
        o->d.rounding == ROUND_AS_ENVIRONMENT
            ? formula_extract(all, 0, ROUNDING_BITS)
            : formula_constant(all->owner, ROUNDING_BITS, o->d.rounding);
    for (unsigned i = 1; i < SETTING_COUNT; i++) {
        settings[i] = formula_extract(all, ROUNDING_BITS + i - 1, 1);
    }
    if (options & (OPTION_KEEP_INPUTS | OPTION_FLUSH_INPUTS)) {
        settings[SETTING_FLUSH_INPUTS] =
            truth(o, options & OPTION_FLUSH_INPUTS);
    }
    if (options & (OPTION_KEEP_OUTPUTS | OPTION_FLUSH_OUTPUTS)) {
        settings[SETTING_FLUSH_OUTPUTS] =
            truth(o, options & OPTION_FLUSH_OUTPUTS);
    }
    if (!float_may_underflow_exactly(o->d)) {
        settings[SETTING_EXACT_UNDERFLOW] = truth(o, false);
    }
    if (options & OPTION_DEFAULT_NAN) {
        settings[SETTING_DEFAULT_NAN] = truth(o, true);
    }
}

unsigned float_argument_bits(const FloatCall *call)
{
    unsigned bits = 0;

    for (unsigned i = 0; i < call->argument_count; i++) {
        bits += call->argument_types[i]->bits;
    }
    return bits;
}

const Formula *float_formula(const FloatCall *call, const Formula *settings,
                             const Formula *arguments)
{
    Operation o = { .context.terms = settings->owner,
                    .d = descriptor_unpack(call->descriptor) };

    o.precision = format_fraction_bits(o.d.result) + 1;
    o.count = float_op_info(o.d.op).inputs;
    o.context.guard = truth(&o, true);
    read_settings(&o, settings);
    for (unsigned i = 0; i < EVENT_BITS; i++) {
        o.context.events[i] = truth(&o, false);
    }
    for (unsigned i = 0, at = 0; i < call->argument_count; i++) {
        o.arguments[i] =
            formula_extract(arguments, at, call->argument_types[i]->bits);
        at += o.arguments[i]->bits;
    }
    const Formula *result = evaluate(&o);
    const Formula *events = formula_join(o.context.events, EVENT_BITS);
    return formula_concat(
        formula_resize(result, call->result_type->bits, false),
        formula_binary(FORMULA_AND, events,
                       like(events, float_shown_events(o.d))));
}
