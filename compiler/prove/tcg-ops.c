/* The meaning of TCG's arithmetic, after QEMU's docs/devel/tcg-ops.rst. */
#include "compiler/prove/tcg.h"

#define IS(op, text) g_str_equal((op)->name, text)

static const Formula *number_like(const Formula *term, uint64_t value)
{
    return formula_constant(term->owner, term->bits, value);
}

const Formula *tcg_condition(const char *name, const Formula *a,
                             const Formula *b)
{
    static const struct {
        const char *name;
        FormulaKind kind;
        bool swaps, inverts;
    } conditions[] = {
        { "eq", FORMULA_EQ, false, false },
        { "ne", FORMULA_EQ, false, true },
        { "lt", FORMULA_SLT, false, false },
        { "ge", FORMULA_SLT, false, true },
        { "gt", FORMULA_SLT, true, false },
        { "le", FORMULA_SLT, true, true },
        { "ltu", FORMULA_ULT, false, false },
        { "geu", FORMULA_ULT, false, true },
        { "gtu", FORMULA_ULT, true, false },
        { "leu", FORMULA_ULT, true, true },
    };

    if (!name || !a || !b) {
        return NULL;
    }
    if (g_str_has_prefix(name, "tst")) {
        return tcg_condition(name + 3, formula_binary(FORMULA_AND, a, b),
                             number_like(a, 0));
    }
    FOR_TABLE (c, conditions) {
        if (g_str_equal(name, c->name)) {
            const Formula *bit =
                formula_binary(c->kind, c->swaps ? b : a, c->swaps ? a : b);
            return c->inverts ? formula_not(bit) : bit;
        }
    }
    return NULL;
}

/* A count beyond the width gives an unspecified value. */
static const Formula *shift(FormulaKind kind, const Formula *a,
                            const Formula *count)
{
    unsigned count_bits = __builtin_ctz(a->bits);
    const Formula *low = formula_extract(count, 0, count_bits);
    const Formula *is_wild =
        formula_any(formula_extract(count, count_bits, a->bits - count_bits));

    return formula_ite(
        is_wild, formula_unspecified(a->owner, a->bits),
        formula_binary(kind, a, formula_resize(low, a->bits, false)));
}

static const Formula *rotate(bool is_left, const Formula *a,
                             const Formula *count)
{
    const Formula *rest =
        formula_binary(FORMULA_SUB, number_like(a, a->bits), count);

    return formula_binary(
        FORMULA_OR, shift(is_left ? FORMULA_SHL : FORMULA_LSHR, a, count),
        formula_binary(is_left ? FORMULA_LSHR : FORMULA_SHL, a, rest));
}

static const Formula *widened(FormulaKind kind, const Formula *a,
                              const Formula *b, unsigned bits, bool is_signed)
{
    return formula_binary(kind, formula_resize(a, bits, is_signed),
                          formula_resize(b, bits, is_signed));
}

/* Clamps a signed value that has more than `bits` bits. */
static const Formula *saturate(const Formula *wide, unsigned bits,
                               bool is_signed)
{
    const Formula *low = formula_extract(wide, 0, bits);
    const Formula *sign = formula_extract(wide, wide->bits - 1, 1);
    const Formula *limit =
        formula_concat(formula_repeat(formula_not(sign), bits - 1),
                       is_signed ? sign : formula_not(sign));

    return formula_ite(
        formula_binary(FORMULA_EQ, wide,
                       formula_resize(low, wide->bits, is_signed)),
        low, limit);
}

static const Formula *simple_op(const LaneOp *op, const Formula *a,
                                const Formula *b)
{
    static const struct {
        const char *name;
        FormulaKind kind;
        bool inverts_b, inverts_result;
    } ops[] = {
        { "add", FORMULA_ADD, false, false },
        { "sub", FORMULA_SUB, false, false },
        { "mul", FORMULA_MUL, false, false },
        { "and", FORMULA_AND, false, false },
        { "or", FORMULA_OR, false, false },
        { "xor", FORMULA_XOR, false, false },
        { "andc", FORMULA_AND, true, false },
        { "orc", FORMULA_OR, true, false },
        { "nand", FORMULA_AND, false, true },
        { "nor", FORMULA_OR, false, true },
        { "eqv", FORMULA_XOR, false, true },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(ops); i++) {
        if (IS(op, ops[i].name)) {
            const Formula *result = formula_binary(
                ops[i].kind, a, ops[i].inverts_b ? formula_not(b) : b);
            return ops[i].inverts_result ? formula_not(result) : result;
        }
    }
    return NULL;
}

static const Formula *binary_op(const LaneOp *op, const Formula *a,
                                const Formula *b)
{
    const char *name = op->name;
    unsigned bits = a->bits;

    /* Vector shifts and rotations end in i, s or v, which here are alike. */
    if (g_str_has_prefix(name, "shl")) {
        return shift(FORMULA_SHL, a, b);
    }
    if (g_str_has_prefix(name, "shr") || g_str_has_prefix(name, "sar")) {
        return shift(name[1] == 'a' ? FORMULA_ASHR : FORMULA_LSHR, a, b);
    }
    if (g_str_has_prefix(name, "rotl") || g_str_has_prefix(name, "rotr")) {
        return rotate(name[3] == 'l', a, b);
    }
    if (IS(op, "smin") || IS(op, "umin") || IS(op, "smax") || IS(op, "umax")) {
        const Formula *is_less =
            formula_binary(name[0] == 's' ? FORMULA_SLT : FORMULA_ULT, a, b);
        return name[2] == 'i' ? formula_ite(is_less, a, b)
                              : formula_ite(is_less, b, a);
    }
    if (IS(op, "ssadd") || IS(op, "usadd") || IS(op, "sssub") ||
        IS(op, "ussub")) {
        return saturate(widened(name[2] == 'a' ? FORMULA_ADD : FORMULA_SUB, a,
                                b, bits + 2, name[0] == 's'),
                        bits, name[0] == 's');
    }
    if (IS(op, "muluh") || IS(op, "mulsh")) {
        return formula_extract(
            widened(FORMULA_MUL, a, b, 2 * bits, name[3] == 's'), bits, bits);
    }
    if (IS(op, "clz")) {
        return formula_ite(formula_any(a),
                           formula_binary(FORMULA_SUB, number_like(a, bits),
                                          formula_bitlen(a)),
                           b);
    }
    if (IS(op, "ctz")) {
        const Formula *less = formula_binary(FORMULA_SUB, a, number_like(a, 1));
        return formula_ite(
            formula_any(a),
            formula_popcount(formula_binary(FORMULA_AND, formula_not(a), less)),
            b);
    }
    return simple_op(op, a, b);
}

static const Formula *unary_op(const LaneOp *op, const Formula *a)
{
    if (IS(op, "mov")) {
        return a;
    }
    if (IS(op, "not")) {
        return formula_not(a);
    }
    if (IS(op, "ctpop")) {
        return formula_popcount(a);
    }
    if (IS(op, "neg") || IS(op, "abs")) {
        const Formula *negated =
            formula_binary(FORMULA_SUB, number_like(a, 0), a);
        return IS(op, "neg") ? negated
                             : formula_ite(formula_extract(a, a->bits - 1, 1),
                                           negated, a);
    }
    return NULL;
}

static const Formula *conditional_op(const LaneOp *op)
{
    const Formula *const *in = op->inputs;
    const Formula *bit = tcg_condition(op->condition, in[0], in[1]);

    if (bit && (IS(op, "setcond") || IS(op, "negsetcond") || IS(op, "cmp"))) {
        return formula_resize(bit, in[0]->bits, !IS(op, "setcond"));
    }
    if (bit && op->input_count == 4 &&
        (IS(op, "movcond") || IS(op, "cmpsel"))) {
        return formula_ite(bit, in[2], in[3]);
    }
    return NULL;
}

static const Formula *field_op(const LaneOp *op)
{
    const Formula *const *in = op->inputs;
    const Formula *position = in[op->input_count - 2];
    const Formula *length = in[op->input_count - 1];
    unsigned bits = in[0]->bits;

    if (length->kind != FORMULA_CONSTANT || length->value > bits) {
        return NULL;
    }
    if (IS(op, "extract2")) {
        return formula_extract(formula_concat(in[0], in[1]), length->value,
                               bits);
    }
    if (position->kind != FORMULA_CONSTANT || length->value == 0 ||
        position->value > bits - length->value) {
        return NULL;
    }
    if (IS(op, "extract") || IS(op, "sextract")) {
        return formula_resize(
            formula_extract(in[0], position->value, length->value), bits,
            IS(op, "sextract"));
    }
    if (!IS(op, "deposit")) {
        return NULL;
    }
    uint64_t mask = UINT64_MAX >> (64 - length->value) << position->value;
    const Formula *field = formula_binary(FORMULA_SHL, in[1], position);
    return formula_binary(
        FORMULA_OR,
        formula_binary(FORMULA_AND, in[0], number_like(field, ~mask)),
        formula_binary(FORMULA_AND, field, number_like(field, mask)));
}

const Formula *tcg_lane_op(const LaneOp *op)
{
    const Formula *const *in = op->inputs;

    if (op->input_count == 0) {
        return NULL;
    }
    if (op->condition) {
        return conditional_op(op);
    }
    if (op->input_count <= 2) {
        return op->input_count == 1 ? unary_op(op, in[0])
                                    : binary_op(op, in[0], in[1]);
    }
    if (IS(op, "bitsel")) {
        return formula_binary(
            FORMULA_OR, formula_binary(FORMULA_AND, in[0], in[1]),
            formula_binary(FORMULA_AND, formula_not(in[0]), in[2]));
    }
    return field_op(op);
}

static const Formula *lane_of(const Formula *vector, unsigned lane,
                              unsigned bits)
{
    return formula_extract(vector, lane * bits, bits);
}

/* x86's back end expands some ops into these, which work on 128-bit halves. */
static const Formula *shuffled_lane(const LaneOp *op, unsigned lane,
                                    unsigned bits)
{
    unsigned per_half = 128 / bits;
    unsigned start = lane - lane % per_half, within = lane % per_half;

    if (IS(op, "x86_punpckl") || IS(op, "x86_punpckh")) {
        start += IS(op, "x86_punpckh") ? per_half / 2 : 0;
        return lane_of(op->inputs[within % 2], start + within / 2, bits);
    }
    if (IS(op, "x86_packss") || IS(op, "x86_packus")) {
        const Formula *source = op->inputs[within / (per_half / 2)];
        return saturate(
            lane_of(source, start / 2 + within % (per_half / 2), 2 * bits),
            bits, IS(op, "x86_packss"));
    }
    return NULL;
}

const Formula *tcg_vector_op(const LaneOp *op, unsigned lane_bits)
{
    const Formula *lanes[256 / 8];
    unsigned count = op->input_count ? op->inputs[0]->bits / lane_bits : 0;
    bool is_shuffle =
        g_str_has_prefix(op->name, "x86_") && op->input_count == 2;

    for (unsigned i = 0; i < count; i++) {
        LaneOp lane = *op;
        for (unsigned j = 0; j < op->input_count; j++) {
            lane.inputs[j] = lane_of(op->inputs[j], i, lane_bits);
        }
        lanes[i] =
            is_shuffle ? shuffled_lane(op, i, lane_bits) : tcg_lane_op(&lane);
        if (!lanes[i]) {
            return NULL;
        }
    }
    return formula_join(lanes, count);
}
