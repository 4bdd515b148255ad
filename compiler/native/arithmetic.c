/* Turns nodes into LLVM IR, in the narrowest lanes that give the right bits. */
#include "compiler/native/builder.h"
#include "compiler/llvm/operation.h"

unsigned natural_bits(Range range)
{
    return 1U << g_bit_storage(MAX(range_bits(range), 8) - 1);
}

/* Lanes narrower than the results' would only be packed and unpacked again. */
static unsigned working_bits(const Builder *b, const Node *node, Range range)
{
    const unsigned share = node->lanes > 1 ? b->result_bits / node->lanes : 0;

    return MAX(natural_bits(range), MIN(share & -share, 32));
}

/* The lane width in which values that differ by this much are still unequal. */
static unsigned equality_bits(Range difference)
{
    const size_t bits =
        MAX(mpz_sizeinbase(difference.lo, 2), mpz_sizeinbase(difference.hi, 2));

    return 1U << g_bit_storage(MAX(bits, 8) - 1);
}

static bool is_signed(Range range)
{
    return mpz_sgn(range.lo) < 0;
}

static LLVMValueRef build_constant(const Builder *b, const Node *node,
                                   unsigned bits)
{
    LLVMValueRef *lanes = ARENA_NEW(b->graph->arena, LLVMValueRef, node->lanes);

    for (unsigned lane = 0; lane < node->lanes; lane++) {
        lanes[lane] = llvm_constant(lanes_type(b, 1, bits), node->values[lane]);
    }
    return node->lanes > 1 ? LLVMConstVector(lanes, node->lanes) : lanes[0];
}

LLVMValueRef build_lanes(Builder *b, const Node *node, unsigned lanes,
                         unsigned bits)
{
    if (node->kind == NODE_WRAP && node->a->kind == NODE_LOOKUP &&
        node->bits == node->a->bits && node->lanes < lanes) {
        return ir_resize(b, build_lanes(b, node->a, lanes, node->bits), bits,
                         node->is_signed);
    }
    return comes_from_outside(b, node)
               ? outside_scalar(b, node, lanes, bits)
               : ir_splat(b, build_node(b, node, bits), lanes);
}

/* The operation as LLVM has it, with operands and result in one width. */
static LLVMValueRef apply(Builder *b, Op op, bool has_sign, const Node *left,
                          const Node *right, unsigned lanes, unsigned bits)
{
    LLVMValueRef value = build_lanes(b, left, lanes, bits);

    return llvm_build_op(b->at, op, has_sign, value,
                         right ? build_lanes(b, right, lanes, bits) : NULL);
}

static Range operand_range(const Node *node)
{
    return range_union(node->a->range, (node->b ? node->b : node->a)->range);
}

/* The sum or difference that is clamped to exactly a lane's range, or NULL. */
static const Node *saturated_sum(const Builder *b, const Node *clamp)
{
    const Node *sum = unclamped(clamp);
    const unsigned bits = natural_bits(clamp->range);
    const bool has_sign = is_signed(clamp->range);
    Range lane;

    return (node_is_op(sum, OP_ADD) || node_is_op(sum, OP_SUB)) &&
                   sum != clamp && range_fits(sum->a->range, bits, has_sign) &&
                   range_fits(sum->b->range, bits, has_sign) &&
                   range_intersect(
                       sum->range,
                       range_of_type(b->graph->arena, bits, has_sign), &lane) &&
                   !mpz_cmp(lane.lo, clamp->range.lo) &&
                   !mpz_cmp(lane.hi, clamp->range.hi)
               ? sum
               : NULL;
}

/*
 * A value is within bounds if clamping leaves it unchanged. Saturation needs
 * that clamp anyway, and the comparison may then fit narrower lanes.
 */
static LLVMValueRef test_range(Builder *b, const Node *node, unsigned lanes)
{
    Arena *arena = b->graph->arena;
    RangeTest test;

    if (!as_range_test(b->graph, node, &test) ||
        !range_intersect(test.node->range, test.bounds, &test.bounds)) {
        return NULL;
    }
    const Node *clamp = node_clamp(b->graph, test.node, test.bounds);
    const Range overshoot = {
        op_evaluate(arena, OP_SUB, test.bounds.lo, test.node->range.lo),
        op_evaluate(arena, OP_SUB, test.node->range.hi, test.bounds.hi),
    };
    const unsigned bits =
        MAX(natural_bits(clamp->range), equality_bits(overshoot));

    if (bits >= natural_bits(test.node->range) && test.is_plain) {
        return NULL;
    }
    return apply(b, test.is_negated ? OP_NE : OP_EQ, false, clamp, test.node,
                 lanes, bits);
}

LLVMValueRef build_test(Builder *b, const Node *mask, unsigned lanes)
{
    if (mask->kind == NODE_OP && mask->lanes == lanes &&
        !comes_from_outside(b, mask)) {
        if (op_has(mask->op, TRAIT_COMPARES)) {
            const Range both = operand_range(mask);
            LLVMValueRef within = test_range(b, mask, lanes);
            unsigned bits = working_bits(b, mask, both);

            if (mask->op == OP_EQ && natural_bits(both) == bits) {
                bits = MIN(bits, equality_bits(op_range(b->graph->arena, OP_SUB,
                                                        mask->a->range,
                                                        mask->b->range)));
            }

            return within ? within
                          : apply(b, mask->op, is_signed(both), mask->a,
                                  mask->b, lanes, bits);
        }
        if (mask->op == OP_XOR && node_equals(mask->b, -1)) {
            return LLVMBuildNot(b->at, build_test(b, mask->a, lanes), "");
        }
    }
    return apply(b, OP_LT, true, mask, node_int(b->graph, 0), lanes,
                 CLAMP(128 / lanes & -(128 / lanes), 8, 64));
}

static LLVMValueRef build_saturated(Builder *b, const Node *sum, Range range)
{
    static const char *const names[2][2] = {
        { "llvm.usub.sat", "llvm.uadd.sat" },
        { "llvm.ssub.sat", "llvm.sadd.sat" },
    };
    const unsigned bits = natural_bits(range);
    LLVMValueRef left = build_lanes(b, sum->a, sum->lanes, bits);

    return ir_intrinsic(b, names[is_signed(range)][sum->op == OP_ADD], left,
                        build_lanes(b, sum->b, sum->lanes, bits));
}

static LLVMValueRef build_min_max(Builder *b, const Node *node, unsigned bits)
{
    const Node *equality = min_by_equality(b->graph, node);
    const Node *sum = saturated_sum(b, node);
    const Range range = operand_range(node);

    if (equality && !sum && natural_bits(node->range) < natural_bits(range)) {
        return build_node(b, equality, bits);
    }
    LLVMValueRef value =
        sum ? build_saturated(b, sum, node->range)
            : apply(b, node->op, is_signed(range), node->a, node->b,
                    node->lanes, working_bits(b, node, range));

    return ir_resize(b, value, bits, is_signed(node->range));
}

/* What pmulhrsw shifts right by 15. */
static bool is_rounded_product(const Node *sum)
{
    return node_is_op(sum, OP_ADD) && node_equals(sum->b, 1 << 14) &&
           node_is_op(sum->a, OP_MUL) &&
           range_fits(sum->a->a->range, 16, true) &&
           range_fits(sum->a->b->range, 16, true);
}

/* Unlike LLVM's shifts, x86's take counts of the lane's width and more. */
static LLVMValueRef shift_by_any(const Builder *b, Op op, bool fills_sign,
                                 LLVMValueRef x, LLVMValueRef count)
{
    const unsigned bits = ir_bits(x);

    if (fills_sign && bits == 64) {
        LLVMValueRef sign =
            LLVMBuildAShr(b->at, x, ir_number(b, ir_lanes(x), 64, 63), "");

        x = shift_by_any(b, op, false, LLVMBuildXor(b->at, x, sign, ""), count);
        return LLVMBuildXor(b->at, x, sign, "");
    }
    g_autofree char *sse = g_strdup_printf("llvm.x86.avx2.%s.%c",
                                           op == OP_SHL ? "psllv"
                                           : fills_sign ? "psrav"
                                                        : "psrlv",
                                           bits == 32 ? 'd' : 'q');
    g_autofree char *avx = g_strconcat(sse, ".256", NULL);

    return ir_by_registers(b, sse, avx, x, count);
}

static LLVMValueRef build_shift(Builder *b, const Node *node, unsigned bits)
{
    const Node *a = node->a;
    const Node *count = node->b;
    const unsigned most = (unsigned)MIN(int_bits(count->range.hi, 0), 1U << 20);
    const bool is_left = node->op == OP_SHL;
    /* x86 shifts each lane by its own count only if it has 32 bits or more. */
    const unsigned least =
        count->lanes > 1 && count->lanes <= 16 && count->kind != NODE_CONSTANT
            ? 32
            : 8;
    unsigned width = MAX(bits, least);
    LLVMValueRef value;

    if (!is_left) {
        while (a->kind == NODE_WRAP && a->bits >= most + bits) {
            a = a->a;
        }
        width = MIN(working_bits(b, node, a->range),
                    1U << g_bit_storage(most + bits - 1));
        width = MAX(width, least);
        if (bits <= 16 && node->lanes > 1 && node_equals(count, 15) &&
            is_rounded_product(a)) {
            LLVMValueRef left = build_lanes(b, a->a->a, node->lanes, 16);

            return ir_resize(
                b,
                ir_by_registers(b, "llvm.x86.ssse3.pmul.hr.sw.128",
                                "llvm.x86.avx2.pmul.hr.sw", left,
                                build_lanes(b, a->a->b, node->lanes, 16)),
                bits, true);
        }
        if (node_is_op(a, OP_ADD) && width > least &&
            width > MAX(natural_bits(a->a->range), natural_bits(a->b->range)) /
                        (a->b->lanes > 1 ? 2 : 1)) {
            const Node *rounded = round_without_carry(b->graph, a, count);

            if (rounded) {
                return build_node(b, rounded, bits);
            }
        }
    }
    const bool fills_sign = !is_left && is_signed(a->range);
    const Node *any = unlimited_count(count, width - fills_sign);

    if (count->lanes > 1 && (most >= width || any != count) &&
        (width == 32 || width == 64)) {
        value = build_lanes(b, a, node->lanes, width);
        value = shift_by_any(b, node->op, fills_sign, value,
                             build_node(b, any, width));
        return ir_resize(b, value, bits, fills_sign);
    }
    const Node *safe = most < width
                           ? count
                           : node_op_number(b->graph, OP_MIN, count, width - 1);

    value = apply(b, node->op, fills_sign, a, safe, node->lanes, width);
    if (safe != count && !fills_sign) {
        value = LLVMBuildAnd(
            b->at, value,
            build_lanes(b, node_op_number(b->graph, OP_LT, count, width),
                        node->lanes, width),
            "");
    }
    return ir_resize(b, value, bits, fills_sign);
}

/* An operation with no case of its own goes by its row in the table. */
static LLVMValueRef build_by_row(Builder *b, const Node *node, unsigned bits)
{
    const Range operands = operand_range(node);
    const bool has_sign = is_signed(operands);

    if (!llvm_has_op(node->op, has_sign)) {
        return build_node(b, node_expand(b->graph, node), bits);
    }
    const unsigned width =
        op_has(node->op, TRAIT_MODULAR)
            ? bits
            : MAX(natural_bits(operands), natural_bits(node->range));

    return ir_resize(
        b, apply(b, node->op, has_sign, node->a, node->b, node->lanes, width),
        bits, is_signed(node->range));
}

/* |x - y| is max - min, which needs no wider lanes for the difference. */
static LLVMValueRef build_abs(Builder *b, const Node *node, unsigned bits)
{
    const Node *a = node->a;

    if (node_is_op(a, OP_SUB) &&
        natural_bits(node->range) < natural_bits(a->range)) {
        return build_node(b,
                          node_op(b->graph, OP_SUB,
                                  node_op(b->graph, OP_MAX, a->a, a->b),
                                  node_op(b->graph, OP_MIN, a->a, a->b)),
                          bits);
    }
    return build_by_row(b, node, bits);
}

/*
 * The lengths of 32-bit lanes, from the exponent of x / 256 as a float. No step
 * rounds, so none depends on the host's rounding mode or changes its flags.
 */
static LLVMValueRef bit_length(const Builder *b, LLVMValueRef x)
{
    enum {
        FRACTION_BITS = 23,
        BIAS = 127
    };
    const unsigned lanes = ir_lanes(x);
    LLVMTypeRef words = LLVMTypeOf(x);
    LLVMTypeRef single = LLVMFloatTypeInContext(b->context);
    LLVMTypeRef floats = LLVMVectorType(single, lanes);
    LLVMValueRef high = LLVMBuildSIToFP(
        b->at, LLVMBuildLShr(b->at, x, ir_number(b, lanes, 32, 8), ""), floats,
        "");
    /* In 2^15 the fraction counts in 256ths. Half of one is added, for zero. */
    LLVMValueRef scale = ir_as_vector(
        b, ir_number(b, lanes, 32, (BIAS + 15) << FRACTION_BITS), 16);
    int *picks = ARENA_NEW(b->graph->arena, int, 2 * lanes);

    for (unsigned i = 0; i < 2 * lanes; i++) {
        picks[i] = (int)(i + i % 2 * 2 * lanes);
    }
    LLVMValueRef low =
        ir_shuffle(b, ir_as_vector(b, x, 16), scale, picks, 2 * lanes);

    low = LLVMBuildFSub(
        b->at, LLVMBuildBitCast(b->at, low, floats, ""),
        ir_splat(b, LLVMConstReal(single, 0x1p15 - 0x1p-9), lanes), "");
    high = LLVMBuildBitCast(b->at, high, words, "");
    x = ir_intrinsic(b, "llvm.umax", high,
                     LLVMBuildBitCast(b->at, low, words, ""));
    return LLVMBuildSub(
        b->at,
        LLVMBuildLShr(b->at, x, ir_number(b, lanes, 32, FRACTION_BITS), ""),
        ir_number(b, lanes, 32, BIAS - 9), "");
}

static LLVMValueRef build_op(Builder *b, const Node *node, unsigned bits)
{
    LLVMValueRef horizontal = build_horizontal(b, node, bits);

    if (horizontal) {
        return horizontal;
    }
    switch (node->op) {
    case OP_SHL:
    case OP_SHR:
        return build_shift(b, node, bits);
    case OP_MIN:
    case OP_MAX:
        return build_min_max(b, node, bits);
    case OP_EQ:
    case OP_LT:
        return ir_resize(b, build_test(b, node, node->lanes), bits, true);
    case OP_CARRYLESS:
        return build_carryless(b, node, bits);
    case OP_BITLEN:
        return node->lanes > 1 && natural_bits(node->a->range) == 32
                   ? ir_resize(b, bit_length(b, build_node(b, node->a, 32)),
                               bits, false)
                   : build_by_row(b, node, bits);
    case OP_ABS:
        return build_abs(b, node, bits);
    default:
        return build_by_row(b, node, bits);
    }
}

/* Ranges miss that x ^ (x >> n) is not negative if x has n bits and a sign. */
static bool clears_only_zeros(const Node *wrap)
{
    const Node *x = wrap->a->a;
    const Node *sign = wrap->a->b;

    return !wrap->is_signed && node_is_op(wrap->a, OP_XOR) &&
           node_is_op(sign, OP_SHR) && sign->a == x &&
           node_equals(sign->b, wrap->bits) &&
           range_fits(x->range, wrap->bits + 1, true);
}

static LLVMValueRef build_wrap(Builder *b, const Node *node, unsigned bits)
{
    LLVMValueRef value = build_node(b, node->a, bits);

    if (node->bits >= bits || clears_only_zeros(node)) {
        return value;
    }
    LLVMValueRef count = ir_number(b, node->lanes, bits, bits - node->bits);

    return LLVMBuildBinOp(b->at, node->is_signed ? LLVMAShr : LLVMLShr,
                          LLVMBuildShl(b->at, value, count, ""), count, "");
}

static LLVMValueRef build_select(Builder *b, const Node *node, unsigned bits)
{
    const Node *choice = with_known_signs(b->graph, node);
    const Node *shift = as_one_shift(b->graph, choice);

    if (shift && range_bits(shift->a->range) <= 32) {
        return build_node(b, shift, bits);
    }
    if (choice != node) {
        return build_node(b, choice, bits);
    }
    LLVMValueRef test = build_test(
        b, node->a, node->a->lanes > 1 || b->is_inline ? node->lanes : 1);
    LLVMValueRef then = build_lanes(b, node->b, node->lanes, bits);

    return LLVMBuildSelect(b->at, test, then,
                           build_lanes(b, node->c, node->lanes, bits), "");
}

static LLVMValueRef build_fresh(Builder *b, const Node *node, unsigned bits)
{
    const bool is_modular =
        node->kind == NODE_WRAP ||
        (node->kind == NODE_OP && op_has(node->op, TRAIT_MODULAR) &&
         node->op != OP_MUL);
    /* Unlike minima and products, these are as quick in 64-bit lanes. */
    const unsigned natural =
        is_modular && node->lanes > 1 && b->result_bits >= 64 * node->lanes
            ? MAX(natural_bits(node->range), 64)
            : working_bits(b, node, node->range);

    if (node->kind == NODE_CONSTANT) {
        return build_constant(b, node, bits);
    }
    if (comes_from_outside(b, node)) {
        return outside_scalar(b, node, 1, bits);
    }
    if (node->kind == NODE_VIEW) {
        return build_view(b, node, bits);
    }
    if (bits > natural && !node_is_mask(node)) {
        return ir_resize(b, build_node(b, node, natural), bits,
                         is_signed(node->range));
    }
    switch (node->kind) {
    case NODE_OP:
        return build_op(b, node, bits);
    case NODE_WRAP:
        return build_wrap(b, node, bits);
    case NODE_SELECT:
        return build_select(b, node, bits);
    case NODE_LOOKUP:
        return ir_resize(b, build_lookup(b, node), bits, false);
    case NODE_WINDOW:
        return build_window(b, node);
    default:
        g_assert(node->kind == NODE_VARIABLE);
        return ir_resize(
            b,
            load(b->at, lanes_type(b, 1, 64), variable_pointer(b, node->index)),
            bits, false);
    }
}

LLVMValueRef build_node(Builder *b, const Node *node, unsigned bits)
{
    gpointer key = GSIZE_TO_POINTER((gsize)node->id << 16 | bits);
    LLVMValueRef value = g_hash_table_lookup(b->built, key);

    if (!value) {
        value = build_fresh(b, node, bits);
        g_hash_table_insert(b->built, key, value);
    }
    return value;
}
