/* Floating-point formats, and calls of the floating-point built-ins. */
#include "lang/check/checker.h"
#include "lib/abi/float-descriptor.h"

#include <string.h>

/* A call that is being checked. */
typedef struct Pending {
    Checker *c;
    const Call *call;
    unsigned next; /* of the call's arguments */
    FloatDescriptor descriptor;
    FloatCall result;
} Pending;

static unsigned exponent_bits(FloatFormat format)
{
    return format_bits(format) - 1 - format_fraction_bits(format);
}

static const char *format_variant(FloatFormat format)
{
    return format == FORMAT_E4M3          ? "no_infinity"
           : format == FORMAT_FINITE_HALF ? "finite"
                                          : NULL;
}

static const char *format_name(Checker *c, FloatFormat format)
{
    const char *variant = format_variant(format);

    return arena_printf(c->arena, "float(%u, %u%s)", exponent_bits(format),
                        format_fraction_bits(format),
                        variant ? arena_printf(c->arena, ", \"%s\"", variant)
                                : "");
}

static Value call_format(Checker *c, const Call *call)
{
    unsigned exponent = as_count(c, call->places[0], call->values[0], 1, 64,
                                 "an exponent's width");
    unsigned fraction = as_count(c, call->places[1], call->values[1], 1, 128,
                                 "a fraction's width");
    const char *variant =
        call->count > 2 ? as_text(c, call->places[2], call->values[2]) : NULL;
    const char *known = "";

    for (FloatFormat f = 0; f < FORMAT_COUNT; f++) {
        if (format_is_integer(f)) {
            continue;
        }
        Type type = { .kind = TYPE_INT,
                      .bits = format_bits(f),
                      .name = format_name(c, f),
                      .format = f };

        if (exponent == exponent_bits(f) &&
            fraction == format_fraction_bits(f) &&
            g_strcmp0(variant, format_variant(f)) == 0) {
            return value_type(arena_copy(c->arena, &type, sizeof(type)));
        }
        known = arena_printf(c->arena, "%s%s%s", known, *known ? ", " : "",
                             type.name);
    }
    fail(c, call->at, "the formats are %s%s", known,
         exponent + fraction == 79 ? "; an 80-bit number is a float(15, 63) "
                                     "once its leading bit is dropped"
                                   : "");
}

Value float_property(Checker *c, Location at, Value base, const char *name)
{
    FloatFormat format = base.kind == VALUE_TYPE ? base.type->format : 0;

    if (format && strcmp(name, "exponent") == 0) {
        return value_small(c, at, exponent_bits(format));
    }
    if (format && strcmp(name, "fraction") == 0) {
        return value_small(c, at, format_fraction_bits(format));
    }
    return (Value){ .kind = VALUE_NONE };
}

static void apply_option(Pending *p, Location at, const char *name)
{
    static const char *const roundings[] = {
        [ROUND_NEAREST] = "nearest",
        [ROUND_UP] = "up",
        [ROUND_DOWN] = "down",
        [ROUND_ZERO] = "towards_zero",
        [ROUND_AWAY] = "ties_away",
        [ROUND_ODD] = "odd",
        [ROUND_ODD_TO_INFINITY] = "odd_to_infinity",
        [ROUND_NEAREST_SATURATING] = "nearest_saturating",
    };
    static const struct {
        const char *name;
        unsigned sets, clears;
    } options[] = {
        { "keep_inputs", OPTION_KEEP_INPUTS, OPTION_FLUSH_INPUTS },
        { "flush_inputs", OPTION_FLUSH_INPUTS, OPTION_KEEP_INPUTS },
        { "keep_outputs", OPTION_KEEP_OUTPUTS, OPTION_FLUSH_OUTPUTS },
        { "flush_outputs", OPTION_FLUSH_OUTPUTS, OPTION_KEEP_OUTPUTS },
        { "default_nan", OPTION_DEFAULT_NAN, 0 },
        { "no_events", OPTION_NO_EVENTS, 0 },
        { "no_inexact", OPTION_NO_INEXACT, 0 },
        { "zero_wins", OPTION_ZERO_WINS, 0 },
    };
    FloatDescriptor *d = &p->descriptor;
    Suggestion suggestion = { .wanted = name };

    for (FloatRounding i = 0; i < G_N_ELEMENTS(roundings); i++) {
        if (strcmp(name, roundings[i]) == 0) {
            d->rounding = i;
            return;
        }
        suggestion_offer(&suggestion, roundings[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (strcmp(name, options[i].name) == 0) {
            d->options = (d->options & ~options[i].clears) | options[i].sets;
            return;
        }
        suggestion_offer(&suggestion, options[i].name);
    }
    fail(p->c, at, "there is no option '%s'%s", name,
         suggestion_text(&suggestion, p->c->arena));
}

static void take_environment(Pending *p, Location at, Value value)
{
    spend(p->c, at);
    if (value.kind == VALUE_TUPLE || value.kind == VALUE_LIST) {
        for (unsigned i = 0; i < value.list->count; i++) {
            take_environment(p, at, value.list->items[i]);
        }
    } else if (p->result.environment) {
        apply_option(p, at, as_text(p->c, at, value));
    } else {
        const Symbol *symbol =
            as_kind(p->c, at, value, VALUE_ENVIRONMENT).symbol;

        p->result.environment = (const Environment *)symbol;
        p->result.environment_index = symbol->index;
    }
}

static Pending begin(Checker *c, const Call *call)
{
    Pending p = { .c = c,
                  .call = call,
                  .next = 1,
                  .descriptor = { .op = (FloatOp)call->builtin->variant,
                                  .rounding = ROUND_AS_ENVIRONMENT } };

    take_environment(&p, call->places[0], call->values[0]);
    if (!p.result.environment) {
        fail_expected(c, call->places[0], "an environment", call->values[0]);
    }
    return p;
}

/* Sets of FloatFormat. */
enum {
    INTEGERS = 0xff,
    BYTE_FORMATS = 1 << FORMAT_E5M2 | 1 << FORMAT_E4M3,
    HOST_FORMATS = 1 << FORMAT_SINGLE | 1 << FORMAT_DOUBLE,
    SHORT_FORMATS = 1 << FORMAT_HALF | 1 << FORMAT_BFLOAT,
    WIDE_FORMATS = 1 << FORMAT_QUAD | 1 << FORMAT_EXTENDED,
    ARITHMETIC_FORMATS = SHORT_FORMATS | HOST_FORMATS | WIDE_FORMATS,
    ALL_FORMATS = (1 << FORMAT_COUNT) - 1,
};

static const Type *type_of(Checker *c, FloatFormat format)
{
    return type_int(c, format_bits(format), format_is_signed_integer(format));
}

/* The type in which a pattern goes to a call, or comes from one. */
static const Type *lane_of(Checker *c, const Type *type)
{
    return type->bits > 64 ? type_int(c, 128, false) : type;
}

static FloatFormat take_format(Pending *p, unsigned allowed)
{
    Location at = p->call->places[p->next];
    const Type *type = as_type(p->c, at, p->call->values[p->next++]);

    for (FloatFormat f = 0; f < FORMAT_COUNT; f++) {
        if (allowed >> f & 1 &&
            (format_is_integer(f) ? type_equal(type, type_of(p->c, f))
                                  : type->format == f)) {
            return f;
        }
    }
    fail(p->c, at, "'%s' cannot work on %s here", p->call->builtin->name,
         type->name);
}

static void add_argument(Pending *p, const Expr *value, const Type *type)
{
    FloatCall *result = &p->result;

    result->arguments[result->argument_count] = term_wrap(p->c, value, type);
    result->argument_types[result->argument_count++] = lane_of(p->c, type);
}

static void take_value(Pending *p, const Type *type)
{
    add_argument(p, int_argument(p->c, p->call, p->next++), type);
}

static void take_scale(Pending *p)
{
    const Type *type = type_int(p->c, float_scale_bits(p->descriptor), true);
    Location at = p->call->places[p->next];
    const Expr *scale = int_argument(p->c, p->call, p->next);

    if (!range_fits(scale->range, type->bits, true)) {
        fail(p->c, at, "this scale %s, and must fit %s",
             describe_range(p->c, scale->range), type->name);
    }
    add_argument(p, scale, type);
    p->descriptor.options |= OPTION_SCALED;
}

/* An argument that is left is the scale. */
static Value finish(Pending *p)
{
    Checker *c = p->c;
    const Type *type = type_of(c, p->descriptor.result);

    if (p->next < p->call->count) {
        take_scale(p);
    }
    use_environment(c, p->call->at, p->result.environment);
    p->result.descriptor = descriptor_pack(p->descriptor);
    p->result.result_type = lane_of(c, type);

    Expr call = { .kind = EXPR_FLOAT,
                  .at = p->call->at,
                  .range = type_range(c, p->result.result_type),
                  .call = arena_copy(c->arena, &p->result, sizeof(p->result)) };
    return value_int(
        term_wrap(c, bind_local(c, term_new(c, call), "rounded"), type), type);
}

static Value call_arithmetic(Checker *c, const Call *call)
{
    Pending p = begin(c, call);
    FloatDescriptor *d = &p.descriptor;
    unsigned allowed = ARITHMETIC_FORMATS;

    if (d->op == FLOAT_DOT2) {
        allowed = SHORT_FORMATS | 1U << FORMAT_SINGLE;
        d->options |= OPTION_DEFAULT_NAN | OPTION_NO_EVENTS;
    }
    d->result = d->source = take_format(&p, allowed);
    while (p.next < call->builtin->least) {
        take_value(&p, type_of(c, d->source));
    }
    return finish(&p);
}

static Value call_convert(Checker *c, const Call *call)
{
    Pending p = begin(c, call);
    FloatDescriptor *d = &p.descriptor;
    unsigned sources = ALL_FORMATS;

    d->result = take_format(&p, ALL_FORMATS);
    if (d->result == FORMAT_FINITE_HALF) {
        sources = HOST_FORMATS;
    } else if (!(HOST_FORMATS >> d->result & 1)) {
        sources &= ~(1U << FORMAT_FINITE_HALF |
                     (format_is_integer(d->result) ? INTEGERS : 0));
    }
    d->source = take_format(&p, sources);
    take_value(&p, type_of(c, d->source));
    if (p.next < call->count &&
        (d->result == FORMAT_FINITE_HALF || d->source == FORMAT_FINITE_HALF)) {
        fail(c, call->places[p.next], "a conversion of %s takes no scale",
             format_name(c, FORMAT_FINITE_HALF));
    }
    return finish(&p);
}

static Value call_dot(Checker *c, const Call *call)
{
    Pending p = begin(c, call);
    FloatDescriptor *d = &p.descriptor;

    d->options |= OPTION_DEFAULT_NAN | OPTION_NO_EVENTS;
    d->result = take_format(&p, SHORT_FORMATS | HOST_FORMATS);
    d->source = take_format(&p, BYTE_FORMATS);
    d->second_source = take_format(&p, BYTE_FORMATS);

    Location at = call->places[p.next];
    unsigned terms =
        as_count(c, at, call->values[p.next++], 1, 8, "the number of products");
    d->log2_terms = g_bit_storage(terms) - 1;
    if (terms != 1U << d->log2_terms) {
        fail(c, at, "the number of products must be a power of two");
    }
    take_value(&p, type_int(c, 8 * terms, false));
    take_value(&p, type_int(c, 8 * terms, false));
    take_value(&p, type_of(c, d->result));
    return finish(&p);
}

static Value call_raise(Checker *c, const Call *call)
{
    Pending p = begin(c, call);
    unsigned event = as_event(c, call->places[1], call->values[p.next++]);

    p.descriptor.result = p.descriptor.source = FORMAT_U8;
    add_argument(&p, term_small(c, call->at, event), type_of(c, FORMAT_U8));
    finish(&p);
    return (Value){ .kind = VALUE_NONE };
}

void declare_float_builtins(Checker *c)
{
    /* The checker, and the least number of arguments, for each FloatKind. */
#define CHECK_NUMBER call_arithmetic
#define CHECK_TEST call_arithmetic
#define CHECK_CONVERT call_convert
#define CHECK_DOT call_dot
#define CHECK_RAISE call_raise
#define LEAST(kind, inputs)                                                    \
    ((inputs) +                                                                \
     ((kind) == FLOAT_KIND_DOT ? 8 : 2 + ((kind) == FLOAT_KIND_CONVERT)))
#define BUILTIN(NAME, number, name, kind, inputs, can_be_scaled)               \
    { name, LEAST(FLOAT_KIND_##kind, inputs),                                  \
      LEAST(FLOAT_KIND_##kind, inputs) + (can_be_scaled), CHECK_##kind,        \
      number },
    static const Builtin builtins[] = { { "float", 2, 3, call_format, 0 },
                                        FLOAT_OPS(BUILTIN) };

    declare_builtins(c, builtins, G_N_ELEMENTS(builtins));
}
