/*
 * Integer expressions. Each random choice has a statement to itself, since C
 * leaves the order of arguments open and a seed must mean one description.
 */
#include "tests/random/author.h"

#include <inttypes.h>

#define MAX_VALUE_BITS 200

unsigned choose_lane_bits(Author *a)
{
    switch (below(a, 12)) {
    case 0:
        return 8U << below(a, 4);
    case 1:
        return MAX(a->lane_bits / 2, 8);
    case 2:
        return MIN(a->lane_bits * 2, 64);
    default:
        return a->lane_bits;
    }
}

const char *lane_type(Author *a, unsigned bits)
{
    if (bits == a->family_bits && one_in(a, 2)) {
        return "T";
    }
    return text(a, "%s%u", pick(a, "u s"), bits);
}

/* Mostly a lane's width, and now and then any. */
static Phrase any_type(Author *a)
{
    unsigned bits = one_in(a, 4) ? 1 + below(a, one_in(a, 4) ? 130 : 40)
                                 : choose_lane_bits(a);

    return (Phrase){ lane_type(a, bits), bits + 1 };
}

static Phrase constant(Author *a)
{
    unsigned bits = one_in(a, 2) ? a->lane_bits - below(a, 2)
                                 : 1 + below(a, a->lane_bits + 2);
    const char *sign = one_in(a, 5) ? "-" : "";

    switch (below(a, 6)) {
    case 0:
        return (Phrase){ text(a, "(%s(1 << %u))", sign, bits), bits + 2 };
    case 1:
        return (Phrase){ text(a, "(%s((1 << %u) - 1))", sign, bits), bits + 1 };
    case 2: {
        uint64_t high = g_rand_int(a->rand);
        uint64_t value =
            (high << 32 | g_rand_int(a->rand)) >> (64 - MIN(bits, 64));

        return (Phrase){ text(a, "(%s0x%" PRIx64 ")", sign, value), bits + 1 };
    }
    default:
        return (Phrase){ text(a, "(%s%u)", sign, below(a, 5)), 4 };
    }
}

/* A value from 0 up to `end`, which the range analysis can see. */
static const char *bounded(Author *a, unsigned end, unsigned depth)
{
    const char *value = integer(a, depth).text;

    switch (below(a, 4)) {
    case 0:
        return text(a, "min(u8(%s), %u)", value, end - 1);
    case 1:
        return text(a, "clamp(%s, 0, %u)", value, end - 1);
    default:
        return end & (end - 1) ? text(a, "(%s %% %u)", value, end)
                               : text(a, "(%s & %u)", value, end - 1);
    }
}

static const char *permuted_counter(Author *a, unsigned lanes)
{
    const char *i = a->counter;
    unsigned k = below(a, lanes);

    switch (below(a, a->in_function ? 6 : 8)) {
    case 0:
        return text(a, "(%s ^ %u) %% %u", i, k, lanes);
    case 1:
        return text(a, "%u - %s %% %u", lanes - 1, i, lanes);
    case 2:
        return text(a, "(%s + %u) %% %u", i, k, lanes);
    case 3:
        return text(a, "(%s * %u + %u) %% %u", i, 2 + below(a, 4), k % 2,
                    lanes);
    case 4:
        return text(a, "%s / %u %% %u", i, 2U << below(a, 2), lanes);
    case 5:
        return text(a, "(%s / 2 + %s %% 2 * %u) %% %u", i, i, lanes / 2, lanes);
    case 6:
        return text(a, "(%s + small) %% %u", i, lanes);
    default:
        return text(a, "(%s - %s %% 4 + small %% 4) %% %u", i, i, lanes);
    }
}

const char *lane_index(Author *a, unsigned lanes, unsigned depth)
{
    if (depth && one_in(a, 24)) {
        return bounded(a, lanes, depth - 1);
    }
    if (!a->counter || one_in(a, 20)) {
        return a->in_function || one_in(a, 2) ? text(a, "%u", below(a, lanes))
                                              : text(a, "small %% %u", lanes);
    }
    if (one_in(a, 7)) {
        return permuted_counter(a, lanes);
    }
    if (a->turns > lanes) {
        return text(a, "%s %% %u", a->counter, lanes);
    }
    unsigned ratio = lanes / a->turns;
    if (ratio == 1) {
        return a->counter;
    }
    unsigned part = below(a, ratio);
    return one_in(a, 2) ? text(a, "%u * %s + %u", ratio, a->counter, part)
                        : text(a, "%s + %u", a->counter, part * a->turns);
}

static Phrase lane_of(Author *a, const char *whole, unsigned whole_bits,
                      unsigned depth)
{
    unsigned chosen = one_in(a, 60) ? 1U << below(a, 8) : choose_lane_bits(a);
    unsigned bits = MIN(chosen, whole_bits & -whole_bits);
    const char *type = lane_type(a, bits);

    return (Phrase){ text(a, "%s.%s[%s]", whole, type,
                          lane_index(a, whole_bits / bits, depth)),
                     bits + 1 };
}

static Phrase vector_lane(Author *a, const Name *vector, unsigned depth)
{
    const Name *high = choose_name(a, NAME_VECTOR, false);

    if (high && high->bits == vector->bits && one_in(a, 16)) {
        return lane_of(a, text(a, "concat(%s, %s)", vector->text, high->text),
                       2 * vector->bits, depth);
    }
    return lane_of(a, vector->text, vector->bits, depth);
}

static Phrase scalar(Author *a, const Name *name, unsigned depth)
{
    if (name->has_lanes && one_in(a, 3)) {
        return lane_of(a, name->text, name->bits, depth);
    }
    if (name->has_lanes && one_in(a, 6)) {
        unsigned low = below(a, name->bits);
        unsigned high = low + below(a, name->bits - low);

        return (Phrase){ text(a, "%s[%u:%u]", name->text, high, low),
                         high - low + 2 };
    }
    if (name->has_lanes && one_in(a, 10)) {
        return (Phrase){
            text(a, "%s[%s]", name->text, lane_index(a, name->bits, depth)), 2
        };
    }
    return (Phrase){ name->text, name->bits + 1 };
}

static Phrase leaf(Author *a, unsigned depth)
{
    const Name *vector = choose_name(a, NAME_VECTOR, false);
    const Name *mask = choose_name(a, NAME_MASK, false);
    const Name *name = choose_name(a, NAME_INTEGER, false);

    if (one_in(a, 9)) {
        return a->family_bits && one_in(a, 3) ? (Phrase){ "K", 4 }
                                              : constant(a);
    }
    if (!a->in_function && one_in(a, 100)) {
        return (Phrase){ pick(a, a->is_modal ? "pc wide" : "pc u.number wide"),
                         65 };
    }
    if (a->counter && one_in(a, 30)) {
        return (Phrase){ a->counter, 12 };
    }
    if (mask && one_in(a, 8)) {
        return (Phrase){
            text(a, "%s[%s]", mask->text, lane_index(a, mask->bits, depth)), 2
        };
    }
    if (vector && (a->counter ? !one_in(a, 5) : one_in(a, 3))) {
        return vector_lane(a, vector, depth);
    }
    return name ? scalar(a, name, depth) : constant(a);
}

static Phrase shift_count(Author *a, unsigned depth)
{
    unsigned end = one_in(a, 3) ? 2 + below(a, a->lane_bits + 8) : a->lane_bits;

    switch (below(a, a->in_function ? 3 : 4)) {
    case 0:
        return (Phrase){ bounded(a, end, depth / 2), end };
    case 3:
        return (Phrase){ "small", 16 };
    default:
        end = one_in(a, 3) ? a->lane_bits - below(a, 2) : below(a, end);
        return (Phrase){ text(a, "%u", end), end };
    }
}

static Phrase shift(Author *a, Phrase x, unsigned depth)
{
    Phrase count = shift_count(a, depth);

    switch (below(a, 5)) {
    case 0:
    case 1:
        return (Phrase){ text(a, "(%s << %s)", x.text, count.text),
                         x.bits + count.bits };
    case 2:
        return (Phrase){ text(a, "((%s + (1 << %s >> 1)) >> %s)", x.text,
                              count.text, count.text),
                         MAX(x.bits, count.bits) + 1 };
    default:
        return (Phrase){ text(a, "(%s >> %s)", x.text, count.text), x.bits };
    }
}

/* Rotations and reversals, which LLVM turns into intrinsics of any width. */
static Phrase rearrangement(Author *a, Phrase x, unsigned depth)
{
    const unsigned bits = one_in(a, 2) ? choose_lane_bits(a)
                                       : 2 + below(a, one_in(a, 2) ? 8 : 70);
    const char *name = fresh_name(a, "f");
    const char *count = bounded(a, bits, depth / 2);
    const unsigned piece = bits % 16 == 0 && !one_in(a, 4) ? 8 : 1;
    GString *out = a->declarations;

    g_string_append_printf(out, "fn %s(x: u%u, n) = u%u(", name, bits, bits);
    if (bits / piece > 16 || one_in(a, 2)) {
        g_string_append_printf(out,
                               one_in(a, 2) ? "x << n | x >> (%u - n));\n"
                                            : "x >> n | x << (%u - n));\n",
                               bits);
    } else {
        g_string_append_printf(
            out, "or(k in [0..%u]: u%u(x >> k * %u) << %u - k * %u));\n",
            bits / piece, piece, piece, bits - piece, piece);
    }
    return (Phrase){ text(a, "%s(%s, %s)", name, x.text, count), bits + 1 };
}

static Phrase division(Author *a, Phrase x, unsigned depth)
{
    const char *sign = one_in(a, 4) ? "-" : "";
    const char *operator= pick(a, "/ %");
    const char *divisor = text(a, "%u", 1 + below(a, one_in(a, 2) ? 16 : 1000));

    if (one_in(a, 2)) {
        Phrase type = any_type(a);
        divisor = text(a, "max(abs(%s(%s)), 1)", type.text,
                       integer(a, depth / 2).text);
        x.bits = MAX(x.bits, type.bits);
    }
    return (Phrase){ text(a, "(%s %s %s%s)", x.text, operator, sign, divisor),
                     MAX(x.bits, 11) + 1 };
}

static Phrase table_entry(Author *a, unsigned depth)
{
    const char *name = fresh_name(a, "TABLE");
    unsigned count = one_in(a, 2) ? 2U << below(a, 8) : 2 + below(a, 40);
    unsigned bits = MIN(a->lane_bits, 30) >> below(a, 2);
    int bias = one_in(a, 3) ? 1 << (bits - 1) : 0;

    g_string_append_printf(a->declarations, "const %s = [", name);
    for (unsigned i = 0; i < count; i++) {
        g_string_append_printf(a->declarations, "%s%d", i ? ", " : "",
                               (int)below(a, 1U << bits) - bias);
    }
    g_string_append(a->declarations, "];\n");
    return (Phrase){ text(a, "%s[%s]", name, bounded(a, count, depth)), 32 };
}

/* Over a few neighbouring lanes, or outside a loop over many. */
static Phrase reduction(Author *a, unsigned depth)
{
    const char *outer = a->counter, *j = fresh_name(a, "j");
    const char *kind = pick(a, "sum sum sum min max xor or any all");
    unsigned outer_turns = a->turns, lane_bits = a->lane_bits;
    unsigned terms = outer ? 2 + 2 * below(a, 2) - one_in(a, 8)
                           : MAX(a->vector_bits / a->lane_bits, 2);

    a->counter = outer ? text(a, "(%u * %s + %s)", terms, outer, j) : j;
    a->turns = outer ? outer_turns * terms : terms;
    a->lane_bits = outer ? MAX(lane_bits >> terms / 2, 8) : lane_bits;
    Phrase term = integer(a, MIN(depth, 2));
    a->counter = outer;
    a->turns = outer_turns;
    a->lane_bits = lane_bits;
    return (Phrase){ text(a, "%s(%s in 0..%u: %s)", kind, j, terms, term.text),
                     term.bits + g_bit_storage(terms) };
}

static Phrase unary(Author *a, Phrase x)
{
    Phrase type = any_type(a);

    switch (below(a, 9)) {
    case 0:
        return (Phrase){ text(a, "(%s%s)", pick(a, "- ~ - ~ !"), x.text),
                         x.bits + 1 };
    case 1:
        return (Phrase){ text(a, "abs(%s)", x.text), x.bits + 1 };
    case 2:
        return (Phrase){ text(a, "%s(u%u(%s))", pick(a, "popcount bitlen"),
                              type.bits - 1, x.text),
                         9 };
    case 3:
    case 4:
    case 5:
        return (Phrase){ text(a, "sat(%s, %s%s)", type.text, x.text,
                              one_in(a, 3) ? ", SATURATED" : ""),
                         type.bits };
    default:
        return (Phrase){ text(a, "%s(%s)", type.text, x.text), type.bits };
    }
}

static Phrase binary(Author *a, Phrase x, Phrase y)
{
    unsigned bits = MAX(x.bits, y.bits) + 2;

    if (one_in(a, 40)) {
        unsigned width = one_in(a, 4) ? 1 + below(a, 70) : a->lane_bits;

        return (Phrase){ text(a, "carryless_product(u%u(%s), u%u(%s))", width,
                              x.text, a->lane_bits, y.text),
                         width + a->lane_bits };
    }
    switch (below(a, 14)) {
    case 0:
    case 1:
        return (Phrase){ text(a, "(%s * %s)", x.text, y.text),
                         x.bits + y.bits };
    case 2:
        return (Phrase){
            text(a, "(%s * %s%s >> %u)", x.text, y.text,
                 one_in(a, 2) ? "" : text(a, " + (1 << %u)", a->lane_bits - 2),
                 a->lane_bits - (x.bits + y.bits) / 2 % 2),
            MAX(x.bits + y.bits, a->lane_bits)
        };
    case 3:
    case 4:
        return (Phrase){
            text(a, "%s(%s, %s)", pick(a, "min max"), x.text, y.text), bits
        };
    case 5:
        return (Phrase){ text(a, "abs(%s - %s)", x.text, y.text), bits };
    case 6:
        return (Phrase){ text(a, "((%s %s %s) >> 1)", x.text,
                              pick(a, "+ - +1+"), y.text),
                         bits };
    default:
        return (Phrase){ text(a, "(%s %s %s)", x.text, pick(a, "+ + - - & | ^"),
                              y.text),
                         bits };
    }
}

const char *condition(Author *a, unsigned depth)
{
    if (depth && one_in(a, 6)) {
        const char *first = condition(a, depth - 1);
        const char *operator= pick(a, "&& ||");

        return text(a, "(%s %s %s)", first, operator, condition(a, depth - 1));
    }
    Phrase x = integer(a, depth);
    if (one_in(a, 5)) {
        return text(a, "(%s & %u)", x.text, 1U << below(a, 8));
    }
    const char *operator= pick(a, "< <= > >= == !=");
    return text(a, "(%s %s %s)", x.text, operator,
                one_in(a, 4) ? "0" : integer(a, depth / 2).text);
}

static Phrase call(Author *a, Phrase x, unsigned depth)
{
    const char *name = fresh_name(a, "f");
    Phrase y = integer(a, depth);

    write_function(a, name);
    return (Phrase){ text(a, "%s(%s, %s)", name, x.text, y.text), 66 };
}

static Phrase compound(Author *a, unsigned depth)
{
    unsigned kind = below(a, 64);

    if (kind < 3) {
        return (Phrase){ condition(a, depth), 9 };
    }
    if (kind < 4) {
        return table_entry(a, depth);
    }
    if (kind < 7 && a->turns <= a->vector_bits / a->lane_bits) {
        return reduction(a, depth);
    }
    Phrase x = integer(a, depth);
    if (kind < 18) {
        return unary(a, x);
    }
    if (kind < 27) {
        return shift(a, x, depth);
    }
    if (kind < 28) {
        return rearrangement(a, x, depth);
    }
    if (kind < 29) {
        return division(a, x, depth);
    }
    if (kind < 31 && !a->in_function) {
        return call(a, x, depth);
    }
    Phrase y = integer(a, depth);
    if (kind < 37) {
        return (Phrase){ text(a, "(%s ? %s : %s)", condition(a, depth / 2),
                              x.text, y.text),
                         MAX(x.bits, y.bits) };
    }
    return binary(a, x, y);
}

Phrase integer(Author *a, unsigned depth)
{
    Phrase value = depth == 0 || one_in(a, 5) ? leaf(a, MAX(depth, 1))
                                              : compound(a, depth - 1);

    if (value.bits > MAX_VALUE_BITS) {
        Phrase type = any_type(a);
        return (Phrase){ text(a, "%s(%s)", type.text, value.text), type.bits };
    }
    return value;
}

const char *stored_value(Author *a, unsigned bits)
{
    Phrase value = integer(a, 1 + below(a, 3));

    /* Otherwise the upper bits of wide values would seldom be seen. */
    if (value.bits > bits + 2 && one_in(a, 3)) {
        value.text =
            text(a, "%s >> %u", value.text, below(a, value.bits - bits));
    }
    switch (below(a, 8)) {
    case 0:
        return text(a, "sat(%s)", value.text);
    case 1:
        return text(a, "sat(%s, SATURATED)", value.text);
    default:
        return value.text;
    }
}
