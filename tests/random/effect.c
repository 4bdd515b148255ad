/* Memory accesses and floating point. */
#include "tests/random/author.h"

typedef struct Format {
    const char *name;
    unsigned bits;
} Format;

static const char *offset_base(Author *a, unsigned bytes)
{
    switch (below(a, 5)) {
    case 0:
        return text(a, "base + small * %u", bytes);
    case 1:
        return text(a, "base + u6(%s) * %u", integer(a, 0).text, bytes);
    case 2:
        return text(a, "base & -%u", bytes);
    default:
        return a->counter ? text(a, "base + %s * %u", a->counter, bytes)
                          : "base";
    }
}

static const char *address(Author *a, unsigned bytes)
{
    return text(a, "at(%s)", offset_base(a, bytes));
}

static const char *alignment(Author *a, unsigned bytes)
{
    bytes = (bytes & -bytes) * 2 >> below(a, 4);
    return bytes && one_in(a, 5) ? text(a, ", %u", bytes) : "";
}

static void write_vector_access(Author *a, const Name *vector)
{
    unsigned bytes = vector->bits / 8;
    const Name *mask = choose_name(a, NAME_MASK, false);
    const char *at = address(a, bytes);
    const char *type = one_in(a, 2) ? text(a, "bits(%u)", vector->bits)
                                    : text(a, "u%u[%u]", a->lane_bits,
                                           vector->bits / a->lane_bits);

    if (vector->is_place && one_in(a, 2)) {
        line(a, "%s = load(%s, %s%s);", vector->text, type, at,
             alignment(a, bytes));
    } else if (one_in(a, 2)) {
        const char *name = fresh_name(a, "m");

        if (one_in(a, 4)) {
            bytes = 8 + 8 * below(a, 12);
            type = text(a, "u%u[%u][%u]", a->lane_bits, 64 / a->lane_bits,
                        bytes / 8);
        }
        line(a, "let %s = load(%s, %s%s);", name, type, at,
             alignment(a, bytes));
        add_name(a,
                 (Name){ name, NAME_VECTOR, bytes * 8, false, false, false });
    } else if (mask && mask->bits == bytes) {
        line(a, "store_masked(%s, %s, %s%s);", at, vector->text, mask->text,
             alignment(a, bytes));
    } else {
        line(a, "store(%s, %s, %s%s);", type, at, vector->text,
             alignment(a, bytes));
    }
}

static void use_loaded(Author *a, Phrase value)
{
    const Name *place = choose_name(a, NAME_INTEGER, true);
    const Name *vector = choose_name(a, NAME_VECTOR, true);
    const unsigned kind = below(a, 8);

    if (one_in(a, 6)) {
        const char *test = condition(a, 0);
        const Phrase other = integer(a, 0);

        value =
            (Phrase){ text(a, "(%s ? %s : %s)", test, value.text, other.text),
                      MAX(value.bits, other.bits) };
    }
    if (kind < 3 && place) {
        line(a, "%s %s %s;", place->text, pick(a, "= = = += |="), value.text);
    } else if (kind < 4 && vector) {
        line(a, "%s.u%u[%s] = %s;", vector->text, a->lane_bits,
             lane_index(a, vector->bits / a->lane_bits, 1), value.text);
    } else if (kind == 4) {
        line(a,
             one_in(a, 2) ? "pc = 1 << 28 | u16(%s);"
                          : "pc = pc + 0x400000 + u8(%s);",
             value.text);
    } else {
        const char *name = fresh_name(a, "m");

        line(a, "let %s = %s;", name, value.text);
        add_name(a,
                 (Name){ name, NAME_INTEGER, value.bits, false, false, false });
    }
}

void write_access(Author *a)
{
    const Name *vector = choose_name(a, NAME_VECTOR, false);

    if (vector && !a->counter && !one_in(a, 3)) {
        write_vector_access(a, vector);
        return;
    }
    bool is_odd = one_in(a, 6);
    unsigned bits = is_odd ? 8 + 8 * below(a, 24) : choose_lane_bits(a);
    const char *type = lane_type(a, bits);
    const char *at = address(a, bits / 8);
    const char *value = integer(a, 1).text;

    switch (is_odd ? 2 + below(a, 6) : below(a, 8)) {
    case 0:
        value = text(a, "atomic_%s(%s, %s, %s)",
                     pick(a, "swap add and or xor min max"), type, at, value);
        break;
    case 1:
        value =
            text(a, "atomic_compare_swap(%s, %s, %s, %s)", type, at,
                 one_in(a, 2) ? "0" : text(a, "load(%s, %s)", type, at), value);
        break;
    case 2:
    case 3:
    case 4:
        line(a, "store(%s, %s, %s%s);", type, at, value,
             alignment(a, bits / 8));
        return;
    default:
        value = text(a, "load(%s, %s%s)", type, at, alignment(a, bits / 8));
    }
    use_loaded(a, (Phrase){ value, bits });
}

const char *raising(Author *a)
{
    if (!a->is_modal || one_in(a, 3)) {
        return "raise refused;";
    }
    const char *first = integer(a, 1).text;

    return text(a, "raise reported(%s, %s);", first, integer(a, 0).text);
}

static Format choose_format(Author *a)
{
    static const Format formats[] = {
        { "half", 16 },   { "brain", 16 },  { "single", 32 },
        { "single", 32 }, { "double", 64 },
    };

    return formats[below(a, G_N_ELEMENTS(formats))];
}

static const char *environment(Author *a)
{
    return one_in(a, 4)
               ? text(a, "(FP, \"%s\")",
                      pick(a, "nearest up down towards_zero ties_away odd "
                              "odd_to_infinity flush_inputs keep_inputs "
                              "flush_outputs keep_outputs default_nan "
                              "no_inexact no_events"))
               : "FP";
}

static const char *pattern(Author *a, Format format, unsigned depth);

static const char *conversion(Author *a, Format to, unsigned depth)
{
    const char *env = environment(a);
    const char *scale = one_in(a, 5) ? pick(a, ",small ,-small ,3") : "";
    Format from = choose_format(a);
    const char *type = text(a, "%s%u", pick(a, "u s"), from.bits);

    switch (below(a, 3)) {
    case 0:
        return text(a, "float_convert(%s, %s, %s, %s%s)", env, to.name, type,
                    integer(a, 1).text, scale);
    case 1:
        return text(a, "float_convert(%s, %s, %s, %s%s)", env, type, to.name,
                    pattern(a, to, depth), scale);
    default:
        return text(a, "float_convert(%s, %s, %s, %s)", env, to.name, from.name,
                    pattern(a, from, depth));
    }
}

static const char *pattern(Author *a, Format format, unsigned depth)
{
    const Name *vector = choose_name(a, NAME_VECTOR, false);

    if (depth == 0) {
        return !vector || one_in(a, 12)
                   ? integer(a, 1).text
                   : text(a, "%s.%s[%s]", vector->text, format.name,
                          lane_index(a, vector->bits / format.bits, 1));
    }
    unsigned kind = below(a, 12);
    if (kind < 2) {
        return conversion(a, format, depth - 1);
    }
    const char *env = environment(a);
    const char *x = pattern(a, format, depth - 1);
    if (kind < 4) {
        return text(a, "float_%s(%s, %s, %s)", pick(a, "sqrt round input"), env,
                    format.name, x);
    }
    const char *y = pattern(a, format, below(a, depth));
    if (kind < 5) {
        return text(a, "float_fma(%s, %s, %s, %s, %s)", env, format.name, x, y,
                    pattern(a, format, 0));
    }
    if (kind < 6) {
        return text(a, "(%s ? %s : %s)", condition(a, 0), x, y);
    }
    return text(a, "float_%s(%s, %s, %s, %s)",
                pick(a, "add subtract multiply divide min max min_number "
                        "max_number equal less less_equal"),
                env, format.name, x, y);
}

void write_float_loop(Author *a, const Name *place)
{
    Format format = choose_format(a);

    a->counter = fresh_name(a, "i");
    a->turns = one_in(a, 6) ? 1 : place->bits / format.bits;
    line(a, "for %s in 0..%u {", a->counter, a->turns);
    line(a, "%s.%s[%s] = %s;", place->text, format.name, a->counter,
         pattern(a, format, 1 + one_in(a, 3)));
    line(a, "}");
    a->counter = NULL;
    a->turns = 0;
}
